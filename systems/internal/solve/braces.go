package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// A mover that is against an obstacle is as good as fixed to whatever pushes it that way,
// and so is one that is against such a mover. Sharing pushes by mass would take many
// ticks to find that out, and for a heavy pusher never would.

// brace is what holds a mover.
type brace struct {
	normals  space.Box // reaches to each of them
	velocity space.Vec // of the obstacle
}

func (b *brace) add(normal, velocity space.Vec) {
	b.normals, b.velocity = b.normals.With(normal), velocity
}

// pushes reports whether the brace can push its mover one way.
func (b *brace) pushes(way space.Vec) bool {
	const straight = 0.98
	low, high := b.normals.Min, b.normals.Max
	return max(float64(way.X*low.X), float64(way.X*high.X))+max(float64(way.Y*low.Y), float64(way.Y*high.Y)) > straight
}

// pushBack sets each mover that pushes a braced one exactly against that, and stops it.
// It leaves alone equal circles, for which sharing is enough, and what lies on another.
func (s *Step) pushBack() {
	s.rests = s.rests[:0]
	for i := range s.pairs {
		if p := &s.pairs[i]; p.touches != 0 && (!p.circles || p.shareA != p.shareB) {
			s.rests = append(s.rests, rest{pair: int32(i), a: p.a, b: p.b})
		}
	}
	const passes = 16
	for pass, again := 0, true; again && pass < passes; pass++ {
		again = false
		for i := range s.rests {
			if pass%2 == 1 {
				i = len(s.rests) - 1 - i
			}
			if r := &s.rests[i]; s.tracks[r.a].braced || s.tracks[r.b].braced {
				again = s.passBrace(&s.pairs[r.pair]) || again
			}
		}
	}
}

// passBrace reports whether one of a pair has braced the other.
func (s *Step) passBrace(p *pair) bool {
	free, held := &s.Movers[p.a], &s.Movers[p.b]
	normal, gap := p.separation(free, held)
	if s.braces[free.index].pushes(normal.Scale(-1)) {
		free, held, normal = held, free, normal.Scale(-1)
	}
	own, behind := &s.braces[free.index], &s.braces[held.index]
	if gap > float64(p.slack) || !behind.pushes(normal) || own.pushes(normal.Scale(-1)) || free.standsOn(normal) || held.standsOn(normal.Scale(-1)) || free.OneWay || held.OneWay {
		return false
	}
	free.leave(normal, &Surface{Velocity: behind.velocity}, 0)
	if gap < -float64(p.slack) {
		s.shove(free, normal, -gap)
	}
	if own.pushes(normal) {
		return false
	}
	own.add(normal, behind.velocity)
	s.tracks[free.index].backed, s.tracks[free.index].braced = true, true
	return true
}
