package ecs

// SetTreeEnabled is [World.SetEnabled] for root and all of its descendants, such
// as a level or a menu. It does not remember which were already disabled.
func (w *World) SetTreeEnabled(root Entity, enabled bool) bool {
	if !w.SetEnabled(root, enabled) {
		return false
	}
	w.tree.EachIn(root.handle.Index(), func(id uint32) { w.SetEnabled(Entity{w.store.Slots.Handle(id)}, enabled) })
	return true
}
