package ecs

import (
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
	loop, walk, returned := w.enter(), lists.Begin(e.handle.Index()), false
	defer func() {
		if lists.End(walk); r != nil {
			r.Release()
		}
		w.exit(loop, returned)
	}()
	for member := lists.Next(walk); member != 0; member = lists.Next(walk) {
		var other core.Handle
		var value *T
		if r == nil {
			other = w.store.Slots.Handle(member)
		} else {
			other, value = r.OtherEnd(member, e.handle), (*T)(r.Value(member))
		}
		if (w.deaths.dying == 0 || w.Alive(Entity{other})) && !yield(Entity{other}, value) {
			break
		}
	}
	returned = true
}
