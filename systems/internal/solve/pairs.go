package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// pair is two movers that touch, or are near enough to be pushed together.
type pair struct {
	a, b    int32
	circles bool
	// sided is set for two flat sides that were apart when the tick began. They
	// are parted that way again, though another way may be shorter by now.
	sided   bool
	touched bool
	normal  space.Vec // from b to a
	rebound float64   // the speed at which they are to part
}

// margin is the share of its size by which a mover is enlarged to find its pairs.
const margin = 0.25

func (s *Step) findPairs() {
	s.bodies = space.WithRoom(s.bodies[:0], len(s.Movers))[:len(s.Movers)]
	for i := range s.Movers {
		m, b := &s.Movers[i], &s.bodies[i]
		b.X, b.Y, b.HalfWidth, b.HalfHeight, b.Layer, b.Mask = float32(m.At.X), float32(m.At.Y), float32(m.Half.X), float32(m.Half.Y), m.layer, m.mask
		b.Radius = float32(m.Radius + float64(margin*min(m.Reach().X, m.Reach().Y)))
	}
	s.index.Build(s.bodies)
	s.found = s.index.AppendPairs(s.found[:0])
	s.pairs = space.WithRoom(s.pairs[:0], len(s.found))
	for _, found := range s.found {
		a, b := &s.Movers[found.A], &s.Movers[found.B]
		p := pair{a: found.A, b: found.B, circles: a.Half.Add(b.Half) == space.Vec{}}
		if p.circles && !a.OneWay && !b.OneWay || p.chooseSide(a, b) {
			s.pairs = append(s.pairs, p)
		}
	}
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

// pushApart parts each pair once, and reports whether any overlapped.
func (s *Step) pushApart() (pushed bool) {
	movers := s.Movers
	for i := range s.pairs {
		p := &s.pairs[i]
		a, b := &movers[p.a], &movers[p.b]
		var normal space.Vec
		var gap float64
		between, slack := a.At.Sub(b.At), a.slack+b.slack
		if squared, reach := between.Dot(between), a.Radius+b.Radius; !p.circles || squared == 0 {
			normal, gap = p.separation(a, b)
		} else if squared > float64((reach+slack)*(reach+slack)) {
			continue
		} else {
			distance := math.Sqrt(squared)
			normal, gap = between.Scale(1/distance), distance-reach
		}
		if gap > slack || !p.circles && a.MeetsAtCorner(b.Shape, slack) && gap > -slack {
			continue
		}
		if p.normal, p.touched = normal, true; gap < -slack {
			push := normal.Scale(-gap / (a.give + b.give))
			a.At, b.At, pushed = a.At.Add(push.Scale(a.give)), b.At.Sub(push.Scale(b.give)), true
		}
	}
	return pushed
}

// exchanges is how many times each pair that touched shares its velocities.
const exchanges = 3

func (s *Step) shareVelocities() {
	s.pairs = slices.DeleteFunc(s.pairs, func(p pair) bool { return !p.touched })
	// Pairs bounce one after another, since all at once could make energy.
	for i := range s.pairs {
		p := &s.pairs[i]
		if a, b := &s.Movers[p.a], &s.Movers[p.b]; a.Bounce+b.Bounce > 0 {
			closing := b.Velocity.Sub(a.Velocity).Dot(p.normal)
			if p.rebound = min(a.rebound(closing, 2, p.normal, &b.Surface), b.rebound(closing, 2, p.normal.Scale(-1), &a.Surface)); p.rebound > 0 {
				impulse := p.normal.Scale((closing + p.rebound) / (a.give + b.give))
				a.Velocity, b.Velocity = a.Velocity.Add(impulse.Scale(a.give)), b.Velocity.Sub(impulse.Scale(b.give))
			}
		}
	}
	s.brakeCrowds()
	for range exchanges {
		for i := range s.pairs {
			p := &s.pairs[i]
			a, b := &s.Movers[p.a], &s.Movers[p.b]
			if closing := b.Velocity.Sub(a.Velocity).Dot(p.normal); closing > 0 {
				impulse := p.normal.Scale(closing / (a.give + b.give))
				a.Velocity, b.Velocity = a.Velocity.Add(impulse.Scale(a.give)), b.Velocity.Sub(impulse.Scale(b.give))
			}
		}
	}
}

// level is the cosine of the steepest slope on which a mover bounces as if the one below were fixed.
const level = 0.999

// rest is a pair in which one lies on the other.
type rest struct {
	depth float64 // how far down the upper one is
	pair  int32
}

// stack sets each mover that lies on one that stands on something exactly on that
// one, as if it were fixed. The lowest go first.
func (s *Step) stack() {
	s.rests = s.rests[:0]
	for i := range s.pairs {
		p := &s.pairs[i]
		if s.Movers[p.b].standsOn(p.normal.Scale(-1)) {
			p.a, p.b, p.normal = p.b, p.a, p.normal.Scale(-1)
		}
		if upper := &s.Movers[p.a]; upper.standsOn(p.normal) {
			s.rests = append(s.rests, rest{upper.At.Dot(upper.down), int32(i)})
		}
	}
	slices.SortFunc(s.rests, func(a, b rest) int {
		if a.depth != b.depth {
			return cmp.Compare(b.depth, a.depth)
		}
		return cmp.Compare(a.pair, b.pair)
	})
	for _, r := range s.rests {
		p := &s.pairs[r.pair]
		upper, lower := &s.Movers[p.a], &s.Movers[p.b]
		normal, gap := p.separation(upper, lower)
		if !lower.borne || !upper.standsOn(normal) || gap > upper.slack+lower.slack && !upper.Ground.IsZero() {
			continue
		}
		under, rebound := lower.Surface, p.rebound
		if lower.Ground.IsZero() || normal.Dot(upper.down) > -level { // what it gained would count twice
			under.Velocity, rebound = lower.carried, 0
		}
		upper.leave(normal, &under, rebound)
		if landed := upper.land(normal, &under); gap < -upper.slack || landed && gap > upper.slack && !upper.cradled {
			upper.blocked = s.slide(upper, upper.At.Sub(normal.Scale(gap)), allObstacles) || upper.blocked
		}
	}
}
