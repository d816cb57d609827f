package space

import "math"

// Pair is two bodies, by their places in the list.
type Pair struct{ A, B int32 }

// These are how many pairs, and how many probes, wait for the exact test at a time.
const nearbyRoom, probeRoom = 1024, 128

// pairFinder tests in two steps, each with no branch that depends on the result,
// since such a branch would be mispredicted as often as not.
type pairFinder struct {
	*Index
	waiting int
	found   []Pair
	probes  [probeRoom]probe
}

// AppendPairs appends each two bodies that match and that touch, once. A's mask
// has a bit of B's layer.
func (x *Index) AppendPairs(dst []Pair) []Pair {
	f := pairFinder{Index: x, found: dst}
	for i := range x.classes {
		a := &x.classes[i]
		if a.matches(&a.extent) {
			f.within(a)
		}
		for j := i + 1; j < len(x.classes); j++ {
			switch b := &x.classes[j]; {
			case !a.matches(&b.extent):
			case a.costToSearch(b) <= b.costToSearch(a):
				f.between(a, b)
			default:
				f.between(b, a)
			}
		}
	}
	f.testExactly()
	return f.found
}

// costToSearch is about how long it takes c's bodies to look through another class.
func (c *class) costToSearch(sought *class) float64 {
	size := c.reach().Add(sought.reach()).Scale(2)
	lines, columns := float64(size.Y*sought.scale.Y)+1, float64(size.X*sought.scale.X)+1
	return float64(c.count) * lesser(float64(sought.count), float64(lines*(2+float64(columns/2))))
}

// within compares each entry with the rest of its cell, the next cell, and the
// three below. The other neighbours compare themselves with it.
func (f *pairFinder) within(c *class) {
	starts, entries, row := f.starts, f.entries, int32(c.row)
	last := c.first + c.cells - row - 2 // no cell up to here has a neighbour that wraps
	for i, end := starts[c.first], starts[c.first+c.cells]; i < end; i++ {
		if c.circles != 0 {
			if i = f.withinCircles(i, end, last, row); i == end {
				break
			}
		}
		e := &entries[i]
		if e.cell <= last {
			f.compare(e, entries[i+1:starts[e.cell+2]], entries[starts[e.cell+row-1]:starts[e.cell+row+2]])
			continue
		}
		cell := int64(e.cell - c.first)
		next, _ := f.span(c, cell+1, 1)
		f.compare(e, entries[i+1:starts[e.cell+1]], next)
		below, wrapped := f.span(c, cell+c.row-1, 3)
		f.compare(e, below, wrapped)
	}
}

// withinCircles does the work of within in one step, for a class of circles, which
// need no look at their bodies. It returns the first entry that it leaves to within.
func (f *pairFinder) withinCircles(i, end, last, row int32) int32 {
	starts, entries := f.starts, f.entries[:end]
	for i < end && entries[i].cell <= last {
		probes, n := &f.probes, 0
		for ; n < probeRoom-1 && i < end && entries[i].cell <= last; i, n = i+1, n+2 {
			e, beside, below := &entries[i], &probes[n], &probes[n+1]
			beside.x, beside.y, beside.radius, beside.body, beside.from, beside.to = e.x, e.y, e.radius, e.body, i+1, starts[e.cell+2]
			below.x, below.y, below.radius, below.body, below.from, below.to = e.x, e.y, e.radius, e.body, starts[e.cell+row-1], starts[e.cell+row+2]
		}
		f.testProbes(probes[:n])
	}
	return i
}

func (f *pairFinder) testProbes(probes []probe) {
	f.testExactly() // which frees f.nearby
	for n := 0; len(probes) > 0; {
		probes, n = f.circles.touch(probes, f.nearby)
		found, bodies := f.nearby[:n], f.circles.body
		for i := range found {
			found[i].B = bodies[found[i].B]
		}
		f.found = append(f.found, found...)
	}
}

func (f *pairFinder) between(seekers, sought *class) {
	entries, probes := f.of(seekers), f.probes[:0]
	for i := range entries {
		e := &entries[i]
		if seekers.circles&sought.circles != 0 {
			if len(probes) > probeRoom-mostLines {
				f.testProbes(probes)
				probes = probes[:0]
			}
			var ok bool
			if probes, ok = f.appendProbes(probes, sought, probe{x: e.x, y: e.y, radius: e.radius, body: e.body}); ok {
				continue
			}
		}
		f.eachSpan(sought, e.box(), func(some []entry, line int64) {
			if line == anyLine {
				f.compare(e, some, nil)
				return
			}
			for j := range some {
				if e.overlaps(&some[j]) != 0 && sought.line(float64(some[j].y)) == line {
					f.compare(e, some[j:j+1], nil)
				}
			}
		})
	}
	f.testProbes(probes)
}

func (e *entry) box() Box {
	at := Vec{float64(e.x), float64(e.y)}
	return Box{at, at}.Grown(Vec{float64(e.reachX), float64(e.reachY)})
}

// overlaps is 1 if the boxes do, and otherwise 0.
func (e *entry) overlaps(o *entry) int {
	return Bit(math.Abs(float64(e.x-o.x)) <= float64(e.reachX+o.reachX)) & Bit(math.Abs(float64(e.y-o.y)) <= float64(e.reachY+o.reachY))
}

// Bit returns 1 for true and 0 for false, with no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// compare notes those of some entries whose boxes overlap e's.
func (f *pairFinder) compare(e *entry, some, more []entry) {
	if f.waiting+len(some)+len(more) >= nearbyRoom {
		f.compareMany(e, some, more)
		return
	}
	nearby, n, mine := (*[nearbyRoom]Pair)(f.nearby), f.waiting, *e
	for i := range some {
		nearby[uint(n)%nearbyRoom] = Pair{mine.body, some[i].body}
		n += mine.overlaps(&some[i])
	}
	for i := range more {
		nearby[uint(n)%nearbyRoom] = Pair{mine.body, more[i].body}
		n += mine.overlaps(&more[i])
	}
	f.waiting = n
}

func (f *pairFinder) compareMany(e *entry, some, more []entry) {
	for _, rest := range [...][]entry{some, more} {
		for len(rest) > 0 {
			f.testExactly()
			n := min(len(rest), nearbyRoom-1)
			f.compare(e, rest[:n], nil)
			rest = rest[n:]
		}
	}
	f.testExactly()
}

func (f *pairFinder) testExactly() {
	nearby, bodies, n := f.nearby[:f.waiting], f.bodies, 0
	for _, p := range nearby {
		a, b := &bodies[p.A], &bodies[p.B]
		if a.Mask&b.Layer == 0 {
			p = Pair{p.B, p.A}
		}
		touch := 0
		switch {
		case !a.Matches(b):
		case a.Swept || b.Swept:
			_, met := a.Meet(b)
			touch = Bit(met)
		case math.Float32bits(a.HalfWidth)|math.Float32bits(a.HalfHeight)|math.Float32bits(b.HalfWidth)|math.Float32bits(b.HalfHeight) == 0:
			// Touches, for circles.
			gap, reach := Vec{float64(a.X) - float64(b.X), float64(a.Y) - float64(b.Y)}, float64(a.Radius)+float64(b.Radius)
			touch = Bit(gap.Dot(gap) <= float64(reach*reach))
		default:
			touch = Bit(a.Shape().Touches(b.Shape()))
		}
		nearby[n] = p
		n += touch
	}
	f.found, f.waiting = append(f.found, nearby[:n]...), 0
}
