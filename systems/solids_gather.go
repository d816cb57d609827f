package systems

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// role is what a body is to the step.
type role uint8

const (
	absent    role = iota
	inTheOpen      // a mover that a rehearsal leaves out, since no obstacle is near
	obstacle
	plainMover // which the crew can add, since it neither falls nor bounces
	otherMover
)

// gather fills the step. A rehearsal leaves out the movers that nothing can stop or carry.
func (s *Solids) gather(dt float64, rehearsal bool) {
	last, step := s.collisions.last, s.step
	last.link()
	step.Reset(dt)
	n := len(last.Bodies)
	s.dt, s.rehearsal, s.roles, s.movers = dt, rehearsal, space.WithRoom(s.roles[:0], n)[:n], space.WithRoom(s.movers[:0], n)[:n]
	if !rehearsal {
		s.crew.Each(s, n, (*Solids).findRoles)
	}
	s.gatherObstacles(dt)
	if rehearsal {
		if !step.AnyObstacle() {
			return
		}
		s.crew.Each(s, n, (*Solids).findRoles)
		last.rehearsed = s.roles
	}
	movers, listed := int32(0), last.Movers
	for i, r := range s.roles {
		if s.movers[i] = 0; r >= plainMover {
			movers++
			s.movers[i], listed = movers, listed && (r == plainMover || last.Bodies[i].Mover)
		}
	}
	step.SetMovers(int(movers))
	s.crew.Each(s, n, (*Solids).addPlainMovers)
	for i, r := range s.roles {
		if r == otherMover {
			s.addMover(i, s.detoursFrom(i))
		}
	}
	s.characters.gather(s.gravities)
	if listed && !rehearsal {
		last.touching()
		step.ShareNear(last.near, s.movers)
	}
}

// detoursFrom returns those of a body and the later ones.
func (s *Solids) detoursFrom(body int) []detour {
	detours := s.collisions.last.Detours
	first, _ := slices.BinarySearchFunc(detours, int32(body), func(d detour, body int32) int { return cmp.Compare(d.Body, body) })
	return detours[first:]
}

// undetour sets b to a body as Movement left it. It takes and returns the detours that are to come.
func (s *Solids) undetour(b *space.Body, i int, detours []detour) []detour {
	*b = s.collisions.last.Bodies[i]
	for ; len(detours) > 0 && int(detours[0].Body) <= i; detours = detours[1:] {
		if d := &detours[0]; int(d.Body) == i {
			b.X, b.Y, b.DX, b.DY = d.At.X, d.At.Y, d.Path.X, d.Path.Y
		}
	}
	return detours
}

func (s *Solids) findRoles(from, to int) {
	var b space.Body
	for i, detours := from, s.detoursFrom(from); i < to; i++ {
		seen := &s.collisions.last.Bodies[i]
		if s.roles[i] = absent; !seen.Solid {
			continue
		}
		falls := s.gravities.Has(seen.Entity)
		if s.rehearsal && (!seen.Mover || !falls && !s.step.NearObstacle(seen)) {
			if seen.Mover {
				s.roles[i] = inTheOpen
			}
			continue
		}
		detours = s.undetour(&b, i, detours)
		switch solid := s.solids.Get(b.Entity); {
		case solid != nil && solid.Fixed:
			s.roles[i] = obstacle
		case solid == nil || !s.locate(&b):
		case falls || solid.Bounce > 0 || !seen.Mover:
			s.roles[i] = otherMover
		default:
			s.roles[i] = plainMover
		}
	}
}

func (s *Solids) addPlainMovers(from, to int) {
	for i, detours := from, s.detoursFrom(from); i < to; i++ {
		if s.roles[i] == plainMover {
			detours = s.addMover(i, detours)
		}
	}
}

// addMover takes and returns the detours that are to come.
func (s *Solids) addMover(i int, detours []detour) []detour {
	var b space.Body
	detours = s.undetour(&b, i, detours)
	s.locate(&b)
	solid, g, seen := s.solids.Get(b.Entity), s.gravities.Get(b.Entity), &s.collisions.last.Bodies[i]
	surface := surfaceOf(&b, i, solid)
	if v := s.velocities.Get(b.Entity); v != nil && g != nil {
		surface.Velocity = finiteOrZero(fallen(*v, g, s.dt))
	} else if v != nil {
		surface.Velocity = finiteOrZero(*v)
	}
	m := s.step.SetMover(s.movers[i]-1, &b, surface, float64(solid.Mass))
	m.Expect(seen.X, seen.Y)
	if g != nil {
		s.step.Fall(m, wide(components.Vec{X: g.X, Y: g.Y}), g.Ground)
	}
	return detours
}

func (s *Solids) gatherObstacles(dt float64) {
	last, step := s.collisions.last, s.step
	for i := range last.grids {
		if g := &last.grids[i]; s.collisions.world.Enabled(g.entity) {
			step.AddWalls(&g.Walls, g.layer, g.unlayered, s.moving(solve.Surface{Entity: g.entity, Label: int32(-1 - i)}, g.path, dt))
		}
	}
	for i := 0; i < len(last.Bodies); i++ {
		if b := &last.Bodies[i]; s.rehearsal && (!b.Solid || b.Mover) || !s.rehearsal && s.roles[i] != obstacle {
			continue
		}
		if solid := s.solids.Get(last.Bodies[i].Entity); solid != nil && solid.Fixed {
			if b := last.Bodies[i]; s.locate(&b) {
				step.AddFixed(&b, s.moving(surfaceOf(&b, i, solid), components.Vec{X: b.DX, Y: b.DY}, dt))
			}
		}
	}
	step.IndexObstacles()
}

// locate brings a body up to date with its entity, and reports whether it still counts.
func (s *Solids) locate(b *space.Body) bool {
	at := s.positions.Get(b.Entity)
	if at == nil || !s.collisions.world.Enabled(b.Entity) {
		return false
	}
	if at.X != b.X || at.Y != b.Y { // it has been put somewhere else since
		b.X, b.Y, b.DX, b.DY = at.X, at.Y, 0, 0
	}
	return b.Valid()
}

func surfaceOf(b *space.Body, label int, solid *components.Solid) solve.Surface {
	surface := solve.Surface{Entity: b.Entity, Label: int32(label), OneWay: solid.OneWay}
	if solid.Bounce > 0 {
		surface.Bounce = float64(min(solid.Bounce, 1))
	}
	return surface
}

// moving gives an obstacle the path that it took, and the velocity of that. Its own
// Velocity is more exact, if that is what moved it.
func (s *Solids) moving(surface solve.Surface, path components.Vec, dt float64) solve.Surface {
	if path == (components.Vec{}) || !(dt > 0) || !wide(path).Finite() {
		return surface
	}
	surface.Path, surface.Velocity = wide(path), wide(finite(wide(path).Scale(1/dt)))
	if at, v := s.positions.Get(surface.Entity), s.velocities.Get(surface.Entity); at != nil && v != nil {
		if rounding := float64((wide(*at).Length() + surface.Path.Length()) * 0x1p-22); wide(*v).Scale(dt).Sub(surface.Path).Length() <= rounding {
			surface.Velocity = finiteOrZero(*v)
		}
	}
	return surface
}

func finiteOrZero(v components.Velocity) space.Vec {
	if !wide(v).Finite() {
		return space.Vec{}
	}
	return wide(v)
}
