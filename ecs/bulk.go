package ecs

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// SetAll is Set for each entity that q would visit now, and is a loop over them.
// Outside other loops, and if T has no observers and is copied by assignment, it moves whole
// columns at a time.
func (a *Accessor[T]) SetAll(q Query, v T) {
	w := a.world
	core := coreOf(w, q)
	if w.store.Loops.Any() || len(a.component.onAdd) > 0 || a.column.Deep {
		core.each(func(e Entity) { a.Set(e, v) })
		return
	}
	one := (*T)(a.component.scratch)
	*one = v
	a.column.FillDefaults(unsafe.Pointer(one), 1)
	defer a.column.Zero(unsafe.Pointer(one), 1)
	w.store.AddAll(core.match, a.column, unsafe.Pointer(one))
	w.verify()
}

// RemoveAll is Remove for each entity that q would visit now, and is a loop over
// them. Outside other loops, and if T has no observers, it moves whole columns at a time.
func (a *Accessor[T]) RemoveAll(q Query) {
	w := a.world
	core := coreOf(w, q)
	if w.store.Loops.Any() || len(a.component.onRemove) > 0 {
		core.each(func(e Entity) { a.Remove(e) })
		return
	}
	w.store.RemoveAll(core.match, a.column)
	w.verify()
}

// DespawnAll is Despawn for each entity that q would visit now, and is a loop over
// them. Outside other loops, it parks whole tables at a time until it meets a
// hook, a link, or a table of which q has only a part.
func (w *World) DespawnAll(q Query) {
	core := coreOf(w, q)
	for i := range core.match.Views {
		v := &core.match.Views[i]
		if w.store.Loops.Any() || !v.Whole() || !diesUnheard(w, v.Table) {
			core.each(func(e Entity) { w.Despawn(e) })
			return
		}
		despawnTable(w, v.Table)
	}
}

// diesUnheard reports whether the deaths of all of t's entities would affect nothing else.
func diesUnheard(w *World, t *table.Table) bool {
	if w.hookCount == 0 && !w.mayHaveLinks() {
		return true
	}
	for _, h := range t.Rows.Owners() {
		if at := w.store.Slots.At(h.Index()); at.Flags&table.Linked != 0 || w.pools[at.Pool].hearsDeath(at) {
			return false
		}
	}
	return true
}

func despawnTable(w *World, t *table.Table) {
	slots := &w.store.Slots
	for owners := t.Rows.Owners(); len(owners) > 0; { // a run of one pool at a time
		p, n := w.pools[slots.At(owners[0].Index()).Pool], 0
		if t.Guests == 0 && t.Pooled == p.made { // the table is this pool's alone
			n = len(owners)
		}
		for n < len(owners) && slots.At(owners[n].Index()).Pool == p.index {
			n++
		}
		slots.ReleaseAll(owners[:n])
		p.forget(owners[:n])
		owners = owners[n:]
	}
	t.Empty()
	w.reserveIDs(w.claimed) // in case a slot was retired
	w.changed()
}
