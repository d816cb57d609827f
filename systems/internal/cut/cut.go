// Package cut finds the frames of a picture, for the atlas and for sprite sheets.
package cut

import (
	"errors"
	"fmt"
	"image"

	"github.com/respawn-ecs/respawn/components"
)

// Kept returns the part of the whole, upright frame that has pixels.
func Kept(f components.Frame) image.Rectangle {
	size := f.Region.Size()
	if f.Turned {
		size.X, size.Y = size.Y, size.X
	}
	return image.Rectangle{Min: f.Offset, Max: f.Offset.Add(size)}
}

// Frames returns the picture's frames, each with its Size, or says why they do not fit its Image.
func Frames(p components.Picture) ([]components.Frame, error) {
	if p.Image == nil || p.Image.Bounds().Empty() {
		return nil, errors.New("it has no pixels")
	}
	size := p.Image.Bounds().Size()
	switch count := max(1, p.Frames); {
	case p.Frames < 0:
		return nil, fmt.Errorf("it cannot have %d frames", p.Frames)
	case p.Grid != components.Grid{} && len(p.Packed) > 0:
		return nil, errors.New("it has both a Grid and Packed frames; give it one")
	case p.Grid != components.Grid{}:
		return grid(p, p.Grid, size)
	case len(p.Packed) > 0:
		return packed(p, size)
	case size.X%count != 0:
		return nil, fmt.Errorf("its width of %d cannot be cut into %d equal frames", size.X, count)
	default:
		return grid(p, components.Grid{Width: size.X / count, Height: size.Y}, size)
	}
}

// room returns a slice for the frames that are wanted of those that there are.
func room(p components.Picture, available int64) ([]components.Frame, error) {
	count := available
	if p.Frames > 0 {
		count = int64(p.Frames)
	}
	switch {
	case count > available:
		return nil, fmt.Errorf("it holds %d frames, not %d", available, count)
	case count > components.MaxFrames:
		return nil, fmt.Errorf("its %d frames are past the limit of %d", count, components.MaxFrames)
	}
	return make([]components.Frame, count), nil
}

func grid(p components.Picture, g components.Grid, size image.Point) ([]components.Frame, error) {
	cell := image.Pt(g.Width, g.Height)
	if min(g.Width, g.Height) < 1 || min(g.Margin, g.Spacing) < 0 || g.Width > size.X-g.Margin || g.Height > size.Y-g.Margin || g.Spacing > max(size.X, size.Y) {
		return nil, fmt.Errorf("its %d by %d pixels cannot be cut into cells of %d by %d with a margin of %d and a spacing of %d", size.X, size.Y, g.Width, g.Height, g.Margin, g.Spacing)
	}
	step := cell.Add(image.Pt(g.Spacing, g.Spacing))
	columns, rows := (size.X-g.Margin+g.Spacing)/step.X, (size.Y-g.Margin+g.Spacing)/step.Y
	frames, err := room(p, int64(columns)*int64(rows))
	for i := range frames {
		at := image.Pt(g.Margin+i%columns*step.X, g.Margin+i/columns*step.Y)
		frames[i] = components.Frame{Region: image.Rectangle{Min: at, Max: at.Add(cell)}, Size: cell}
	}
	return frames, err
}

func packed(p components.Picture, size image.Point) ([]components.Frame, error) {
	frames, err := room(p, int64(len(p.Packed)))
	copy(frames, p.Packed)
	for i := range frames {
		if err := fit(&frames[i], size); err != nil {
			return nil, fmt.Errorf("frame %d: %w", i, err)
		}
	}
	return frames, err
}

// fit fills in the frame's Size, and checks it against an image's.
func fit(f *components.Frame, size image.Point) error {
	if f.Size == (image.Point{}) {
		f.Size = Kept(*f).Size()
	}
	switch {
	case !within(f.Region, size):
		return fmt.Errorf("it lies at %v, outside the image of %d by %d pixels", f.Region, size.X, size.Y)
	case min(f.Size.X, f.Size.Y) < 1 || !within(Kept(*f), f.Size):
		return fmt.Errorf("its pixels belong at %v, outside its size of %d by %d", Kept(*f), f.Size.X, f.Size.Y)
	case f.PivotX*0 != f.PivotY*0:
		return errors.New("its pivot is not finite")
	}
	return nil
}

// within differs from Rectangle.In, for which an empty or backward rectangle is inside anything.
func within(r image.Rectangle, size image.Point) bool {
	return r == r.Canon() && r.Min.X >= 0 && r.Min.Y >= 0 && r.Max.X <= size.X && r.Max.Y <= size.Y
}
