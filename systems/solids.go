package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// Solids applies [components.Gravity], and keeps each [components.Solid] out of
// the others and out of [components.Walls]. It goes after Movement and Collisions,
// and acts on the solids that Collisions last saw.
//
// Solids that overlap are pushed apart by their masses, and lose the part of their
// velocities that closes the gap. A solid follows its path until it meets a wall or
// a fixed solid, and slides along that, so it passes through neither, up to a million
// times its size in a tick. Shapes do not turn, and there is no friction.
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
}

// NewSolids returns the system, with memory for the colliders and contacts that c has reserved.
func NewSolids(w *ecs.World, c *Collisions) *Solids {
	c.mustBeOf(w)
	s := &Solids{
		collisions: c, falling: ecs.NewQuery2[components.Gravity, components.Velocity](w), step: &solve.Step{},
		positions: ecs.NewAccessor[components.Position](w), velocities: ecs.NewAccessor[components.Velocity](w),
		solids: ecs.NewAccessor[components.Solid](w), gravities: ecs.NewAccessor[components.Gravity](w),
		fallingSolids: ecs.NewQuery0(w, ecs.With[components.Gravity](), ecs.With[components.Solid]()),
	}
	c.room.follow(func() {
		s.movers = space.WithRoom(s.movers, c.room.colliders)
		s.step.Reserve(c.room.colliders, c.room.contacts, c.room.grids)
	})
	return s
}

// Update resolves one tick. It panics if solids go on falling although Collisions
// has never run, since nothing could stop them.
func (s *Solids) Update(t ecs.Tick) {
	s.mustHaveCollisions()
	for _, row := range s.falling.All() {
		g, v := row.Get()
		*v = components.Velocity(components.Vec(*v).Add(components.Vec{X: g.X, Y: g.Y}.Scale(float32(t.Dt))))
	}
	s.gather(t.Dt)
	for _, row := range s.falling.All() { // gather needed the old ground
		g, _ := row.Get()
		g.Ground = ecs.Entity{}
	}
	s.stopSweptAtFirstMeeting()
	s.step.Solve()
	for i := range s.step.Movers {
		m := &s.step.Movers[i]
		*s.positions.Get(m.Entity) = components.Position(narrow(m.At))
		if v := s.velocities.Get(m.Entity); v != nil && wide(*v).Finite() {
			*v = components.Velocity(narrow(m.Velocity))
		}
		if g := s.gravities.Get(m.Entity); g != nil {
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

func (s *Solids) gather(dt float64) {
	last, w, step := s.collisions.last, s.collisions.world, s.step
	last.prepare()
	step.Reset()
	for i := range last.grids {
		if g := &last.grids[i]; w.Enabled(g.entity) {
			step.AddWalls(&g.Walls, g.layer, solve.Surface{Entity: g.entity, Velocity: s.velocityOf(g.entity)})
		}
	}
	s.movers = space.WithRoom(s.movers[:0], len(last.Bodies))[:len(last.Bodies)]
	clear(s.movers)
	for i := range last.Bodies {
		if !last.Bodies[i].Solid {
			continue
		}
		b := last.Bodies[i]
		solid, at := s.solids.Get(b.Entity), s.positions.Get(b.Entity)
		if solid == nil || at == nil || !w.Enabled(b.Entity) {
			continue
		}
		if at.X != b.X || at.Y != b.Y { // it has been put somewhere else since
			b.X, b.Y, b.DX, b.DY = at.X, at.Y, 0, 0
		}
		surface := solve.Surface{Entity: b.Entity, Velocity: s.velocityOf(b.Entity), OneWay: solid.OneWay}
		if solid.Bounce > 0 {
			surface.Bounce = float64(min(solid.Bounce, 1))
		}
		switch {
		case !b.Valid():
		case solid.Fixed:
			step.AddFixed(&b, surface)
		default:
			step.AddMover(&b, surface, float64(solid.Mass))
			s.movers[i] = int32(len(step.Movers))
		}
	}
	for i := range step.Movers {
		m := &step.Movers[i]
		if g := s.gravities.Get(m.Entity); g != nil {
			step.Fall(m, wide(components.Vec{X: g.X, Y: g.Y}), s.platformUnder(g), dt)
		}
	}
}

// velocityOf returns zero for an entity that has none, or none that is finite.
func (s *Solids) velocityOf(e ecs.Entity) space.Vec {
	if v := s.velocities.Get(e); v != nil && wide(*v).Finite() {
		return wide(*v)
	}
	return space.Vec{}
}

// maxStack bounds the search for what a stack of solids stands on.
const maxStack = 256

// platformUnder returns the velocity of the fixed solid or walls that carry g's entity.
func (s *Solids) platformUnder(g *components.Gravity) space.Vec {
	for n := 0; s.step.AnyPlatform() && g != nil && s.collisions.world.Enabled(g.Ground) && n < maxStack; n++ {
		if solid := s.solids.Get(g.Ground); solid == nil || solid.Fixed {
			return s.velocityOf(g.Ground)
		}
		g = s.gravities.Get(g.Ground)
	}
	return space.Vec{}
}

// stopSweptAtFirstMeeting stops a swept solid from passing through another that can move.
func (s *Solids) stopSweptAtFirstMeeting() {
	last := s.collisions.last
	if !last.index.AnySwept() {
		return
	}
	last.touching()
	for _, p := range last.timed {
		if p.B >= 0 && p.fraction > 0 && s.movers[p.A] != 0 && s.movers[p.B] != 0 {
			s.step.StopAt(int(s.movers[p.A]-1), int(s.movers[p.B]-1), p.fraction)
		}
	}
}
