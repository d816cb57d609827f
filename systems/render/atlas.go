package render

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"reflect"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/cut"
)

// MaxAtlasSide is the most pixels along one side of an atlas's page. Every graphics
// driver that Ebitengine supports takes a texture of this size.
const MaxAtlasSide = 4096

// Atlas holds every picture, cut into frames once, on as many textures, or pages, as
// they need. A batch ends where drawing goes from one page to another. The zero
// [components.Image] is a white square of 8 pixels, and one that the atlas
// lacks is drawn as a magenta chequerboard.
type Atlas struct {
	frames  []frame
	trims   []trim // one for each frame
	strips  map[components.Image]strip
	missing strip
	glyphs  strip
}

// frame is a region of a page.
type frame struct {
	page                *page
	x, y, width, height float32
}

// trim places a frame's region in the whole frame that it was trimmed from, in pixels.
type trim struct {
	width, height            float32 // of the whole frame
	left, top, right, bottom float32 // what each side has lost
	dx, dy                   float32 // from the frame's own pivot to the region's centre
}

// whiteFrame is the first that NewAtlas cuts.
const whiteFrame = 0

// strip is a run of Atlas.frames.
type strip struct {
	first, count uint32
	// shifted is set if any of them is trimmed or has a pivot.
	shifted bool
}

// piece is pixels that one or more frames show.
type piece struct {
	source image.Image
	from   image.Rectangle
	turned bool
	// The piece is upright and of this size, with the pixels at inset.
	size, inset image.Point
}

// placement is a piece with its top left on a page.
type placement struct {
	piece
	page *page
	at   image.Point
}

// packer gathers the pieces of an atlas.
type packer struct {
	*Atlas
	pieces []*placement
	shown  []*placement // by each frame
	known  map[piece]*placement
}

// NewAtlas packs the pictures. It needs no window.
//
// If they need several pages it fills those in order, so list together the pictures that are
// drawn together.
func NewAtlas(pictures ...components.Picture) (*Atlas, error) {
	a := &Atlas{strips: map[components.Image]strip{}}
	p := packer{Atlas: a, known: map[piece]*placement{}}
	// Only the caller's pictures can fail.
	a.strips[0], _ = p.cut(components.Picture{Image: chequers(8, color.White, color.White)})
	a.missing, _ = p.cut(components.Picture{Image: chequers(16, color.RGBA{R: 255, B: 255, A: 255}, color.Black)})
	a.glyphs, _ = p.cut(components.Picture{Image: glyphStrip(), Frames: glyphCount})
	names := map[components.Image]string{}
	for _, picture := range pictures {
		var err error
		id := components.ImageNamed(picture.Name)
		_, onGPU := picture.Image.(*ebiten.Image)
		switch other, taken := names[id]; {
		case picture.Name == "":
			err = errors.New("it needs a name")
		case onGPU:
			err = errors.New("it is an *ebiten.Image; pass the decoded image that it was made from")
		case taken || id == 0:
			err = fmt.Errorf("its name is the same as %q, or hashes alike; rename it", other)
		default:
			names[id] = picture.Name
			a.strips[id], err = p.cut(picture)
		}
		if err != nil {
			return nil, fmt.Errorf("render: picture %q: %w", picture.Name, err)
		}
	}
	if err := p.pack(); err != nil {
		return nil, err
	}
	return a, nil
}

// cut adds a picture's frames.
func (p *packer) cut(picture components.Picture) (strip, error) {
	frames, err := cut.Frames(picture)
	s := strip{first: uint32(len(p.shown)), count: uint32(len(frames))}
	for _, f := range frames {
		// A trimmed side keeps one clear pixel, so that it is filtered as the whole frame would be.
		kept := cut.Kept(f).Inset(-1).Intersect(image.Rectangle{Max: f.Size})
		if max(kept.Dx(), kept.Dy()) > MaxAtlasSide-2 {
			return s, fmt.Errorf("a frame is past the limit of %d pixels a side", MaxAtlasSide-2)
		}
		t := trim{
			width: float32(f.Size.X), height: float32(f.Size.Y),
			left: float32(kept.Min.X), top: float32(kept.Min.Y), right: float32(f.Size.X - kept.Max.X), bottom: float32(f.Size.Y - kept.Max.Y),
		}
		t.dx, t.dy = (t.left-t.right)/2-f.PivotX*t.width, (t.top-t.bottom)/2-f.PivotY*t.height
		s.shifted = s.shifted || t != trim{width: t.width, height: t.height}
		p.trims = append(p.trims, t)
		p.shown = append(p.shown, p.add(piece{picture.Image, f.Region.Add(picture.Image.Bounds().Min), f.Turned, kept.Size(), f.Offset.Sub(kept.Min)}))
	}
	return s, err
}

// add packs pixels once, however many frames show them.
func (p *packer) add(pixels piece) *placement {
	added := &placement{piece: pixels}
	if reflect.ValueOf(pixels.source).Comparable() {
		if old := p.known[pixels]; old != nil {
			return old
		}
		p.known[pixels] = added
	}
	p.pieces = append(p.pieces, added)
	return added
}

// paste repeats the edge pixels in the border, so that filtering neither fades
// a tile's edge nor bleeds a neighbour into it.
func (p *placement) paste(page *image.RGBA) {
	source, from := p.source, p.from
	if p.turned {
		source = turnedBack(source, from)
		from = source.Bounds()
	}
	draw.Draw(page, from.Sub(from.Min).Add(p.at.Add(p.inset)), source, from.Min, draw.Src)
	r := image.Rectangle{Max: p.size}.Add(p.at)
	repeat := func(x, y, width, height, dx, dy int) {
		draw.Draw(page, image.Rect(x+dx, y+dy, x+dx+width, y+dy+height), page, image.Pt(x, y), draw.Src)
	}
	repeat(r.Min.X, r.Min.Y, 1, r.Dy(), -1, 0)
	repeat(r.Max.X-1, r.Min.Y, 1, r.Dy(), 1, 0)
	repeat(r.Min.X-1, r.Min.Y, r.Dx()+2, 1, 0, -1)
	repeat(r.Min.X-1, r.Max.Y-1, r.Dx()+2, 1, 0, 1)
}

// turnedBack returns a part of source, turned a quarter anticlockwise.
func turnedBack(source image.Image, from image.Rectangle) image.Image {
	width, height := from.Dy(), from.Dx()
	lying, upright := image.NewRGBA(image.Rect(0, 0, height, width)), image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(lying, lying.Rect, source, from.Min, draw.Src)
	for y := range height {
		for x := range width {
			copy(upright.Pix[upright.PixOffset(x, y):][:4], lying.Pix[lying.PixOffset(height-1-y, x):])
		}
	}
	return upright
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
