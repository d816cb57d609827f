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
	blender  blender
	// camera is the zero Camera except inside Through.
	camera components.Camera
	// page is what the batch is from, and flashing is set if any of it flashes.
	page     *page
	flashing bool
	// letters is text that waits for its end, so that no outline covers a neighbour.
	letters []letter
	// room is how many quads a batch takes before the next must call makeRoom.
	room int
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
		c.blender.draw(c.target, vertices, c.indices[:len(vertices)/4*6], c.page.image(), &c.options, c.flashing)
	}
	return c
}

// Draw calls paint, and puts what that draws on the canvas onto target. Pixels
// count from target's own top left, even if it is a SubImage.
func (c *Canvas) Draw(target *ebiten.Image, paint func(*Canvas)) {
	c.flush()
	defer func(outer *ebiten.Image, camera components.Camera) {
		c.endFlashes(c.vertices)
		c.target, c.camera, c.quads, c.room, c.letters = outer, camera, 0, 0, c.letters[:0]
	}(c.target, c.camera)
	c.target, c.camera = target, components.Camera{}
	paint(c)
	c.flush()
}

// Through calls paint, and shows what that draws as camera sees it: places and
// sizes are in world units, though [Canvas.Size] is still in pixels.
func (c *Canvas) Through(camera components.Camera, paint func(*Canvas)) {
	c.mustBeDrawing()
	defer c.look(c.look(camera))
	paint(c)
}

// look changes the camera, and returns the old one.
func (c *Canvas) look(camera components.Camera) components.Camera {
	old := c.camera
	if camera != old {
		c.flush()
		c.camera = camera
	}
	return old
}

// Size returns the width and height of what the canvas is drawing on.
func (c *Canvas) Size() (width, height float32) {
	c.mustBeDrawing()
	size := c.target.Bounds().Size()
	return float32(size.X), float32(size.Y)
}

// Rect fills a rectangle.
func (c *Canvas) Rect(x, y, width, height float32, fill color.NRGBA) {
	c.quad(&c.atlas.frames[whiteFrame], x+width/2, y+height/2, width/2, height/2, 0, fill, false)
}

// Line draws a line of the given thickness between two points.
func (c *Canvas) Line(x0, y0, x1, y1, thickness float32, fill color.NRGBA) {
	dx, dy := float64(x1-x0), float64(y1-y0)
	c.quad(&c.atlas.frames[whiteFrame], (x0+x1)/2, (y0+y1)/2, float32(math.Hypot(dx, dy))/2, thickness/2, float32(math.Atan2(dy, dx)), fill, false)
}

// Sprite draws s with its pivot on x and y, and turned by angle. Its Layer is ignored.
func (c *Canvas) Sprite(x, y, angle float32, s components.Sprite) {
	c.mustBeDrawing()
	if s.FillDefaults(); unseen(&s) {
		return
	}
	frame := c.atlas.strip(s.Image).pick(s.Frame)
	halfWidth, halfHeight, dx, dy := c.atlas.shape(&s, frame, s.Scale, angle)
	if zoom := orOne(c.camera.Zoom); crisp(&s, zoom, angle) {
		dx, dy = cornered(dx*zoom, dy*zoom, halfWidth*zoom, halfHeight*zoom, angle)
		x, y, dx, dy = onPixel(x, zoom), onPixel(y, zoom), dx/zoom, dy/zoom
	}
	c.quad(&c.atlas.frames[frame], x+dx, y+dy, halfWidth, halfHeight, angle, s.Tint, s.Additive)
	if s.Flash.A != 0 {
		c.flash(s.Flash, s.Tint.A)
	}
}

// unseen reports whether a sprite that has its defaults would leave no mark.
func unseen(s *components.Sprite) bool {
	return s.Hidden || s.Tint.A == 0 || s.Scale*s.ScaleX*s.ScaleY == 0
}

// shaped reports whether a sprite needs shape for more than a flip.
func shaped(s *components.Sprite) bool {
	return s.ScaleX != 1 || s.ScaleY != 1 || math.Float32bits(s.PivotX)|math.Float32bits(s.PivotY) != 0
}

// shape returns the half sides of a frame as a sprite shows it, which a flip
// makes negative, with the way from the pivot to the centre of its pixels.
func (a *Atlas) shape(s *components.Sprite, frame uint32, scale, angle float32) (halfWidth, halfHeight, dx, dy float32) {
	f, t, scaleX, scaleY := &a.frames[frame], &a.trims[frame], scale*s.ScaleX, scale*s.ScaleY
	if s.FlipX {
		scaleX = -scaleX
	}
	if s.FlipY {
		scaleY = -scaleY
	}
	halfWidth, halfHeight = f.width/2*scaleX, f.height/2*scaleY
	dx, dy = (t.dx-s.PivotX*t.width)*scaleX, (t.dy-s.PivotY*t.height)*scaleY
	if angle != 0 && (dx != 0 || dy != 0) {
		sin, cos := components.Sincos(angle)
		dx, dy = dx*cos-dy*sin, dx*sin+dy*cos
	}
	return halfWidth, halfHeight, dx, dy
}

func orOne(scale float32) float32 {
	if scale == 0 {
		return 1
	}
	return scale
}

func (c *Canvas) mustBeDrawing() {
	if c.target == nil {
		panic("render: a Canvas draws only inside the function given to its Draw")
	}
}

// makeRoom leaves a batch from a page of the atlas, with room for a quad. Whatever
// else would spoil that sets room to 0, so a quad has only that and its page to test.
func (c *Canvas) makeRoom(from *page) {
	c.mustBeDrawing()
	c.endText()
	c.use(from)
	c.room = batchQuads
}

// use leaves a batch from the given page, with room for a quad.
func (c *Canvas) use(from *page) {
	if from != c.page || c.quads == batchQuads {
		c.send()
		c.page = from
	}
}

type rgba struct{ r, g, b, a float32 }

// shares has each byte as a share of 255, which is quicker to look up than to convert.
var shares = func() (all [256]float32) {
	for i := range all {
		all[i] = float32(i) / 255
	}
	return all
}()

func premultiplied(tint color.NRGBA) rgba {
	a := shares[tint.A]
	return rgba{shares[tint.R] * a, shares[tint.G] * a, shares[tint.B] * a, a}
}

// lastQuad returns the quad that was just added, so that its corners can be moved.
func (c *Canvas) lastQuad() *[4]ebiten.Vertex { return (*[4]ebiten.Vertex)(c.vertices[4*c.quads-4:]) }

// box adds an upright quad to a batch that has room. Boxes that are given the
// same edge share it exactly, which a centre and a size would not ensure.
func (c *Canvas) box(f *frame, left, top, right, bottom float32, tint *rgba, flips components.Cell) {
	r, g, b, a := tint.r, tint.g, tint.b, tint.a
	xs, ys := [2]float32{left, right}, [2]float32{top, bottom}
	us, vs := [2]float32{f.x, f.x + f.width}, [2]float32{f.y, f.y + f.height}
	flipX, flipY := int(flips/components.CellFlipX), int(flips/components.CellFlipY)
	q := (*[4]ebiten.Vertex)(c.vertices[4*c.quads:])
	for i := range q {
		u, v := (i^flipX)&1, (i>>1^flipY)&1
		if flips&components.CellFlipDiagonal != 0 {
			u, v = v, u
		}
		p := &q[i]
		p.DstX, p.DstY, p.SrcX, p.SrcY = xs[i&1], ys[i>>1], us[u], vs[v]
		p.ColorR, p.ColorG, p.ColorB, p.ColorA = r, g, b, a
	}
	c.quads++
}

func (c *Canvas) quad(f *frame, x, y, halfWidth, halfHeight, angle float32, tint color.NRGBA, additive bool) {
	if c.quads >= c.room || f.page != c.page {
		c.makeRoom(f.page)
	}
	x0, y0, x1, y1 := x-halfWidth, y-halfHeight, x+halfWidth, y-halfHeight
	x2, y2, x3, y3 := x0, y+halfHeight, x1, y+halfHeight
	if angle != 0 {
		// From the centre, u reaches the middle of the right side and v of the bottom.
		sin, cos := components.Sincos(angle)
		ux, uy, vx, vy := halfWidth*cos, halfWidth*sin, -halfHeight*sin, halfHeight*cos
		x0, y0, x1, y1 = x-ux-vx, y-uy-vy, x+ux-vx, y+uy-vy
		x2, y2, x3, y3 = x-ux+vx, y-uy+vy, x+ux+vx, y+uy+vy
	}
	shade := premultiplied(tint)
	if additive { // light that covers nothing is added by the usual blend, in the same batch
		shade.a = 0
	}
	corner := func(v *ebiten.Vertex, x, y, srcX, srcY float32) {
		v.DstX, v.DstY, v.SrcX, v.SrcY = x, y, srcX, srcY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = shade.r, shade.g, shade.b, shade.a
	}
	q := (*[4]ebiten.Vertex)(c.vertices[4*c.quads:])
	left, top, right, bottom := f.x, f.y, f.x+f.width, f.y+f.height
	corner(&q[0], x0, y0, left, top)
	corner(&q[1], x1, y1, right, top)
	corner(&q[2], x2, y2, left, bottom)
	corner(&q[3], x3, y3, right, bottom)
	c.quads++
}

func (c *Canvas) flush() {
	c.endText()
	c.send()
}

func (c *Canvas) send() {
	if c.quads == 0 {
		return
	}
	vertices := c.vertices[:4*c.quads]
	if c.camera != (components.Camera{}) {
		zoom := float64(orOne(c.camera.Zoom))
		x, y := float64(c.camera.X)*zoom, float64(c.camera.Y)*zoom
		if whole(c.camera.Zoom) {
			x, y = nearest(x), nearest(y)
		}
		for i := range vertices {
			v := &vertices[i]
			v.DstX, v.DstY = float32(float64(v.DstX)*zoom-x), float32(float64(v.DstY)*zoom-y)
		}
	}
	// A sub-image keeps the coordinates of the image that it was cut from.
	if origin := c.target.Bounds().Min; origin != (image.Point{}) {
		for i := range vertices {
			vertices[i].DstX += float32(origin.X)
			vertices[i].DstY += float32(origin.Y)
		}
	}
	c.submit(vertices)
	c.endFlashes(vertices)
	c.quads = 0
}
