package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
)

// skipped tells which solids with gravity are left out by the options of every Movement
// that ran in this tick. If none ran, the game moves things itself, and none is left out.
type skipped struct {
	possible bool
	moved    solve.Lookup // the solids with gravity that are not left out, if any may be
}

func (s *Solids) findSkipped() {
	movements, moved := s.collisions.physics.movements, &s.skipped.moved
	narrowed, plain := false, false
	for _, m := range movements {
		narrowed, plain = narrowed || m.ran && len(m.options) > 0, plain || m.ran && len(m.options) == 0
	}
	count := s.fallingSolids.Count()
	if s.skipped.possible = narrowed && !plain && count > 0; s.skipped.possible {
		moved.Reset(count)
	}
	for _, m := range movements {
		if m.ran && s.skipped.possible {
			m.noted.Chunks(func(entities []ecs.Entity, _ []components.Position, _ []components.Velocity, _ []components.Swept, solid []components.Solid, _ []components.Walls) {
				for _, e := range entities[:len(solid)] {
					if _, found := moved.Get(e); !found && s.gravities.Has(e) {
						moved.Put(e, 0)
					}
				}
			})
		}
		m.ran = false
	}
}

// keepsVelocity reports whether e is a solid with gravity that Movement skipped.
func (s *Solids) keepsVelocity(e ecs.Entity) bool {
	return s.skipped.possible && s.leftOut(e)
}

func (s *Solids) leftOut(e ecs.Entity) bool {
	_, moved := s.skipped.moved.Get(e)
	return !moved && s.gravities.Has(e) && s.solids.Has(e)
}
