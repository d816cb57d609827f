package systems

import "math"

// span returns the entries of a class.
func (g *grid) span(c *class) (from, to int32) {
	return g.starts[c.firstBucket], g.starts[c.firstBucket+c.buckets()]
}

// eachNear visits the entries of a class, from the given one on, that could reach
// into area.
func (g *grid) eachNear(c *class, first int32, area box, visit func(*body)) {
	near := area.widened(c.reach)
	near = box{greater(near.minX, c.centres.minX), greater(near.minY, c.centres.minY), lesser(near.maxX, c.centres.maxX), lesser(near.maxY, c.centres.maxY)}
	if near.minX > near.maxX || near.minY > near.maxY {
		return
	}
	x0, y0, x1, y1 := cellOf(near.minX, c.scale), cellOf(near.minY, c.scale), cellOf(near.maxX, c.scale), cellOf(near.maxY, c.scale)
	if int64(x1-x0+1)*int64(y1-y0+1) > int64(c.count) {
		from, to := g.span(c)
		for i := max(from, first); i < to; i++ {
			if e := &g.entries[i]; e.reaches(&area) {
				visit(&g.Bodies[e.body])
			}
		}
		return
	}
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x = (x | (stripCells - 1)) + 1 {
			last := min(x1, x|(stripCells-1))
			strip, bucket := c.locate(x, y)
			for i, to := max(g.starts[bucket], first), g.starts[bucket+last-x+1]; i < to; i++ {
				if e := &g.entries[i]; e.reaches(&area) && e.strip == strip {
					visit(&g.Bodies[e.body])
				}
			}
		}
	}
}

// reaches tests the four sides by their signs, since one branch that is seldom
// taken costs less than four that are as likely as not.
func (e *entry) reaches(area *box) bool {
	x, y := float64(e.x), float64(e.y)
	return (math.Float64bits(e.reach-(area.minX-x))|math.Float64bits(e.reach-(x-area.maxX))|
		math.Float64bits(e.reach-(area.minY-y))|math.Float64bits(e.reach-(y-area.maxY)))>>63 == 0
}

// eachPair visits each two bodies that touch, once.
func (g *grid) eachPair(visit func(a, b *body)) {
	for i := range g.classes {
		for j := i; j < len(g.classes); j++ {
			a, b := &g.classes[i], &g.classes[j]
			switch {
			case (a.mask&b.layer)|(b.mask&a.layer) == 0:
			// A small body covers only a few cells of a coarser grid.
			case a.level < b.level, a.level == b.level && a.count <= b.count:
				g.eachPairOf(a, b, visit)
			default:
				g.eachPairOf(b, a, visit)
			}
		}
	}
}

func (g *grid) eachPairOf(seekers, sought *class, visit func(a, b *body)) {
	for i, to := g.span(seekers); i < to; i++ {
		e, first := &g.entries[i], int32(0)
		if seekers == sought {
			first = i + 1
		}
		x, y := float64(e.x), float64(e.y)
		g.eachNear(sought, first, box{x, y, x, y}.widened(e.reach), func(b *body) {
			if a := &g.Bodies[e.body]; a.touches(b) {
				visit(a, b)
			}
		})
	}
}
