package render

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	maxFontSize = 512
	maxOutline  = 16
	pageSide    = 1024
)

// Font is a TrueType or OpenType font at one size, for [Pen.Font]. It writes left to
// right, with kerning but no shaping, and shows a character that it lacks as the
// font's own mark. It draws each glyph once, when first written or measured, and
// allocates only then.
//
// A font has its own texture, so write all text together rather than between shapes.
type Font struct {
	outlines       *sfnt.Font
	face           font.Face
	buffer         sfnt.Buffer
	size           fixed.Int26_6
	outline        int
	ascent, height float32
	glyphs         map[sfnt.GlyphIndex]*glyph
	runes          map[rune]*glyph

	// Glyphs go on shelves in the latest page.
	page           *page
	x, top, bottom int
}

type glyph struct {
	index   sfnt.GlyphIndex
	advance float32
	// The corner of both frames, from the pen's place on the baseline.
	x, y          float32
	outline, fill frame // one with no page draws nothing
}

// letter is a glyph that has been written.
type letter struct {
	*glyph
	left, top, scale      float32
	colour, outlineColour color.NRGBA
}

// NewFont reads a font file, or the first font of a collection, and keeps data. The
// size is in pixels to the em, and outline is the thickness in pixels of a border
// around each character, or 0. It needs no window.
func NewFont(data []byte, size float64, outline int) (*Font, error) {
	if !(size >= 1 && size <= maxFontSize) || outline < 0 || outline > maxOutline {
		return nil, fmt.Errorf("render: a font's size must be 1 to %d and its outline 0 to %d, not %v and %d", maxFontSize, maxOutline, size, outline)
	}
	if len(data) == 0 { // the parser would panic
		return nil, errors.New("render: the font's data is empty")
	}
	f := &Font{size: fixed.Int26_6(math.Round(size * 64)), outline: outline, glyphs: map[sfnt.GlyphIndex]*glyph{}, runes: map[rune]*glyph{}}
	collection, err := sfnt.ParseCollection(data)
	if err == nil {
		f.outlines, err = collection.Font(0)
	}
	if err == nil {
		f.face, err = opentype.NewFace(f.outlines, &opentype.FaceOptions{Size: size, DPI: 72})
	}
	if err != nil {
		return nil, fmt.Errorf("render: not a TrueType or OpenType font: %w", err)
	}
	metrics := f.face.Metrics()
	f.ascent, f.height = float32(metrics.Ascent.Ceil()), float32(metrics.Height.Ceil())
	return f, nil
}

// Measure returns the size of text at a scale of 1, without its outline.
func (f *Font) Measure(text string) (width, height float32) {
	var x float32
	var previous *glyph
	height = f.height
	for _, r := range text {
		if r == '\n' {
			x, height, previous = 0, height+f.height, nil
			continue
		} else if unwritten(r) {
			continue
		}
		g := f.glyph(r)
		x += f.kern(previous, g) + g.advance
		width, previous = max(width, x), g
	}
	return width, height
}

// unwritten reports whether r is what saving adds to text: the first half of a
// Windows line ending, or a byte order mark.
func unwritten(r rune) bool { return r == '\r' || r == '\ufeff' }

// kern, like an advance, is in whole pixels, so that text stays sharp.
func (f *Font) kern(left, right *glyph) float32 {
	if left == nil {
		return 0
	}
	kern, _ := f.outlines.Kern(&f.buffer, left.index, right.index, f.size, font.HintingNone) // 0 if it fails
	return float32(kern.Round())
}

func (f *Font) glyph(r rune) *glyph {
	if r == '\t' { // which few fonts have
		r = ' '
	}
	if g := f.runes[r]; g != nil {
		return g
	}
	index, _ := f.outlines.GlyphIndex(&f.buffer, r) // 0, the font's own mark, if it fails
	g := f.glyphs[index]
	if g == nil {
		g = &glyph{index: index}
		f.rasterize(g, r)
		f.glyphs[index] = g
	}
	if index != 0 { // so that a stream of unknown characters takes no memory
		f.runes[r] = g
	}
	return g
}

// rasterize leaves blank a glyph that is broken, or too large for a page.
func (f *Font) rasterize(g *glyph, r rune) {
	extent, advance, _ := f.face.GlyphBounds(r)
	g.advance = float32(advance.Round())
	margin := f.outline + 1 // a clear pixel keeps filtering off its neighbours
	if max(extent.Max.X.Ceil()-extent.Min.X.Floor(), extent.Max.Y.Ceil()-extent.Min.Y.Floor())+2*margin > pageSide {
		return
	}
	bounds, mask, corner, _, _ := f.face.Glyph(fixed.Point26_6{}, r)
	if mask == nil || bounds.Empty() {
		return
	}
	fill := image.NewAlpha(bounds.Inset(-margin))
	draw.Draw(fill, bounds, mask, corner, draw.Src)
	g.x, g.y, g.fill = float32(fill.Rect.Min.X), float32(fill.Rect.Min.Y), f.store(fill)
	if f.outline > 0 {
		g.outline = f.store(widen(fill, bounds, f.outline))
	}
}

// widen sweeps a disc over what is inside the given part of a mask.
func widen(mask *image.Alpha, inside image.Rectangle, radius int) *image.Alpha {
	wide := image.NewAlpha(mask.Rect)
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			cover := int(255 * min(1, float64(radius)+1-math.Hypot(float64(dx), float64(dy))))
			for y := inside.Min.Y; y < inside.Max.Y && cover > 0; y++ {
				to := wide.Pix[wide.PixOffset(inside.Min.X+dx, y+dy):]
				for x, alpha := range mask.Pix[mask.PixOffset(inside.Min.X, y):][:inside.Dx()] {
					to[x] = max(to[x], uint8(int(alpha)*cover/255))
				}
			}
		}
	}
	return wide
}

// store puts a mask on a page, in white.
func (f *Font) store(mask *image.Alpha) frame {
	width, height := mask.Rect.Dx(), mask.Rect.Dy()
	if f.x+width > pageSide {
		f.x, f.top = 0, f.bottom
	}
	if f.page == nil || f.top+height > pageSide {
		f.page, f.x, f.top, f.bottom = &page{texture: ebiten.NewImage(pageSide, pageSide)}, 0, 0, 0
	}
	pixels := make([]byte, 0, 4*len(mask.Pix))
	for _, alpha := range mask.Pix {
		pixels = append(pixels, alpha, alpha, alpha, alpha)
	}
	f.page.texture.SubImage(image.Rect(f.x, f.top, f.x+width, f.top+height)).(*ebiten.Image).WritePixels(pixels)
	s := frame{f.page, float32(f.x), float32(f.top), float32(width), float32(height)}
	f.x, f.bottom = f.x+width, max(f.bottom, f.top+height)
	return s
}

func (p *Pen) putGlyph(r rune) {
	c, f := p.canvas, p.font
	if c.mustBeDrawing(); r == '\n' {
		p.x, p.y, p.previous = p.left, p.y+f.height*p.scale, nil
		return
	}
	g := f.glyph(r)
	p.x += f.kern(p.previous, g) * p.scale
	c.letters, c.room = append(c.letters, letter{g, p.x + g.x*p.scale, p.y + (f.ascent+g.y)*p.scale, p.scale, p.colour, p.outline}), 0
	p.x, p.previous = p.x+g.advance*p.scale, g
}

// endText draws the waiting letters, all of their outlines first.
func (c *Canvas) endText() {
	for i := range c.letters {
		l := &c.letters[i]
		c.stamp(l, &l.outline, l.outlineColour)
	}
	for i := range c.letters {
		l := &c.letters[i]
		c.stamp(l, &l.fill, l.colour)
	}
	c.letters = c.letters[:0]
}

func (c *Canvas) stamp(l *letter, s *frame, colour color.NRGBA) {
	if s.page != nil && colour.A != 0 {
		c.use(s.page)
		shade := premultiplied(colour)
		c.box(s, l.left, l.top, l.left+s.width*l.scale, l.top+s.height*l.scale, &shade, 0)
	}
}
