package ecs

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Accessor reads and changes one component type, entity by entity. Make it once
// and keep it.
type Accessor[T any] struct {
	world     *World
	column    *table.Component
	component *component
	sorter    table.Sorter
}

// NewAccessor returns an accessor for T.
func NewAccessor[T any](w *World) *Accessor[T] {
	c := must(componentOf[T](w))
	if !c.handedOut { // tested first, since ParallelChunks may be making one
		c.handedOut = true
	}
	return &Accessor[T]{world: w, column: c.Component, component: c}
}

// Get returns e's T, or nil if e is dead or has none. The pointer is valid until
// the next call that spawns, despawns, adds, removes, reserves, shrinks,
// restores or loads, and no later than the end of the outermost loop. The
// build tag respawn_debug shows up one that is used after that.
func (a *Accessor[T]) Get(e Entity) *T {
	if debug {
		return (*T)(findAndNote(a.world, e, a.column))
	}
	return (*T)(inlined(func() unsafe.Pointer {
		at := a.world.store.Slots.Get(e.handle)
		if at == nil {
			return nil
		}
		entry := a.column.EntryFor(at)
		if at.Flags&entry.Unless == 0 {
			return unsafe.Pointer(value.Cell[T](entry.Base, int(at.Row)))
		}
		if at.Flags&(table.Edited|table.Staged) == 0 {
			return nil
		}
		return a.world.store.Find(e.handle, at, a.column)
	}))
}

// inlined is table.Inline for a body with a result.
func inlined(body func() unsafe.Pointer) unsafe.Pointer { return body() }

// Has reports whether e has a T.
func (a *Accessor[T]) Has(e Entity) bool { return a.Get(e) != nil }

// Set adds or overwrites e's T, and returns false if e is dead. Inside a loop,
// accessors see an add at once, and queries when the outermost loop ends.
//
// Of several such changes in one loop the last wins, and all are dropped if e dies.
func (a *Accessor[T]) Set(e Entity, v T) bool {
	w, c := a.world, a.column
	at := w.store.Slots.Get(e.handle)
	if at == nil {
		return false
	}
	if at.Flags&(table.Dying|table.Noticed) != 0 || w.readOnly || !c.Simple {
		return a.setFully(e, v)
	}
	dst, added := w.store.Add(e.handle, at, c)
	*(*T)(dst) = v // Add returns a value of c's type
	w.changedIf(added)
	return true
}

func (a *Accessor[T]) setFully(e Entity, v T) bool {
	dst, added := a.component.add(a.world, e)
	if dst != nil {
		value.Put(a.column.Type, dst, v)
		a.component.wasSet(a.world, e, added)
	}
	return dst != nil
}

// Remove takes e's T away, and returns false if e is dead or has none. Inside a
// loop, accessors see it gone at once, and queries when the outermost loop ends.
func (a *Accessor[T]) Remove(e Entity) bool { return a.component.remove(a.world, e) }

// Reserve makes room for n entities of p at once to gain a T, or to lose it if
// the prefab has one, so that not even the first Set or Remove allocates. It
// covers only entities that otherwise match the prefab: for components that come
// and go in combination, use [Spare]. Calls add up, and last until [World.Shrink].
// It is an error inside a loop.
//
// It makes no room for a component's slices and maps.
func (a *Accessor[T]) Reserve(p *Pool, n int) error {
	return a.world.reserveMoves(p, n, func() error { return a.world.store.Reserve(p.index, a.column, n) })
}

// reserveMoves runs reserve, if room can be made for n entities of p.
func (w *World) reserveMoves(p *Pool, n int, reserve func() error) error {
	if p.world != w {
		return fmt.Errorf("ecs: Reserve: pool %q belongs to another world", p.name)
	}
	if err := w.checkOutsideLoop("it"); err != nil || n <= 0 {
		return failed("Reserve", err)
	}
	err := reserve()
	w.changedIf(err == nil)
	return failed("Reserve", err)
}

// wasSet follows the write of a value that add gave the place for.
func (c *component) wasSet(w *World, e Entity, added bool) {
	if w.changedIf(added); added && len(c.onAdd) > 0 {
		w.notices.announceAdd(e, c)
	}
}

// add returns where e's value goes, and whether it is new. That is nil if e is dead.
func (c *component) add(w *World, e Entity) (dst unsafe.Pointer, added bool) {
	if w.sharing != unshared {
		return c.overwrite(w, e), false
	}
	w.mustBeWritable()
	at := w.store.Slots.Get(e.handle)
	if at == nil || at.Flags&table.Dying != 0 {
		return nil, false
	}
	if at.Flags&table.Noticed != 0 {
		return w.notices.addAfterNotices(e, c)
	}
	return w.store.Add(e.handle, at, c.Component)
}

func (c *component) remove(w *World, e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	if at == nil {
		return false
	}
	if at.Flags&(table.Dying|table.Noticed) != 0 || w.readOnly || len(c.onRemove) > 0 {
		removed := w.notices.removeWithNotice(e, c)
		w.changedIf(removed)
		return removed
	}
	removed := w.store.Remove(e.handle, at, c.Component)
	w.changedIf(removed)
	return removed
}
