package components

// Blend chooses how its entity's [Sprite] or [TileLayer] mixes with what is under it,
// and those of its descendants that have no Blend of their own. An Additive sprite
// ignores it.
//
// Add, multiply, screen and exclusion cost a new batch. The modes from overlay to difference
// also copy the view, once for each tile layer or run of sprites, whose pictures cover each
// other as usual before they are blended.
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
