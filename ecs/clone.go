package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// Clone spawns an entity with the components that e has now, from e's pool and
// under its budget, and returns false if that refuses or e is dead. The values are
// copied as a prefab's are. The clone is enabled, and has no parent, children or links.
func (w *World) Clone(e Entity) (Entity, bool) {
	if w.mustBeWritable(); !w.Alive(e) {
		return Entity{}, false
	}
	at := w.store.Slots.Get(e.handle)
	p, t := w.pools[at.Pool], w.store.Tables[at.Table]
	if !p.evicts && at.Flags&table.Edited == 0 && !slices.ContainsFunc(t.ByName, func(c *table.Component) bool { return c.Deep }) {
		return p.cloneRow(e, t, at.Flags.Marks()&^table.Disabled)
	}
	// The values are set aside first, since making room may evict e itself.
	var present table.Mask
	defer w.dropOriginals(&present)
	for column := range w.store.Possible(e.handle) {
		if v := w.store.Find(e.handle, at, column); v != nil {
			originals := &w.types.components[column.Index].originals
			originals.SetLen(column.Type, originals.Len+1)
			present.Add(column)
			column.CloneOne(column.At(originals.Base, originals.Len-1), v)
		}
	}
	if at.Flags&table.Edited != 0 {
		t = must(w.store.TableOf(table.Shape{Columns: present.Or(t.Shape.Spares), Spares: t.Shape.Spares}))
	}
	if !p.admitTo(t) {
		return Entity{}, false
	}
	clone, b, row := p.spawnInto(t, t.MarksFor(present))
	for i := range b.Columns {
		if c := &b.Columns[i]; present.Has(c.Component) {
			originals := &w.types.inColumn(c).originals
			c.CloneOne(c.Row(row), c.At(originals.Base, originals.Len-1))
		}
	}
	w.dropOriginals(&present)
	p.spawnedInto(clone, t)
	return clone, true
}

// cloneRow is the case in which no user code runs before the values are copied.
func (p *Pool) cloneRow(e Entity, t *table.Table, absent table.Marks) (Entity, bool) {
	if !p.admitTo(t) {
		return Entity{}, false
	}
	clone, b, row := p.spawnInto(t, absent)
	s := &p.world.store
	at := s.Slots.Get(e.handle)
	for i := range b.Columns {
		c := &b.Columns[i]
		if v := s.Find(e.handle, at, c.Component); v != nil {
			c.CloneOne(c.Row(row), v)
		}
	}
	p.spawnedInto(clone, t)
	return clone, true
}

// dropOriginals lets go of the values that Clone set aside, and empties the set.
func (w *World) dropOriginals(set *table.Mask) {
	for column := range w.store.Each(*set) {
		originals := &w.types.components[column.Index].originals
		originals.SetLen(column.Type, originals.Len-1)
	}
	*set = table.Mask{}
}

// admitTo takes a place in the budget for an entity that is to have a row in t.
func (p *Pool) admitTo(t *table.Table) bool {
	fits := t == p.home || t.Claimed() < t.Limit
	if p.index == 0 {
		return fits && p.world.checkEntityLimit(1) == nil
	}
	if fits && p.admit() {
		return true
	}
	p.budget.Reject(1)
	return false
}
