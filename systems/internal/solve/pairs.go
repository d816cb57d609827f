package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// pair is two movers that touch, or are near enough to be pushed together.
type pair struct {
	a, b    int32
	circles bool
	// sided is set for two flat sides that were apart when the tick began. They
	// are parted that way again, though another way may be shorter by now.
	sided   bool
	touches uint8 // 1 if they have touched, and otherwise 0
	// grouped is set on the first of a group of pairs of circles in which no mover
	// comes twice. Those can be parted at once, with the same result as in turn.
	grouped bool
	depth   float32   // how far they overlapped before their last push
	rebound float64   // the speed at which they are to part
	normal  space.Vec // from b to a

	reach, slack   float32 // the sums of their radii and of their slacks
	shareA, shareB float32 // the part of a push that each takes
}

// group is how many pairs are in one.
const group = 4

// disc is what deal needs of a mover, in few enough bytes to stay in the cache.
type disc struct {
	radius      float32 // negative unless it is a plain circle
	slack, give float32
	group       int32 // the last that it was in
}

func (d *disc) set(m *Mover) {
	d.radius, d.slack, d.give, d.group = -1, float32(m.slack), float32(min(m.give, 0x1p126)), -1
	if m.Half == (space.Vec{}) && !m.OneWay && m.Radius < 0x1p126 {
		d.radius = float32(m.Radius)
	}
}

// margin is the share of its size by which a mover is enlarged, to find the movers
// and obstacles that a push may bring it to.
const margin = 0.25

func (s *Step) findPairs() {
	s.passes = 0
	s.deal(s.found)
}

// A short list stays in its order, in which a push reaches further through a crowd.
const stretches, shortestStretch = 24, 1024

// deal makes the pairs. Those that were found together share movers, and each would have
// to wait for the last one's result. So they are dealt in turn from a few distant stretches.
func (s *Step) deal(found []space.Pair) {
	pairs, discs, n, apart := space.WithRoom(s.pairs[:0], len(found))[:len(found)], s.discs, int32(0), true
	stretch := max(shortestStretch, (len(found)+stretches-1)/stretches)
	for first := range min(stretch, len(found)) {
		for i := first; i < len(found); i += stretch {
			p, two, leader := &pairs[n], found[i], n&^(group-1)
			a, b := &discs[two.A], &discs[two.B]
			p.a, p.b, p.circles, p.sided, p.touches, p.grouped, p.rebound, p.normal = two.A, two.B, true, false, 0, false, 0, space.Vec{}
			both := a.give + b.give
			p.reach, p.slack, p.shareA, p.shareB = a.radius+b.radius, a.slack+b.slack, a.give/both, b.give/both
			if a.radius < 0 || b.radius < 0 {
				if apart, p.circles = false, false; !p.chooseSide(&s.Movers[p.a], &s.Movers[p.b]) {
					continue
				}
			}
			if a.group == leader || b.group == leader {
				apart = false
			}
			a.group, b.group = leader, leader
			if n++; n%group == 0 {
				pairs[leader].grouped, apart = apart, true
			}
		}
	}
	s.pairs = pairs[:n]
}

// chooseSide reports whether the two stop each other at all.
func (p *pair) chooseSide(a, b *Mover) bool {
	before, other := a.Shape, b.Shape
	before.At, other.At = a.start, b.start
	normal, gap := before.Separation(other)
	apart := gap >= -(a.slack + b.slack)
	p.normal, p.sided = normal, apart && (normal.X == 0 || normal.Y == 0) && a.Hull == nil && b.Hull == nil
	return !a.OneWay && !b.OneWay || apart && (b.OneWay && fromAbove(normal) && !a.dropsThrough() || a.OneWay && fromAbove(normal.Scale(-1)) && !b.dropsThrough())
}

// separation is Shape.Separation for a pair.
func (p *pair) separation(a, b *Mover) (normal space.Vec, gap float64) {
	between := a.At.Sub(b.At)
	if across := (space.Vec{X: p.normal.Y, Y: p.normal.X}).Abs(); p.sided && math.Abs(between.Dot(across)) < a.Half.Add(b.Half).Dot(across) {
		return p.normal, between.Dot(p.normal) - a.Reach().Add(b.Reach()).Dot(p.normal.Abs())
	}
	p.sided = false
	normal, gap = a.Separation(b.Shape)
	if between == (space.Vec{}) {
		// Any way will do, but a crowd from one spot should not become a line.
		way := space.Vec{X: float64((p.a*37+p.b*11)&31) - 15.5, Y: float64((p.a*13+p.b*29)&31) - 15.5}
		if half := a.Half.Add(b.Half); half.X == half.Y {
			normal, _ = space.Shape{At: way.Scale(a.slack)}.Separation(space.Shape{Half: half})
		}
	}
	return normal, gap
}

// pushApart parts each pair once, and reports whether any overlapped.
func (s *Step) pushApart() (pushed bool) {
	if s.passes++; s.passes == jamPass {
		s.holdJammed()
	}
	for pairs := s.pairs; len(pairs) > 0; {
		done, any := pushGroups(pairs, s.places)
		next := min(done+group, len(pairs))
		if !vectors {
			next = len(pairs)
		}
		pushed = s.pushEach(pairs[done:next]) || any || pushed
		pairs = pairs[next:]
	}
	return pushed
}

// pushEach has no branch that depends on whether circles overlap, since it would often be mispredicted.
func (s *Step) pushEach(pairs []pair) bool {
	places, pushes := s.places, 0
	for i := range pairs {
		p := &pairs[i]
		var depth float64
		if between := places[p.a].Sub(places[p.b]); p.circles && between.Dot(between) > 0 {
			distance := between.Length()
			p.normal, depth = between.Scale(1/distance), float64(p.reach)-distance
		} else {
			depth = -s.measure(p)
		}
		p.depth = float32(depth)
		overlaps := space.Bit(depth > float64(p.slack))
		p.touches, pushes = p.touches|uint8(space.Bit(depth >= -float64(p.slack))), pushes|overlaps
		p.part(places, float64(depth*float64(overlaps)))
	}
	return pushes != 0
}

// measure returns the gap of a pair of any shapes and sets its normal, if they
// touch. Otherwise it returns a huge gap.
func (s *Step) measure(p *pair) (gap float64) {
	a, b := &s.Movers[p.a], &s.Movers[p.b]
	a.At, b.At = s.places[p.a], s.places[p.b]
	normal, gap := p.separation(a, b)
	if slack := float64(p.slack); gap > slack || !p.circles && a.MeetsAtCorner(b.Shape, slack) && gap > -slack {
		return math.MaxFloat32
	}
	p.normal = normal
	return gap
}

// part moves the two places, or velocities, of a pair apart by an amount.
func (p *pair) part(of []space.Vec, amount float64) {
	a, b, toA, toB := &of[p.a], &of[p.b], float64(amount*float64(p.shareA)), float64(amount*float64(p.shareB))
	a.X, a.Y = a.X+float64(p.normal.X*toA), a.Y+float64(p.normal.Y*toA)
	b.X, b.Y = b.X-float64(p.normal.X*toB), b.Y-float64(p.normal.Y*toB)
}
