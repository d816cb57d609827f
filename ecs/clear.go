package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Clear despawns every entity that is alive when it is called. Pools keep their
// reservations, and resources and events stay.
func (w *World) Clear() { w.asLoop(clearing{world: w}.run) }

// Clear despawns every entity of the pool that is alive when it is called, and
// keeps the reservations. It looks through the entities that have the prefab's
// components, whatever their pool, and if some of its own have changed theirs,
// through those like them. Where many pools share a prefab's components, one look
// serves them all until they spawn again.
func (p *Pool) Clear() {
	w, live := p.writableWorld(), p.Stats().Live
	if live > 0 && (w.store.Loops.Any() || !p.clearAtOnce(live)) {
		w.asLoop(clearing{w, p}.run)
	}
}

// clearAtOnce is the case of a pool that has its table to itself, all of its
// entities at home, and no hooks: no row has to move.
func (p *Pool) clearAtOnce(live int) bool {
	w, t := p.world, p.home
	if live != t.Rows.Len() || t.Guests > 0 || !p.despawnsSimply {
		return false
	}
	owners := t.Rows.Owners()
	if t.Pooled != p.made || w.mayHaveLinks() {
		for _, h := range owners {
			if at := w.store.Slots.At(h.Index()); at.Pool != p.index || at.Flags&table.Linked != 0 {
				return false
			}
		}
	}
	// Backwards, so that the next spawns get these IDs in the same order.
	slices.Reverse(owners)
	w.store.Slots.ReleaseAll(owners)
	p.forget(owners)
	t.Empty()
	w.reserveIDs(w.claimed) // in case a slot was retired
	w.changed()
	return true
}

// clearing kills the entities of one pool, or of all if that is nil.
type clearing struct {
	world *World
	only  *Pool
}

func (c clearing) chosen(h core.Handle) *table.Place {
	if at := c.world.store.Slots.Get(h); at != nil && (c.only == nil || at.Pool == c.only.index) {
		return at
	}
	return nil
}

func (c clearing) mayBeIn(t *table.Table) bool {
	return c.only == nil || c.world.store.MayHold(t, c.only.index)
}

func (c clearing) run() {
	w, s := c.world, &c.world.store
	if c.only != nil && w.roster.clear(c.only) {
		return
	}
	// Hooks spawn among the unseen, so those who are there now need a flag.
	for t := range s.Touched() {
		for i := 0; c.mayBeIn(t) && i < t.Unseen(); i++ {
			if at := c.chosen(t.UnseenAt(i)); at != nil {
				at.Flags |= table.Clearing
			}
		}
	}
	if c.allAtHome() {
		c.clearSeen(c.only.home)
	} else {
		for _, v := range s.Sorted() {
			c.clearSeen(v.Table)
		}
	}
	// A death moves only the last of the unseen, and only downwards, so one pass
	// from the end meets everyone.
	for t := range s.Touched() {
		for i := t.Unseen() - 1; i >= 0 && c.mayBeIn(t); i = min(i, t.Unseen()) - 1 {
			if at := c.chosen(t.UnseenAt(i)); at != nil && at.Flags&table.Clearing != 0 {
				w.Despawn(Entity{t.UnseenAt(i)})
			}
		}
	}
}

func (c clearing) allAtHome() bool {
	if c.only == nil {
		return false
	}
	away := c.only.Stats().Live
	for _, h := range c.only.home.Rows.Owners() {
		if at := c.chosen(h); at != nil && at.Flags&table.Dying == 0 {
			away--
		}
	}
	return away == 0
}

func (c clearing) clearSeen(t *table.Table) {
	if !c.mayBeIn(t) {
		return
	}
	for owners, i := t.Rows.Owners(), t.Seen()-1; i >= 0; i-- {
		c.despawn(owners[i])
	}
}

func (c clearing) despawn(h core.Handle) {
	if c.chosen(h) != nil {
		c.world.Despawn(Entity{h})
	}
}
