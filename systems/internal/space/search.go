package space

import (
	"math"
)

// anyLine is for a span in which every entry comes only once.
const anyLine = -1

// pastCache is about how many entries are too many for a processor's own cache.
const pastCache = 1 << 14

// eachSpan visits stretches of entries, among which are all of a class that could
// reach into an area. Where numbers wrap, a stretch may also have entries of other
// lines of cells, and so it comes with its own line.
func (x *Index) eachSpan(c *class, area Box, visit func(some []entry, line int64)) {
	area, centres := area.Grown(c.reach()), c.centres()
	low, high := Vec{greater(area.Min.X, centres.Min.X), greater(area.Min.Y, centres.Min.Y)}, Vec{lesser(area.Max.X, centres.Max.X), lesser(area.Max.Y, centres.Max.Y)}
	if !(low.X <= high.X && low.Y <= high.Y) {
		return
	}
	left, top, bottom := c.column(low.X), c.line(low.Y), c.line(high.Y)
	columns := c.column(high.X) - left + 1
	if c.wrap != -1 && float64(float64(columns)*float64(bottom-top+1)) >= float64(c.cells) {
		visit(x.of(c), anyLine)
		return
	}
	// This never breaks. It loads the start of each line, so that the cache misses overlap.
	for line := top; line <= bottom && len(x.entries) >= pastCache; line++ {
		if first := x.starts[c.first+int32((line*c.row+left)&c.wrap)]; x.entries[min(int(first), len(x.entries)-1)].body < 0 {
			break
		}
	}
	for line := top; line <= bottom; line++ {
		some, wrapped := x.span(c, line*c.row+left, int32(columns))
		own := line
		if c.wrap == -1 || top == bottom {
			own = anyLine
		}
		if len(some) > 0 {
			visit(some, own)
		}
		if len(wrapped) > 0 {
			visit(wrapped, own)
		}
	}
}

// anyLayer is a mask that also takes the bodies with no layer.
const anyLayer = 1 << 32

func (x *Index) eachInClass(c *class, area Box, mask uint64, visit func(*class, *entry)) {
	all := mask == anyLayer || uint64(c.circles)&mask != 0
	x.eachSpan(c, area, func(some []entry, line int64) {
		for i := range some {
			e := &some[i]
			if e.box().overlaps(area) && (line == anyLine || c.line(float64(e.y)) == line) && (all || uint64(x.bodies[e.body].Layer)&mask != 0) {
				visit(c, e)
			}
		}
	})
}

// EachWithin visits, once, each body on a layer in mask that ends its path within a distance of a box.
func (x *Index) EachWithin(core Box, distance float64, mask uint32, visit func(*Body)) {
	for i := range x.classes {
		x.eachWithin(&x.classes[i], core, distance, mask, visit)
	}
}

func (x *Index) eachWithin(c *class, core Box, distance float64, mask uint32, visit func(*Body)) {
	if c.layer&mask == 0 {
		return
	}
	x.eachInClass(c, core.Grown(Vec{distance, distance}), uint64(mask), func(c *class, e *entry) {
		if x.shapeOf(c, e).Near(core, distance) {
			visit(&x.bodies[e.body])
		}
	})
}

// EachInBox visits, once, each body that has an area within the box around it and its path.
func (x *Index) EachInBox(area Box, visit func(body int32)) {
	for i := range x.classes {
		x.eachInClass(&x.classes[i], area, anyLayer, func(_ *class, e *entry) { visit(e.body) })
	}
}

// shapeOf returns the shape of an entry's body. For a circle it saves a cache miss.
func (x *Index) shapeOf(c *class, e *entry) Shape {
	if c.circles != 0 {
		return Shape{At: Vec{float64(e.x), float64(e.y)}, Radius: float64(e.radius)}
	}
	return x.bodies[e.body].Shape()
}

// cellSize returns the longer side of a cell.
func (c *class) cellSize() float64 { return 1 / lesser(c.scale.X, c.scale.Y) }

// Cast moves a shape along a path, and returns the first body that it meets and
// that accept takes, or nil. Bodies stand at the ends of their own paths.
func (x *Index) Cast(s Shape, path Vec, mask uint32, accept func(*Body) bool) (hit *Body, first Meeting) {
	if hit, first = x.cast(s, path, mask, acceptAll); hit == nil || accept(hit) {
		return hit, first
	}
	return x.cast(s, path, mask, accept)
}

// acceptAll is tried first. Nearly always the winner is accepted, and no other is asked about.
func acceptAll(*Body) bool { return true }

func (x *Index) cast(s Shape, path Vec, mask uint32, accept func(*Body) bool) (hit *Body, first Meeting) {
	first.Fraction = 1
	best := int32(math.MaxInt32) // of those that are met at once, the earliest in the list wins
	x.eachAlong(s, path, mask, &first.Fraction, func(i int32, m Meeting) {
		if (m.Fraction < first.Fraction || m.Fraction == first.Fraction && i < best) && accept(&x.bodies[i]) {
			hit, first, best = &x.bodies[i], m, i
		}
	})
	return hit, first
}

// EachMet visits, once, every body that a Cast could meet.
func (x *Index) EachMet(s Shape, path Vec, mask uint32, visit func(*Body, Meeting)) {
	end := 1.0
	x.eachAlong(s, path, mask, &end, func(i int32, m Meeting) { visit(&x.bodies[i], m) })
}

// eachAlong is EachMet up to a fraction of the path, which visit may lower.
func (x *Index) eachAlong(s Shape, path Vec, mask uint32, until *float64, visit func(body int32, m Meeting)) {
	var before Box // the last leg's, if there was one
	later := false
	try := func(c *class, e *entry) {
		if later && e.box().overlaps(before) {
			return
		}
		if m, met := s.Sweep(path, x.shapeOf(c, e)); met && (c.circles != 0 || !x.bodies[e.body].OneWay || m.Lands(s, path)) {
			visit(e.body, m)
		}
	}
	rounding := float64(s.At.Length() * 0x1p-48) // far from the origin, it is more than a body's size
	for i := range x.classes {
		c := &x.classes[i]
		enter, leave, _ := c.centres().Grown(c.reach()).Grown(s.Reach().Add(Vec{rounding, rounding})).clip(s.At, path)
		if enter, leave = greater(enter, 0), lesser(leave, *until); c.layer&mask == 0 || !(enter <= leave) {
			continue
		}
		// The path is taken in legs, nearest first. A leg's box has room for the
		// rounding of its ends, and so many legs would be slower than none.
		length := path.Length()
		legs := math.Ceil(float64((leave-enter)*length) / (float64(3*c.cellSize()) + float64(2*s.Radius)))
		if !(legs >= 1 && legs <= float64(c.count)) {
			legs = 1
		}
		slack := float64(length*leave*0x1p-48) + rounding
		for leg, step := 0.0, (leave-enter)/legs; leg < legs && enter+float64(leg*step) <= *until; leg++ {
			from := Shape{At: s.At.Add(path.Scale(enter + float64(leg*step))), Half: s.Half, Radius: s.Radius + slack}
			area := from.Bounds().Along(path.Scale(step))
			later = leg > 0
			x.eachInClass(c, area, uint64(mask), try)
			before = area
		}
	}
}

// Nearest returns the body whose edge is nearest to a point, within reach, among
// those that accept takes, or nil. A point inside a body is at no distance from it.
func (x *Index) Nearest(at Vec, reach float64, mask uint32, accept func(*Body) bool) *Body {
	if nearest := x.nearest(at, reach, mask, acceptAll); nearest == nil || accept(nearest) {
		return nearest
	}
	return x.nearest(at, reach, mask, accept)
}

func (x *Index) nearest(at Vec, reach float64, mask uint32, accept func(*Body) bool) (nearest *Body) {
	best, point := int32(math.MaxInt32), Shape{At: at}
	try := func(c *class, e *entry) {
		i := e.body
		_, gap := point.Separation(x.shapeOf(c, e))
		if gap = greater(gap, 0); (gap < reach || gap == reach && i < best) && accept(&x.bodies[i]) {
			nearest, reach, best = &x.bodies[i], gap, i
		}
	}
	for i := range x.classes {
		c := &x.classes[i]
		if c.layer&mask == 0 {
			continue
		}
		// The search widens from the edge of the class, until it is past the nearest so far.
		bounds := c.centres().Grown(c.reach())
		outside := greater(0, greater(greater(bounds.Min.X-at.X, at.X-bounds.Max.X), greater(bounds.Min.Y-at.Y, at.Y-bounds.Max.Y)))
		for width := 1 / greater(c.scale.X, c.scale.Y); outside <= reach; width *= 2 {
			distance := lesser(outside+width, reach)
			area := Box{at, at}.Grown(Vec{distance, distance}.Scale(1 + 0x1p-48))
			x.eachInClass(c, area, uint64(mask), try)
			if distance >= reach || area.Min.X <= bounds.Min.X && area.Min.Y <= bounds.Min.Y && area.Max.X >= bounds.Max.X && area.Max.Y >= bounds.Max.Y {
				break
			}
		}
	}
	return nearest
}
