package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// exchanges is how many times each pair that touched shares its velocities.
const exchanges = 3

func (s *Step) shareVelocities() {
	kept := 0
	for i := range s.pairs {
		s.pairs[kept] = s.pairs[i]
		kept += int(s.pairs[i].touches)
	}
	s.pairs = s.pairs[:kept]
	velocities := s.velocities
	// Pairs bounce one after another, since all at once could make energy.
	for i := 0; s.anyBouncing && i < len(s.pairs); i++ {
		p := &s.pairs[i]
		if a, b := &s.Movers[p.a], &s.Movers[p.b]; a.Bounce+b.Bounce > 0 {
			closing := p.closing(velocities)
			if p.rebound = min(a.rebound(closing, 2, p.normal, &b.Surface), b.rebound(closing, 2, p.normal.Scale(-1), &a.Surface)); p.rebound > 0 {
				p.part(velocities, closing+p.rebound)
			}
		}
	}
	s.brakeCrowds()
	for range exchanges {
		for i := range s.pairs {
			p := &s.pairs[i]
			closing := p.closing(velocities)
			p.part(velocities, float64((closing+math.Abs(closing))*0.5)) // or 0 if they are parting, with no branch
		}
	}
}

func (p *pair) closing(velocities []space.Vec) float64 {
	return velocities[p.b].Sub(velocities[p.a]).Dot(p.normal)
}
