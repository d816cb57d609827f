package ecs

import "github.com/respawn-ecs/respawn/ecs/internal/table"

// WithDisabling reserves the memory of [World.SetEnabled], 6 bytes an entity,
// along with each pool's warm-up. Without it, the first entity to be disabled among
// those with the same components allocates that for them.
func WithDisabling() WorldOption { return WorldOption{func(w *World) { w.store.MarkAll() }} }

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
	if marks := at.Flags.Marks(); enabled != (marks&table.Disabled == 0) {
		w.store.SetMarks(at, marks^table.Disabled)
		w.verify()
	}
	return true
}

// Enabled reports whether e is alive and has not been switched off. It still
// answers during the hooks of e's death.
func (w *World) Enabled(e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	return at != nil && at.Flags.Marks()&table.Disabled == 0
}

// IncludeDisabled lets a query see the entities that [World.SetEnabled] has switched off, too.
func IncludeDisabled() QueryOption { return QueryOption{rule: includeDisabled} }

// SetTreeEnabled is [World.SetEnabled] for root and all of its descendants, such
// as a level or a menu. It does not remember which were already disabled.
func (w *World) SetTreeEnabled(root Entity, enabled bool) bool {
	if !w.SetEnabled(root, enabled) {
		return false
	}
	w.tree.EachIn(root.handle.Index(), func(id uint32) { w.SetEnabled(Entity{w.store.Slots.Handle(id)}, enabled) })
	return true
}
