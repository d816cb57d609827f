package solve

import (
	"cmp"
	"slices"
)

// level is the cosine of the steepest slope on which a mover bounces as if the one below were fixed.
const level = 0.999

// rest is a pair in which one lies on the other.
type rest struct {
	depth float64 // how far down the upper one is
	pair  int32
	a, b  int32 // its movers, for pushBack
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
			s.rests = append(s.rests, rest{depth: upper.At.Dot(upper.down), pair: int32(i)})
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
		if upper.character != nil { // to which every floor is level
			normal, gap = upper.down.Scale(-1), -gap/normal.Dot(upper.down)
		}
		upper.leave(normal, &under, rebound)
		if landed := upper.land(normal, &under); gap < -upper.slack || landed && gap > upper.slack && !upper.cradled {
			upper.blocked = s.slide(upper, upper.At.Sub(normal.Scale(gap)), allObstacles) || upper.blocked
		}
	}
}
