package render

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// This file notes where ticks leave things, and finds their places in between.

type pose struct{ x, y, angle float32 }

// track is where the last two ticks left an entity.
type track struct {
	entity       ecs.Entity
	before, last pose
	update       uint64 // the one that last found it, counted from 1
}

func poseOf(at *components.Position, rotation *components.Rotation) pose {
	if rotation == nil {
		return pose{x: at.X, y: at.Y}
	}
	return pose{at.X, at.Y, rotation.Angle}
}

// Update notes where this tick has left each sprite.
func (s *Sprites) Update(tick ecs.Tick) {
	s.readTeleports()
	for i := range s.cameras {
		s.cameras[i].note()
	}
	for e, row := range s.query.All() {
		at, _, rotation := row.Get()
		s.tracks = reaching(s.tracks, e.Index())
		t, now := &s.tracks[e.Index()], poseOf(at, rotation)
		if !t.follows(e, s.riders.updates) {
			t.entity, t.last = e, now
		}
		t.before, t.last, t.update = t.last, now, s.riders.updates+1
	}
	s.tiles.step = tick.Dt
	for e, row := range s.tiles.query.All() {
		at, _ := row.Get()
		s.tracks = reaching(s.tracks, e.Index())
		t, now := &s.tracks[e.Index()], poseOf(at, nil)
		if t.follows(e, s.riders.updates+1) { // it has a sprite too
			continue
		}
		if !t.follows(e, s.riders.updates) {
			t.entity, t.last = e, now
		}
		t.before, t.last, t.update = t.last, now, s.riders.updates+1
	}
	s.riders.update()
}

// Position returns where in the world the last Draw showed e, even if that was off
// screen, or false if e has no Position. Only sprites and tile layers glide.
func (s *Sprites) Position(e ecs.Entity) (components.Position, bool) {
	at, ok := s.glided(e)
	if ok && s.parallax.of(e) != nil {
		own := s.parallax.camera(e)
		at.X, at.Y = at.X+(s.parallax.view.X-own.X), at.Y+(s.parallax.view.Y-own.Y)
	}
	return at, ok
}

// glided is Position without parallax.
func (s *Sprites) glided(e ecs.Entity) (components.Position, bool) {
	at := s.riders.Positions.Get(e)
	if at == nil {
		return components.Position{}, false
	}
	i, now := e.Index(), poseOf(at, s.riders.Rotations.Get(e))
	if n := s.riders.reached(i); n != nil && n.now.x == now.x && n.now.y == now.y {
		now = n.shown
	} else if i < len(s.tracks) && s.tracks[i].follows(e, s.riders.updates) {
		if !s.riders.sprites.Has(e) {
			now.angle = 0
		}
		now = s.tracks[i].between(now, s.alpha, s.view.leap)
		if s.view.pins(e, s.riders.sprites.Get(e), now.angle) {
			now = now.onPixel(s.view.Zoom)
		}
	}
	return components.Position{X: now.x, Y: now.y}, true
}

// follows reports whether the given update found e. None does while e is disabled.
func (t *track) follows(e ecs.Entity, update uint64) bool { return t.entity == e && t.update == update }

// reaching returns list with an element i.
func reaching[T any](list []T, i int) []T {
	if i < len(list) {
		return list
	}
	return append(list, make([]T, i+i/4+64-len(list))...)
}

// between returns the pose alpha of the way through the last tick. It is now
// itself for a thing that leapt, or that has been moved since that tick.
func (t *track) between(now pose, alpha, leap float32) pose {
	if !t.glides(now, leap) {
		return now
	}
	return t.back(1 - alpha)
}

// back returns the pose a share of the way from the last to the one before. It turns the short way round.
func (t *track) back(by float32) pose {
	return pose{
		t.last.x - (t.last.x-t.before.x)*by, t.last.y - (t.last.y-t.before.y)*by,
		t.last.angle - fraction((t.last.angle-t.before.angle)*(0.5/math.Pi))*(2*math.Pi)*by,
	}
}

func (t *track) glides(now pose, leap float32) bool { return t.last == now && !t.leapt(leap) }

// leapt reports whether the last tick moved it further than leap.
func (t *track) leapt(leap float32) bool {
	dx, dy := t.last.x-t.before.x, t.last.y-t.before.y
	return !(dx*dx+dy*dy <= leap*leap)
}
