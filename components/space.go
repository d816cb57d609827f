package components

// Position is where an entity's centre is in the world.
type Position struct{ X, Y float32 }

// Velocity is how far Position changes in a second.
type Velocity struct{ X, Y float32 }

// Rotation is the way an entity faces. It turns sprites, emitters, attached
// children and a [Polygon], but not box colliders.
type Rotation struct{ Angle float32 }

// Attachment makes a child follow its parent, at an offset and an angle that
// are relative to the parent's Position and Rotation.
type Attachment struct {
	_           struct{}
	X, Y, Angle float32
}

// Rect is a region with sides along the axes.
type Rect struct{ MinX, MinY, MaxX, MaxY float32 }

// Edge is what happens to an entity that leaves a region.
type Edge uint8

const (
	// Despawn removes it.
	Despawn Edge = iota
	// Wrap brings it in at the opposite side.
	Wrap
	// Bounce reflects its position and turns its velocity inwards.
	Bounce
)

// Bounded puts an entity under the Bounds system.
type Bounded struct {
	_    struct{}
	Edge Edge
	// Margin widens the region for this entity: its radius lets it leave the
	// screen whole, and minus its radius bounces it at its rim.
	Margin float32
}

// Collider is a shape around Position: a circle if only Radius is set, a box if
// only the halves are, and if all are, a box that Radius widens on every side,
// with rounded corners. A [Polygon] gives it another shape.
//
// Two entities make a contact when either's Mask shares a bit with the other's
// Layer. A collider with neither set has Layer 1 and every bit of Mask.
type Collider struct {
	_                     struct{}
	Radius                float32
	HalfWidth, HalfHeight float32
	Layer, Mask           uint32
}
