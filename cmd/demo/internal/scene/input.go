package scene

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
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

func (c Click) onScreen() bool {
	return c.Happened && c.X >= 0 && c.X <= Width && c.Y >= 0 && c.Y <= Height
}

// Stick is how far a finger has been dragged, from -1 to 1.
type Stick struct {
	Used bool
	X, Y float32
}

// Guide is what the runner needs to offer a scene to a mouse or a finger.
type Guide struct {
	// Mouse and Touch say how to play, as Scene.Help does for the keys.
	Mouse, Touch string
	// Action labels a button for the action key, if the pointer cannot stand for it.
	Action string
	// Pauses says that the scene reads Input.Pause.
	Pauses bool
	// Margin is how much of each side a narrow screen may leave out, in pixels.
	Margin float32
}

// Steers reports whether the pointer steers anything in this scene.
func (s *Scene) Steers() bool { return s.steered != nil }

// What a mouse steers slows down as it nears the pointer, and then stops. These are in pixels.
const stopWithin, slowWithin = 4, 16

// readInput takes this tick's input, and has the pointer stand for the keys.
func (s *Scene) readInput(ecs.Tick) {
	s.input = s.Input
	s.Input.Pressed, s.Input.Pause, s.Input.Grab, s.Input.Drop = false, false, Click{}, Click{}
	in := &s.input
	in.Held = in.Held || in.Hold.Happened || in.Grab.Happened
	if !in.Hold.Happened || !s.Steers() {
		return
	}
	switch at, ok := s.steered(); {
	case !ok:
	case in.Stick.Used:
		in.X, in.Y = in.Stick.X, in.Stick.Y
	default:
		if way := (vec{X: in.Hold.X, Y: in.Hold.Y}).Sub(at); way.Length() > stopWithin {
			reach := max(way.Length(), slowWithin)
			in.X, in.Y = way.X/reach, way.Y/reach
		}
	}
}

// guideHorde lets the pointer steer the hero, except under a menu, where it chooses.
func guideHorde(g *horde) *Scene {
	camera := ecs.Resource[components.Camera](g.World)
	g.steered = func() (vec, bool) {
		if !g.World.Alive(g.Hero) {
			return vec{}, false
		}
		return g.at(g.Hero).Sub(vec{X: camera.X, Y: camera.Y}), g.Menu.Kind == noMenu
	}
	g.Guide = Guide{Mouse: "hold the mouse to move, right-click to dash", Touch: "drag anywhere to move", Action: "Dash", Pauses: true}
	return g.Scene
}
