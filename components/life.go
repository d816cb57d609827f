package components

import "github.com/respawn-ecs/respawn/ecs"

// Lifetime despawns an entity at the tick nearest to when Remaining runs out.
// +Inf never does, and NaN does at once. However long it is, the count is off by
// less than a tick, or by the spacing of float32s, which at a day is 8 ms.
type Lifetime struct{ Remaining float32 }

// Emitter spawns volleys from a pool at its entity's Position. Each one spawned
// gets a Position, a Velocity and a Rotation, where its prefab has them.
type Emitter struct {
	_ struct{}
	// Pool is what it spawns; nil switches it off.
	Pool *ecs.Pool
	// Interval is the time between volleys, and Wait the time until the next.
	// An Interval of 0 is a volley every tick.
	Interval, Wait float32
	// Count is the size of a volley. In a new value, 0 stands for the default of 1.
	Count uint16
	// Filled is as for a [Sprite].
	Filled bool `cbor:",omitempty" ecs:"filled"`
	// Aim is the direction of a volley, added to the entity's Rotation. Spin is
	// added to Aim after each volley.
	Aim, Spin float32
	// Spread is the angle between neighbours in a volley; 2π/Count makes a ring.
	Spread float32
	// Speed is how fast each one leaves, and Offset how far from the centre it starts.
	Speed, Offset float32
}
