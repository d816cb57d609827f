package art

import (
	"image"
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/components"
)

// shape gives the distance from a point to its outline, negative inside. The
// origin is the picture's centre.
type shape func(x, y float64) float64

// paint is a premultiplied colour. Light with no alpha adds to what is behind it.
type paint struct{ r, g, b, a float64 }

// coat paints one point over the coats below it.
type coat func(x, y float64, under paint) paint

func rgb(hex uint32) paint {
	return paint{float64(hex>>16&255) / 255, float64(hex>>8&255) / 255, float64(hex&255) / 255, 1}
}

func (p paint) times(k float64) paint { return paint{p.r * k, p.g * k, p.b * k, p.a * k} }
func (p paint) plus(q paint) paint    { return paint{p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a} }
func unit(x float64) float64          { return min(max(x, 0), 1) }

func disc(cx, cy, radius float64) shape {
	return func(x, y float64) float64 { return math.Hypot(x-cx, y-cy) - radius }
}

func box(cx, cy, halfWidth, halfHeight, corner float64) shape {
	return func(x, y float64) float64 {
		dx, dy := math.Abs(x-cx)-halfWidth+corner, math.Abs(y-cy)-halfHeight+corner
		return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - corner
	}
}

// polygon takes x and y of each corner in turn.
func polygon(xy ...float64) shape {
	return func(x, y float64) float64 {
		nearest, sign := math.Inf(1), 1.0
		for i := 0; i < len(xy); i += 2 {
			ax, ay := xy[i], xy[i+1]
			ex, ey := xy[(i+2)%len(xy)]-ax, xy[(i+3)%len(xy)]-ay
			along := unit(((x-ax)*ex + (y-ay)*ey) / (ex*ex + ey*ey))
			nearest = min(nearest, math.Hypot(x-ax-along*ex, y-ay-along*ey))
			if (ay > y) != (ay+ey > y) && x < ax+(y-ay)/ey*ex {
				sign = -sign
			}
		}
		return sign * nearest
	}
}

// hull is a polygon from the corners of one half, mirrored in the X axis.
func hull(xy ...float64) shape {
	for i := len(xy) - 2; i >= 0; i -= 2 {
		if xy[i+1] != 0 {
			xy = append(xy, xy[i], -xy[i+1])
		}
	}
	return polygon(xy...)
}

// star has its corners at the two radii in turn, the first straight up.
func star(corners int, outer, inner float64) shape {
	var xy []float64
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		radius := [2]float64{outer, inner}[i%2]
		xy = append(xy, radius*sin, -radius*cos)
	}
	return polygon(xy...)
}

func (s shape) grown(by float64) shape {
	return func(x, y float64) float64 { return s(x, y) - by }
}

func (s shape) outline(width float64) shape {
	return func(x, y float64) float64 { return math.Abs(s(x, y)) - width/2 }
}

func (s shape) fill(colour paint) coat { return s.shade(colour, colour, 1) }

// shade fills s with a gradient that runs from y = -reach to reach.
func (s shape) shade(top, bottom paint, reach float64) coat {
	return func(x, y float64, under paint) paint {
		down := unit(y/reach/2 + 0.5)
		p := top.times(1 - down).plus(bottom.times(down)).times(unit(0.5 - s(x, y)))
		return p.plus(under.times(1 - p.a))
	}
}

func (s shape) glow(colour paint, reach float64) coat {
	colour.a = 0
	return func(x, y float64, under paint) paint {
		near := unit(1 - s(x, y)/reach)
		return under.plus(colour.times(near * near * near))
	}
}

// neon is a dark body with a lit rim.
func (s shape) neon(colour paint, details ...coat) []coat {
	body := colour.times(0.3)
	body.a = 1
	return append([]coat{
		s.glow(colour.times(0.6), 10), s.shade(body, rgb(0x0b0d20), 24), s.outline(1.8).fill(colour.plus(paint{0.2, 0.2, 0.2, 0})),
	}, details...)
}

func still(name string, width, height int, coats ...coat) components.Picture {
	return animated(name, width, height, 1, func(float64) []coat { return coats })
}

// animated paints each frame with the coats for its time, from 0 up to 1.
func animated(name string, width, height, frames int, at func(t float64) []coat) components.Picture {
	img := image.NewRGBA(image.Rect(0, 0, width*frames, height))
	level := func(v float64) uint8 { return uint8(255*unit(v) + 0.5) }
	for frame := range frames {
		coats := at(float64(frame) / float64(frames))
		for i := range width * height {
			x, y, p := i%width, i/width, paint{}
			for _, c := range coats {
				p = c(float64(x)+0.5-float64(width)/2, float64(y)+0.5-float64(height)/2, p)
			}
			img.SetRGBA(frame*width+x, y, color.RGBA{R: level(p.r), G: level(p.g), B: level(p.b), A: level(p.a)})
		}
	}
	return components.Picture{Name: name, Image: img, Frames: frames}
}
