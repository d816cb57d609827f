package systems

import (
	"math"
	"math/bits"
	"slices"
)

// grid is the broad phase. Bodies are sorted into classes by layer, mask and
// size, and each class has its own hashed grid, with cells that fit its bodies.
// So a body lies in one cell, one huge body does not coarsen the rest, and a
// crowd of bullets that ignore each other is never compared with itself.
//
// It is a resource, so that a region query gives the same answer after a
// rollback. Only Bodies is state; index derives the rest.
type grid struct {
	Bodies []body

	indexed bool    `cbor:"-"`
	entries []entry `cbor:"-"` // by body
	buckets []int32 `cbor:"-"` // the first body of each, or none
	classes []class `cbor:"-"`
}

const (
	none = -1
	// Past maxClasses, bodies share one class for each size. That is slower,
	// but gives the same contacts.
	maxClasses = 96
	// A cell is at least 2^minLevel wide, and 2^-cellBits of its distance from
	// the origin, so that its coordinates fit an int32.
	minLevel, cellBits = -20, 28
)

type entry struct {
	cellX, cellY, class       int32
	nextInBucket, nextInClass int32
}

type class struct {
	classKey
	layer, mask uint32  // the unions of its bodies'
	scale       float64 // cells for each world unit
	reach       float64 // the most that a body extends from its centre
	centres     box
	first       int32
	count       int
}

type classKey struct {
	bodyLayer, bodyMask uint32 // both 0 in a shared class
	level               int
}

func (g *grid) CopyFrom(src *grid) { g.Bodies, g.indexed = append(g.Bodies[:0], src.Bodies...), false }

func bucketsFor(bodies int) int { return 1 << bits.Len(uint(2*bodies)) }

func (g *grid) reserve(bodies int) {
	g.Bodies = slices.Grow(g.Bodies, max(0, bodies-len(g.Bodies)))
	g.entries = slices.Grow(g.entries[:0], bodies)
	g.buckets = slices.Grow(g.buckets[:0], bucketsFor(bodies))
	g.classes = slices.Grow(g.classes[:0], maxClasses)
	g.indexed = false
}

func (g *grid) bucket(class, x, y int32) *int32 {
	h := (uint64(uint32(x))<<32 | uint64(uint32(y))) + uint64(class)*0x632be59bd9b4e019
	h = (h ^ h>>29) * 0x9e3779b97f4a7c15
	return &g.buckets[(h>>32)*uint64(len(g.buckets))>>32]
}

func (g *grid) index() {
	n := len(g.Bodies)
	g.reserve(n)
	g.entries, g.buckets, g.indexed = g.entries[:n], g.buckets[:bucketsFor(n)], true
	for i := range g.buckets {
		g.buckets[i] = none
	}
	var id int32 = none
	var last classKey
	for i := n - 1; i >= 0; i-- { // backwards, so that each list runs forwards
		b := &g.Bodies[i]
		x, y, reach := float64(b.X), float64(b.Y), float64(max(b.HalfWidth, b.HalfHeight))+float64(b.Radius)
		if sum := x + y + reach; sum-sum != 0 || b.HalfWidth < 0 || b.HalfHeight < 0 || b.Radius < 0 {
			continue
		}
		// Even levels only, which halves the classes. A cell is over twice the reach.
		level := (max(minLevel, exponent(reach)+1, exponent(x)-cellBits, exponent(y)-cellBits) + 1) &^ 1
		if key := (classKey{b.Layer, b.Mask, level}); key != last || id == none {
			id, last = g.classOf(key), key
		}
		c := &g.classes[id]
		c.add(b, x, y, reach)
		e := entry{cellX: cellOf(x, c.scale), cellY: cellOf(y, c.scale), class: id, nextInClass: c.first}
		head := g.bucket(id, e.cellX, e.cellY)
		e.nextInBucket, *head, c.first = *head, int32(i), int32(i)
		g.entries[i] = e
	}
}

// exponent returns the least e for which |x| is below 2^e.
func exponent(x float64) int { return int(math.Float64bits(x)>>52&0x7ff) - 1022 }

func cellOf(x, scale float64) int32 { return int32(math.Floor(x * scale)) }

func (g *grid) classOf(key classKey) int32 {
	shared := classKey{level: key.level}
	i := slices.IndexFunc(g.classes, func(c class) bool { return c.classKey == key || c.classKey == shared })
	if i < 0 {
		if i = len(g.classes); i >= maxClasses {
			key = shared
		}
		far := math.Inf(1)
		g.classes = append(g.classes, class{classKey: key, scale: math.Ldexp(1, -key.level), centres: box{far, far, -far, -far}, first: none})
	}
	return int32(i)
}

func (c *class) add(b *body, x, y, reach float64) {
	c.layer |= b.Layer
	c.mask |= b.Mask
	c.count++
	c.reach = greater(c.reach, reach)
	c.centres = box{lesser(c.centres.minX, x), lesser(c.centres.minY, y), greater(c.centres.maxX, x), greater(c.centres.maxY, y)}
}

// lesser and greater skip what min and max do for NaN and signed zeros.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 { return -lesser(-a, -b) }

// eachNear visits the bodies of a class that could reach into area.
func (g *grid) eachNear(id int32, area box, visit func(body int32)) {
	c := &g.classes[id]
	area = area.widened(c.reach)
	area = box{greater(area.minX, c.centres.minX), greater(area.minY, c.centres.minY), lesser(area.maxX, c.centres.maxX), lesser(area.maxY, c.centres.maxY)}
	if area.minX > area.maxX || area.minY > area.maxY {
		return
	}
	x0, y0, x1, y1 := cellOf(area.minX, c.scale), cellOf(area.minY, c.scale), cellOf(area.maxX, c.scale), cellOf(area.maxY, c.scale)
	if int64(x1-x0+1)*int64(y1-y0+1) > int64(c.count) {
		for i := c.first; i != none; i = g.entries[i].nextInClass {
			visit(i)
		}
		return
	}
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			for i := *g.bucket(id, x, y); i != none; i = g.entries[i].nextInBucket {
				if e := &g.entries[i]; e.cellX == x && e.cellY == y && e.class == id {
					visit(i)
				}
			}
		}
	}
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
				g.eachPairOf(int32(i), int32(j), visit)
			default:
				g.eachPairOf(int32(j), int32(i), visit)
			}
		}
	}
}

func (g *grid) eachPairOf(seekers, sought int32, visit func(a, b *body)) {
	for i := g.classes[seekers].first; i != none; i = g.entries[i].nextInClass {
		a := &g.Bodies[i]
		g.eachNear(sought, a.core().widened(float64(a.Radius)), func(j int32) {
			if (seekers != sought || i < j) && a.touches(&g.Bodies[j]) {
				visit(a, &g.Bodies[j])
			}
		})
	}
}
