package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Gravity acts on what moves. So an entity keeps its velocity if the options of every Movement
// that ran in this tick leave it out. If none ran, the game moves things itself, and all fall.
//
// While some may be left out, one that has fallen has itself as its Ground, until the end of the
// Update. That takes no memory, however many there are.

// applyGravity speeds up all that falls, and forgets their grounds.
func (s *Solids) applyGravity(dt float64) {
	narrowed, plain := false, false
	movements := s.collisions.physics.movements
	for _, m := range movements {
		narrowed, plain = narrowed || m.ran && len(m.options) > 0, plain || m.ran && len(m.options) == 0
	}
	s.narrowed = narrowed && !plain
	for _, row := range s.falling.All() {
		g, v := row.Get()
		if g.Ground = (ecs.Entity{}); !s.narrowed {
			*v = fallen(*v, g, dt)
		}
	}
	for _, m := range movements {
		if m.ran && s.narrowed {
			m.noted.Chunks(func(entities []ecs.Entity, _ []components.Position, v []components.Velocity, _ []components.Swept, _ []components.Solid, _ []components.Walls, gravities []components.Gravity) {
				for i := range gravities {
					if g := &gravities[i]; g.Ground != entities[i] {
						v[i], g.Ground = fallen(v[i], g, dt), entities[i]
					}
				}
			})
		}
		m.ran = false
	}
}

// keepsVelocity reports whether e, whose Gravity g may be nil, is left out.
func (s *Solids) keepsVelocity(e ecs.Entity, g *components.Gravity) bool {
	return s.narrowed && g != nil && g.Ground != e
}

// finishGravity is for those that fell and were given no ground by the step.
func (s *Solids) finishGravity() {
	if !s.narrowed {
		return
	}
	for e, row := range s.falling.All() {
		if g, _ := row.Get(); g.Ground == e {
			g.Ground = ecs.Entity{}
		}
	}
}

func fallen(v components.Velocity, g *components.Gravity, dt float64) components.Velocity {
	return components.Velocity(components.Vec(v).Add(components.Vec{X: g.X, Y: g.Y}.Scale(float32(dt))))
}
