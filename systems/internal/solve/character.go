package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// A character is a mover like any other to the rest of the movers. This file
// has what takes the place of the usual steps where it meets obstacles.

// Character is what a mover has besides, if it walks.
type Character struct {
	StepUp      float64
	DropThrough bool
	// Stood is its ground as the tick begins.
	Stood ecs.Entity
	// Left, Right and Ceiling are what it ends up touching, or zero.
	Left, Right, Ceiling ecs.Entity

	mover   int32
	down    space.Vec
	rising  bool
	heading float64   // how far its own path goes to the right
	settled space.Vec // where it was when Left, Right and Ceiling were found
	// What it is on, and what has stopped its walk and its rise.
	ground, wall, ceiling *Surface
}

// Walk makes a mover a character, once it has its gravity. c must last until the end of Solve.
func (s *Step) Walk(m *Mover, c *Character) {
	if m.character, c.mover, c.down, s.anyCharacter = c, m.index, m.down, true; !m.falls() { // as on a ladder
		c.down = space.Vec{Y: 1}
	}
}

// Mover returns the character's index in Step.Movers.
func (c *Character) Mover() int { return int(c.mover) }

func (m *Mover) dropsThrough() bool { return m.character != nil && m.character.DropThrough }

func (s *Step) walker(m *Mover) walker { return walker{Character: m.character, s: s, m: m} }

// followPath is Step.followPath for a character.
func (w walker) followPath() {
	m := w.m
	var carry space.Vec
	if m.falls() {
		carry = m.idle.Sub(m.start)
	}
	path := m.Path().Sub(carry)
	if m.clear = m.start; carry != (space.Vec{}) {
		w.through = w.Stood
		w.drift(carry)
		w.through, w.ground = ecs.Entity{}, nil
	}
	m.At = m.clear
	w.s.leaveWalls(m)
	m.start, m.clear = m.start.Add(m.At.Sub(m.clear)), m.At
	w.rising, w.heading = path.Dot(w.down) < -m.slack, path.Dot(w.right())
	standing := !w.rising && !w.Stood.IsZero()
	if standing {
		w.resumeGround()
	}
	if w.giveWay(carry != space.Vec{}) && standing && w.ground == nil {
		w.resumeGround()
	}
	if standing && w.ground == nil && w.DropThrough { // so that one tick of it is enough
		path = path.Add(w.down.Scale(8 * m.slack))
	}
	if standing && m.falls() && w.s.riders[m.index].on != nil { // its weight would squeeze a round mount out from under it
		m.Velocity = m.Velocity.Sub(m.down.Scale(m.fall))
	}
	w.walk(path)
	m.At = m.clear
}

// giveWay lets the fixed solids push the walker, and reports whether any did.
func (w walker) giveWay(carried bool) (pushed bool) {
	m := w.m
	w.s.eachFixed(m, m.Bounds(), func(b *space.Body, surface *Surface) {
		pusher := *b
		m.At, pusher.Swept = m.clear, b.Swept && (surface.Entity != w.Stood || !carried)
		if push := m.pushBy(&pusher, surface); push != (space.Vec{}) && (!surface.OneWay || !w.DropThrough) {
			w.through, pushed = surface.Entity, true
			w.slide(m.At.Add(push))
		}
	})
	return pushed
}

// slide is Step.slide for a character that is pushed.
func (w walker) slide(goal space.Vec) (stopped bool) {
	m, from := w.m, w.m.clear
	push := goal.Sub(from)
	lifted := -push.Dot(w.down) > float64(maxSlope*math.Abs(push.Dot(w.right())))+m.slack
	if lifted {
		w.ground = nil
	}
	if w.drift(push); w.ground != nil {
		w.keepGround(from)
	}
	m.At = m.clear
	return m.At.Sub(goal).Length() > m.slack
}

// settle is Step.touchObstacles for a character, to which every surface is level or upright.
func (w walker) settle() {
	m, up := w.m, w.down.Scale(-1)
	if m.clear = m.At; w.ground == nil && !w.rising {
		w.findGround(m.slack)
	}
	if m.At.Sub(m.followed).Length() > m.slack {
		w.wall = nil
	}
	m.At, w.settled = m.clear, m.clear
	if _, t := w.look(up, m.slack); t.Surface != nil && !w.isWall(t) {
		w.ceiling = t.Surface
	}
	left, right := w.right().Scale(-1), w.right()
	w.Left, w.Right, w.Ceiling = w.press(w.beside(left), right), w.press(w.beside(right), left), w.press(w.ceiling, w.down)
	if w.press(w.ground, up); w.ground != nil {
		m.land(up, w.ground)
	}
}

// press stops the walker from moving into a surface, if there is one, and returns its entity.
func (w walker) press(on *Surface, normal space.Vec) ecs.Entity {
	if on == nil {
		return ecs.Entity{}
	}
	m := w.m
	m.hit(normal, 1, on)
	w.s.braces[m.index].add(normal, on.Velocity)
	w.s.tracks[m.index].backed = w.s.tracks[m.index].backed || on != w.ground || !m.standsOn(normal)
	return on.Entity
}

// beside returns the wall on one side that the walker touches and cannot step onto, or nil.
func (w walker) beside(way space.Vec) *Surface {
	if w.wall != nil && float64(w.heading*way.Dot(w.right())) > 0 {
		return w.wall
	}
	_, t := w.look(way, w.m.slack)
	step := w.isWall(t) && w.ground != nil && w.climb(way, t)
	if w.m.clear = w.m.At; step || !w.isWall(t) {
		return nil
	}
	return t.Surface
}

// finishCharacters finds what each touches in the end, other movers included.
func (s *Step) finishCharacters(obstacles bool) {
	for i := range s.Movers {
		if m := &s.Movers[i]; m.character != nil {
			if obstacles && m.At != m.character.settled {
				s.walker(m).settle()
			}
			m.blocked, m.groundNormal = false, m.down.Scale(-1) // or it would creep along a slope
		}
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		a, b := &s.Movers[p.a], &s.Movers[p.b]
		if a.character == nil && b.character == nil {
			continue
		}
		if normal, gap := p.separation(a, b); gap <= float64(2*p.slack) && (gap < -float64(p.slack) || !a.MeetsAtCorner(b.Shape, float64(p.slack))) {
			s.walker(a).noteMover(b, normal)
			s.walker(b).noteMover(a, normal.Scale(-1))
		}
	}
}

// noteMover notes a mover that touches this one, if this one is a character.
func (w walker) noteMover(other *Mover, normal space.Vec) {
	switch {
	case w.Character == nil || normal.Dot(w.down) < -steepest:
	case normal.Dot(w.down) > space.Steepest:
		w.Ceiling = other.Entity
	case normal.Dot(w.right()) > 0:
		w.Left = other.Entity
	default:
		w.Right = other.Entity
	}
}
