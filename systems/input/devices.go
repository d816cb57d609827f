package input

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/respawn-ecs/respawn/components"
)

// State is what a key or a mouse button did in a frame.
type State uint8

// Struck is Down with a press in this frame, which tells two quick taps from one long one.
const (
	Up State = iota
	Down
	Struck
)

// Devices is what the hardware did in one frame. Fill one by hand for a test, or
// change what [Devices.Read] found, and give it to [Controls.Feed].
type Devices struct {
	Keys    [ebiten.KeyMax + 1]State
	Mouse   [ebiten.MouseButtonMax + 1]State
	Cursor  components.Vec
	Touches []Touch
	Pads    []Pad
	// Pushes come from the game's own widgets.
	Pushes []Push

	touchIDs []ebiten.TouchID
	padIDs   []ebiten.GamepadID
}

// Touch is a finger on the screen.
type Touch struct {
	At components.Vec
	// Struck says that it landed in this frame.
	Struck bool
}

// Pad is a gamepad that is plugged in, before any dead zone.
type Pad struct {
	ID ebiten.GamepadID
	// Buttons are from 0 to 1, and Axes from -1 to 1.
	Buttons [ebiten.StandardGamepadButtonMax + 1]float32
	Axes    [ebiten.StandardGamepadAxisMax + 1]float32
}

// Push works actions directly, for one frame.
type Push struct {
	Player  int
	Actions components.Actions
	// Strength is from 0 to 1, as a stick's tilt is. A button's is 1.
	Strength float32
	// Struck says that it began in this frame.
	Struck bool
}

// Read replaces d with Ebitengine's state. Call it once in each Update.
//
// Ebitengine reports a key or a mouse button as pressed for the whole of a frame that held
// a tap, and releases them when the window loses the focus. It goes on reading
// pads then, so Read leaves those at rest.
func (d *Devices) Read() {
	for i := range d.Keys {
		d.Keys[i] = stateOf(ebiten.Key(i), ebiten.IsKeyPressed, inpututil.IsKeyJustPressed)
	}
	for i := range d.Mouse {
		d.Mouse[i] = stateOf(ebiten.MouseButton(i), ebiten.IsMouseButtonPressed, inpututil.IsMouseButtonJustPressed)
	}
	d.Cursor = vec(ebiten.CursorPositionF())
	d.Touches, d.Pads, d.Pushes = d.Touches[:0], d.Pads[:0], d.Pushes[:0]
	d.touchIDs = ebiten.AppendTouchIDs(d.touchIDs[:0])
	for _, id := range d.touchIDs {
		d.Touches = append(d.Touches, Touch{vec(ebiten.TouchPositionF(id)), inpututil.TouchPressDuration(id) == 1})
	}
	d.padIDs = ebiten.AppendGamepadIDs(d.padIDs[:0])
	focused := len(d.padIDs) > 0 && ebiten.IsFocused()
	for _, id := range d.padIDs {
		if ebiten.IsStandardGamepadLayoutAvailable(id) {
			d.Pads = append(d.Pads, readPad(id, focused))
		}
	}
}

func readPad(id ebiten.GamepadID, focused bool) Pad {
	pad := Pad{ID: id}
	if !focused {
		return pad
	}
	for i := range pad.Buttons {
		pad.Buttons[i] = float32(ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButton(i)))
	}
	for i := range pad.Axes {
		pad.Axes[i] = float32(ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxis(i)))
	}
	return pad
}

func stateOf[T any](button T, down, struck func(T) bool) State {
	switch {
	case !down(button):
		return Up
	case struck(button):
		return Struck
	}
	return Down
}

func vec(x, y float64) components.Vec { return components.Vec{X: float32(x), Y: float32(y)} }
