package ecs

// A value that has defaults gets them as it enters the world; see [Value]. Prefabs,
// Set and World.Spawn see to that as they copy it. This file has the other ways in.

// fillDefaults follows a spawner's write of the caller's values.
func (s *spawner) fillDefaults(e Entity) {
	store := &s.world.store
	at := store.Slots.At(e.handle.Index())
	for _, c := range s.main.defaulted {
		c.FillDefaults(store.Find(e.handle, at, c), 1)
	}
}

// fillDefaults follows a batch's fill.
func (to *target) fillDefaults(from, end int) {
	for _, c := range to.defaulted {
		c.FillDefaults(to.block.Column(c).Row(from), end-from)
	}
}

// fillDefaults finds the values that came in unseen: through a pointer, or from a
// save that is older than their type's defaults. It runs as a tick begins, and not
// in a load, which must give back exactly what was saved.
func (w *World) fillDefaults() {
	if w.store.Loops.Any() { // which rows are in place would depend on capacities
		return
	}
	for _, c := range w.types.defaulted {
		for i := 0; (c.handedOut || w.types.allHandedOut) && i < len(c.In); i++ {
			if entry := &c.In[i]; entry.Base != nil {
				c.FillDefaults(entry.Base, w.store.Tables[i].Rows.Len())
			}
		}
	}
}
