package main

import (
	"fmt"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// rewindEntities is less than a desktop's, since a phone's browser has little memory.
const rewindEntities = 1_000_000

// shell is the object that web/index.html defines.
var shell = js.Global().Get("respawn")

var document = js.Global().Get("document")

// readOptions has the browser write the query out, which escapes any stray % or ;.
func readOptions() (options, error) {
	o, err := parseQuery(js.Global().Get("URL").New(document.Get("URL")).Get("searchParams").Call("toString").String())
	if err == nil && o.headless {
		await(shell.Call("showHeadless"))
	}
	return o, err
}

// page is the host in a browser. Its buttons and help are elements of
// web/index.html, so they keep their size however small the picture is.
type page struct {
	pointers
	buttons []pageButton
	begun   bool

	// What the page shows, so that a frame writes only what has changed.
	session     *session
	notice      string
	gauges      bool
	gaugesUntil time.Time
}

type pageButton struct {
	*button
	element js.Value
	wasLit  bool
}

func newHost() host {
	debug.SetGCPercent(25) // WebAssembly never gives memory back, so garbage must not pile up
	p := &page{}
	p.listen()
	for _, b := range newButtons() {
		element := shell.Call("addButton", b.group, b.name, b.key, b.lit != nil)
		p.listenTo(b, element)
		p.buttons = append(p.buttons, pageButton{button: b, element: element})
	}
	return p
}

func (*page) height() int { return 0 }

func (*page) explain(err error) error {
	return fmt.Errorf("the game needs WebGL 2, which this browser lacks or has switched off; turn on its graphics acceleration, or try another (%w)", err)
}

func (p *page) read(w *window) gestures {
	if !p.begun {
		p.begun = true
		rescue(w)
	}
	g := p.take(&w.devices)
	g.paused = shell.Get("paused").Bool()
	return g
}

func (p *page) draw(w *window, screen *ebiten.Image) {
	// The overlay's letters are too fine for a small picture, so there the page lists the pools.
	gauges := w.overlay.Visible && shell.Get("small").Bool()
	if gauges {
		w.game.Draw(screen)
	} else {
		w.overlay.Draw(screen)
	}
	if gauges != p.gauges || gauges && time.Now().After(p.gaugesUntil) {
		p.showGauges(w.session, gauges)
	}
	if p.session != w.session {
		p.showScene(w)
	}
	for i := range p.buttons {
		if b := &p.buttons[i]; b.isLit(w) != b.wasLit {
			b.wasLit = !b.wasLit
			b.element.Call("setAttribute", "aria-pressed", b.wasLit)
		}
	}
	if notice := w.currentNotice(); notice != p.notice {
		p.notice = notice
		shell.Call("showNotice", notice)
	}
}

func (p *page) showScene(w *window) {
	p.session, p.keys = w.session, gameKeys(w.Scene)
	for _, b := range p.buttons {
		b.element.Get("firstChild").Set("textContent", b.text(w))
		b.element.Set("hidden", b.text(w) == "")
	}
	shell.Call("showScene", w.Name, help(w.Scene), w.Guide.Touch, 1-2*w.Guide.Margin/scene.Width, w.Guide.Steers, w.match != nil, w.isOnline())
}

func (p *page) showGauges(s *session, shown bool) {
	p.gauges, p.gaugesUntil = shown, time.Now().Add(time.Second/4)
	var rows []any
	if shown {
		for _, pool := range reportPools(s) {
			rows = append(rows, []any{pool.Name, pool.Live, pool.Max})
		}
	}
	shell.Call("showGauges", rows)
}
