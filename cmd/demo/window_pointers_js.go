package main

import (
	"math"
	"slices"
	"strings"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/input"
)

// stickReach is the drag that tilts the stick fully, in CSS pixels. A drag
// shorter than stickSlack is a finger at rest.
const stickReach, stickSlack = 32, 4

// gameKeys returns the keys that reach Ebitengine, which hides from the browser all that it is given.
func gameKeys(s *scene.Scene) []string {
	keys := strings.Fields("R Space Tab ShiftLeft ShiftRight F1 F2 F5 F8 F9")
	for player := range s.Controls.Players {
		for _, a := range s.Controls.Actions {
			keys = append(keys, strings.Fields(s.Devices.Bound(player, a.Bit))...)
		}
	}
	return keys
}

// pointers gathers the page's events between frames. Ebitengine's own touches
// will not do: it sees none beside the picture, nor a tap shorter than a frame.
type pointers struct {
	gestures
	keys    []string
	holders []int // the pointer on each held button
	down    []int // the pointers that went down outside the buttons

	// The newest of those stands for the mouse.
	newest              int
	at, grab            components.Vec
	struck, rightStruck bool
	finger              bool

	// The first, if it is a finger, tilts the stick.
	steerer        int
	stick          components.Vec
	stickX, stickY float64 // its centre, in CSS pixels
}

// take puts the pointers in place of Ebitengine's, and returns the gestures so far.
func (p *pointers) take(d *input.Devices) gestures {
	clear(d.Mouse[:])
	d.Cursor, d.Touches = p.at, d.Touches[:0]
	if p.struck {
		d.Cursor, d.Mouse[ebiten.MouseButtonLeft] = p.grab, input.Struck
	} else if slices.Contains(p.down, p.newest) {
		d.Mouse[ebiten.MouseButtonLeft] = input.Down
	}
	if p.rightStruck {
		d.Mouse[ebiten.MouseButtonRight] = input.Struck
	}
	if p.finger && (p.struck || len(p.down) > 0) {
		d.Pushes = append(d.Pushes, input.Push{Actions: scene.Finger, Strength: 1, Struck: p.struck},
			input.Push{Actions: scene.Left, Strength: -p.stick.X}, input.Push{Actions: scene.Right, Strength: p.stick.X},
			input.Push{Actions: scene.Up, Strength: -p.stick.Y}, input.Push{Actions: scene.Down, Strength: p.stick.Y})
	}
	g := p.gestures
	p.pressed, p.struck, p.rightStruck = nil, false, false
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
	on(area, "mousedown", func(e js.Value) { p.rightStruck = p.rightStruck || e.Get("button").Int() == 2 })
	on(document, "keydown", func(e js.Value) {
		code := e.Get("code").String()
		shortcut := e.Get("ctrlKey").Truthy() || e.Get("metaKey").Truthy() || e.Get("altKey").Truthy() || e.Get("shiftKey").Truthy() && strings.HasPrefix(code, "F")
		if shortcut || !slices.Contains(p.keys, strings.TrimPrefix(code, "Key")) {
			e.Call("stopPropagation")
		}
	})
}

// listenTo acts as a button goes down, since a second finger makes no click.
func (p *pointers) listenTo(b *button, element js.Value) {
	on(element, "pointerdown", func(e js.Value) {
		if e.Get("button").Int() == 0 {
			p.pressed, p.held, p.holders = append(p.pressed, b), append(p.held, b), append(p.holders, e.Get("pointerId").Int())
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
	if !slices.Contains(p.down, p.steerer) {
		p.steerer, p.finger = id, e.Get("pointerType").String() != "mouse"
		p.stickX, p.stickY = e.Get("clientX").Float(), e.Get("clientY").Float()
	}
	p.newest, p.grab, p.struck, p.down = id, inScene(e), true, append(p.down, id)
	p.move(e)
}

// move drags the stick's centre along behind a finger that has gone past its
// reach, so that turning back takes no longer than setting off.
func (p *pointers) move(e js.Value) {
	id := e.Get("pointerId").Int()
	if !slices.Contains(p.down, id) {
		return
	}
	if id == p.newest {
		p.at = inScene(e)
	}
	if id != p.steerer || !p.finger {
		return
	}
	x, y := e.Get("clientX").Float(), e.Get("clientY").Float()
	dx, dy := x-p.stickX, y-p.stickY
	length := math.Hypot(dx, dy)
	dx, dy = dx/max(length, stickReach), dy/max(length, stickReach)
	p.stickX, p.stickY = x-dx*stickReach, y-dy*stickReach
	if p.stick = (components.Vec{}); length > stickSlack {
		p.stick.X, p.stick.Y = float32(dx), float32(dy)
	}
	shell.Call("showStick", p.stickX, p.stickY, x, y)
}

func (p *pointers) release(e js.Value) {
	id := e.Get("pointerId").Int()
	if i := slices.Index(p.holders, id); i >= 0 {
		p.held, p.holders = slices.Concat(p.held[:i], p.held[i+1:]), slices.Delete(p.holders, i, i+1)
	}
	if !slices.Contains(p.down, id) {
		return
	}
	p.down = slices.DeleteFunc(p.down, func(other int) bool { return other == id })
	if id == p.newest && e.Get("type").String() == "pointerup" {
		p.at = inScene(e)
	}
	if id == p.steerer {
		p.stick = components.Vec{}
		shell.Call("showStick")
	}
}

// inScene returns the place of an event in the scene's own pixels.
func inScene(e js.Value) components.Vec {
	picture := document.Call("getElementById", "picture").Call("getBoundingClientRect")
	scale := scene.Width / picture.Get("width").Float()
	x, y := e.Get("clientX").Float()-picture.Get("left").Float(), e.Get("clientY").Float()-picture.Get("top").Float()
	return components.Vec{X: float32(x * scale), Y: float32(y * scale)}
}
