package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// The browser tests share one Chromium, which TestMain closes.
var (
	chromium      context.Context
	closeChromium = func() {}
)

func startChromium(t *testing.T) {
	t.Helper()
	slow(t)
	if chromium != nil {
		return
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needTool(t, "chromium")), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("disable-gpu-compositing", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, cancel := chromedp.NewContext(allocator)
	closeChromium = func() { cancel(); stop() }
	ok(t, chromedp.Do(browser))
	chromium = browser
}

// site returns the folder that the web command writes. It is built once.
func site(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(binaries, "site")
	if _, err := os.Stat(filepath.Join(folder, "index.html")); err != nil {
		output(t, exec.Command(build(t, "web", "./web"), "-out", folder))
	}
	return folder
}

// A device is the size of a browser's page, and whether it is touched.
type device struct {
	width, height int64
	touch         bool
}

var desktop, upright, sideways = device{900, 700, false}, device{360, 640, true}, device{640, 360, true}

// tab is a page with a server, and so a store of saves, of its own.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
	mux    *http.ServeMux // for a test to serve some file differently
	device device
	x, y   float64 // of the pointer
}

func newTab(t *testing.T, d device) *tab {
	t.Helper()
	startChromium(t)
	b := &tab{t: t, mux: http.NewServeMux()}
	b.mux.Handle("/", http.FileServer(http.Dir(site(t))))
	b.server = httptest.NewServer(b.mux)
	t.Cleanup(b.server.Close)
	ctx, closeTab := chromedp.NewContext(chromium)
	t.Cleanup(closeTab)
	ok(t, chromedp.Do(ctx))
	patience, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(cancel)
	b.ctx = patience
	b.resize(d)
	return b
}

func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	ok(b.t, err)
}

func eval[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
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
			b.t.Fatalf("never true: %s\nthe page says: %s", condition, eval[string](b, "document.body.innerText"))
		}
	}
}

func (b *tab) waitForText(words ...string) {
	b.t.Helper()
	for _, word := range words {
		b.wait("document.body.innerText.toLowerCase().includes(%q)", strings.ToLower(word))
	}
}

// waitForNotice looks among the notices since it last did, which may have gone by now.
func (b *tab) waitForNotice(text string) {
	b.t.Helper()
	b.wait("notices.splice(0).some(notice => notice.includes(%q))", text)
}

// frames lets the game see what was done, and show the result. It counts the game's
// frames, since the browser's go on while the game waits for a save.
func (b *tab) frames() {
	b.t.Helper()
	b.run("(async () => { for (const end = gameFrames + 3; gameFrames < end && !respawn.running.aborted; ) await new Promise(requestAnimationFrame) })()")
}

func (b *tab) resize(d device) {
	b.t.Helper()
	var options []chromedp.EmulateViewportOption
	if b.device = d; d.touch {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	ok(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(d.width, d.height, options...)))
}

// skipDrawing spares a test that looks at no pixels the cost of WebGL in software.
func (b *tab) skipDrawing() *tab {
	b.prepare("WebGL2RenderingContext.prototype.drawElements = () => {}")
	return b
}

// prepare runs a script before each page's own.
func (b *tab) prepare(script string) {
	b.t.Helper()
	call(b, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func (b *tab) visit(query string) {
	b.t.Helper()
	ok(b.t, chromedp.Do(b.ctx, chromedp.Navigate(b.server.URL+"/"+query)))
}

// play visits the page, and waits for the game.
func (b *tab) play(query string) {
	b.t.Helper()
	b.visit(query)
	b.wait(`$("message").hidden`)
	b.run(`window.notices = []; new MutationObserver(() => notices.push($("notice").innerText.toLowerCase())).observe($("notice"), {childList: true})`)
	// The game reads this once in each frame.
	b.run(`window.gameFrames = 0; void (paused => Object.defineProperty(respawn, "paused", {get() { gameFrames++; return paused }, set(to) { paused = to }}))(false)`)
	b.frames()
}
