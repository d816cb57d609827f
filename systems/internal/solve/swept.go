package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// StopAt cuts short the paths of two movers that meet after a fraction of the
// tick, if they are swept and neither has been stopped before.
func (s *Step) StopAt(i, j int, fraction float64) {
	if a, b := &s.Movers[i], &s.Movers[j]; !a.halted && !b.halted && !a.OneWay && !b.OneWay {
		a.shorten(fraction)
		b.shorten(fraction)
	}
}

func (m *Mover) shorten(fraction float64) {
	if m.swept {
		m.At, m.halted = m.start.Add(m.At.Sub(m.start).Scale(fraction)), true
	}
}

// path returns the shape and the path by which m is tested against other movers.
func (m *Mover) path() (from space.Shape, path space.Vec) {
	if from = m.Shape; m.swept {
		from.At = m.start
	}
	return from, m.At.Sub(from.At)
}

// keepPathsApart shortens the paths that still lead through another mover after
// StopAt: one that was stopped in the way, or that they touched from the start.
func (s *Step) keepPathsApart() {
	s.bodies = s.bodies[:0]
	for i := range s.Movers {
		m := &s.Movers[i]
		from, path := m.path()
		middle, half := from.At.Add(path.Scale(0.5)), m.Reach().Add(path.Abs().Scale(0.5))
		s.bodies = append(s.bodies, space.Body{X: float32(middle.X), Y: float32(middle.Y), HalfWidth: float32(half.X), HalfHeight: float32(half.Y), Layer: m.layer, Mask: m.mask})
	}
	s.index.Build(s.bodies)
	s.found = s.index.AppendPairs(s.found[:0])
	const passes = 8
	for pass, again := 0, true; again && pass < passes; pass++ {
		again = false
		for _, p := range s.found {
			if a, b := &s.Movers[p.A], &s.Movers[p.B]; (a.swept || b.swept) && !a.OneWay && !b.OneWay {
				again = stopShort(a, b) || again
			}
		}
	}
}

// stopShort lets two movers close by a part of their size once they touch, so that
// one can still push the other, and reports whether it had to shorten their paths.
func stopShort(a, b *Mover) bool {
	from, path := a.path()
	other, otherPath := b.path()
	path = path.Sub(otherPath)
	met, hit := from.Sweep(path, other)
	reach, closing := a.Reach().Add(b.Reach()), -path.Dot(met.Normal)
	allowed := float64(min(reach.X, reach.Y) * 0.125)
	if !hit || float64(closing*(1-met.Fraction)) <= allowed+allowed {
		return false
	}
	a.shorten(met.Fraction + allowed/closing)
	b.shorten(met.Fraction + allowed/closing)
	return true
}
