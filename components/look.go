package components

import "image/color"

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
	// Flash is a colour to mix into every pixel, after Tint. Its A is the share, so 255
	// leaves a silhouette. To fade it, run this each tick: s.Flash.A -= min(s.Flash.A, 32).
	Flash color.NRGBA `cbor:",omitzero"`
}
