package solve

import (
	"math"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// walker moves a character among the obstacles. Other movers slide along whatever
// they meet, which trades speed across for speed down. A walker keeps the two apart:
// floors and ceilings stop its fall or rise and only turn its walk, and walls do the reverse.
// Its place is the mover's clear.
type walker struct {
	*Character
	s *Step
	m *Mover
	// through is an obstacle that it does not meet, since they move together.
	through ecs.Entity
}

const (
	// maxSlope is the tangent of the steepest floor.
	maxSlope = 1.21
	// A walk is taken in strides no longer than the character's reach, up to this many.
	maxStrides = 16
)

// touch is a surface that a walker has met, or with no Surface, none.
type touch struct {
	*Surface
	normal space.Vec
}

func (w walker) isFloor(t touch) bool {
	return t.Surface != nil && t.normal.Dot(w.down) < -space.Steepest
}

func (w walker) isWall(t touch) bool {
	return t.Surface != nil && math.Abs(t.normal.Dot(w.down)) <= space.Steepest
}

func (w walker) right() space.Vec { return space.Vec{X: w.down.Y, Y: -w.down.X} }

// along returns the way along a surface that leads on in some direction.
func (t touch) along(on space.Vec) space.Vec {
	way := space.Vec{X: -t.normal.Y, Y: t.normal.X}
	return way.Scale(math.Copysign(1, way.Dot(on)))
}

// look returns how far the walker can go one way, up to a distance, and what it then
// touches. That is a little below 0 if rounding has put it into that thing. It
// sweeps the mover's core, which never meets the joins of a surface that it is on.
func (w walker) look(way space.Vec, distance float64) (free float64, t touch) {
	m, length := w.m, distance+float64(4*w.m.slack)
	core, path := m.core(m.clear), way.Scale(length)
	var first space.Meeting
	note := func(met space.Meeting, surface *Surface) {
		if surface.Entity != w.through && (t.Surface == nil || met.Fraction < first.Fraction) {
			first, t = met, touch{surface, met.Normal}
		}
	}
	for i := range w.s.walls {
		if walls := &w.s.walls[i]; m.meets(walls) {
			grid := *walls.Walls
			if w.DropThrough {
				grid = grid.WithoutOneWay()
			}
			if met, hit := grid.Sweep(core, path); hit {
				note(met, &walls.Surface)
			}
		}
	}
	w.s.eachFixed(m, core.Bounds().Along(path), func(b *space.Body, surface *Surface) {
		if met, hit := core.Sweep(path, b.Shape()); hit && met.Normal.Dot(way) < 0 && (!surface.OneWay || w.lands(met, core, path, b)) {
			note(met, surface)
		}
	})
	closing := -t.normal.Dot(way)
	if t.Surface == nil {
		return distance, t
	} else if closing <= 0 { // it is crushed into walls, which hide whatever lies beyond
		return 0, t
	}
	// The core is inside the shape by its slack, or by more at the corner of a box.
	cut := m.Half.X - core.Half.X
	inset := m.slack + float64(cut*(math.Abs(t.normal.X)+math.Abs(t.normal.Y)-1))
	if free = float64(first.Fraction*length) - inset/closing; free > distance {
		return distance, touch{}
	}
	return free, t
}

// lands reports whether a one-way solid stops the walker's core.
func (w walker) lands(met space.Meeting, core space.Shape, path space.Vec, on *space.Body) (lands bool) {
	if lands = !w.DropThrough && met.Lands(core, path); lands && on.Hull != nil {
		core.At = core.At.Add(path.Scale(met.Fraction))
		w.s.eachFixed(w.m, core.Bounds(), func(other *space.Body, surface *Surface) {
			lands = lands && (!surface.OneWay || !core.InJoin(on.Shape(), other.Shape()))
		})
	}
	return lands
}

// advance goes as far as look allows, and returns how far that was.
func (w walker) advance(way space.Vec, distance float64) (gone float64, t touch) {
	if gone, t = w.look(way, distance); way != w.down || !w.isFloor(t) { // which lifts it out of a floor
		gone = max(gone, 0)
	}
	w.m.clear = w.m.clear.Add(way.Scale(gone))
	return gone, t
}

// plunge goes up or down, sliding along walls, and returns the ceiling or floor
// that stops it. Two walls that it is wedged between do so too.
func (w walker) plunge(on space.Vec, distance float64) *Surface {
	const turns = 4
	way, side := on, 0.0
	for range turns {
		gone, t := w.advance(way, distance/way.Dot(on))
		if !w.isWall(t) || float64(side*t.normal.Dot(w.right())) < 0 {
			return t.Surface
		}
		distance, way, side = distance-float64(gone*way.Dot(on)), t.along(on), t.normal.Dot(w.right())
	}
	return nil
}

// cross goes a distance to the right, along floors and ceilings, and from the
// ground up steps too. It returns what stops it.
func (w walker) cross(distance float64) (t touch) {
	const turns = 8
	on, left := w.right().Scale(math.Copysign(1, distance)), math.Abs(distance)
	for turn, way := 0, on; turn < turns && distance != 0; turn++ {
		var gone float64
		gone, t = w.advance(way, left/way.Dot(on))
		switch left -= float64(gone * way.Dot(on)); {
		case t.Surface == nil:
			return t
		case !w.isWall(t):
			way = t.along(on)
		case w.ground != nil && w.climb(on, t):
			way = on
		default:
			return t
		}
	}
	return t
}

// climb lifts the walker to the top of a wall that it touches, if that is a step.
func (w walker) climb(on space.Vec, wall touch) bool {
	m, from, up := w.m, w.m.clear, w.down.Scale(-1)
	if w.StepUp == 0 {
		return false
	}
	// It tries a foot where it touches the wall, and then past a wall that leans.
	near := float64(m.Radius*math.Abs(wall.normal.Dot(on))) + float64(8*m.slack)
	for _, ahead := range [...]float64{near, near + w.StepUp/maxSlope} {
		raised, _ := w.advance(up, w.StepUp)
		gone, _ := w.advance(on, ahead)
		dropped, top := w.advance(w.down, raised+m.slack)
		m.clear = from
		// A round foot may rest on an edge that is above its lowest point.
		edge := raised - dropped + float64(m.Radius*(1+top.normal.Dot(w.down)))
		if rise := raised - dropped; gone > float64(4*m.slack) && w.isFloor(top) && rise > m.slack && edge <= w.StepUp+float64(4*m.slack) {
			m.clear = from.Add(up.Scale(rise))
			return true
		}
	}
	return false
}

// findGround sets the walker on the ground if that is within a distance below, and otherwise
// leaves it. It may rest on the edge of a step, if it could slide from there to the ground.
func (w walker) findGround(distance float64) {
	from := w.m.clear
	gone, t := w.advance(w.down, distance)
	if w.ground = t.Surface; w.isWall(t) {
		edge := w.m.clear
		if w.plunge(w.down, distance-gone) == nil {
			w.ground = nil
		}
		w.m.clear = edge
	}
	if w.ground == nil {
		w.m.clear = from
	}
}

// resumeGround finds the obstacle that the walker stood on. From the edge of a step
// that takes a long look down, which must not pull it into a mover that it stood on.
func (w walker) resumeGround() {
	from := w.m.clear
	if w.findGround(float64(4 * w.m.slack)); w.ground == nil && w.StepUp > 0 {
		if w.findGround(w.StepUp + float64(4*w.m.slack)); w.ground != nil && w.ground.Entity != w.Stood {
			w.m.clear, w.ground = from, nil
		}
	}
}

// keepGround follows the ground after a move that began on it.
func (w walker) keepGround(from space.Vec) {
	moved := w.m.clear.Sub(from)
	w.findGround(max(0, -moved.Dot(w.down)) + float64(maxSlope*math.Abs(moved.Dot(w.right()))) + w.StepUp + w.m.slack)
}

// walk follows a path, and notes what stops it.
func (w walker) walk(path space.Vec) {
	m := w.m
	if length := path.Length(); w.ground == nil && length > 0 {
		if _, t := w.look(path.Scale(1/length), length); t.Surface == nil {
			m.clear = m.clear.Add(path)
			return
		}
	}
	strides := max(1, min(math.Ceil(path.Length()/min(m.Reach().X, m.Reach().Y)), maxStrides))
	across, fall := path.Dot(w.right())/strides, path.Dot(w.down)/strides
	for n := 1.0; n <= strides; n++ {
		// It may have left a wall or a ceiling by the end, so those are hits.
		note := func(before, now *Surface, normal space.Vec) *Surface {
			if before == nil && now != nil {
				w.s.noteHit(m, now, m.clear, normal, n/strides)
			}
			return now
		}
		if w.rising && w.ceiling == nil {
			w.ceiling = note(nil, w.plunge(w.down.Scale(-1), -fall), w.down)
		}
		from := m.clear
		wall := w.cross(across)
		if w.wall = note(w.wall, wall.Surface, wall.normal); w.ground != nil {
			w.keepGround(from)
		}
		if w.ground == nil && !w.rising {
			w.ground = w.plunge(w.down, max(fall, 0))
		}
	}
}

// drift follows a path that is not the walker's own.
func (w walker) drift(path space.Vec) {
	fall := path.Dot(w.down)
	if fall < 0 {
		w.plunge(w.down.Scale(-1), -fall)
	}
	if w.cross(path.Dot(w.right())); fall > 0 && w.ground == nil {
		w.plunge(w.down, fall)
	}
}
