package components

import (
	"errors"
	"fmt"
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

// Kept returns the part of the whole, upright frame that has pixels.
func (f Frame) Kept() image.Rectangle {
	size := f.Region.Size()
	if f.Turned {
		size.X, size.Y = size.Y, size.X
	}
	return image.Rectangle{Min: f.Offset, Max: f.Offset.Add(size)}
}

// Cut returns the picture's frames, each with its Size, or says why they do not fit its Image.
func (p Picture) Cut() ([]Frame, error) {
	if p.Image == nil || p.Image.Bounds().Empty() {
		return nil, errors.New("it has no pixels")
	}
	size := p.Image.Bounds().Size()
	switch count := max(1, p.Frames); {
	case p.Frames < 0:
		return nil, fmt.Errorf("it cannot have %d frames", p.Frames)
	case p.Grid != Grid{} && len(p.Packed) > 0:
		return nil, errors.New("it has both a Grid and Packed frames; give it one")
	case p.Grid != Grid{}:
		return p.cutGrid(p.Grid, size)
	case len(p.Packed) > 0:
		return p.cutPacked(size)
	case size.X%count != 0:
		return nil, fmt.Errorf("its width of %d cannot be cut into %d equal frames", size.X, count)
	default:
		return p.cutGrid(Grid{Width: size.X / count, Height: size.Y}, size)
	}
}

// room returns a slice for the frames that are wanted of those that there are.
func (p Picture) room(available int64) ([]Frame, error) {
	count := available
	if p.Frames > 0 {
		count = int64(p.Frames)
	}
	switch {
	case count > available:
		return nil, fmt.Errorf("it holds %d frames, not %d", available, count)
	case count > MaxFrames:
		return nil, fmt.Errorf("its %d frames are past the limit of %d", count, MaxFrames)
	}
	return make([]Frame, count), nil
}

func (p Picture) cutGrid(g Grid, size image.Point) ([]Frame, error) {
	cell := image.Pt(g.Width, g.Height)
	if min(g.Width, g.Height) < 1 || min(g.Margin, g.Spacing) < 0 || g.Width > size.X-g.Margin || g.Height > size.Y-g.Margin || g.Spacing > max(size.X, size.Y) {
		return nil, fmt.Errorf("its %d by %d pixels cannot be cut into cells of %d by %d with a margin of %d and a spacing of %d", size.X, size.Y, g.Width, g.Height, g.Margin, g.Spacing)
	}
	step := cell.Add(image.Pt(g.Spacing, g.Spacing))
	columns, rows := (size.X-g.Margin+g.Spacing)/step.X, (size.Y-g.Margin+g.Spacing)/step.Y
	frames, err := p.room(int64(columns) * int64(rows))
	for i := range frames {
		at := image.Pt(g.Margin+i%columns*step.X, g.Margin+i/columns*step.Y)
		frames[i] = Frame{Region: image.Rectangle{Min: at, Max: at.Add(cell)}, Size: cell}
	}
	return frames, err
}

func (p Picture) cutPacked(size image.Point) ([]Frame, error) {
	frames, err := p.room(int64(len(p.Packed)))
	copy(frames, p.Packed)
	for i := range frames {
		if err := frames[i].fit(size); err != nil {
			return nil, fmt.Errorf("frame %d: %w", i, err)
		}
	}
	return frames, err
}

// fit fills in the frame's Size, and checks it against an image's.
func (f *Frame) fit(size image.Point) error {
	if f.Size == (image.Point{}) {
		f.Size = f.Kept().Size()
	}
	switch {
	case !within(f.Region, size):
		return fmt.Errorf("it lies at %v, outside the image of %d by %d pixels", f.Region, size.X, size.Y)
	case min(f.Size.X, f.Size.Y) < 1 || !within(f.Kept(), f.Size):
		return fmt.Errorf("its pixels belong at %v, outside its size of %d by %d", f.Kept(), f.Size.X, f.Size.Y)
	case f.PivotX*0 != f.PivotY*0:
		return errors.New("its pivot is not finite")
	}
	return nil
}

// within differs from Rectangle.In, for which an empty or backward rectangle is inside anything.
func within(r image.Rectangle, size image.Point) bool {
	return r == r.Canon() && r.Min.X >= 0 && r.Min.Y >= 0 && r.Max.X <= size.X && r.Max.Y <= size.Y
}
