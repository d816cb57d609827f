package render

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
)

// MaxAtlasSide is the most pixels along one side of an atlas. Every graphics
// driver that Ebitengine supports takes a texture of this size.
const MaxAtlasSide = 4096

// Atlas holds every picture in one texture, cut into frames once. The zero
// [components.Image] is a white square of 8 pixels, and one that the atlas
// lacks is drawn as a magenta chequerboard.
type Atlas struct {
	pixels  *image.RGBA
	texture *ebiten.Image // made at the first draw
	frames  []frame
	strips  map[components.Image]strip
	missing strip
	glyphs  strip
}

// frame is a region of the texture.
type frame struct{ x, y, width, height float32 }

// whiteFrame is the first that NewAtlas cuts.
const whiteFrame = 0

// strip is a run of Atlas.frames.
type strip struct{ first, count uint32 }

// piece is a frame that is yet to be placed.
type piece struct {
	source image.Image
	from   image.Rectangle
	index  int
}

// NewAtlas packs the pictures. It needs no window.
func NewAtlas(pictures ...components.Picture) (*Atlas, error) {
	a := &Atlas{strips: map[components.Image]strip{}}
	var pieces []piece
	cut := func(source image.Image, frames int) strip {
		first, b := len(pieces), source.Bounds()
		for i, width := 0, b.Dx()/frames; i < frames; i++ {
			pieces = append(pieces, piece{source, image.Rect(b.Min.X+i*width, b.Min.Y, b.Min.X+(i+1)*width, b.Max.Y), len(pieces)})
		}
		return strip{uint32(first), uint32(frames)}
	}
	a.strips[0] = cut(chequers(8, color.White, color.White), 1)
	a.missing = cut(chequers(16, color.RGBA{R: 255, B: 255, A: 255}, color.Black), 1)
	a.glyphs = cut(glyphStrip(), glyphCount)
	names := map[components.Image]string{}
	for _, picture := range pictures {
		id := components.ImageNamed(picture.Name)
		err := checkPicture(picture)
		if other, taken := names[id]; err == nil && (taken || id == 0) {
			err = fmt.Errorf("its name is the same as %q, or hashes alike; rename it", other)
		}
		if err != nil {
			return nil, fmt.Errorf("render: picture %q: %w", picture.Name, err)
		}
		names[id], a.strips[id] = picture.Name, cut(picture.Image, max(1, picture.Frames))
	}
	if err := a.pack(pieces); err != nil {
		return nil, err
	}
	return a, nil
}

func checkPicture(p components.Picture) error {
	_, onGPU := p.Image.(*ebiten.Image)
	switch {
	case p.Name == "":
		return errors.New("it needs a name")
	case p.Image == nil || p.Image.Bounds().Empty():
		return errors.New("it has no pixels")
	case onGPU:
		return errors.New("it is an *ebiten.Image; pass the decoded image that it was made from")
	case p.Frames < 0 || p.Frames > math.MaxUint16 || p.Image.Bounds().Dx()%max(1, p.Frames) != 0:
		return fmt.Errorf("its width of %d cannot be cut into %d equal frames", p.Image.Bounds().Dx(), p.Frames)
	case max(p.Image.Bounds().Dx()/max(1, p.Frames), p.Image.Bounds().Dy()) > MaxAtlasSide-2:
		return fmt.Errorf("a frame is past the limit of %d pixels a side", MaxAtlasSide-2)
	}
	return nil
}

// pack puts the pieces on shelves, tallest first, in the smallest square that
// takes them. Each has a border of one pixel.
func (a *Atlas) pack(pieces []piece) error {
	slices.SortStableFunc(pieces, func(p, q piece) int { return cmp.Compare(q.from.Dy(), p.from.Dy()) })
	a.frames = make([]frame, len(pieces))
	for side := 256; side <= MaxAtlasSide; side *= 2 {
		if a.shelve(pieces, side) {
			a.pixels = image.NewRGBA(image.Rect(0, 0, side, side))
			for _, p := range pieces {
				a.paste(p)
			}
			return nil
		}
	}
	return fmt.Errorf("render: the pictures do not fit the limit of %d by %[1]d pixels in an atlas", MaxAtlasSide)
}

func (a *Atlas) shelve(pieces []piece, side int) bool {
	x, top, bottom := 0, 0, 0
	for _, p := range pieces {
		width, height := p.from.Dx()+2, p.from.Dy()+2
		if x+width > side {
			x, top = 0, bottom
		}
		if bottom = max(bottom, top+height); width > side || bottom > side {
			return false
		}
		a.frames[p.index] = frame{float32(x + 1), float32(top + 1), float32(width - 2), float32(height - 2)}
		x += width
	}
	return true
}

// paste repeats the edge pixels in the border, so that filtering neither fades
// a tile's edge nor bleeds a neighbour into it.
func (a *Atlas) paste(p piece) {
	f, width, height := a.frames[p.index], p.from.Dx(), p.from.Dy()
	for y := -1; y <= height; y++ {
		for x := -1; x <= width; x++ {
			a.pixels.Set(int(f.x)+x, int(f.y)+y, p.source.At(p.from.Min.X+min(max(x, 0), width-1), p.from.Min.Y+min(max(y, 0), height-1)))
		}
	}
}

func chequers(side int, even, odd color.Color) image.Image {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		img.Set(x, y, [2]color.Color{even, odd}[(x/4+y/4)%2])
	}
	return img
}

func (a *Atlas) strip(id components.Image) strip {
	if s, known := a.strips[id]; known {
		return s
	}
	return a.missing
}

// pick returns the index of frame n of s, wrapping around.
func (s strip) pick(n uint16) uint32 {
	if uint32(n) < s.count {
		return s.first + uint32(n)
	}
	return s.first + uint32(n)%s.count
}

func (a *Atlas) image() *ebiten.Image {
	if a.texture == nil {
		a.texture, a.pixels = ebiten.NewImageFromImage(a.pixels), nil
	}
	return a.texture
}
