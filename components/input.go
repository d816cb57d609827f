package components

import "math"

// MaxPlayers is how many players [Inputs] holds.
const MaxPlayers = 8

// Actions is a set of a game's actions, of which there may be 16. Declare each as a bit:
//
//	const (
//		Left components.Actions = 1 << iota
//		Right
//		Jump
//	)
type Actions uint16

// Has reports whether any of the given actions is in the set.
func (a Actions) Has(actions Actions) bool { return a&actions != 0 }

// Input is what one player does in one tick. It is 14 bytes of integers, so it
// can be compared, recorded and sent as it is. Package input makes it from devices.
//
// In the tick of a click, the pointer is where that was made.
type Input struct {
	// Pressed and Released are the changes since the last tick. What is Pressed is
	// also Held, however short the tap. What is both was let go and pressed again.
	Held, Pressed, Released Actions
	// Axes are X and Y of two sticks, from -127 to 127. See [Input.Stick].
	Axes [4]int8
	// PointerX and PointerY are the place of the mouse or a finger, in the screen's pixels.
	PointerX, PointerY int16
}

// Inputs is the resource that holds this tick's input, by player.
type Inputs [MaxPlayers]Input

// Next returns the input of the following tick, if the player changes nothing.
func (in Input) Next() Input { return in.Then(in.Held) }

// Then returns the input of the following tick, if these actions are held in it.
// The axes and the pointer stay as they are.
func (in Input) Then(held Actions) Input {
	in.Held, in.Pressed, in.Released = held, held&^in.Held, in.Held&^held
	return in
}

// Stick returns the axes of stick 0 or 1, each from -1 to 1, with Y pointing down.
func (in Input) Stick(stick int) Vec {
	return Vec{max(float32(in.Axes[2*stick])/127, -1), max(float32(in.Axes[2*stick+1])/127, -1)}
}

// WithStick returns the input with stick 0 or 1 as near to v as it can be.
func (in Input) WithStick(stick int, v Vec) Input {
	for i, tilt := range [...]float64{float64(v.X), float64(v.Y)} {
		if math.IsNaN(tilt) {
			tilt = 0
		}
		in.Axes[2*stick+i] = int8(math.Round(min(max(tilt, -1), 1) * 127))
	}
	return in
}
