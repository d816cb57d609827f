package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// exchanges is how many times each pair that touched shares its velocities.
const exchanges = 3

// shareVelocities leaves only the pairs that touched, if any mover falls.
func (s *Step) shareVelocities() {
	if s.anyBouncing {
		s.bounce()
	}
	s.brakeCrowds()
	for range exchanges {
		for pairs := s.pairs; len(pairs) > 0; {
			done := exchangeGroups(pairs, s.velocities)
			next := min(done+group, len(pairs))
			if !vectors {
				next = len(pairs)
			}
			exchangeEach(pairs[done:next], s.velocities)
			pairs = pairs[next:]
		}
	}
	if s.anyFalling {
		kept := 0
		for i := range s.pairs {
			s.pairs[kept] = s.pairs[i]
			s.pairs[kept].grouped = false
			kept += int(s.pairs[i].touches)
		}
		s.pairs = s.pairs[:kept]
	}
}

// bounce takes the pairs one after another, since all at once could make energy.
func (s *Step) bounce() {
	for i := range s.pairs {
		p := &s.pairs[i]
		if a, b := &s.Movers[p.a], &s.Movers[p.b]; p.touches != 0 && a.Bounce+b.Bounce > 0 {
			closing := p.closing(s.velocities)
			if p.rebound = min(a.rebound(closing, 2, p.normal, &b.Surface), b.rebound(closing, 2, p.normal.Scale(-1), &a.Surface)); p.rebound > 0 {
				p.part(s.velocities, closing+p.rebound)
			}
		}
	}
}

func exchangeEach(pairs []pair, velocities []space.Vec) {
	for i := range pairs {
		p := &pairs[i]
		p.part(velocities, float64(positive(p.closing(velocities))*float64(p.touches)))
	}
}

func (p *pair) closing(velocities []space.Vec) float64 {
	return velocities[p.b].Sub(velocities[p.a]).Dot(p.normal)
}

// positive returns x, or 0 if that is negative, with no branch.
func positive(x float64) float64 { return float64((x + math.Abs(x)) * 0.5) }
