package tiled

import (
	"reflect"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// fitCollider gives e's Collider the size of o, if its prefab gave it none.
func fitCollider(w *ecs.World, e ecs.Entity, o *Object) {
	if !w.HasType(e, reflect.TypeFor[components.Collider]()) { // an accessor would use up one of the world's types
		return
	}
	c := ecs.NewAccessor[components.Collider](w).Get(e)
	if c.Radius != 0 || c.HalfWidth != 0 || c.HalfHeight != 0 {
		return
	}
	half := components.Vec{X: abs(o.Width), Y: abs(o.Height)}.Scale(0.5)
	if o.Shape == Ellipse || o.Shape == Capsule {
		c.Radius = min(half.X, half.Y)
		half = half.Sub(components.Vec{X: c.Radius, Y: c.Radius})
	}
	// Colliders do not turn, so this is the upright box around the turned one.
	sin, cos := components.Sincos(o.Angle)
	c.HalfWidth, c.HalfHeight = half.Dot(components.Vec{X: abs(cos), Y: abs(sin)}), half.Dot(components.Vec{X: abs(sin), Y: abs(cos)})
}

func abs(x float32) float32 { return max(x, -x) }
