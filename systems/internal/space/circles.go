package space

import "github.com/respawn-ecs/respawn/ecs"

// circles holds the entries of the classes of circles again, a column for each
// field, so that a processor can test several at once.
type circles struct {
	x, y, radius []float32
	body         []int32
	entity       []ecs.Entity
}

// lanes is how many circles are tested at once. The columns have that many to spare.
const lanes = 8

// probe is a circle, and a stretch of entries to test it against.
type probe struct {
	x, y, radius   float32
	body, from, to int32
}

func (c *circles) reserve(n int) {
	n = max(n+lanes, len(c.x))
	c.x, c.y, c.radius, c.body = WithRoom(c.x, n)[:n], WithRoom(c.y, n)[:n], WithRoom(c.radius, n)[:n], WithRoom(c.body, n)[:n]
	c.entity = WithRoom(c.entity, n)[:n]
}

func (x *Index) listCircles() {
	for i := range x.classes {
		if c := &x.classes[i]; c.round != 0 {
			entries, first := x.of(c), x.starts[c.first]
			n, to := len(entries), &x.circles
			xs, ys, radii, bodies := to.x[first:][:n], to.y[first:][:n], to.radius[first:][:n], to.body[first:][:n]
			for j := range entries {
				e := &entries[j]
				xs[j], ys[j], radii[j], bodies[j] = e.x, e.y, e.radius, e.body
			}
		}
	}
}

// touchPortably is Shape.Touches for circles. It fills the start of out, which is at least
// lanes long, with a probe's body and the place of each circle that it touches.
// It stops when out is
// nearly full, and returns the probes that are left, of which it may have shortened the first.
func (c *circles) touchPortably(probes []probe, out []Pair) (left []probe, found int) {
	for i := range probes {
		p := &probes[i]
		x, y, radius := float64(p.x), float64(p.y), float64(p.radius)
		for j := p.from; j < p.to; j++ {
			if found == len(out) {
				p.from = j
				return probes[i:], found
			}
			dx, dy, reach := x-float64(c.x[j]), y-float64(c.y[j]), radius+float64(c.radius[j])
			out[found] = Pair{p.body, j}
			found += Bit(float64(dx*dx)+float64(dy*dy) <= float64(reach*reach))
		}
	}
	return nil, found
}

// mostLines is the most lines of cells that appendProbes looks through.
const mostLines = 12

// appendProbes appends a probe for each line of c's cells that a circle could reach
// into. It fails if they are too many, or if their numbers wrap on to each other.
func (x *Index) appendProbes(dst []probe, c *class, circle probe) (probes []probe, ok bool) {
	atX, atY, reachX, reachY := float64(circle.x), float64(circle.y), float64(circle.radius)+float64(c.reachX), float64(circle.radius)+float64(c.reachY)
	lowX, highX := greater(atX-reachX, float64(c.minX)), lesser(atX+reachX, float64(c.maxX))
	lowY, highY := greater(atY-reachY, float64(c.minY)), lesser(atY+reachY, float64(c.maxY))
	if !(lowX <= highX && lowY <= highY) {
		return dst, true
	}
	left, top := c.column(lowX), c.line(lowY)
	columns, lines, cells := c.column(highX)-left+1, c.line(highY)-top+1, int64(c.cells)
	if lines > mostLines {
		return dst, false
	}
	probes, starts := dst, x.starts[c.first:]
	for line := range lines {
		cell, shift := ((top+line)*c.row+left)&c.wrap, line*c.row&c.wrap
		if cell+columns > cells || c.wrap != -1 && line > 0 && min(shift, cells-shift) < columns {
			return dst, false
		}
		probes = append(probes, probe{circle.x, circle.y, circle.radius, circle.body, starts[cell], starts[cell+columns]})
	}
	return probes, true
}

// AppendAround appends the entities of the bodies, on a layer in mask, that touch a circle.
func (x *Index) AppendAround(dst []ecs.Entity, atX, atY, radius float32, mask uint32) []ecs.Entity {
	var room [mostLines]probe
	var found [4 * lanes]Pair
	for i := range x.classes {
		c, ok := &x.classes[i], false
		var probes []probe
		if c.round&mask != 0 {
			probes, ok = x.appendProbes(room[:0], c, probe{x: atX, y: atY, radius: radius})
		}
		for n := 0; len(probes) > 0; {
			probes, n = x.circles.touch(probes, found[:])
			for _, p := range found[:n] {
				dst = append(dst, x.circles.entity[p.B])
			}
		}
		if at := (Vec{float64(atX), float64(atY)}); !ok {
			x.eachWithin(c, Box{at, at}, float64(radius), mask, func(b *Body) { dst = append(dst, b.Entity) })
		}
	}
	return dst
}
