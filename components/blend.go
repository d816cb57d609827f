package components

// Blend chooses how its entity's [Sprite] or [TileLayer] mixes with what is under it,
// and those of its descendants that have no Blend of their own. An Additive sprite
// ignores it.
type Blend struct {
	_    struct{}
	Mode BlendMode
}

// BlendMode is a way to mix colours.
type BlendMode uint8

// The modes, which are those of SVG compositing.
const (
	BlendNormal BlendMode = iota
	BlendAdd
	BlendMultiply
	BlendScreen
	BlendOverlay
	BlendDarken
	BlendLighten
	BlendColorDodge
	BlendColorBurn
	BlendHardLight
	BlendSoftLight
	BlendDifference
	BlendExclusion
)
