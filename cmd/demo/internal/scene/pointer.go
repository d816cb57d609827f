package scene

import "github.com/respawn-ecs/respawn/components"

// Click is a use of the pointer, at a point that may be off the screen.
type Click struct {
	Happened bool
	X, Y     float32
}

// At returns a click that has happened.
func At(x, y float32) Click { return Click{true, x, y} }

func click(in components.Input, actions components.Actions) Click {
	return Click{actions.Has(Point), float32(in.PointerX), float32(in.PointerY)}
}

// Grab returns where the pointer went down in this tick.
func Grab(in components.Input) Click { return click(in, in.Pressed) }

// Hold returns where the pointer is down.
func Hold(in components.Input) Click { return click(in, in.Held) }

// Drop returns where the pointer came up in this tick, unless it went down again.
func Drop(in components.Input) Click { return click(in, in.Released&^in.Pressed) }

// Steering returns stick 0, or the way to a held mouse from a place on the screen. That
// slows down as it nears the mouse, and then stops. A finger would hide what it
// steered, so it tilts the stick instead.
func Steering(in components.Input, at components.Vec) components.Vec {
	const stopWithin, slowWithin = 4, 16 // pixels
	mouse := click(in, in.Held)
	way := components.Vec{X: mouse.X, Y: mouse.Y}.Sub(at)
	if !mouse.Happened || in.Held.Has(Finger) || way.Length() <= stopWithin {
		return in.Stick(0)
	}
	reach := max(way.Length(), slowWithin)
	return components.Vec{X: way.X / reach, Y: way.Y / reach}
}
