package systems

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// TouchBegan is the event that two entities have a contact which they did not
// have in the tick before.
type TouchBegan Overlap

// TouchEnded is the event that they no longer do, whatever the cause: either may
// have moved, died, been disabled or lost its collider. A and B are as they were in
// the [TouchBegan].
type TouchEnded struct {
	_    struct{}
	A, B ecs.Entity
}

// Touches sends one [TouchBegan] and one [TouchEnded] for each stretch of ticks in
// which two entities have a contact. It goes after Collisions.
type Touches struct {
	collisions *Collisions
	began      *ecs.Events[TouchBegan]
	ended      *ecs.Events[TouchEnded]
	touching   *touching
	now        []touch
}

// touching is a resource: the contacts of the last tick, in the order of compareTouches.
type touching struct{ List []touch }

type touch struct{ A, B ecs.Entity }

func (t *touching) CopyFrom(src *touching) { t.List = append(t.List[:0], src.List...) }

// key is the same whichever of the two is A. No two live entities share an index.
func (t touch) key() uint64 {
	a, b := uint64(t.A.Index()), uint64(t.B.Index())
	return min(a, b)<<32 | max(a, b)
}

func compareTouches(a, b touch) int { return cmp.Compare(a.key(), b.key()) }

// find returns the touch of the same two entities in a sorted list, or nil.
func (t touch) find(list []touch) *touch {
	if i, found := slices.BinarySearchFunc(list, t, compareTouches); found && (list[i] == t || list[i] == touch{t.B, t.A}) {
		return &list[i]
	}
	return nil
}

// NewTouches returns the system, with memory for the contacts that c has reserved.
// It panics if the world has one already.
func NewTouches(w *ecs.World, c *Collisions) *Touches {
	c.mustBeOf(w)
	if c.physics.touches {
		panic("systems: this world already has a Touches, and can have only one; let all that want its events read them")
	}
	c.physics.touches = true
	ecs.Register[touching](w, ecs.SaveAs("respawn.touches"))
	t := &Touches{collisions: c, began: ecs.EventsOf[TouchBegan](w), ended: ecs.EventsOf[TouchEnded](w), touching: ecs.Resource[touching](w)}
	c.room.follow(func() {
		n := c.room.contacts
		t.now, t.touching.List = space.WithRoom(t.now, n), space.WithRoom(t.touching.List, n)
		t.began.Reserve(n)
		t.ended.Reserve(n)
	})
	return t
}

// Update sends the events of this tick. Touches begin in the order of their contacts.
func (t *Touches) Update(ecs.Tick) {
	last, before := t.collisions.last, t.touching.List
	t.now = t.now[:0]
	for _, p := range last.touching() {
		pair := touch{last.Bodies[p.A].Entity, last.entity(p.B)}
		if old := pair.find(before); old != nil {
			pair = *old
		} else {
			t.began.Send(TouchBegan(last.overlap(p)))
		}
		t.now = append(t.now, pair)
	}
	slices.SortFunc(t.now, compareTouches)
	for _, old := range before {
		if old.find(t.now) == nil {
			t.ended.Send(TouchEnded{A: old.A, B: old.B})
		}
	}
	t.touching.List = append(before[:0], t.now...)
}

func (c *Collisions) mustBeOf(w *ecs.World) {
	if c == nil || c.world != w {
		panic("systems: the Collisions is nil or belongs to another world; pass the one that NewCollisions made for this world")
	}
}
