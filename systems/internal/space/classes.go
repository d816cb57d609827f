package space

import (
	"cmp"
	"math"
	"slices"
)

// Bodies are sorted into classes, each with a grid whose cells fit its bodies. So a
// body lies in one cell, a huge or long body does not coarsen the rest, and a crowd
// of bullets that ignore each other is never compared with itself.
//
// First each body gets a kind: its layer, mask and size. Then the kinds of one
// size are merged as far as that costs few needless comparisons, since each body
// has to look into every class that it might touch.

const (
	none = -1
	// Past maxKinds, bodies share three kinds for each size. That is slower, but
	// gives the same pairs.
	maxKinds  = 1024
	kindSlots = 4 * maxKinds
	// The largest few kinds that ignore themselves each have a class of their own.
	ownClasses, ownClassBodies = 24, 32
	// The rest share up to this many for each size, in which no two bodies match.
	sharedClasses = 8
	// A level is a factor of 4 in size. A body's is at least that of its distance
	// from the origin over 2^farBits, so that its cell's number is exact.
	minLevel, farBits = (127 - 8) / 2, 32
)

type kindKey struct {
	layer, mask    uint32
	levelX, levelY uint8
}

// extent describes some bodies.
type extent struct {
	count                  int
	layer, mask            uint32 // the unions of theirs
	minX, minY, maxX, maxY float32
	reachX, reachY         float32 // the most that one extends from its centre
	// If circles is not 0, all are circles that are not swept or one-way, and have its bits in both layer and mask.
	circles uint32
	round   uint32 // the same, but for the layer alone
}

var noExtent = extent{minX: math.MaxFloat32, minY: math.MaxFloat32, maxX: -math.MaxFloat32, maxY: -math.MaxFloat32, circles: math.MaxUint32, round: math.MaxUint32}

func (e *extent) merge(o *extent) {
	e.count, e.layer, e.mask, e.circles = e.count+o.count, e.layer|o.layer, e.mask|o.mask, e.circles&o.circles
	e.minX, e.minY, e.maxX, e.maxY = lesser(e.minX, o.minX), lesser(e.minY, o.minY), greater(e.maxX, o.maxX), greater(e.maxY, o.maxY)
	e.reachX, e.reachY, e.round = greater(e.reachX, o.reachX), greater(e.reachY, o.reachY), e.round&o.round
}

func (e *extent) matches(o *extent) bool { return (e.mask&o.layer)|(o.mask&e.layer) != 0 }

// centres returns the least box around the bodies' centres.
func (e *extent) centres() Box {
	return Box{Vec{float64(e.minX), float64(e.minY)}, Vec{float64(e.maxX), float64(e.maxY)}}
}

func (e *extent) reach() Vec { return Vec{float64(e.reachX), float64(e.reachY)} }

type kind struct {
	kindKey
	extent
	slot  uint16 // in Index.kindTable
	class int32
}

// roundUp covers the rounding of the float32 sums that test a reach.
const roundUp = 1 + 1.0/(1<<20)

// entryOf returns the box around a valid body and its path.
func entryOf(b *Body) entry {
	e := entry{x: b.X, y: b.Y, reachX: b.HalfWidth + b.Radius, reachY: b.HalfHeight + b.Radius, radius: b.Radius}
	if b.Swept {
		middle := func(end, path, reach float32) (float32, float32) {
			at := greater(-math.MaxFloat32, lesser(float64(end)-float64(float64(path)/2), math.MaxFloat32))
			return float32(at), float32(lesser(float64(reach)+float64(math.Abs(float64(path))/2)+float64(math.Abs(at)/(1<<22)), math.MaxFloat32))
		}
		e.x, e.reachX = middle(b.X, b.DX, e.reachX)
		e.y, e.reachY = middle(b.Y, b.DY, e.reachY)
	}
	e.reachX, e.reachY = float32(e.reachX*roundUp), float32(e.reachY*roundUp)
	return e
}

func exponent(x float32) int { return int(math.Float32bits(x) >> 23 & 0xff) }

func keyOf(b *Body, e *entry) kindKey {
	least := max(minLevel, (max(exponent(e.x), exponent(e.y))-farBits)/2)
	x, y := max(least, exponent(e.reachX)/2), max(least, exponent(e.reachY)/2)
	if max(x-y, y-x) <= 1 { // it is not long and thin
		x, y = max(x, y), max(x, y)
	}
	return kindKey{b.Layer, b.Mask, uint8(x), uint8(y)}
}

// sortIntoKinds fills x.unsorted with an entry for each valid body, whose cell is its kind for now.
func (x *Index) sortIntoKinds() {
	for i := range x.kinds {
		x.kindTable[x.kinds[i].slot] = 0
	}
	x.kinds, x.unsorted, x.anySwept = x.kinds[:0], x.unsorted[:0], false
	for bodies, first := x.bodies, 0; first < len(bodies); {
		b := &bodies[first]
		if !b.Valid() {
			first++
			continue
		}
		e := entryOf(b)
		e.body, e.cell = int32(first), x.kindOf(keyOf(b, &e))
		x.unsorted, x.anySwept = append(x.unsorted, e), x.anySwept || b.Swept
		run := extent{1, b.Layer, b.Mask, e.x, e.y, e.x, e.y, e.reachX, e.reachY, 0, 0}
		if b.HalfWidth == 0 && b.HalfHeight == 0 && !b.Swept && !b.OneWay {
			run.circles, run.round = b.Layer&b.Mask, b.Layer
		}
		if !b.Swept && max(exponent(e.x), exponent(e.y)) < nearExponent {
			x.extendRun(&run, e)
		}
		x.kinds[e.cell].merge(&run)
		first += run.count
	}
}

// Below near, whose exponent this is, a body's level does not depend on where it is.
const nearExponent, near = 127 + 23, 1 << 23

// extendRun takes the bodies after that of e for as long as they differ only in where they are.
func (x *Index) extendRun(run *extent, e entry) {
	model, rest := &x.bodies[e.body], x.bodies[e.body+1:]
	out := x.unsorted[len(x.unsorted):][:len(rest)]
	minX, minY, maxX, maxY, n := e.x, e.y, e.x, e.y, 0
	for ; n < len(rest); n++ {
		b := &rest[n]
		if b.Radius != model.Radius || b.HalfWidth != model.HalfWidth || b.HalfHeight != model.HalfHeight || b.Layer != model.Layer || b.Mask != model.Mask || b.Swept || b.OneWay {
			break
		}
		if !(b.X >= minX && b.X <= maxX && b.Y >= minY && b.Y <= maxY) {
			if !(b.X > -near && b.X < near && b.Y > -near && b.Y < near) {
				break
			}
			minX, minY, maxX, maxY = lesser(minX, b.X), lesser(minY, b.Y), greater(maxX, b.X), greater(maxY, b.Y)
		}
		to := &out[n]
		to.x, to.y, to.reachX, to.reachY, to.radius, to.body, to.cell = b.X, b.Y, e.reachX, e.reachY, e.radius, e.body+1+int32(n), e.cell
	}
	x.unsorted = x.unsorted[:len(x.unsorted)+n]
	run.count, run.minX, run.minY, run.maxX, run.maxY = 1+n, minX, minY, maxX, maxY
}

func (x *Index) kindOf(key kindKey) int32 {
	hash := (uint64(key.layer)<<32 | uint64(key.mask)) + (uint64(key.levelX)<<8|uint64(key.levelY))*0x632be59bd9b4e019
	slot := (hash ^ hash>>29) * 0x9e3779b97f4a7c15 >> 32 % kindSlots
	for ; x.kindTable[slot] != 0; slot = (slot + 1) % kindSlots {
		if i := x.kindTable[slot] - 1; x.kinds[i].kindKey == key {
			return int32(i)
		}
	}
	level := max(key.levelX, key.levelY)
	shared := kindKey{1, min(key.layer&key.mask, 1), level, level}
	if shared.mask == 0 && key.mask != 0 { // it may match others, unlike one with no mask
		shared.mask = 2
	}
	if len(x.kinds) >= maxKinds && key != shared {
		return x.kindOf(shared)
	}
	x.kinds = append(x.kinds, kind{kindKey: key, extent: noExtent, slot: uint16(slot)})
	x.kindTable[slot] = uint16(len(x.kinds))
	return int32(len(x.kinds) - 1)
}

// mergeKinds makes the classes.
func (x *Index) mergeKinds() {
	x.classes, x.byCount = x.classes[:0], x.byCount[:0]
	for i := range x.kinds {
		x.byCount = append(x.byCount, uint16(i))
	}
	slices.SortFunc(x.byCount, func(a, b uint16) int {
		return cmp.Or(cmp.Compare(x.kinds[b].count, x.kinds[a].count), cmp.Compare(a, b))
	})
	for rank, i := range x.byCount {
		k := &x.kinds[i]
		k.class = x.classFor(k, rank < ownClasses && k.count >= ownClassBodies)
		x.classes[k.class].merge(&k.extent)
	}
}

// role is which kinds a class takes.
type role uint8

const (
	oneKind  role = iota
	ignoring      // kinds of which no two bodies match
	anyKinds
)

func (x *Index) classFor(k *kind, large bool) int32 {
	want, tried, fallback := anyKinds, 0, int32(none)
	if !k.matches(&k.extent) {
		if want = ignoring; large {
			want = oneKind
		}
	}
	for i := 0; i < len(x.classes) && want != oneKind; i++ {
		switch c := &x.classes[i]; {
		case c.levelX != k.levelX || c.levelY != k.levelY:
		case c.role == anyKinds:
			fallback = int32(i)
		case c.role == ignoring && want == ignoring:
			if tried++; !c.matches(&k.extent) {
				return int32(i)
			}
		}
	}
	if tried == sharedClasses {
		want = anyKinds
	}
	if want == anyKinds && fallback != none {
		return fallback
	}
	x.classes = append(x.classes, class{extent: noExtent, role: want, levelX: k.levelX, levelY: k.levelY})
	return int32(len(x.classes) - 1)
}
