package browsertest

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// A device is the size of a browser's page, and whether it is touched.
type device struct {
	width, height int64
	touch         bool
}

var desktop, upright, sideways = device{900, 700, false}, device{360, 640, true}, device{640, 360, true}

// demoTab is the demo's page with a server, and so a store of saves, of its own.
type demoTab struct {
	*tab
	server *httptest.Server
	mux    *http.ServeMux // for a test to serve some file differently
	device device
	x, y   float64 // of the pointer
}

func openDemo(t *testing.T, d device) *demoTab {
	t.Helper()
	startChromium(t)
	b := &demoTab{mux: http.NewServeMux()}
	b.mux.Handle("/", http.FileServer(http.Dir(site(t))))
	b.server = httptest.NewServer(b.mux)
	t.Cleanup(b.server.Close)
	b.tab = newTab(t, "")
	b.resize(d)
	return b
}

func (b *demoTab) waitForText(words ...string) {
	b.t.Helper()
	for _, word := range words {
		b.wait("document.body.innerText.toLowerCase().includes(%q)", strings.ToLower(word))
	}
}

// waitForNotice looks among the notices since it last did, which may have gone by now.
func (b *demoTab) waitForNotice(text string) {
	b.t.Helper()
	b.wait("notices.splice(0).some(notice => notice.includes(%q))", text)
}

// frames lets the game see what was done, and show the result. It counts the game's
// frames, since the browser's go on while the game waits for a save.
func (b *demoTab) frames() {
	b.t.Helper()
	b.run("(async () => { for (const end = gameFrames + 3; gameFrames < end && !respawn.running.aborted; ) await new Promise(requestAnimationFrame) })()")
}

func (b *demoTab) resize(d device) {
	b.t.Helper()
	var options []chromedp.EmulateViewportOption
	if b.device = d; d.touch {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	b.do(chromedp.EmulateViewport(d.width, d.height, options...))
}

// skipDrawing spares a test that looks at no pixels the cost of WebGL in software.
func (b *demoTab) skipDrawing() *demoTab {
	b.prepare("WebGL2RenderingContext.prototype.drawElements = () => {}")
	return b
}

// prepare runs a script before each page's own.
func (b *demoTab) prepare(script string) {
	b.t.Helper()
	call(b.tab, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func (b *demoTab) visit(query string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.server.URL + "/" + query))
}

// play visits the page, and waits for the game.
func (b *demoTab) play(query string) {
	b.t.Helper()
	b.visit(query)
	b.wait(`$("message").hidden`)
	b.run(`window.notices = []; new MutationObserver(() => notices.push($("notice").innerText.toLowerCase())).observe($("notice"), {childList: true})`)
	// The game reads this once in each frame.
	b.run(`window.gameFrames = 0; void (paused => Object.defineProperty(respawn, "paused", {get() { gameFrames++; return paused }, set(to) { paused = to }}))(false)`)
	b.frames()
}
