package space

import (
	"math"
	"math/bits"
	"slices"
)

// Index finds bodies by where they are. Its results, and their order, depend only
// on the list of bodies. The zero value is empty.
type Index struct {
	bodies   []Body
	unsorted []entry
	entries  []entry // sorted by cell, and so by class
	starts   []int32 // where each cell begins in entries, and the last one ends
	circles  circles
	classes  []class
	anySwept bool

	kinds     []kind
	kindTable []uint16 // a hash table of 1 + the index in kinds
	byCount   []uint16
	nearby    []Pair // those whose boxes overlap, and that wait for the exact test
}

// entry is the box around a body.
type entry struct {
	x, y, reachX, reachY float32
	radius               float32
	body, cell           int32
}

// class is some bodies and their grid, whose cells are numbered row by row. Where
// that would make too many, the numbers wrap around, and distant cells share one.
type class struct {
	extent
	role           role
	levelX, levelY uint8

	origin, scale Vec // scale is cells for each world unit
	finest        Vec // the highest scale at which a cell is as large as any body
	row           int64
	wrap          int64 // a mask; all ones if no two cells share a number
	first, cells  int32 // its part of Index.starts
}

const (
	// usualClasses is how many classes there can be before the first allocation.
	usualClasses = 128
	// A grid has about cellsPerBody, and never more than twice that plus spareCells.
	cellsPerBody, spareCells = 2, 64
	// Cells are made smaller while a body shares its own with more than this many others, on average.
	crowded = 1.5
)

// Reserve makes room for n bodies.
func (x *Index) Reserve(n int) {
	if x.kindTable == nil {
		x.kindTable, x.nearby = make([]uint16, kindSlots), make([]Pair, nearbyRoom)
		x.kinds, x.byCount = make([]kind, 0, min(maxKinds+usualClasses, max(n, usualClasses))), make([]uint16, 0, maxKinds+usualClasses)
		x.classes = make([]class, 0, usualClasses)
	}
	x.unsorted, x.entries = WithRoom(x.unsorted, n), WithRoom(x.entries, n)
	x.circles.reserve(n)
	x.starts = WithRoom(x.starts, 2*cellsPerBody*n+spareCells*usualClasses+1)
}

// WithRoom returns list with a capacity of at least n.
func WithRoom[T any](list []T, n int) []T { return slices.Grow(list, max(0, n-len(list))) }

// Build sorts the bodies, which must not change until the next Build. It leaves
// out those that are not Valid.
func (x *Index) Build(bodies []Body) {
	x.bodies = bodies
	x.Reserve(len(bodies))
	x.sortIntoKinds()
	x.mergeKinds()
	for i := range x.classes {
		x.classes[i].chooseScale()
	}
	x.entries = x.entries[:len(x.unsorted)]
	cells := x.circles.body[:len(x.unsorted)] // lent, to hold the cells in the order of x.unsorted
	for x.count(cells); x.refine(); {
		x.count(cells)
	}
	x.sort(cells)
	x.listCircles()
}

// sort puts the entries in their cells. Here and in count, a store's address is worked out
// by an earlier loop, since on many processors no load goes ahead until that is known.
func (x *Index) sort(cells []int32) {
	starts, unsorted, entries := x.starts, x.unsorted[:len(cells)], x.entries
	for i := len(cells) - 1; i >= 0; i-- {
		cell := cells[i]
		place := starts[cell] - 1
		starts[cell], unsorted[i].cell, cells[i] = place, cell, place
	}
	for i, place := range cells {
		entries[place], x.circles.entity[place] = unsorted[i], x.bodies[unsorted[i].body].Entity
	}
}

// AnySwept reports whether a valid body is swept.
func (x *Index) AnySwept() bool { return x.anySwept }

// chooseScale starts with cells so large that a few for each body cover them all.
func (c *class) chooseScale() {
	bounds := c.centres()
	size, far := bounds.Max.Sub(bounds.Min), greater(bounds.Min.Abs().Length(), bounds.Max.Abs().Length())
	// The margin is for rounding, and stops round distances from being whole numbers of cells.
	finest := func(reach float64) float64 {
		return 1 / greater(float64(reach*2.0062), greater(far, 1)/(1<<(farBits+6)))
	}
	c.origin, c.finest = bounds.Min, Vec{finest(c.reach().X), finest(c.reach().Y)}
	c.scale = c.finest
	cells := cellsPerBody * c.count
	if c.round != 0 { // which are tested many at a time
		cells = c.count
	}
	for most := float64(cells + spareCells/2); c.cellsFor(size) > most; {
		c.scale = c.scale.Scale(lesser(0.97, math.Sqrt(most/c.cellsFor(size))))
	}
}

// cellsFor returns the cells of a grid that does not wrap. It has a spare column
// and row, so that every cell has neighbours to the right and below.
func (c *class) cellsFor(size Vec) float64 {
	return float64((math.Floor(float64(size.X*c.scale.X))+3)*(math.Floor(float64(size.Y*c.scale.Y))+2)) + 2
}

func (c *class) layOut(first int32) {
	size := c.centres().Max.Sub(c.origin)
	if cells := c.cellsFor(size); cells <= float64(2*cellsPerBody*c.count+spareCells) {
		c.row, c.wrap, c.cells = int64(float64(size.X*c.scale.X))+3, -1, int32(cells)
	} else {
		// A step of the golden ratio spreads the rows most evenly around the numbers.
		c.cells = 1 << bits.Len(uint(max(cellsPerBody*c.count, spareCells)-1))
		c.row, c.wrap = int64(c.cells)*382/1000|1, int64(c.cells)-1
	}
	c.first = first
}

// column and line return the cell of a coordinate among the class's centres.
func (c *class) column(x float64) int64 { return int64(float64((x - c.origin.X) * c.scale.X)) }
func (c *class) line(y float64) int64   { return int64(float64((y - c.origin.Y) * c.scale.Y)) }

// count notes each entry's cell, and in x.starts how many each cell has.
func (x *Index) count(cells []int32) {
	total := int32(0)
	for i := range x.classes {
		x.classes[i].layOut(total)
		total += x.classes[i].cells
	}
	x.starts = WithRoom(x.starts[:0], int(total)+1)[:total+1]
	clear(x.starts)
	starts, unsorted := x.starts, x.unsorted
	for i := 0; i < len(unsorted); { // a run of one kind at a time
		kind := unsorted[i].cell
		c := &x.classes[x.kinds[kind].class]
		for ; i < len(unsorted) && unsorted[i].cell == kind; i++ {
			cells[i] = c.first + int32((c.line(float64(unsorted[i].y))*c.row+c.column(float64(unsorted[i].x)))&c.wrap)
		}
	}
	for _, cell := range cells {
		starts[cell]++
	}
}

// refine turns the counts into where each cell ends. It then reports whether some
// class is to be counted again with smaller cells, because its bodies lie in clusters.
func (x *Index) refine() (again bool) {
	total := int32(0)
	for i := range x.classes {
		c, sharing := &x.classes[i], int64(0)
		counts := x.starts[c.first:][:c.cells]
		for j, n := range counts {
			total += n
			counts[j] = total
			sharing += int64(n) * int64(n)
		}
		if others := float64(sharing)/float64(c.count) - 1; others > crowded && c.scale != c.finest {
			c.scale, again = c.scale.Scale(greater(4, others)), true
			c.scale = Vec{lesser(c.scale.X, c.finest.X), lesser(c.scale.Y, c.finest.Y)}
		}
	}
	x.starts[len(x.starts)-1] = total
	return again
}

// of returns the entries of a class.
func (x *Index) of(c *class) []entry { return x.entries[x.starts[c.first]:x.starts[c.first+c.cells]] }

// span returns the entries of n cells that follow each other from one on, as two
// stretches if the numbers wrap among them.
func (x *Index) span(c *class, cell int64, n int32) (first, second []entry) {
	from := int32(cell & c.wrap)
	starts := x.starts[c.first:][:c.cells+1]
	if from+n <= c.cells {
		return x.entries[starts[from]:starts[from+n]], nil
	}
	return x.entries[starts[from]:starts[c.cells]], x.entries[starts[0]:starts[from+n-c.cells]]
}
