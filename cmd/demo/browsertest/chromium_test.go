package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// The browser tests share one Chromium, which TestMain closes.
var (
	chromium      context.Context
	closeChromium = func() {}
)

func startChromium(t *testing.T) {
	t.Helper()
	if chromium != nil {
		return
	}
	path, err := exec.LookPath("chromium")
	if testing.Short() || err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("it needs Chromium, and takes a while")
	}
	ok(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP game.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("disable-gpu-compositing", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, cancel := chromedp.NewContext(allocator)
	closeChromium = func() { cancel(); stop() }
	ok(t, chromedp.Do(browser))
	chromium = browser
}

type tab struct {
	t       *testing.T
	ctx     context.Context
	prelude string // declares what the test's expressions may call
}

// newTab opens a tab that lasts as long as the test.
func newTab(t *testing.T, prelude string) *tab {
	t.Helper()
	startChromium(t)
	ctx, closeTab := chromedp.NewContext(chromium)
	t.Cleanup(closeTab)
	ok(t, chromedp.Do(ctx))
	patience, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(cancel)
	return &tab{t, patience, prelude}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ok(b.t, chromedp.Do(b.ctx, steps...))
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	ok(b.t, err)
}

func eval[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T]("{"+b.prelude+fmt.Sprintf(format, args...)+"}", chromedp.EvalAwaitPromise))
	ok(b.t, err)
	return result
}

func (b *tab) run(format string, args ...any) {
	b.t.Helper()
	eval[chromedp.Void](b, format, args...)
}

// wait returns once an expression is true, and otherwise fails with what the page says.
func (b *tab) wait(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(2 * time.Minute); !eval[bool](b, "(async () => Boolean(%s))()", condition); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nthe page says: %s", condition, eval[string](b, "document.body.innerText + [...document.querySelectorAll('input')].map(i => `\\n[${i.value}]`).join('')"))
		}
	}
}
