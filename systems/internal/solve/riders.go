package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// A mover rides the ground that it had, if its path still begins on that. An obstacle
// carries it every way, and so whatever is stacked on it. A mover with a level top
// carries it sideways and down, and lifts it only by pushing. Where either is a
// character, it lifts it too, and a character needs no level top.

// rider is what a mover with gravity has besides.
type rider struct {
	ground         ecs.Entity // as of the last tick
	followed, lags bool
	on             *Mover    // the mover that carries it, if one does
	platform       *Surface  // the obstacle at the bottom of its stack, if it rides one
	own            space.Vec // its velocity before the step, relative to its ground
}

// listGrounds lets riders find the fixed solids, by negative numbers, and each other.
func (s *Step) listGrounds() {
	s.grounds.Reset(len(s.fixed) + len(s.Movers))
	for i := range s.fixed {
		s.grounds.Put(s.fixed[i].Entity, int32(-1-i))
	}
	for i := range s.Movers {
		if m := &s.Movers[i]; m.falls() {
			s.grounds.Put(m.Entity, m.index)
		}
	}
}

func (m *Mover) falls() bool { return m.down != space.Vec{} }

// across returns the direction at a right angle to m's gravity.
func (m *Mover) across() space.Vec { return space.Vec{X: m.down.Y, Y: -m.down.X} }

// carryAndFollow takes m along its path, after whatever carries it.
func (s *Step) carryAndFollow(m *Mover) {
	if m.falls() {
		r := &s.riders[m.index]
		if r.followed {
			return
		}
		if r.followed = true; !r.ground.IsZero() {
			s.ride(m, r)
		}
	}
	s.followPath(m)
}

// ride adds to m's path and velocity those of its ground.
func (s *Step) ride(m *Mover, r *rider) {
	ground, normal, gap := s.groundAtStart(m, r.ground)
	if ground == nil {
		return
	}
	var shift space.Vec
	r.platform = ground
	if i, found := s.grounds.Get(r.ground); found && i >= 0 && ground == &s.Movers[i].Surface {
		lower := &s.Movers[i]
		s.carryAndFollow(lower)
		if r.platform = s.riders[i].platform; (normal.Dot(m.down) < -level || m.character != nil) && s.dt > 0 {
			r.on, shift = lower, lower.At.Sub(lower.start).Sub(pathOf(r.platform))
			if m.character == nil && lower.character == nil {
				shift = shift.Sub(m.down.Scale(min(0, shift.Dot(m.down))))
			}
			if shift.Length() <= 2*lower.slack {
				shift = space.Vec{}
			}
			m.carried = m.across().Scale(shift.Dot(m.across()) / s.dt)
		}
	}
	if r.platform != nil {
		shift, m.carried = shift.Add(r.platform.Path), m.carried.Add(r.platform.Velocity)
	}
	if m.At == m.start && gap > 2*m.slack { // it is cradled, a little short of its ground
		s.noteHit(m, ground, m.At.Add(shift).Sub(normal.Scale(gap)), normal, 1)
	}
	m.At, m.idle, m.Velocity = m.At.Add(shift), m.idle.Add(shift), m.Velocity.Add(m.carried)
}

func pathOf(platform *Surface) space.Vec {
	if platform == nil {
		return space.Vec{}
	}
	return platform.Path
}

// groundAtStart returns an entity's surface, if that was under m when both began their paths.
func (s *Step) groundAtStart(m *Mover, e ecs.Entity) (ground *Surface, normal space.Vec, gap float64) {
	within, shape := m.drop+float64(4*m.slack), m.Shape
	try := func(surface *Surface, n space.Vec, g float64) {
		if g <= within && n.Dot(m.down) < 0 && (ground == nil || g < gap) {
			ground, normal, gap = surface, n, g
		}
	}
	for i := range s.walls {
		if w := &s.walls[i]; w.Entity == e && m.meets(w) {
			shape.At = m.start.Add(w.Path)
			w.EachSurface(shape, within, func(n space.Vec, g float64) { try(&w.Surface, n, g) })
		}
	}
	switch i, found := s.grounds.Get(e); {
	case !found:
	case i < 0:
		if b, surface := &s.fixed[-1-i], &s.surfaces[-1-i]; m.matches(b.Layer, b.Mask) {
			shape.At = m.start.Add(surface.Path)
			n, g := shape.Separation(b.Shape())
			try(surface, n, g)
		}
	case i != m.index && m.matches(s.Movers[i].layer, s.Movers[i].mask):
		n, g := m.atStart().Separation(s.Movers[i].atStart())
		try(&s.Movers[i].Surface, n, g)
	}
	return ground, normal, gap
}

func (m *Mover) atStart() space.Shape {
	shape := m.Shape
	shape.At = m.start
	return shape
}

// shared returns as much of a as b has too.
func shared(a, b float64) float64 {
	if a > 0 != (b > 0) {
		return 0
	}
	return math.Copysign(min(math.Abs(a), math.Abs(b)), a)
}

// keepRidersUp moves each rider as far sideways as the mover under it has been pushed.
func (s *Step) keepRidersUp() {
	for i := range s.Movers {
		if s.Movers[i].falls() {
			s.riders[i].lags = s.riders[i].on != nil
		}
	}
	for i := range s.Movers {
		if m := &s.Movers[i]; m.falls() {
			s.keepUp(m)
		}
	}
}

func (s *Step) keepUp(m *Mover) {
	r := &s.riders[m.index]
	if !r.lags {
		return
	}
	r.lags = false
	s.keepUp(r.on)
	own, under := m.At.Sub(m.followed).Dot(m.across()), r.on.At.Sub(r.on.followed).Dot(m.across())
	if lag := under - shared(own, under); math.Abs(lag) > m.slack {
		s.shove(m, m.across().Scale(math.Copysign(1, lag)), math.Abs(lag))
	}
}

// keepFooting corrects a rider's sideways velocity, which is about to be made relative
// to its ground. It does not count twice a push that it shared with the mover under it,
// and is not left sliding backwards by something that held it while its ground went on.
func (s *Step) keepFooting(m *Mover) {
	r, across := &s.riders[m.index], m.across()
	carried := m.carried.Dot(across)
	if m.Ground.IsZero() || r.on == nil && carried == 0 {
		return
	}
	own := r.own.Dot(across)
	gained := m.Velocity.Dot(across) - carried - own
	spare := shared(shared(gained, own+gained), -carried)
	if r.on != nil {
		under := r.on.Velocity.Sub(r.on.carried).Sub(s.riders[r.on.index].own).Dot(across)
		spare += shared(gained-spare, under)
	}
	m.carried = m.carried.Add(across.Scale(spare))
}
