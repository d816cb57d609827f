package sheets

import (
	"cmp"
	"errors"
	"image"
	"image/draw"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/cut"
)

func (r *reader) corner(at place, name string, b *box) image.Point {
	return image.Pt(r.whole(at, name+".x", b.X, -maxNumber), r.whole(at, name+".y", b.Y, -maxNumber))
}

func (r *reader) size(at place, name string, b *box) image.Point {
	return image.Pt(r.whole(at, name+".w", b.W, 0), r.whole(at, name+".h", b.H, 0))
}

// stackPages decodes the pages, and returns them one under another, so that a clip may span them.
func (r *reader) stackPages() image.Image {
	var all image.Point
	for _, p := range r.pages {
		if p.image.value == "" {
			r.failf(p.at, `it names no "image" in "meta"; export the image together with the data`)
		}
		if r.err == nil {
			p.pixels = r.image(p.image.at, p.image.value)
		}
		if r.err != nil {
			return nil
		}
		size := p.pixels.Bounds().Size()
		if p.size != nil && r.size(p.image.at, "size", p.size) != size {
			r.failf(p.image.at, "the image %q is %d by %d pixels, but the data is for one of %.9s by %.9s; export both again", p.image.value, size.X, size.Y, p.size.W, p.size.H)
		}
		p.top, all = all.Y, image.Pt(max(all.X, size.X), all.Y+size.Y)
		r.within(p.image.at, int64(all.X)*int64(all.Y), maxPixels, "pixels, with each page counted as wide as the widest")
	}
	if r.err != nil {
		return nil
	}
	if len(r.pages) == 1 {
		return r.pages[0].pixels
	}
	stack := image.NewRGBA(image.Rectangle{Max: all})
	for _, p := range r.pages {
		draw.Draw(stack, stack.Rect.Add(image.Pt(0, p.top)), p.pixels, p.pixels.Bounds().Min, draw.Src)
	}
	return stack
}

func (r *reader) placeFrames() []components.Frame {
	var placed []components.Frame
	for i := 0; i < len(r.frames) && r.err == nil; i++ {
		placed = append(placed, r.placeFrame(&r.frames[i]))
	}
	return placed
}

func (r *reader) placeFrame(f *frame) components.Frame {
	switch {
	case f.Frame == nil:
		r.failf(f.at, `the frame %.200q has no "frame" rectangle; export the sheet again`, f.Filename)
	case f.VerticesUV != nil:
		r.failf(f.at, "the frame %.200q is packed as a polygon, so its rectangle may hold parts of others; export with the trim mode Trim", f.Filename)
	}
	if r.err != nil {
		return components.Frame{}
	}
	// The size is the upright one, even if the pixels lie turned.
	corner, size := r.corner(f.at, "frame", f.Frame), r.size(f.at, "frame", f.Frame)
	placed := components.Frame{Turned: f.Rotated}
	if f.SpriteSourceSize != nil {
		placed.Offset = r.corner(f.at, "spriteSourceSize", f.SpriteSourceSize)
		// Aseprite counts its inner padding as part of the rectangle.
		if extra := size.Sub(r.size(f.at, "spriteSourceSize", f.SpriteSourceSize)); extra.X > 0 && extra.X == extra.Y && extra.X%2 == 0 {
			corner, size = corner.Add(extra.Div(2)), size.Sub(extra)
		}
	}
	if placed.Size = placed.Offset.Add(size); f.SourceSize != nil {
		placed.Size = r.size(f.at, "sourceSize", f.SourceSize)
	}
	if f.Rotated {
		size.X, size.Y = size.Y, size.X
	}
	placed.Region = image.Rectangle{Min: corner, Max: corner.Add(size)}
	if pivot := cmp.Or(f.Pivot, f.Anchor); pivot != nil {
		placed.PivotX, placed.PivotY = float32(r.number(f.at, "pivot.x", pivot.X)-0.5), float32(r.number(f.at, "pivot.y", pivot.Y)-0.5)
	}
	alone, err := cut.Frames(components.Picture{Image: f.page.pixels, Packed: []components.Frame{placed}})
	if err != nil {
		r.failf(f.at, "the frame %.200q does not fit: %w; export the sheet again", f.Filename, cmp.Or(errors.Unwrap(err), err))
		return placed
	}
	placed = alone[0]
	placed.Region = placed.Region.Add(image.Pt(0, f.page.top))
	return placed
}

// applySlice gives frames the pivots of a slice. Each key holds from its frame until the next.
func (r *reader) applySlice(frames []components.Frame) {
	if r.err != nil || len(r.slices) == 0 {
		return
	}
	chosen := slices.IndexFunc(r.slices, func(s slice) bool { return len(r.slices) == 1 || strings.EqualFold(s.name.value, "pivot") })
	if chosen < 0 {
		r.failf(r.slices[1].name.at, `the slices %.200q and %.200q both have a pivot; name the sprite's own "pivot"`, r.slices[0].name.value, r.slices[1].name.value)
		return
	}
	starts := map[int]sliceKey{}
	for _, k := range r.slices[chosen].keys {
		starts[r.whole(k.at, "frame", k.Frame, 0)] = k
	}
	var pivot image.Point
	var shown bool
	for i := range frames {
		if k, ok := starts[i]; ok {
			bounds := cmp.Or(k.Bounds, &box{})
			if shown = k.Pivot != nil && r.size(k.at, "bounds", bounds).X > 0; shown {
				pivot = r.corner(k.at, "bounds", bounds).Add(r.corner(k.at, "pivot", k.Pivot))
			}
		}
		if f := &frames[i]; shown {
			f.PivotX, f.PivotY = float32(2*pivot.X-f.Size.X)/float32(2*f.Size.X), float32(2*pivot.Y-f.Size.Y)/float32(2*f.Size.Y)
		}
	}
}
