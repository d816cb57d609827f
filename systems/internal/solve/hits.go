package solve

import "github.com/respawn-ecs/respawn/systems/internal/space"

// Hit is a place on a mover's path where it met an obstacle, or rested on its ground.
type Hit struct {
	Mover, Other int32 // the labels of their surfaces
	At, Normal   space.Vec
	Fraction     float64 // of the tick
}

// Rehearse takes the movers only along their paths, and returns what they met. A
// mover's hits are together and in order. Solve begins in the same way.
func (s *Step) Rehearse() []Hit {
	s.hits, s.rehearsing = s.hits[:0], true
	s.followPaths(true)
	s.rehearsing = false
	return s.hits
}

func (s *Step) noteHit(m *Mover, other *Surface, at, normal space.Vec, fraction float64) {
	if s.rehearsing {
		s.hits = append(s.hits, Hit{m.Label, other.Label, at, normal, fraction})
	}
}

// Path returns the straight way from where m began to where it is.
func (m *Mover) Path() space.Vec { return m.At.Sub(m.start) }

// Tolerance returns the gap within which a body that gives way touches another solid,
// since a float32 cannot hold the place where it exactly would.
func Tolerance(b *space.Body) float64 {
	radius := float64(b.Radius)
	return float64(4 * slackAt(space.Vec{X: float64(b.X), Y: float64(b.Y)}, space.Vec{X: float64(b.HalfWidth) + radius, Y: float64(b.HalfHeight) + radius}))
}

// Fast reports whether a body that gives way goes so far that other movers must heed its whole path.
func Fast(b *space.Body) bool {
	dx, dy, far := float64(b.DX), float64(b.DY), float64(farShare*b.Thinnest())
	return float64(dx*dx)+float64(dy*dy) > float64(far*far)
}
