package main

import (
	"math"
	"slices"
	"strings"
	"syscall/js"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// stickReach is the drag that tilts the stick fully, in CSS pixels. A drag
// shorter than stickSlack is a finger at rest.
const stickReach, stickSlack = 32, 4

// gameKeys are the keys that reach Ebitengine, which hides from the browser all that it is given.
var gameKeys = strings.Fields("ArrowLeft ArrowRight ArrowUp ArrowDown KeyW KeyA KeyS KeyD KeyP KeyR Space Tab ShiftLeft ShiftRight F1 F5 F9")

// pointers gathers the page's events between frames. Ebitengine's own touches
// will not do: it sees none beside the picture, nor a tap shorter than a frame.
type pointers struct {
	gestures
	// The first pointer to go down is the one that is held.
	holder         int
	stickX, stickY float64 // the stick's centre, in CSS pixels
	down           []int   // the pointers that went down outside the buttons
}

// take returns the gestures so far, and keeps only those that last.
func (p *pointers) take() gestures {
	g := p.gestures
	p.gestures = gestures{hold: g.hold, stick: g.stick, held: g.held}
	return g
}

// on adds a listener that hears an event before the target's children do.
func on(target js.Value, events string, handle func(event js.Value)) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	for name := range strings.FieldsSeq(events) {
		target.Call("addEventListener", name, listener, map[string]any{"capture": true, "signal": shell.Get("running")})
	}
}

func (p *pointers) listen() {
	area := document.Call("querySelector", "main")
	on(area, "pointerdown", func(e js.Value) {
		if e.Get("button").Int() == 0 && e.Get("target").Call("closest", "button").IsNull() {
			p.press(e)
		}
	})
	on(document, "pointermove", p.move)
	on(document, "pointerup pointercancel", p.release)
	// A second button of a mouse sends no pointerdown.
	on(area, "mousedown", func(e js.Value) { p.action = p.action || e.Get("button").Int() == 2 })
	on(document, "keydown", func(e js.Value) {
		code := e.Get("code").String()
		shortcut := e.Get("ctrlKey").Truthy() || e.Get("metaKey").Truthy() || e.Get("altKey").Truthy() || e.Get("shiftKey").Truthy() && strings.HasPrefix(code, "F")
		if shortcut || !slices.Contains(gameKeys, code) {
			e.Call("stopPropagation")
		}
	})
}

// listenTo acts as a button goes down, since a second finger makes no click.
func (p *pointers) listenTo(b *button, element js.Value) {
	on(element, "pointerdown", func(e js.Value) {
		if e.Get("button").Int() == 0 {
			p.pressed, p.held = append(p.pressed, b), b
		}
	})
	on(element, "click", func(e js.Value) {
		if !e.Get("pointerType").Truthy() && e.Get("detail").Int() == 0 { // as from a screen reader
			p.pressed = append(p.pressed, b)
		}
	})
}

func (p *pointers) press(e js.Value) {
	id := e.Get("pointerId").Int()
	p.grab, p.drop, p.down = inScene(e), scene.Click{}, append(p.down, id)
	if !p.hold.Happened {
		p.holder, p.hold, p.stick.Used = id, p.grab, e.Get("pointerType").String() != "mouse"
		p.stickX, p.stickY = e.Get("clientX").Float(), e.Get("clientY").Float()
		p.move(e)
	}
}

// move drags the stick's centre along behind a finger that has gone past its
// reach, so that turning back takes no longer than setting off.
func (p *pointers) move(e js.Value) {
	if !p.hold.Happened || e.Get("pointerId").Int() != p.holder {
		return
	}
	if p.hold = inScene(e); !p.stick.Used {
		return
	}
	x, y := e.Get("clientX").Float(), e.Get("clientY").Float()
	dx, dy := x-p.stickX, y-p.stickY
	length := math.Hypot(dx, dy)
	dx, dy = dx/max(length, stickReach), dy/max(length, stickReach)
	p.stickX, p.stickY = x-dx*stickReach, y-dy*stickReach
	if p.stick = (scene.Stick{Used: true}); length > stickSlack {
		p.stick.X, p.stick.Y = float32(dx), float32(dy)
	}
	shell.Call("showStick", p.stickX, p.stickY, x, y)
}

func (p *pointers) release(e js.Value) {
	id := e.Get("pointerId").Int()
	if !slices.Contains(p.down, id) {
		p.held = nil
		return
	}
	p.down = slices.DeleteFunc(p.down, func(other int) bool { return other == id })
	if e.Get("type").String() == "pointerup" {
		p.drop = inScene(e)
	}
	if id == p.holder {
		p.hold, p.stick = scene.Click{}, scene.Stick{}
		shell.Call("showStick")
	}
}

// inScene returns the place of an event in the scene's own pixels.
func inScene(e js.Value) scene.Click {
	picture := document.Call("getElementById", "picture").Call("getBoundingClientRect")
	scale := scene.Width / picture.Get("width").Float()
	x, y := e.Get("clientX").Float()-picture.Get("left").Float(), e.Get("clientY").Float()-picture.Get("top").Float()
	return scene.Click{Happened: true, X: float32(x * scale), Y: float32(y * scale)}
}
