package systems

import (
	"cmp"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/crew"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// Solids applies [components.Gravity], and keeps each [components.Solid] out of
// the others and out of [components.Walls]. It goes after Movement and Collisions,
// and acts on the solids that Collisions last saw.
//
// Solids that overlap are pushed apart by their masses, and lose the part of their
// velocities that closes the gap. A solid follows its path until it meets a wall or
// a fixed solid, and slides along that. No speed or push gets one through another, up
// to a million times its size in a tick. A collision turns nothing, and there is no friction.
//
// Any faster, a float32 is too coarse to tell where the path began. No solid goes through
// a gap that it does not fit, and one that is against a wall stops whatever pushes it that
// way. If a moving fixed solid crushes it, it overlaps that one and stays out of the rest.
//
// Solids that are not fixed are pushed apart only a few times in a tick. One that is squeezed
// on its way loses some of its path, so a crowd queues and does not collapse. With no friction
// a heap can creep for tens of seconds, and a stack with a Bounce near 1 and very unequal
// masses may never rest.
type Solids struct {
	collisions *Collisions
	falling    *ecs.Query2[components.Gravity, components.Velocity]
	positions  *ecs.Accessor[components.Position]
	velocities *ecs.Accessor[components.Velocity]
	solids     *ecs.Accessor[components.Solid]
	gravities  *ecs.Accessor[components.Gravity]

	fallingSolids *ecs.Query0
	waited        bool // solids have fallen for a tick before Collisions ever ran

	step   *solve.Step
	movers []int32 // by body: 1 + its index in step.Movers, or 0
	roles  []role  // by body

	characters *characters
	narrowed   bool // see applyGravity

	crew      *crew.Crew[Solids]
	dt        float64
	rehearsal bool
}

// NewSolids returns the system, with memory for the colliders and contacts that c has reserved.
func NewSolids(w *ecs.World, c *Collisions) *Solids {
	c.mustBeOf(w)
	s := &Solids{
		collisions: c, falling: ecs.NewQuery2[components.Gravity, components.Velocity](w), step: &solve.Step{Crew: crew.New[solve.Step](w)}, crew: crew.New[Solids](w),
		positions: ecs.NewAccessor[components.Position](w), velocities: ecs.NewAccessor[components.Velocity](w),
		solids: ecs.NewAccessor[components.Solid](w), gravities: ecs.NewAccessor[components.Gravity](w),
		fallingSolids: ecs.NewQuery0(w, ecs.With[components.Gravity](), ecs.With[components.Solid]()),
	}
	s.step.Store = s.store
	c.room.follow(func() {
		s.movers, s.roles = space.WithRoom(s.movers, c.room.colliders), space.WithRoom(s.roles, c.room.colliders)
		s.step.Reserve(c.room.colliders, c.room.contacts, c.room.grids)
		c.last.reserveMovers(c.room)
	})
	c.solids, s.characters = s, newCharacters(c, s.step)
	return s
}

// Update resolves one tick. It panics if solids go on falling although Collisions
// has never run, since nothing could stop them.
func (s *Solids) Update(t ecs.Tick) {
	s.mustHaveCollisions()
	s.gather(t.Dt, false)
	s.applyGravity(t.Dt)
	s.step.Solve()
	s.finishGravity()
	s.characters.writeTouches()
}

func (s *Solids) store(from, to int) {
	for i := from; i < to; i++ {
		m := &s.step.Movers[i]
		*s.positions.Get(m.Entity) = components.Position(narrow(m.At))
		g := s.gravities.Get(m.Entity)
		if v := s.velocities.Get(m.Entity); v != nil && wide(*v).Finite() && !s.keepsVelocity(m.Entity, g) {
			*v = components.Velocity(narrow(m.Velocity))
		}
		if g != nil {
			g.Ground = m.Ground
		}
	}
}

// mustHaveCollisions allows one tick, for a Collisions that comes later in the schedule.
// Bodies that it has not made itself came from a save.
func (s *Solids) mustHaveCollisions() {
	if s.collisions.updated || len(s.collisions.last.Bodies) > 0 || s.fallingSolids.Count() == 0 {
		return
	}
	if s.waited {
		panic("systems: Solids is running but its Collisions has never run, so solids fall through everything; add the Collisions to the schedule, before Solids")
	}
	s.waited = true
}

// rehearse is the start of the step, for Collisions: it moves the bodies of the movers to
// where their paths really lead, and notes what they meet. It changes no component. Update
// follows the paths afresh, since the game may change anything in between.
func (s *Solids) rehearse(dt float64) {
	last := s.collisions.last
	s.gather(dt, true)
	if len(s.step.Movers) == 0 {
		return
	}
	for _, h := range s.step.Rehearse() {
		last.Hits = append(last.Hits, hit{h.Mover, h.Other, finite(h.At), narrow(h.Normal), float32(h.Fraction)})
	}
	slices.SortStableFunc(last.Hits, func(a, b hit) int { return cmp.Compare(a.A, b.A) })
	for i := range s.step.Movers {
		m := &s.step.Movers[i]
		b, at, path := &last.Bodies[m.Label], finite(m.At), finite(m.Path())
		if at.X != b.X || at.Y != b.Y {
			last.Detours = append(last.Detours, detour{m.Label, components.Position{X: b.X, Y: b.Y}, components.Vec{X: b.DX, Y: b.DY}})
			b.X, b.Y, b.DX, b.DY = at.X, at.Y, path.X, path.Y
		}
	}
}

// finite is narrow for a value that a float32 may not hold.
func finite(v space.Vec) components.Vec {
	const most = math.MaxFloat32
	return narrow(space.Vec{X: max(-most, min(v.X, most)), Y: max(-most, min(v.Y, most))})
}
