package systems

import (
	"slices"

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

	// Once the world has a Collisions, it notes the paths that matter to that.
	options []ecs.QueryOption
	paths   *paths
	ran     bool // since Solids last did
	noted   *ecs.Query6[components.Position, components.Velocity, components.Swept, components.Solid, components.Walls, components.Gravity]
}

// NewMovement returns the system. Options narrow it, as in ecs.Without[Frozen]().
func NewMovement(w *ecs.World, options ...ecs.QueryOption) *Movement {
	m := &Movement{query: ecs.NewQuery2[components.Position, components.Velocity](w, options...), options: slices.Clone(options)}
	m.move = func(_ []ecs.Entity, positions []components.Position, velocities []components.Velocity) {
		kernel.Move(positions, velocities, m.dt)
	}
	movesOf(w) // a parallel system must ask for what it may come to write
	p := physicsOf(w)
	if p.movements = append(p.movements, m); p.paths != nil {
		m.notePathsIn(p.paths)
	}
	return m
}

func (m *Movement) notePathsIn(p *paths) {
	options := append(m.options, ecs.Optional[components.Swept](), ecs.Optional[components.Solid](), ecs.Optional[components.Walls](), ecs.Optional[components.Gravity]())
	m.paths, m.noted = p, ecs.NewQuery6[components.Position, components.Velocity, components.Swept, components.Solid, components.Walls, components.Gravity](p.world, options...)
}

// Update moves every entity by one tick.
func (m *Movement) Update(t ecs.Tick) {
	if m.dt = float32(t.Dt); m.paths != nil {
		m.ran = true
		m.paths.beginMovement()
		m.noted.Chunks(func(entities []ecs.Entity, at []components.Position, v []components.Velocity, swept []components.Swept, solid []components.Solid, walls []components.Walls, _ []components.Gravity) {
			if swept != nil || solid != nil || walls != nil {
				m.paths.noteMoves(entities, at, v, m.dt)
			}
		})
	}
	if m.query.Count() >= parallelMovement {
		m.query.ParallelChunks(m.move)
	} else {
		m.query.Chunks(m.move)
	}
}
