package render

import (
	"image"
	"image/color"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The size of one character at a scale of 1, in pixels.
const (
	GlyphWidth  = 7
	GlyphHeight = 13
)

// The font is printable ASCII, then the mark for any other character.
const glyphCount = '~' - ' ' + 2

func glyphStrip() image.Image {
	img := image.NewRGBA(image.Rect(0, 0, glyphCount*GlyphWidth, GlyphHeight))
	d := font.Drawer{Dst: img, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(0, basicfont.Face7x13.Ascent)}
	for r := ' '; r <= '~'; r++ {
		d.DrawString(string(r))
	}
	d.DrawString("\ufffd")
	return img
}

// Pen writes text in a small built-in ASCII font, or in a [Font]. Each method
// returns the pen moved past what it wrote, so that a line with numbers needs no
// formatting, which would allocate:
//
//	canvas.Pen(8, 8, 2, white).Text("SCORE ").Int(score)
type Pen struct {
	canvas            *Canvas
	left, x, y, scale float32
	colour, outline   color.NRGBA
	font              *Font
	previous          *glyph // for kerning
}

// Pen returns a pen whose first character has its top left at x and y.
func (c *Canvas) Pen(x, y, scale float32, colour color.NRGBA) Pen {
	c.endText()
	if zoom := orOne(c.camera.Zoom); whole(orOne(scale) * zoom) {
		x, y = onPixel(x, zoom), onPixel(y, zoom)
	}
	return Pen{canvas: c, left: x, x: x, y: y, scale: orOne(scale), colour: colour}
}

// Font returns the pen with another font, whose outline has the given colour; the
// zero colour leaves that out. Nil is the built-in font, which has no outline.
func (p Pen) Font(f *Font, outline color.NRGBA) Pen {
	p.font, p.outline, p.previous = f, outline, nil
	return p
}

// Text writes text, in which "\n" or "\r\n" starts a new line, and a tab is a space.
func (p Pen) Text(text string) Pen {
	for _, r := range text {
		p.put(r)
	}
	return p
}

// Int writes n.
func (p Pen) Int(n int) Pen {
	var digits [20]byte
	return p.ascii(strconv.AppendInt(digits[:0], int64(n), 10))
}

// Float writes x with the given number of decimals.
func (p Pen) Float(x float64, decimals int) Pen {
	var digits [32]byte
	return p.ascii(strconv.AppendFloat(digits[:0], x, 'f', decimals, 64))
}

func (p Pen) ascii(text []byte) Pen {
	for _, b := range text {
		p.put(rune(b))
	}
	return p
}

func (p *Pen) put(r rune) {
	if unwritten(r) {
		return
	}
	if p.font != nil {
		p.putGlyph(r)
		return
	}
	width, height := GlyphWidth*p.scale, GlyphHeight*p.scale
	if r == '\n' {
		p.x, p.y = p.left, p.y+height
		return
	}
	if r != ' ' && r != '\t' {
		atlas := p.canvas.atlas
		glyph := atlas.glyphs.first + min(uint32(r-' '), glyphCount-1)
		p.canvas.quad(&atlas.frames[glyph], p.x+width/2, p.y+height/2, width/2, height/2, 0, p.colour, false)
	}
	p.x += width
}
