package scene

import (
	"github.com/respawn-ecs/respawn/components"
)

// Input is what the player is doing. It is no part of the world.
type Input struct {
	// Manual switches the autopilot off.
	Manual bool
	// X and Y steer, from -1 to 1, and Held is the action key.
	X, Y float32
	Held bool
	// Hold is where the pointer, a mouse or a finger, is being held down. A
	// mouse steers towards it. A finger would hide what it steered, so it
	// tilts a Stick instead, wherever it is.
	Hold  Click
	Stick Stick
	// These wait here for the next tick: a press of the action key or of
	// the pause key, and a press and a release of the pointer.
	Pressed, Pause bool
	Grab, Drop     Click
}

// Click is a use of the pointer, at a point that may be off the screen.
type Click struct {
	Happened bool
	X, Y     float32
}

// At returns a click that has happened.
func At(x, y float32) Click { return Click{true, x, y} }

// Stick is how far a finger has been dragged, from -1 to 1.
type Stick struct {
	Used bool
	X, Y float32
}

// Guide is what the runner needs to offer a game to the player.
type Guide struct {
	// These say how to play.
	Keys, Mouse, Touch string
	// Action labels a button for the action key, if the pointer cannot stand for it.
	Action string
	// Pauses says that the game reads Input.Pause, and Steers that it uses [Input.Steering].
	Pauses, Steers bool
	// Margin is how much of each side a narrow screen may leave out, in pixels.
	Margin float32
}

// take returns a tick's input, in which the pointer stands for the action key,
// and clears what was waiting for that tick.
func (in *Input) take() Input {
	now := *in
	now.Held = in.Held || in.Hold.Happened || in.Grab.Happened
	in.Pressed, in.Pause, in.Grab, in.Drop = false, false, Click{}, Click{}
	return now
}

// Steering has a held pointer stand for the arrow keys, given the place on the
// screen of what it steers. That slows down as it nears a mouse, and then stops.
func (in Input) Steering(at components.Vec) Input {
	const stopWithin, slowWithin = 4, 16 // pixels
	switch way := (components.Vec{X: in.Hold.X, Y: in.Hold.Y}).Sub(at); {
	case !in.Hold.Happened:
	case in.Stick.Used:
		in.X, in.Y = in.Stick.X, in.Stick.Y
	case way.Length() > stopWithin:
		reach := max(way.Length(), slowWithin)
		in.X, in.Y = way.X/reach, way.Y/reach
	}
	return in
}
