package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// Pushes are soft, so alone they would let a fast or heavy mover into another and out of
// its far side. What forbids that is a rule about the whole tick: two movers that began it
// overlapping by less than some depth may not pass that depth on their ways to where they
// end. Those that would are moved back, at worst to where they began, which is always allowed.

// The depth is a share of the thinner one's reach. It is tight for a fast mover that has
// yet to push, and for one that an obstacle backs, since it then bounds a gap.
const loose, tight = 0.5, 1.0 / 32

// backings is how many times pairs are moved back along their normals, before they must go to their starts.
const backings = 12

// track is as much of a mover as it takes to see that most pairs keep the rule.
type track struct {
	x, y, radius          float32
	cover                 float32 // how far from x and y, along either axis, it could reach from where it is listed
	thinnest              float32
	plain                 bool // it is a circle that has not gone far, and that nothing backs
	fast, backed, strayed bool
	braced                bool  // its brace is not empty
	moved                 uint8 // bit 0 if it was moved back in the last pass, and bit 1 in this one
}

// keepPathsApart applies the rule to the fast movers, before any push.
func (s *Step) keepPathsApart() {
	for i := range s.tracks {
		t := &s.tracks[i]
		t.plain, t.moved = false, uint8(space.Bit(t.fast))
	}
	if !s.keepApart(false, backings) {
		return
	}
	if s.anyFalling {
		s.keepRidersUp()
	}
	for i := range s.Movers {
		s.enter(&s.Movers[i])
	}
}

// keepPushesApart applies the rule to where the movers end.
func (s *Step) keepPushesApart() {
	// Moving back may bring a mover near yet others. Late searches only send movers to their starts, so they end.
	for search, moved := 0, true; moved; search++ {
		if s.Crew.Each(s, len(s.Movers), (*Step).noteTracks); s.anyAstray.Swap(false) {
			s.pairStrays()
		} else if search > 0 {
			return
		}
		moved = s.keepApart(true, backings-search)
	}
}

func (s *Step) noteTracks(from, to int) {
	strayed := false
	for i := from; i < to; i++ {
		m, t := &s.Movers[i], &s.tracks[i]
		t.x, t.y, t.radius, t.moved = float32(m.At.X), float32(m.At.Y), float32(m.Radius), 1
		t.plain, t.strayed, t.cover = m.Half == space.Vec{} && !t.backed && !m.far(m.Path()), m.strayed(s.thinnest), m.cover()
		strayed = strayed || t.strayed
	}
	raise(&s.anyAstray, strayed)
}

// keepApart goes over the pairs with a mover that is marked as moved until all keep the
// rule, and reports whether any did not.
func (s *Step) keepApart(pushed bool, tries int) (broken bool) {
	tracks := s.tracks
	for pass := 0; ; pass++ {
		again := false
		for _, p := range s.found {
			a, b := &tracks[p.A], &tracks[p.B]
			if a.moved|b.moved == 0 {
				continue
			}
			// The margin is for rounding.
			x, y, least := a.x-b.x, a.y-b.y, a.radius+b.radius-float32(loose*0.9*lesser(a.radius, b.radius))
			if a.plain && b.plain && float32(x*x)+float32(y*y) > float32(least*least) {
				continue
			}
			if s.moveBack(&s.Movers[p.A], &s.Movers[p.B], !pushed || a.backed || b.backed, pass >= tries, pushed) {
				a.moved, b.moved, a.plain, b.plain, again = a.moved|2, b.moved|2, false, false, true
			}
		}
		if !again {
			return pass > 0
		}
		for i := range tracks {
			tracks[i].moved >>= 1
		}
	}
}

func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

// tooDeep returns the way that leads a out of b, and how far past the allowed depth their paths go.
func tooDeep(a, b *Mover, strict bool) (normal space.Vec, excess float64) {
	path, slack := a.Path().Sub(b.Path()), a.slack+b.slack
	if a.OneWay || b.OneWay || path == (space.Vec{}) {
		return normal, 0
	}
	thin, thick := a, b
	if a.thinnest() > b.thinnest() {
		thin, thick, path = b, a, path.Scale(-1)
	}
	for _, share := range [...]float64{tight, loose} {
		if share == tight && !strict {
			continue
		}
		depth := min(max(float64(share*thin.thinnest()), float64(4*slack)), thick.thinnest())
		met, hit := thin.atStart().Sweep(path, thick.atStart().Shrunk(depth))
		if !hit {
			break
		}
		if met.Depth <= 2*slack { // or else they began deeper
			excess = float64(-path.Dot(met.Normal) * (1 - met.Fraction))
			if normal = met.Normal; thin != a {
				normal = normal.Scale(-1)
			}
			break
		}
	}
	return normal, excess
}

// moveBack makes a pair keep the rule, and reports whether it did not. Each gives up
// its own part of the approach, and what an obstacle keeps it from giving falls to the other.
func (s *Step) moveBack(a, b *Mover, strict, toStart, brake bool) bool {
	normal, excess := tooDeep(a, b, strict)
	if !(excess > 0) {
		return false
	}
	byA, byB := max(0, -a.Path().Dot(normal)), max(0, b.Path().Dot(normal))
	shareA := 0.5
	if byA+byB > 0 {
		shareA = byA / (byA + byB)
	}
	if closing := b.Velocity.Sub(a.Velocity).Dot(normal); brake && closing > 0 {
		a.Velocity, b.Velocity = a.Velocity.Add(normal.Scale(float64(closing*shareA))), b.Velocity.Sub(normal.Scale(float64(closing*(1-shareA))))
	}
	if toStart {
		a.halt()
		b.halt()
		return true
	}
	excess += a.slack + b.slack
	excess -= s.shove(a, normal, float64(excess*shareA))
	excess -= s.shove(b, normal.Scale(-1), excess)
	s.shove(a, normal, excess)
	return true
}

// halt undoes m's tick. It loses its speed too, or gravity would go on adding to that.
func (m *Mover) halt() { m.At, m.clear, m.Velocity, m.leeway = m.start, m.start, m.carried, 0 }

// shove moves m some distance one way, along any obstacles, and returns how far that way it got.
func (s *Step) shove(m *Mover, way space.Vec, distance float64) float64 {
	if !(distance > m.slack/16) {
		return 0
	}
	from := m.At
	m.clear, m.leeway = from, 0
	m.blocked = s.slide(m, from.Add(way.Scale(distance)), allObstacles) || m.blocked
	return m.At.Sub(from).Dot(way)
}
