package ecs

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// Sort reorders the entities that q would visit and that have a T, within each table,
// so that loops meet them in the order of compare. Equal ones keep their order, and other
// entities their places. The order is state, which later despawns, adds and removes disturb.
//
// compare may only read the world. If it panics, each table is either sorted or as it
// was. The accessor keeps 8 bytes for each row of the largest table, so that later calls
// do not allocate. Sort panics inside a loop.
//
// Handles, links and the order of eviction are not affected. A table that is already in
// order takes little time.
func (a *Accessor[T]) Sort(q Query, compare func(a, b *T) int) {
	w := a.world
	core := coreOf(w, q)
	if err := w.checkOutsideLoop("ecs: Sort"); err != nil {
		panic(err)
	}
	if compare == nil {
		panic("ecs: Sort was given a nil function; pass one that compares two values")
	}
	for _, v := range core.match.Views {
		var moves bool
		w.readOnlyDuring(func() {
			moves = a.sorter.Plan(v, a.column, func(x, y unsafe.Pointer) int { return compare((*T)(x), (*T)(y)) })
		})
		if moves {
			w.store.Reorder(v.Table, &a.sorter, func(c *table.Component) unsafe.Pointer { return w.types.components[c.Index].scratch })
			w.changed()
		}
	}
}
