package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// steepest is the cosine of the steepest slope that can be stood on, a little over 45 degrees.
const steepest = 0.7

// standsOn reports whether a surface with this normal can bear m.
func (m *Mover) standsOn(normal space.Vec) bool { return normal.Dot(m.down) < -steepest }

// rebound returns the speed at which m leaves a surface that it closes on at some
// speed. That includes some ticks of gravity from after they met, which would make
// each bounce higher than the last. A slow meeting is no bounce, and one a little
// faster loses some speed, or nothing would rest.
func (m *Mover) rebound(closing, ticks float64, normal space.Vec, other *Surface) float64 {
	if closing <= m.fall+m.fall {
		return 0
	}
	if closing < 8*m.fall {
		ticks += 0.25
	}
	return float64((closing + float64(ticks*m.fall*normal.Dot(m.down))) * max(m.Bounce, other.Bounce))
}

// leave makes m's speed away from a surface, that does not give way, at least some speed.
func (m *Mover) leave(normal space.Vec, other *Surface, speed float64) {
	if lacking := speed - m.Velocity.Sub(other.Velocity).Dot(normal); lacking > 0 {
		m.Velocity = m.Velocity.Add(normal.Scale(lacking))
	}
}

// hit changes m's velocity for meeting a surface that does not give way, after a fraction of its path.
func (m *Mover) hit(normal space.Vec, fraction float64, other *Surface) {
	if closing := other.Velocity.Sub(m.Velocity).Dot(normal); closing > 0 {
		m.leave(normal, other, m.rebound(closing, 2-fraction, normal, other))
	}
}

// land makes a surface that m touches its ground, if it can bear m and m is not leaving it.
func (m *Mover) land(normal space.Vec, other *Surface) bool {
	if !m.standsOn(normal) {
		return false
	}
	if m.borne = true; 2*m.Velocity.Sub(other.Velocity).Dot(normal) > m.fall {
		return false
	}
	if m.Ground.IsZero() || normal.Dot(m.down) < m.groundNormal.Dot(m.down) {
		m.Ground, m.groundNormal = other.Entity, normal
	}
	return true
}
