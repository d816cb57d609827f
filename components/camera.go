package components

import "github.com/respawn-ecs/respawn/ecs"

// Teleported is an event that has the renderer show Entity where this tick leaves it,
// without gliding there. If Entity is zero or has a [CameraTarget], the cameras do not
// glide or ease either. It needs no renderer. It is always [ecs.Local].
//
// Up to 64 in a tick allocate nothing.
type Teleported struct {
	_      struct{} `ecs:"local"`
	Entity ecs.Entity
}

// CameraTarget has the CameraFollow system keep its entity in the middle of the screen.
type CameraTarget struct {
	_ struct{}
	// Width and Height are the size of the screen, or of the camera's part of it, in pixels.
	Width, Height float32
	// Bounds is the region that the camera may show. If it is too small, it is centred.
	// An axis along which it is empty has no limit.
	Bounds Rect
}

// Camera is a resource that says what is on screen. The zero Camera shows the
// world from its origin at the top left. It is saved and rolled back, but left out of
// checksums, since each player may look elsewhere. A netplay session keeps what the game
// writes to it between ticks, such as a zoom, through its rollbacks and when it joins a match.
type Camera struct {
	_ struct{} `ecs:"unsummed,own"`
	// X and Y are the point of the world at the screen's top left.
	X, Y float32
	// Zoom is pixels for each world unit; 0 is 1.
	Zoom float32
	// Motion is the CameraFollow system's. Leave it alone.
	Motion CameraMotion `cbor:",omitempty"`
}

// CameraMotion is what easing and shaking keep from one tick to the next.
type CameraMotion struct {
	_ struct{}
	// Following is set once there is a place to ease from.
	Following bool `cbor:",omitempty"`
	// Strength is how far the shake reaches, Left is its seconds to go, and Age those gone.
	Strength, Left, Age float32 `cbor:",omitempty"`
	// While it shakes, the camera is at Steady plus Offset.
	SteadyX, SteadyY, OffsetX, OffsetY float32 `cbor:",omitempty"`
}

// Shake has the CameraFollow system shake the camera by up to a distance in world
// units, fading over some seconds. A stronger shake that is under way goes on instead.
//
// It uses no random numbers, and rolls back. It leaves the target's Bounds only where the view
// has no room to swing either way.
func (c *Camera) Shake(distance, seconds float32) {
	if distance >= c.Motion.Strength && seconds > 0 && distance*0 == seconds*0 {
		c.Motion.Strength, c.Motion.Left = distance, seconds
	}
}

// ToScreen returns the pixel that shows a point of the world.
func (c Camera) ToScreen(p Position) (x, y float32) {
	v := Vec(p).Sub(Vec{c.X, c.Y})
	if c.Zoom != 0 {
		v = v.Scale(c.Zoom)
	}
	return v.X, v.Y
}

// ToWorld returns the point of the world under a pixel, such as the cursor's.
func (c Camera) ToWorld(x, y float32) Position {
	if c.Zoom != 0 {
		x, y = x/c.Zoom, y/c.Zoom
	}
	return Position(Vec{c.X, c.Y}.Add(Vec{x, y}))
}
