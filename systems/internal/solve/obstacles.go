package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// core returns m at a place, made smaller by its slack. Sweeping that finds only
// what is really in the way, and not the edge of the next cell of a floor.
func (m *Mover) core(at space.Vec) space.Shape {
	core := m.Shrunk(m.slack)
	core.At = at
	return core
}

// fromAbove reports whether a surface's normal is that of its top.
func fromAbove(normal space.Vec) bool { return normal.Y < -steepest }

// eachFixed visits the fixed solids in an area that match m.
func (s *Step) eachFixed(m *Mover, area space.Box, visit func(*space.Body, *Surface)) {
	if len(s.fixed) == 0 {
		return
	}
	s.fixedIndex.EachInBox(area, func(i int32) {
		if b := &s.fixed[i]; m.matches(b.Layer, b.Mask) {
			visit(b, &s.surfaces[i])
		}
	})
}

// NearObstacle reports whether the path of a body could meet one, or come within its Tolerance.
func (s *Step) NearObstacle(b *space.Body) (near bool) {
	t := Tolerance(b)
	area := b.Bounds().Grown(space.Vec{X: t, Y: t}).Along(space.Vec{X: -float64(b.DX), Y: -float64(b.DY)})
	if Fast(b) {
		return true // a long path is sooner followed than looked around
	}
	for i := range s.walls {
		if s.walls[i].AnyIn(area) {
			return true
		}
	}
	if len(s.fixed) > 0 {
		s.fixedIndex.EachInBox(area, func(int32) { near = true })
	}
	return near
}

// findLeeway looks once for obstacles near a short path, which spares most movers every later look.
func (s *Step) findLeeway(m *Mover) {
	reach := m.Half.Add(space.Vec{X: m.Radius, Y: m.Radius})
	path, leeway := m.start.Sub(m.At), float64(margin*min(reach.X, reach.Y))
	if !(math.Abs(path.X) <= reach.X && math.Abs(path.Y) <= reach.Y) {
		return
	}
	around := leeway + float64(4*m.slack)
	area := space.Box{Min: m.At, Max: m.At}.Grown(reach.Add(space.Vec{X: around, Y: around})).Along(path)
	for i := range s.walls {
		if w := &s.walls[i]; m.meets(w) && w.AnyIn(area) {
			return
		}
	}
	m.leeway = leeway
	s.eachFixed(m, area, func(*space.Body, *Surface) { m.leeway = 0 })
}

// followPath takes m from the start of its path as far towards the end as it can go.
func (s *Step) followPath(m *Mover) {
	if m.character != nil {
		s.walker(m).followPath()
		return
	}
	if s.findLeeway(m); m.leeway > 0 {
		m.clear = m.At
		return
	}
	end := m.At
	m.At = m.start
	s.leaveWalls(m)
	m.start, m.clear = m.At, m.At
	s.eachFixed(m, m.Bounds(), func(b *space.Body, surface *Surface) {
		if push := m.pushBy(b, surface); push != (space.Vec{}) {
			s.slide(m, m.At.Add(push), onlyStill)
		}
	})
	s.slide(m, end, withHits)
}

// leaveWalls moves a mover that starts inside walls to the nearest place outside.
func (s *Step) leaveWalls(m *Mover) {
	const nudges = 4 // out through the nearest surface, which nearly always does
	for try, sunk := 0, true; sunk && try < nudges+len(s.walls); try++ {
		sunk = false
		for i := range s.walls {
			w, way, depth := &s.walls[i], space.Vec{}, m.slack
			if !m.meets(w) || !w.EachSurface(m.Shape, m.slack, func(normal space.Vec, gap float64) {
				if -gap > depth {
					way, depth = normal, -gap
				}
			}) {
				continue
			}
			if sunk = true; try < nudges && way != (space.Vec{}) {
				m.At = m.At.Add(way.Scale(depth))
			} else if wedged := min(float64(16*m.slack), m.thinnest()/2); w.EachSurface(m.Shape, wedged, func(space.Vec, float64) {}) {
				// One that is only wedged between two corners stays there, and does not jump.
				// Near the origin, m's own slack is less than the rounding of a cell.
				slack := max(m.slack, float64(max(w.Cell.X, w.Cell.Y)*0x1p-22))
				m.At = w.Escape(widened(m.Shape, slack), slack)
			}
		}
	}
}

// pushBy returns how far a fixed solid shifts m, by moving into it or by overlapping it.
func (m *Mover) pushBy(b *space.Body, surface *Surface) space.Vec {
	before, path := b.Start()
	switch met, hit := m.core(m.At).Sweep(path.Scale(-1), before); {
	case !hit:
	case met.Depth == 0 && (!surface.OneWay || fromAbove(met.Normal)):
		return met.Normal.Scale(float64((1-met.Fraction)*path.Dot(met.Normal)) + m.slack)
	case !surface.OneWay:
		normal, gap := m.Separation(b.Shape())
		return normal.Scale(max(0, -gap))
	}
	return space.Vec{}
}

// slideMode says what a slide heeds.
type slideMode uint8

const (
	onlyStill slideMode = iota // walls, and the fixed solids that are not moving
	allObstacles
	withHits // and what it meets changes its velocity
)

// slide moves m from its last clear place towards a goal, along whatever it
// meets, and reports whether it met anything.
func (s *Step) slide(m *Mover, goal space.Vec, mode slideMode) (stopped bool) {
	if m.character != nil && mode == allObstacles {
		return s.walker(m).slide(goal)
	}
	const turns = 4
	left := 1.0 // of the tick
	for range turns {
		path := goal.Sub(m.clear)
		met, surface := s.firstInWay(m, path, mode)
		if surface == nil {
			m.clear = goal
			break
		}
		m.clear, stopped = m.clear.Add(path.Scale(met.Fraction)).Add(met.Normal.Scale(m.slack+met.Depth)), true
		// The part across the normal is added to the place, since the goal may be too far off to be precise.
		across := space.Vec{X: -met.Normal.Y, Y: met.Normal.X}
		goal = m.clear.Add(across.Scale(float64(path.Dot(across) * (1 - met.Fraction))))
		if mode == withHits {
			m.hit(met.Normal, met.Fraction, surface)
			left = float64(left * (1 - met.Fraction))
			s.noteHit(m, surface, m.clear, met.Normal, 1-left)
		}
	}
	m.At = m.clear
	return stopped
}

func (s *Step) firstInWay(m *Mover, path space.Vec, mode slideMode) (first space.Meeting, in *Surface) {
	if path == (space.Vec{}) {
		return first, nil
	}
	core := m.core(m.clear)
	for i := range s.walls {
		if w := &s.walls[i]; m.meets(w) {
			if met, hit := w.Sweep(core, path); hit && (in == nil || met.Fraction < first.Fraction) {
				first, in = met, &w.Surface
			}
		}
	}
	s.eachFixed(m, core.Bounds().Along(path), func(b *space.Body, surface *Surface) {
		met, hit := core.Sweep(path, b.Shape())
		if !hit || mode == onlyStill && b.Swept || in != nil && met.Fraction >= first.Fraction {
			return
		}
		// It may go no deeper into one that it is in already, or it could creep through a gap
		// in which each side nudges it into the other.
		stops := met.Normal.Dot(path) < float64(-0x1p-30*path.Length())
		switch {
		case surface.OneWay:
			stops = stops && met.Depth == 0 && fromAbove(met.Normal)
		case met.Depth <= 8*m.slack:
		case b.Swept: // it is being crushed, and must not be nudged into what it is crushed against
			met.Depth = -m.slack
		default: // it was put there, and pushBy is taking it out
			stops, met.Depth = stops && mode != onlyStill, 8*m.slack
		}
		if stops {
			first, in = met, surface
		}
	})
	return first, in
}

// holdBack takes back as much of the pushes as obstacles forbid, and reports whether that was any.
func (s *Step) holdBack() bool {
	s.Crew.Each(s, len(s.Movers), (*Step).holdSomeBack)
	return s.anyHeld.Swap(false)
}

func (s *Step) holdSomeBack(from, to int) {
	held := false
	for i := from; i < to; i++ {
		at, member := s.places[i], &s.members[i]
		if push := at.Sub(member.unpushed); push.Dot(push) < float64(member.leeway*member.leeway) {
			continue
		}
		m := &s.Movers[i]
		member.leeway, m.leeway = 0, 0
		if at != m.clear {
			held = s.slide(m, at, allObstacles) || held
			s.places[i] = m.At
		}
	}
	raise(&s.anyHeld, held)
}

// eachObstacle visits the surfaces of obstacles that are within a distance of m. It
// leaves out the corner of a fixed solid that only continues a flat surface which m is on.
func (s *Step) eachObstacle(m *Mover, within float64, visit func(normal space.Vec, gap float64, surface *Surface)) {
	const nearlyFlat = 0.9
	var flats space.Box // reaches 1 along each flat normal
	note := func(normal space.Vec, gap float64, surface *Surface) {
		if normal.X == 0 || normal.Y == 0 {
			flats.Min, flats.Max = space.Vec{X: min(flats.Min.X, normal.X), Y: min(flats.Min.Y, normal.Y)}, space.Vec{X: max(flats.Max.X, normal.X), Y: max(flats.Max.Y, normal.Y)}
		}
		visit(normal, gap, surface)
	}
	for i := range s.walls {
		if w := &s.walls[i]; m.meets(w) {
			w.EachSurface(m.Shape, within, func(normal space.Vec, gap float64) {
				m.blocked = true
				note(normal, gap, &w.Surface)
			})
		}
	}
	anyCorner := false
	for _, corners := range [...]bool{false, true} {
		if corners && !anyCorner {
			break
		}
		s.eachFixed(m, m.Bounds().Grown(space.Vec{X: within, Y: within}), func(b *space.Body, surface *Surface) {
			normal, gap := m.Separation(b.Shape())
			switch {
			case gap > within || m.MeetsAtCorner(b.Shape(), within) || surface.OneWay && (!fromAbove(normal) || gap < -2*m.slack):
			case corners != (normal.X != 0 && normal.Y != 0):
				anyCorner = true
			case !corners || max(normal.X*flats.Min.X, normal.X*flats.Max.X, normal.Y*flats.Min.Y, normal.Y*flats.Max.Y) < nearlyFlat:
				note(normal, gap, surface)
			}
		})
	}
}

// touchObstacles sets m exactly on the obstacles that it is within its slack of,
// stops it from moving into them, and finds its ground.
func (s *Step) touchObstacles(m *Mover) {
	if m.character != nil {
		s.walker(m).settle()
		return
	}
	var shift space.Vec
	s.eachObstacle(m, m.slack, func(normal space.Vec, gap float64, surface *Surface) {
		m.hit(normal, 1, surface)
		s.braces[m.index].add(normal, surface.Velocity)
		s.tracks[m.index].braced = true
		s.tracks[m.index].backed = s.tracks[m.index].backed || !m.standsOn(normal)
		if gap += shift.Dot(normal); (m.land(normal, surface) || gap < 0) && math.Abs(gap) <= 2*m.slack {
			shift = shift.Sub(normal.Scale(gap))
		}
	})
	m.At = m.At.Add(shift)
	m.clear = m.At
}

// roundOutwards moves m to the next float32 where rounding has put it into walls.
func (s *Step) roundOutwards(m *Mover) {
	next := func(x, way float64) float64 {
		if way == 0 {
			return x
		}
		return float64(math.Nextafter32(float32(x), float32(math.Copysign(math.MaxFloat32, way))))
	}
	var out space.Vec
	for i := range s.walls {
		if w := &s.walls[i]; m.meets(w) {
			w.EachSurface(m.Shape, m.slack, func(normal space.Vec, gap float64) {
				if gap < 0 {
					out = out.Add(normal)
				}
			})
		}
	}
	m.At = space.Vec{X: next(m.At.X, out.X), Y: next(m.At.Y, out.Y)}
}
