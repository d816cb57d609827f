package inspect_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// chromium starts a browser that lasts as long as the test.
func chromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if testing.Short() || err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("it needs Chromium, and takes a while")
	}
	ok(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	ok(t, chromedp.Do(ctx))
	return ctx
}

// tab is the page of a game that is running on a goroutine of its own.
type tab struct {
	*game
	ctx  context.Context
	url  string
	turn sync.Mutex // held for each turn of the game's loop
	// outage, if set, answers in the inspector's place.
	outage atomic.Pointer[http.HandlerFunc]
}

func openTab(browser context.Context, t *testing.T, g *game) *tab {
	p := &tab{game: g}
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/ecs/", func(w http.ResponseWriter, r *http.Request) {
		if outage := p.outage.Load(); outage != nil {
			(*outage)(w, r)
		} else {
			g.ServeHTTP(w, r)
		}
	})
	server := httptest.NewServer(mux)
	p.url = server.URL + "/debug/ecs/"
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	p.ctx = ctx
	var running sync.WaitGroup
	running.Go(func() {
		for clock := time.Tick(step); ctx.Err() == nil; <-clock {
			p.between(func() { g.schedule.Advance(g.Elapsed(step)) })
		}
	})
	messages := chromedp.Console(ctx)
	running.Go(func() {
		for m, err := range messages {
			// The browser logs every refused request. Anything else is an exception or a breach of the policy.
			if text := fmt.Sprint(m); err == nil && !strings.Contains(text, "Failed to load resource") {
				t.Errorf("the console says: %s", text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		cancel()
		running.Wait()
		server.CloseClientConnections()
		server.Close()
	})
	return p
}

// between runs fn between two ticks.
func (p *tab) between(fn func()) {
	p.turn.Lock()
	defer p.turn.Unlock()
	fn()
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ok(p.t, chromedp.Do(p.ctx, steps...))
}

// prelude is what the tests' expressions may call. field finds the row of a value's part.
const prelude = `const $ = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)], text = s => $(s)?.textContent ?? '';
const button = label => all('button').find(b => b.checkVisibility() && (b.ariaLabel ?? b.textContent) === label);
const field = name => all('.field').find(f => f.checkVisibility() && f.querySelector('.name').textContent === name);
const input = name => field(name)?.querySelector('input');`

// until waits for an expression to be true.
func (p *tab) until(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(time.Minute); !evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nThe page says:\n%s", condition, evaluate[string](p, "document.body.innerText + all('input').map(i => `\\n[${i.value}]`).join('')"))
		}
	}
}

func evaluate[T any](p *tab, expression string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T]("(() => {"+prelude+"return "+expression+"})()"))
	ok(p.t, err)
	return result
}

// press puts the focus on an element once it is there, and sends it real keys.
func (p *tab) press(element, keys string) {
	p.t.Helper()
	p.until("(el => { el?.focus(); el?.select?.(); return el && el === document.activeElement; })(%s)", element)
	p.do(chromedp.KeyEvent(keys))
}

// ticksPass waits for the page to have refreshed several times.
func (p *tab) ticksPass() {
	p.t.Helper()
	const tick = "Number(text('#tick').replaceAll(',', ''))"
	p.until("%s > %d", tick, evaluate[int](p, tick)+45)
}
