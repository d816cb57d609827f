package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// Below this many entities, waking a worker takes as long as the work.
const parallelMovement = 250_000

// Movement adds each Velocity to its Position. In a world made with
// [ecs.WithWorkers] it uses them once there are enough entities to gain by it.
type Movement struct {
	query *ecs.Query2[components.Position, components.Velocity]
	move  func([]ecs.Entity, []components.Position, []components.Velocity)
	dt    float32
}

// NewMovement returns the system. Options narrow it, as in ecs.Without[Frozen]().
func NewMovement(w *ecs.World, options ...ecs.QueryOption) *Movement {
	m := &Movement{query: ecs.NewQuery2[components.Position, components.Velocity](w, options...)}
	m.move = func(_ []ecs.Entity, positions []components.Position, velocities []components.Velocity) {
		kernel.Move(positions, velocities, m.dt)
	}
	return m
}

// Update moves every entity by one tick.
func (m *Movement) Update(t ecs.Tick) {
	if m.dt = float32(t.Dt); m.query.Count() >= parallelMovement {
		m.query.ParallelChunks(m.move)
	} else {
		m.query.Chunks(m.move)
	}
}
