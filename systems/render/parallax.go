package render

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// maxCopies is how many pictures one repeated thing may put in a view. One that is
// so small as to need more is drawn once, since the frame would never end.
const maxCopies = 1 << 22

func tooMany(across, down int) bool { return int64(max(across, 1))*int64(max(down, 1)) > maxCopies }

type repeats struct{ x, y bool }

// parallax gives each entity that has a Parallax a camera of its own.
type parallax struct {
	inherited[components.Parallax]
	view             shot    // the one being drawn
	middleX, middleY float64 // of that, in the world
}

// aim starts a view of a size in pixels.
func (p *parallax) aim(view shot, width, height float32) {
	p.read()
	zoom := float64(view.Zoom)
	p.view, p.middleX, p.middleY = view, float64(view.X)+float64(width)/2/zoom, float64(view.Y)+float64(height)/2/zoom
}

// camera returns what e is seen through. Moving that, and not e, keeps what stays
// on screen exactly still, however far the view is from the origin.
func (p *parallax) camera(e ecs.Entity) components.Camera {
	view, found := p.view.Camera, p.of(e)
	if found == nil {
		return view
	}
	v := &found.value
	view.X = float32(float64(view.X) - float64(v.FollowX)*(p.middleX-float64(v.OriginX)))
	view.Y = float32(float64(view.Y) - float64(v.FollowY)*(p.middleY-float64(v.OriginY)))
	if p.view.steady {
		view.X, view.Y = onPixel(view.X, view.Zoom), onPixel(view.Y, view.Zoom)
	}
	return view
}

func (p *parallax) repeats(e ecs.Entity) repeats {
	if found := p.of(e); found != nil && found.own {
		return repeats{found.value.RepeatX, found.value.RepeatY}
	}
	return repeats{}
}

// paintCopies draws a sprite side by side with itself, all over the view.
func paintCopies(c *Canvas, p *placed, repeat repeats) {
	f, whole := &c.atlas.frames[p.frame], &c.atlas.trims[p.frame]
	width, height := c.Size()
	sin, cos := math.Sincos(float64(p.angle))
	x, y := float64(p.x)+float64(p.dx), float64(p.y)+float64(p.dy)
	// along returns the copies in view along one of the sprite's axes, and the way to the next.
	along := func(dx, dy float64, half, share float32, repeated bool) (span, float64) {
		size, view := math.Abs(float64(half)), math.Abs(dx)*float64(width)+math.Abs(dy)*float64(height)
		at, step := (x-float64(width)/2)*dx+(y-float64(height)/2)*dy+view/2, 2*size*float64(share)
		return reach{at - size, at + size, view}.steps(step).within(spanOf(1, repeated)), step
	}
	columns, across := along(cos, sin, p.halfWidth, whole.width/f.width, repeat.x)
	rows, down := along(-sin, cos, p.halfHeight, whole.height/f.height, repeat.y)
	if tooMany(columns.count(), rows.count()) {
		columns, rows = columns.within(span{0, 1}), rows.within(span{0, 1})
	}
	for row := rows.first; row < rows.end; row++ {
		for column := columns.first; column < columns.end; column++ {
			c.quad(f, 0, 0, p.halfWidth, p.halfHeight, 0, p.tint, p.additive)
			if p.flash.A != 0 {
				c.flash(p.flash, p.tint.A)
			}
			q := c.lastQuad()
			for i := range q { // in float64, neighbours work out the same edge
				u, v := float64(column)*across+float64(q[i].DstX), float64(row)*down+float64(q[i].DstY)
				q[i].DstX, q[i].DstY = float32(x+u*cos-v*sin), float32(y+u*sin+v*cos)
			}
		}
	}
}
