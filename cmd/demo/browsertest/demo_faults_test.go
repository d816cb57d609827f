package browsertest

import (
	"encoding/binary"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

func sending(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }
}

func TestDemoSaysWhyTheGameDidNotLoad(t *testing.T) {
	b := openDemo(t, upright)
	half := siteFile(t, "demo.wasm")[:1<<20]
	var answer atomic.Value
	b.mux.HandleFunc("/demo.wasm", func(w http.ResponseWriter, r *http.Request) { answer.Load().(http.HandlerFunc)(w, r) })
	for reason, handler := range map[string]http.HandlerFunc{
		"answered 404 for demo.wasm":       http.NotFound,
		"a web page in place of demo.wasm": sending([]byte("\ufeff\r\n<!doctype html>Not found")),
		"is not WebAssembly":               sending(nil),
		"cut short or damaged":             sending(half),
		"download of demo.wasm was cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(2*len(half)))
			_, _ = w.Write(half)
		},
	} {
		answer.Store(handler)
		b.visit("")
		b.waitForText("could not be loaded", reason, "Try again")
	}
	b.mux.HandleFunc("/wasm_exec.js", http.NotFound)
	b.prepare(`Object.defineProperty(window, "Go", {})`) // in case the script was cached
	b.visit("")
	b.waitForText("wasm_exec.js did not load")
}

func TestDemoShowsProgressPlaysAWasmOfAnyTypeAndReportsAPanic(t *testing.T) {
	b := openDemo(t, desktop)
	b.prepare(`WebGL2RenderingContext.prototype.drawElements = () => { if (window.broken) throw new Error("a broken driver") }`)
	wasm, rest := siteFile(t, "demo.wasm"), make(chan struct{})
	b.mux.HandleFunc("/demo.wasm", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("Content-Length", strconv.Itoa(len(wasm)))
		_, _ = w.Write(wasm[:len(wasm)/2])
		select {
		case <-rest:
			_, _ = w.Write(wasm[len(wasm)/2:])
		case <-r.Context().Done():
		}
	})
	b.visit("")
	b.wait(`Math.abs($("progress").value - 0.5) < 0.05`)
	b.waitForText("Loading the game", " MB")
	close(rest)
	b.wait(`$("message").hidden`)

	// Go panics when a call into the browser throws.
	b.run("window.broken = true")
	b.waitForText("The game crashed", "panic: ", "a broken driver")
}

func TestDemoWithNoWebGL2SaysSo(t *testing.T) {
	b := openDemo(t, desktop)
	b.prepare("HTMLCanvasElement.prototype.getContext = () => null")
	b.visit("")
	b.waitForText("cannot run", "needs WebGL 2")
}

// withMemoryLimit returns a module whose memory cannot grow past some pages of 64 KiB.
func withMemoryLimit(wasm []byte, pages uint64) []byte {
	const header, memorySection = 8, 5
	for at := header; ; {
		size, n := binary.Uvarint(wasm[at+1:])
		body := wasm[at+1+n:][:size]
		if wasm[at] == memorySection {
			// One memory, with a maximum after its minimum.
			limited := binary.AppendUvarint(append([]byte{1, 1}, body[2:]...), pages)
			return slices.Concat(wasm[:at+1], []byte{byte(len(limited))}, limited, wasm[at+1+n+len(body):])
		}
		at += 1 + n + len(body)
	}
}

func TestDemoOutOfMemorySaysSo(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.mux.Handle("/demo.wasm", sending(withMemoryLimit(siteFile(t, "demo.wasm"), 1024)))
	b.visit("?scene=swarm&entities=500000")
	b.waitForText("ran out of memory", "fewer entities")
}

func TestDemoPlaysSoundOnAPageThatIsNotSecure(t *testing.T) {
	b := openDemo(t, desktop).skipDrawing()
	b.server.URL = strings.Replace(b.server.URL, "127.0.0.1", "game.test", 1)
	b.prepare(`window.loudest = 0
		const copy = AudioBuffer.prototype.copyToChannel
		AudioBuffer.prototype.copyToChannel = function (samples, ...rest) { loudest = Math.max(loudest, ...samples); copy.call(this, samples, ...rest) }`)
	b.play("?scene=horde")
	if eval[bool](b.tab, "isSecureContext") {
		t.Fatal("the page is secure")
	}
	b.do(chromedp.KeyEvent("x"))
	b.wait("loudest > 0")
}

func TestDemoKeepsTheGameWhenTheWebGLContextIsLost(t *testing.T) {
	const lose = `document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`
	b := openDemo(t, desktop).skipDrawing()
	b.play("?scene=match3")
	playtest.Until(b, func(s *scene.Scene) bool { return s.Points() > 0 })
	before := b.Look()
	b.run(lose)
	b.waitForText("The picture was lost", "Your game is kept", "Go on")
	b.play("?scene=match3")
	b.waitForText("use any control to play on")
	equal(t, "the game goes on from where it was", b.Look().World.Tick() >= before.World.Tick() && b.Look().Points() >= before.Points(), true)
	equal(t, "saves in the store, with the one of Look", eval[int](b.tab, `useSaves("readonly", saves => saves.count())`), 1)

	b.run(`void Object.defineProperty(window, "indexedDB", { get() { throw new DOMException("", "SecurityError") } })`)
	b.run(lose)
	b.waitForText("The picture was lost", "could not be kept")
}
