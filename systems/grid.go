package systems

import (
	"math"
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

	indexed bool     `cbor:"-"`
	filings []filing `cbor:"-"` // by body
	entries []entry  `cbor:"-"` // sorted by bucket, and so by class
	starts  []int32  `cbor:"-"` // where each bucket begins in entries, and the last one ends
	classes []class  `cbor:"-"`
}

const (
	none = -1
	// Past maxClasses, bodies share one class for each size. That is slower,
	// but gives the same contacts.
	maxClasses = 96
	// A cell is at least 2^minLevel wide, and 2^-cellBits of its distance from
	// the origin, so that its coordinates fit an int32.
	minLevel, cellBits = -20, 28
	// The cells of a strip lie side by side, and so do their buckets, so that one
	// scan covers a row of neighbours. The strips of a square tile follow each
	// other, so that the next row is in the cache too.
	stripCells = 8
	tileCells  = stripCells * stripCells
)

type filing struct{ class, bucket int32 }

// entry is what a scan needs of a body.
type entry struct {
	strip uint64
	reach float64
	x, y  float32
	body  int32
}

type class struct {
	classKey
	layer, mask uint32  // the unions of its bodies'
	scale       float64 // cells for each world unit
	reach       float64 // the most that a body extends from its centre
	centres     box
	count       int32
	firstBucket int32
}

type classKey struct {
	bodyLayer, bodyMask uint32 // both 0 in a shared class
	level               int
}

func (g *grid) CopyFrom(src *grid) { g.Bodies, g.indexed = append(g.Bodies[:0], src.Bodies...), false }

func (g *grid) reserve(bodies int) {
	g.Bodies = slices.Grow(g.Bodies, max(0, bodies-len(g.Bodies)))
	g.filings, g.entries = slices.Grow(g.filings[:0], bodies), slices.Grow(g.entries[:0], bodies)
	g.starts = slices.Grow(g.starts[:0], 2*bodies+maxClasses*tileCells+1)
	g.classes = slices.Grow(g.classes[:0], maxClasses)
	g.indexed = false
}

func (c *class) buckets() int32 { return 2*c.count + tileCells }

// locate returns a cell's strip and bucket.
func (c *class) locate(x, y int32) (strip uint64, bucket int32) {
	const inTile = stripCells - 1
	strip = uint64(uint32(x&^inTile))<<32 | uint64(uint32(y))
	h := (strip &^ inTile) * 0x632be59bd9b4e019
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return strip, c.firstBucket + int32((h>>32)*uint64(2*c.count)>>32) + y&inTile*stripCells + x&inTile
}

func (c *class) locateBody(b *body) (strip uint64, bucket int32) {
	return c.locate(cellOf(float64(b.X), c.scale), cellOf(float64(b.Y), c.scale))
}

// index is a counting sort of the bodies by bucket.
func (g *grid) index() {
	g.reserve(len(g.Bodies))
	g.classify()
	var buckets int32
	for i := range g.classes {
		g.classes[i].firstBucket = buckets
		buckets += g.classes[i].buckets()
	}
	g.starts = slices.Grow(g.starts, int(buckets)+1)[:buckets+1]
	clear(g.starts)
	for i := range g.filings {
		if f := &g.filings[i]; f.class != none {
			_, f.bucket = g.classes[f.class].locateBody(&g.Bodies[i])
			g.starts[f.bucket]++
		}
	}
	var total int32
	for i, n := range g.starts {
		total += n
		g.starts[i] = total
	}
	g.entries, g.indexed = g.entries[:total], true
	for i, f := range slices.Backward(g.filings) {
		if b := &g.Bodies[i]; f.class != none {
			strip, _ := g.classes[f.class].locateBody(b)
			g.starts[f.bucket]--
			g.entries[g.starts[f.bucket]] = entry{strip, b.reach(), b.X, b.Y, int32(i)}
		}
	}
}

func (g *grid) classify() {
	var id int32 = none
	var last classKey
	g.filings = g.filings[:len(g.Bodies)]
	for i := range g.Bodies {
		b := &g.Bodies[i]
		x, y, reach := float64(b.X), float64(b.Y), b.reach()
		if sum := x + y + reach; sum-sum != 0 || b.HalfWidth < 0 || b.HalfHeight < 0 || b.Radius < 0 {
			g.filings[i].class = none
			continue
		}
		// Even levels only, which halves the classes. A cell is over twice the reach.
		level := (max(minLevel, exponent(reach)+1, exponent(x)-cellBits, exponent(y)-cellBits) + 1) &^ 1
		if key := (classKey{b.Layer, b.Mask, level}); key != last || id == none {
			id, last = g.classOf(key), key
		}
		g.classes[id].add(b, x, y, reach)
		g.filings[i].class = id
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
		g.classes = append(g.classes, class{classKey: key, scale: math.Ldexp(1, -key.level), centres: box{far, far, -far, -far}})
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
