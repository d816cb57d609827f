package ecs

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// This file is how the tag respawn_debug finds a pointer from Get that was kept too long.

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
