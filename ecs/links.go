package ecs

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools/core"
)

// This file is what the hierarchy and the relations share.

// markLinked gives two entities the flag that keeps their deaths off the short path.
func markLinked(a, b *table.Place) {
	a.Flags |= table.Linked
	b.Flags |= table.Linked
}

func (w *World) isLinked(e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	return at != nil && at.Flags&table.Linked != 0
}

// mayHaveLinks reports whether an entity may have the Linked flag. The states
// after the tree and the ages are relations.
func (w *World) mayHaveLinks() bool { return w.tree.Started() || len(w.linked) > 2 }

// walk is a loop over the entities at the other ends of e's list. The lists are
// those of r, whose links each carry a T, or else r is nil and they are the tree's.
func walk[T any](w *World, r *links.Relation, lists *links.Lists, e Entity, yield func(Entity, *T) bool) {
	if !w.isLinked(e) || !lists.Started() {
		return
	}
	// In parallel systems lists cannot change, and a walk must write nothing.
	loop, owner, returned := w.enter(), e.handle.Index(), false
	var walk links.Walk
	if loop != sharedLoop {
		walk = lists.Begin(owner)
	}
	next := func(member uint32) uint32 {
		if loop == sharedLoop {
			return lists.After(owner, member)
		}
		return lists.Next(walk)
	}
	defer func() {
		if loop == sharedLoop {
			return
		}
		if lists.End(walk); r != nil {
			r.Release()
		}
		w.exit(loop, returned)
	}()
	for member := next(0); member != 0; member = next(member) {
		var other core.Handle
		var value *T
		if r == nil {
			other = w.store.Slots.Handle(member)
		} else if other = r.OtherEnd(member, e.handle); unsafe.Sizeof(*value) == 0 {
			value = new(T) // which takes no memory, and saves finding the page
		} else {
			value = (*T)(r.Value(member))
		}
		if (w.deaths.dying == 0 || w.Alive(Entity{other})) && !yield(Entity{other}, value) {
			break
		}
	}
	returned = true
}
