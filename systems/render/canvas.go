package render

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
)

// batchQuads keeps a batch's vertices in the second-level cache.
const batchQuads = 2048

// Canvas draws rectangles, lines, pictures and text in screen pixels, in the
// order of the calls, which it batches.
type Canvas struct {
	atlas    *Atlas
	target   *ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint32
	quads    int
	options  ebiten.DrawTrianglesOptions
	// submit is Ebitengine's call, which tests replace to see the batches.
	submit func([]ebiten.Vertex)
}

// NewCanvas returns a canvas that draws from atlas; nil is an atlas with no
// pictures. A [Game] has its own.
func NewCanvas(atlas *Atlas) *Canvas {
	if atlas == nil {
		atlas, _ = NewAtlas() // only a picture can fail
	}
	c := &Canvas{
		atlas: atlas, vertices: make([]ebiten.Vertex, 4*batchQuads),
		options: ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Filter: ebiten.FilterPixelated, DisableMipmaps: true},
	}
	for i := uint32(0); i < 4*batchQuads; i += 4 {
		c.indices = append(c.indices, i, i+1, i+2, i+1, i+3, i+2)
	}
	c.submit = func(vertices []ebiten.Vertex) {
		c.target.DrawTriangles32(vertices, c.indices[:len(vertices)/4*6], atlas.image(), &c.options)
	}
	return c
}

// Draw calls paint, and puts what that draws on the canvas onto target. Pixels
// count from target's own top left, even if it is a SubImage.
func (c *Canvas) Draw(target *ebiten.Image, paint func(*Canvas)) {
	c.flush()
	defer func(outer *ebiten.Image) { c.target, c.quads = outer, 0 }(c.target)
	c.target = target
	paint(c)
	c.flush()
}

// Size returns the width and height of what the canvas is drawing on.
func (c *Canvas) Size() (width, height float32) {
	c.mustBeDrawing()
	size := c.target.Bounds().Size()
	return float32(size.X), float32(size.Y)
}

// Rect fills a rectangle.
func (c *Canvas) Rect(x, y, width, height float32, fill color.NRGBA) {
	c.quad(&c.atlas.frames[whiteFrame], x+width/2, y+height/2, width/2, height/2, 0, fill)
}

// Line draws a line of the given thickness between two points.
func (c *Canvas) Line(x0, y0, x1, y1, thickness float32, fill color.NRGBA) {
	dx, dy := float64(x1-x0), float64(y1-y0)
	c.quad(&c.atlas.frames[whiteFrame], (x0+x1)/2, (y0+y1)/2, float32(math.Hypot(dx, dy))/2, thickness/2, float32(math.Atan2(dy, dx)), fill)
}

// Sprite draws s centred on x and y, and turned by angle. Its Layer is ignored.
func (c *Canvas) Sprite(x, y, angle float32, s components.Sprite) {
	f, half := &c.atlas.frames[c.atlas.strip(s.Image).pick(s.Frame)], orOne(s.Scale)/2
	c.quad(f, x, y, f.width*half, f.height*half, angle, orWhite(s.Tint))
}

func orOne(scale float32) float32 {
	if scale == 0 {
		return 1
	}
	return scale
}

func orWhite(tint color.NRGBA) color.NRGBA {
	if tint == (color.NRGBA{}) {
		return color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	}
	return tint
}

func (c *Canvas) mustBeDrawing() {
	if c.target == nil {
		panic("render: a Canvas draws only inside the function given to its Draw")
	}
}

func (c *Canvas) quad(f *frame, x, y, halfWidth, halfHeight, angle float32, tint color.NRGBA) {
	c.mustBeDrawing()
	if c.quads == batchQuads {
		c.flush()
	}
	// From the centre, u reaches the middle of the right side and v of the bottom.
	ux, uy, vx, vy := halfWidth, float32(0), float32(0), halfHeight
	if angle != 0 {
		sin, cos := math.Sincos(float64(angle))
		ux, uy, vx, vy = halfWidth*float32(cos), halfWidth*float32(sin), -halfHeight*float32(sin), halfHeight*float32(cos)
	}
	a := float32(tint.A) * (1.0 / 255)
	k := a * (1.0 / 255)
	r, g, b := float32(tint.R)*k, float32(tint.G)*k, float32(tint.B)*k
	corner := func(v *ebiten.Vertex, x, y, srcX, srcY float32) {
		v.DstX, v.DstY, v.SrcX, v.SrcY = x, y, srcX, srcY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = r, g, b, a
	}
	q := (*[4]ebiten.Vertex)(c.vertices[4*c.quads:])
	left, top, right, bottom := f.x, f.y, f.x+f.width, f.y+f.height
	corner(&q[0], x-ux-vx, y-uy-vy, left, top)
	corner(&q[1], x+ux-vx, y+uy-vy, right, top)
	corner(&q[2], x-ux+vx, y-uy+vy, left, bottom)
	corner(&q[3], x+ux+vx, y+uy+vy, right, bottom)
	c.quads++
}

func (c *Canvas) flush() {
	if c.quads == 0 {
		return
	}
	vertices := c.vertices[:4*c.quads]
	// A sub-image keeps the coordinates of the image that it was cut from.
	if origin := c.target.Bounds().Min; origin != (image.Point{}) {
		for i := range vertices {
			vertices[i].DstX += float32(origin.X)
			vertices[i].DstY += float32(origin.Y)
		}
	}
	c.submit(vertices)
	c.quads = 0
}
