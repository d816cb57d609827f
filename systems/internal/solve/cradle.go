package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// A mover is cradled when it is nearly still, with a slanted support on each side,
// like a ball in a heap. It then has no velocity and no weight. The few exchanges of
// a tick cannot pass a heap's weight down to the floor, and what was left over
// would shake the heap for ever.

// support is the best that bears a mover on one side.
type support struct {
	surface *Surface
	lift    float64 // the upward part of its normal
}

// still reports whether m has little more speed than a tick or two of gravity give,
// or is wedged: it has some more, not upwards, and yet has got nowhere.
func (m *Mover) still() bool {
	own, moved := m.Velocity.Sub(m.carried), m.At.Sub(m.idle)
	speed, fall := own.Dot(own), float64(m.fall*m.fall)
	return speed < 6*fall || speed < 150*fall && own.Dot(m.down) >= 0 && moved.Dot(moved) < m.drop*m.drop
}

// lean notes a surface, if m would reach it in about one tick of falling from rest.
func (m *Mover) lean(normal space.Vec, gap float64, on *Surface) {
	across := normal.Dot(m.across())
	if gap > m.drop || across == 0 {
		return
	}
	side := &m.supports[0]
	if across > 0 {
		side = &m.supports[1]
	}
	if lift := -normal.Dot(m.down); side.surface == nil || lift > side.lift {
		*side = support{on, lift}
	}
}

// findCradled stops the movers that are cradled.
func (s *Step) findCradled() {
	for i := range s.Movers {
		s.Movers[i].At = s.places[i]
	}
	for i := range s.pairs {
		p := s.pairs[i]
		if a, b := &s.Movers[p.a], &s.Movers[p.b]; a.still() && b.still() {
			normal, gap := p.separation(a, b)
			a.lean(normal, gap, &b.Surface)
			b.lean(normal.Scale(-1), gap, &a.Surface)
		}
	}
	for i := range s.Movers {
		m := &s.Movers[i]
		if !m.still() || m.character != nil {
			continue
		}
		s.eachObstacle(m, m.drop, m.lean)
		left, right := m.supports[0], m.supports[1]
		if m.cradled = left.surface != nil && right.surface != nil && left.lift+right.lift > leastLift; m.cradled {
			s.velocities[i] = m.carried
		}
	}
}

// leastLift keeps a mover from hanging between two upright sides.
const leastLift = 0.01

// stayCradled gives a cradled mover its ground, unless it has been knocked loose.
func (m *Mover) stayCradled() {
	if !m.cradled || !m.still() {
		return
	}
	best := m.supports[0]
	if m.supports[1].lift > best.lift {
		best = m.supports[1]
	}
	if m.Velocity, m.borne = m.carried, true; m.Ground.IsZero() {
		m.Ground = best.surface.Entity
	}
}
