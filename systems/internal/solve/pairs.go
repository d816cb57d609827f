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
	touches uint8     // 1 if they have touched, and otherwise 0
	normal  space.Vec // from b to a
	rebound float64   // the speed at which they are to part

	reach, slack   float64 // the sums of their radii and of their slacks
	shareA, shareB float64 // the part of a push that each takes
}

// margin is the share of its size by which a mover is enlarged, to find the movers
// and obstacles that a push may bring it to.
const margin = 0.25

// enlarge sets b to the body by which m's pairs are found.
func (m *Mover) enlarge(b *space.Body) {
	b.X, b.Y, b.HalfWidth, b.HalfHeight, b.Layer, b.Mask = float32(m.At.X), float32(m.At.Y), float32(m.Half.X), float32(m.Half.Y), m.layer, m.mask
	b.Radius = float32(m.Radius + float64(margin*(min(m.Half.X, m.Half.Y)+m.Radius)))
}

func (s *Step) findPairs() {
	s.index.Build(s.bodies)
	s.found = s.index.AppendPairs(s.found[:0])
	pairs, n := space.WithRoom(s.pairs[:0], len(s.found))[:len(s.found)], 0
	// Pairs that were found together share movers, and each would have to wait for
	// the last one's result. So they are dealt in turn from a few distant stretches.
	stretch := max(shortestStretch, (len(s.found)+stretches-1)/stretches)
	for first := range min(stretch, len(s.found)) {
		for i := first; i < len(s.found); i += stretch {
			if s.begin(&pairs[n], s.found[i]) {
				n++
			}
		}
	}
	s.pairs = pairs[:n]
}

// A short list stays in its order, in which a push reaches further through a crowd.
const stretches, shortestStretch = 8, 1024

// begin sets p to a pair that was found, and reports whether the two stop each other at all.
func (s *Step) begin(p *pair, found space.Pair) bool {
	a, b := &s.Movers[found.A], &s.Movers[found.B]
	p.a, p.b, p.circles, p.sided, p.touches, p.normal, p.rebound = found.A, found.B, a.Half.Add(b.Half) == space.Vec{}, false, 0, space.Vec{}, 0
	p.reach, p.slack, p.shareA, p.shareB = a.Radius+b.Radius, a.slack+b.slack, a.give/(a.give+b.give), b.give/(a.give+b.give)
	return p.circles && !a.OneWay && !b.OneWay || p.chooseSide(a, b)
}

// chooseSide reports whether the two stop each other at all.
func (p *pair) chooseSide(a, b *Mover) bool {
	before, other := a.Shape, b.Shape
	before.At, other.At = a.start, b.start
	normal, gap := before.Separation(other)
	apart := gap >= -(a.slack + b.slack)
	p.normal, p.sided = normal, apart && (normal.X == 0 || normal.Y == 0)
	return !a.OneWay && !b.OneWay || apart && (b.OneWay && fromAbove(normal) || a.OneWay && fromAbove(normal.Scale(-1)))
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

// pushApart parts each pair once, and reports whether any overlapped. For circles
// no branch depends on whether they do, since it would often be mispredicted.
func (s *Step) pushApart() bool {
	places, pushes := s.places, 0
	for i := range s.pairs {
		p := &s.pairs[i]
		a, b := places[p.a], places[p.b]
		var gap float64
		if between := a.Sub(b); p.circles && between.Dot(between) > 0 {
			distance := between.Length()
			p.normal, gap = between.Scale(1/distance), distance-p.reach
		} else {
			gap = s.measure(p)
		}
		overlaps := space.Bit(gap < -p.slack)
		p.touches, pushes = p.touches|uint8(space.Bit(gap <= p.slack)), pushes|overlaps
		p.part(places, float64(-gap*float64(overlaps)))
	}
	return pushes != 0
}

// measure returns the gap of a pair of any shapes and sets its normal, if they
// touch. Otherwise it returns a huge gap.
func (s *Step) measure(p *pair) (gap float64) {
	a, b := &s.Movers[p.a], &s.Movers[p.b]
	a.At, b.At = s.places[p.a], s.places[p.b]
	normal, gap := p.separation(a, b)
	if gap > p.slack || !p.circles && a.MeetsAtCorner(b.Shape, p.slack) && gap > -p.slack {
		return math.MaxFloat32
	}
	p.normal = normal
	return gap
}

// part moves the two places, or velocities, of a pair apart by an amount.
func (p *pair) part(of []space.Vec, amount float64) {
	a, b, toA, toB := &of[p.a], &of[p.b], float64(amount*p.shareA), float64(amount*p.shareB)
	a.X, a.Y = a.X+float64(p.normal.X*toA), a.Y+float64(p.normal.Y*toA)
	b.X, b.Y = b.X-float64(p.normal.X*toB), b.Y-float64(p.normal.Y*toB)
}
