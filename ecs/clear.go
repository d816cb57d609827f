package ecs

import "github.com/respawn-ecs/respawn/pools"

// Clear despawns every entity that is alive when it is called. Pools keep their
// reservations, and resources and events stay.
func (w *World) Clear() { w.clear(nil) }

// Clear despawns every entity of the pool that is alive when it is called, and
// keeps the reservations. It looks at every entity with the prefab's components,
// whatever its pool, and at those whose components have changed.
func (p *Pool) Clear() {
	w, live := p.world, p.Stats().Live
	if w.depth > 0 || live > 0 && !p.clearAtOnce(live) {
		w.clear(p)
	}
}

// clearAtOnce is the case of a pool that has its table to itself, all of its
// entities at home, and no hooks: no row has to move.
func (p *Pool) clearAtOnce(live int) bool {
	w, t := p.world, p.home
	if live != t.rows.Len() || t.guests > 0 || len(p.onDespawn) > 0 || t.observed {
		return false
	}
	owners := t.rows.Owners()
	if len(t.homes) > 1 || w.family.parents != nil {
		for _, e := range owners {
			if at := w.slots.At(e.handle.Index()); at.pool != p.index || at.flags != 0 {
				return false
			}
		}
	}
	// Backwards, so that the next spawns get these IDs in the same order.
	for i := len(owners) - 1; i >= 0; i-- {
		w.slots.Release(owners[i].handle)
	}
	t.parkFrom(0, live)
	p.ages = pools.List{}
	p.unclaim(p.budget.Release(live))
	w.reserveIDs(w.claimed) // in case a slot was retired
	w.verify()
	return true
}

// clear kills the entities of only, or all of them if it is nil.
func (w *World) clear(only *Pool) {
	w.enter()
	defer w.unwind(w.depth - 1)
	chosen := func(e Entity) *place {
		if at := w.slots.Get(e.handle); at != nil && (only == nil || at.pool == only.index) {
			return at
		}
		return nil
	}
	// Hooks spawn into the stages, so those who are there now need a mark.
	stages := len(w.dirty)
	for _, t := range w.dirty {
		for _, e := range t.stage.rows.Owners() {
			if at := chosen(e); at != nil {
				at.flags |= doomed
			}
		}
	}
	for _, t := range w.archetypes() {
		if only != nil && t != only.home && t.guests == 0 {
			continue
		}
		for owners, i := t.rows.Owners(), t.rows.Len()-1; i >= 0; i-- {
			if e := owners[i]; chosen(e) != nil {
				w.Despawn(e)
			}
		}
	}
	// A death moves only the last row, and only downwards, so one pass from
	// the end meets everyone.
	for _, t := range w.dirty[:stages] {
		rows := &t.stage.rows
		for i := rows.Len() - 1; i >= 0; i = min(i, rows.Len()) - 1 {
			if e := rows.Owners()[i]; w.slots.At(e.handle.Index()).flags&doomed != 0 && chosen(e) != nil {
				w.Despawn(e)
			}
		}
	}
}
