package components

import (
	"hash/crc32"
	"image"
	"math"
)

// MaxFrames is the most frames in one [Picture].
const MaxFrames = math.MaxUint16

// Image refers to a picture in an atlas. It is a hash of the picture's name, so
// it needs no atlas to make, and stays right in a save when the atlas changes.
type Image uint32

// ImageNamed returns the Image for a name. Call it once and keep the result.
func ImageNamed(name string) Image { return Image(crc32.ChecksumIEEE([]byte(name))) }

// Picture is the pixels of an [Image]: a strip of equal frames side by side, a grid or a
// packed sheet. Loaders return it, and render.NewAtlas takes it. It is no component.
type Picture struct {
	_ struct{}
	// Name is what [ImageNamed] knows it by.
	Name string
	// Image holds its frames. Pass a decoded image rather than an
	// *ebiten.Image, which cannot be read before the game runs.
	Image image.Image
	// Frames is how many there are. 0 is 1 in a strip, and all of a Grid or of Packed.
	Frames int
	// Grid, if set, cuts Image into cells, which are numbered row by row.
	Grid Grid
	// Packed, if set, says where each frame is.
	Packed []Frame
}

// Grid is the layout of a [Picture] whose frames are in rows and columns.
type Grid struct {
	_ struct{}
	// Width and Height are the size of a cell, in pixels.
	Width, Height int
	// Margin is the pixels above and left of the first cell, and Spacing those between cells.
	Margin, Spacing int
}

// Frame is one frame of a [Picture].
type Frame struct {
	_ struct{}
	// Region is where its pixels lie, from the top left of the picture's Image.
	Region image.Rectangle
	// Turned says that they lie there a quarter turn clockwise.
	Turned bool
	// Size is the whole frame's, before its clear edges were trimmed, and Offset is where
	// the pixels belong in that. Both are of the upright frame. A zero Size is the pixels' own.
	Size, Offset image.Point
	// PivotX and PivotY are added to those of a [Sprite] that shows it. A [Tile] ignores them.
	PivotX, PivotY float32
}
