package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/respawn-ecs/respawn/ecs/inspect"
)

// inspectorTab is the page of a game that is running on a goroutine of its own.
type inspectorTab struct {
	*tab
	*game
	url  string
	turn sync.Mutex // held for each turn of the game's loop
	// outage, if set, answers in the inspector's place.
	outage atomic.Pointer[http.HandlerFunc]
}

func openInspector(t *testing.T, options ...inspect.Option) *inspectorTab {
	g := newGame(t, options...)
	p := &inspectorTab{tab: newTab(t, prelude), game: g}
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
	ctx, cancel := context.WithCancel(p.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for clock := time.Tick(step); ctx.Err() == nil; <-clock {
			p.between(func() { g.Guard(func() { g.schedule.Advance(g.Elapsed(step)) }) })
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
		cancel()
		running.Wait()
		server.CloseClientConnections()
		server.Close()
	})
	return p
}

// between runs fn between two ticks.
func (p *inspectorTab) between(fn func()) {
	p.turn.Lock()
	defer p.turn.Unlock()
	fn()
}

// prelude is what the tests' expressions may call. field finds the row of a value's part.
const prelude = `const $ = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)], text = s => $(s)?.textContent ?? '';
const button = label => all('button').find(b => b.checkVisibility() && (b.ariaLabel ?? b.textContent) === label);
const field = name => all('.field').find(f => f.checkVisibility() && f.querySelector('.name').textContent === name);
const input = name => field(name)?.querySelector('input');`

// press puts the focus on an element once it is there, and sends it real keys.
func (p *inspectorTab) press(element, keys string) {
	p.t.Helper()
	p.wait("(el => { el?.focus(); el?.select?.(); return el && el === document.activeElement; })(%s)", element)
	p.do(chromedp.KeyEvent(keys))
}

// ticksPass waits for the page to have refreshed several times.
func (p *inspectorTab) ticksPass() {
	p.t.Helper()
	const tick = "Number(text('#tick').replaceAll(',', ''))"
	p.wait("%s > %d", tick, eval[int](p.tab, tick)+45)
}
