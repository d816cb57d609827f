package ecs

import (
	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// WithDisabling reserves the memory of [World.SetEnabled], 6 bytes an entity,
// along with each pool's warm-up. Without it, the first entity to be disabled among
// those with the same components allocates that for them. A hierarchy takes one byte more.
func WithDisabling() WorldOption {
	return WorldOption{func(w *World) {
		w.store.MarkAll()
		w.tree.KeepSwitches()
	}}
}

// SetEnabled switches e off or on, and returns false if e is dead. A disabled
// entity is alive, keeps its components, links and place in its pool, and answers
// to accessors, but only queries with [IncludeDisabled] see it. Its children are
// not affected. Inside a loop, queries see the change when the outermost loop ends.
func (w *World) SetEnabled(e Entity, enabled bool) bool {
	w.mustBeWritable()
	at := w.store.Slots.Get(e.handle)
	if at == nil || at.Flags&table.Dying != 0 {
		return false
	}
	w.setEnabled(e.handle.Index(), at, enabled)
	w.verify()
	return true
}

// setEnabled also takes the entity out of the reach of the switch that disabled it.
func (w *World) setEnabled(id uint32, at *table.Place, enabled bool) {
	table.Inline(func() {
		marks := at.Flags.Marks()
		if at.Flags&table.Linked != 0 {
			w.tree.Unmark(id, links.OffWithTree)
		}
		if enabled != (marks&table.Disabled == 0) {
			w.store.SetMarks(at, marks^table.Disabled)
		}
	})
}

// Enabled reports whether e is alive and has not been switched off. It still
// answers during the hooks of e's death.
func (w *World) Enabled(e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	return at != nil && at.Flags.Marks()&table.Disabled == 0
}

// IncludeDisabled lets a query see the entities that [World.SetEnabled] has switched off, too.
func IncludeDisabled() QueryOption { return QueryOption{rule: includeDisabled} }

// SetTreeEnabled is [World.SetEnabled] for root and its descendants, such as a level or
// a menu. Switching on enables root, and the descendants that were disabled by switching
// a tree off. So one that SetEnabled has disabled stays so, as does an inner tree
// that is switched off. SetEnabled works at once in a tree that is off, and
// SetParent enables and disables nothing.
func (w *World) SetTreeEnabled(root Entity, enabled bool) bool {
	if !w.SetEnabled(root, enabled) {
		return false
	}
	top := root.handle.Index()
	if w.tree.Unmark(top, links.RootOff); !enabled && w.tree.Children.First(top) != 0 {
		w.tree.Mark(top, links.RootOff)
	}
	ids := table.IDs{Slots: &w.store.Slots}
	w.tree.EachBelow(top, func(id uint32) bool {
		switch {
		case ids.Dying(id):
		case enabled && w.tree.Has(id, links.OffWithTree):
			w.setEnabled(id, w.store.Slots.At(id), true)
		case !enabled && !ids.Disabled(id):
			w.setEnabled(id, w.store.Slots.At(id), false)
			w.tree.Mark(id, links.OffWithTree)
		}
		return !enabled || !w.tree.Has(id, links.RootOff)
	})
	w.verify()
	return true
}
