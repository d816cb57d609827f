package components

import (
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/ecs"
)

// Sprite draws a picture at Position, centred unless it has a pivot. In a new value,
// a zero Scale, ScaleX, ScaleY or Tint stands for a default, which the world fills in.
// From then on zero is zero, so a sprite that shrinks or fades to it is not drawn.
type Sprite struct {
	_     struct{}
	Image Image
	// Scale multiplies its size. The default is 1.
	Scale float32
	// Tint multiplies its colours. The default is white, which leaves them alone.
	Tint color.NRGBA
	// Frame picks from a picture that has several, and wraps around.
	Frame uint16
	// Layer orders drawing, lowest first. Within a layer, two sprites keep
	// their order for as long as both live.
	Layer int8
	// FlipX and FlipY mirror the picture about its pivot.
	FlipX, FlipY bool
	// Hidden stops it from being drawn, and Additive adds its light to what is under it.
	Hidden, Additive bool
	// Filled is set once it has its defaults. Set it in a new value whose zeros are meant.
	Filled bool `cbor:",omitempty" ecs:"filled"`
	// ScaleX and ScaleY multiply Scale along the picture's own axes. The default is 1.
	ScaleX, ScaleY float32
	// PivotX and PivotY are the point that lies on Position and that it turns about,
	// from the centre, as shares of the picture's size. So 0 and 0.5 is the feet.
	PivotX, PivotY float32
}

// Animation steps a Sprite through its frames.
type Animation struct {
	_ struct{}
	// First and Count pick the frames, and Rate is how many pass in a second.
	// Without a Count and a Rate nothing moves. A negative Rate plays the same
	// frames backwards, ending on First.
	First, Count uint16
	Rate         float32
	// Once stops at the last frame played instead of starting again.
	Once bool
	// Elapsed is the time since the first frame played, so it counts up in
	// either direction; set it to 0 to start again.
	Elapsed float32
}

// SetRate changes Rate and keeps the current frame, whereas assigning to Rate
// jumps to another. It can reverse, and it can pause at 0 and go on from there.
func (a *Animation) SetRate(rate float32) {
	if rate == a.Rate {
		return
	}
	// While it is paused, Elapsed counts frames.
	speed := func(rate float32) float64 {
		if rate == 0 {
			return 1
		}
		return math.Abs(float64(rate))
	}
	passed := float64(float64(a.Elapsed) * speed(a.Rate))
	if whole := math.Round(passed); math.Abs(passed-whole) < float64(whole*0x1p-22) {
		passed = whole // Elapsed was rounded
	}
	if last := float64(a.Count) - 1; (rate < 0) != (a.Rate < 0) {
		if passed >= last+1 {
			passed = last
		}
		frame := math.Floor(passed)
		passed = last - frame + (passed - frame)
	}
	a.Rate, a.Elapsed = rate, canonical(float32(passed/speed(rate)))
}

// Teleported is an event that has the renderer show Entity where this tick leaves it,
// without gliding there. If Entity is zero or has a [CameraTarget], the cameras do not
// glide either. With no renderer, sending it does nothing. It is always [ecs.Local].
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
// checksums, since each player may look elsewhere.
type Camera struct {
	_ struct{} `ecs:"unsummed"`
	// X and Y are the point of the world at the screen's top left.
	X, Y float32
	// Zoom is pixels for each world unit; 0 is 1.
	Zoom float32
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
