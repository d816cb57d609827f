package ecs

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// This file is how the tag respawn_debug finds a pointer from Get that was kept too long,
// and a buffer that two values own.

func newMemory() table.Memory {
	if debug {
		return table.Heap{}
	}
	return &archestore.Memory{}
}

// findAndNote is Accessor.Get. The columns of a loan are Arche's, and cannot be poisoned.
func findAndNote(w *World, e Entity, c *table.Component) unsafe.Pointer {
	checkStale(w)
	at := w.store.Slots.Get(e.handle)
	if at == nil {
		return nil
	}
	p := w.store.Find(e.handle, at, c)
	if p != nil && c.Size > 0 && !w.resources.lender.Lending() {
		w.stale.Note(&w.store, at, c, p)
	}
	return p
}

func expireStale(w *World) {
	if checkStale(w); !w.store.Loops.Any() {
		w.stale.Expire()
	}
}

func checkStale(w *World) {
	if typ := w.stale.Written(); typ != nil {
		panic(fmt.Sprintf("ecs: a %v was written through a pointer that was kept too long; one from Get is valid only until the next call that "+
			"spawns, despawns, adds, removes, reserves, shrinks, restores or loads, and until the end of the outermost loop; keep the entity, and call Get again", typ))
	}
}

// checkOwners panics if two entities' components have one buffer.
func checkOwners(w *World) {
	owners := map[unsafe.Pointer]Entity{}
	for _, t := range w.store.Tables {
		for i := 0; t.Deep && i < len(t.Columns); i++ {
			c := &t.Columns[i]
			for row, e := range entities(t.Rows.Owners()) {
				if !c.Deep || !w.Alive(e) || w.store.Find(e.handle, w.store.Slots.Get(e.handle), c.Component) == nil {
					continue
				}
				value.EachBuffer(c.Layout, c.Row(row), func(start unsafe.Pointer) {
					if other, taken := owners[start]; taken && other != e {
						panic(fmt.Sprintf(`ecs: the %v of %v shares a slice, map or owned pointer with %v, but each value owns its own; assign a copy, use Set, or tag the field ecs:"shared"`, c.Reflect, e, other))
					}
					owners[start] = e
				})
			}
		}
	}
}
