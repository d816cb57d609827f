package browsertest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
)

// The modifiers of a key event.
const altKey, ctrlKey, metaKey, shiftKey = 1, 2, 4, 8

func (b *demoTab) scene() string {
	b.t.Helper()
	return eval[string](b.tab, `document.querySelector("#scenes [aria-pressed=true]").name`)
}

// Look returns the game as it is now, by way of a quick save.
func (b *demoTab) Look() *scene.Scene {
	b.t.Helper()
	name := b.scene()
	b.run("respawn.putSave(%q, null)", name)
	b.key("F5", 0)
	b.wait("await respawn.getSave(%q)", name)
	saved := eval[struct{ File []byte }](b.tab, `respawn.getSave(%q).then(bytes => ({File: btoa(Array.from(bytes, b => String.fromCharCode(b)).join(""))}))`, name)
	s := scene.Must(games.Open(name, games.Options{Entities: 1}))
	ok(b.t, s.World.Load(bytes.NewReader(saved.File)))
	return s
}

func (b *demoTab) keyEvent(kind input.DispatchKeyEventType, code string, modifiers int64) {
	b.t.Helper()
	call(b.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: strings.TrimPrefix(code, "Key"), Modifiers: modifiers})
}

func (b *demoTab) key(code string, modifiers int64) {
	b.t.Helper()
	b.keyEvent("keyDown", code, modifiers)
	b.keyEvent("keyUp", code, modifiers)
}

// point sends an event of the device's pointer, at a share of an element's width and height.
func (b *demoTab) point(mouse input.DispatchMouseEventType, touch input.DispatchTouchEventType, selector string, across, down float32) {
	b.t.Helper()
	if selector != "" {
		r := eval[struct{ X, Y, W, H float64 }](b.tab, "(r => ({X: r.x, Y: r.y, W: r.width, H: r.height}))(document.querySelector(%q).getBoundingClientRect())", selector)
		b.x, b.y = r.X+r.W*float64(across), r.Y+r.H*float64(down)
	}
	if b.device.touch {
		call(b.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touch, TouchPoints: []*input.TouchPoint{{X: b.x, Y: b.y}}})
	} else {
		call(b.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: mouse, X: b.x, Y: b.y, Button: "left", ClickCount: 1})
	}
}

// touch sends an event of several fingers.
func (b *demoTab) touch(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
	b.t.Helper()
	call(b.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
}

func (b *demoTab) Press(x, y float32) {
	b.point("mousePressed", "touchStart", "#picture", x/scene.Width, y/scene.Height)
}

func (b *demoTab) Drag(x, y float32) {
	b.point("mouseMoved", "touchMove", "#picture", x/scene.Width, y/scene.Height)
}

func (b *demoTab) Release() { b.point("mouseReleased", "touchEnd", "", 0, 0) }

func (b *demoTab) Dash() {
	if b.device.touch {
		playtest.ClickButton(b, "Action")
		return
	}
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		call(b.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: 300, Y: 300, Button: "right", ClickCount: 1})
	}
}

func (b *demoTab) PressButton(name string) {
	b.point("mousePressed", "touchStart", "button[name="+name+"]", 0.5, 0.5)
	b.frames()
}

func TestDemoOneFingerSteersWhileAnotherHoldsAButton(t *testing.T) {
	b := openDemo(t, upright).skipDrawing()
	b.play("?scene=horde&autopilot=false&entities=1")
	holds := func(actions components.Actions) {
		playtest.Until(b, func(s *scene.Scene) bool { return s.Inputs[0].Held == actions })
	}
	b.Press(700, 300)
	b.Drag(300, 300)
	holds(scene.Left | scene.Point | scene.Finger)
	steering, button := &input.TouchPoint{X: b.x, Y: b.y, ID: new(0.0)}, eval[struct{ X, Y float64 }](b.tab, `(r => ({X: r.x, Y: r.y}))(document.querySelector("[name=Action]").getBoundingClientRect())`)
	dashing := &input.TouchPoint{X: button.X + 38, Y: button.Y + 38, ID: new(1.0)}
	b.touch("touchStart", steering, dashing)
	holds(scene.Left | scene.Point | scene.Finger | scene.Act)
	b.touch("touchEnd", steering)
	holds(scene.Act)
	b.touch("touchEnd", dashing)
	holds(0)
}
