package ecs

import (
	"iter"
	"reflect"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// This file lets tools see how a world is laid out. Nothing in it changes a world.

// Archetype is the table that holds all the entities with one set of components.
// Each has a row there. Get one from [World.Archetypes].
type Archetype struct {
	world *World
	table *table.Table
}

// Archetypes lists the tables, the empty ones too, in the order that queries visit them.
func (w *World) Archetypes() iter.Seq[Archetype] {
	return func(yield func(Archetype) bool) {
		for _, v := range w.store.Sorted() {
			if !yield(Archetype{w, v.Table}) {
				return
			}
		}
	}
}

// Types lists the component types, and whether each is a [Spare], which a row may lack.
func (a Archetype) Types() iter.Seq2[reflect.Type, bool] {
	return func(yield func(reflect.Type, bool) bool) {
		for _, c := range a.table.Columns {
			if !yield(c.Reflect, a.table.Shape.Spares.Has(c.Component)) {
				return
			}
		}
	}
}

// Pools lists every pool that may have an entity here, with nil for no pool. So if
// it lists just one, all the rows are that one's.
func (a Archetype) Pools() iter.Seq[*Pool] {
	return func(yield func(*Pool) bool) {
		if a.table.Guests > 0 && !yield(nil) {
			return
		}
		for p := range a.world.Pools() {
			if a.world.store.MayHold(a.table, p.index) && !yield(p) {
				return
			}
		}
	}
}

// Len returns the number of rows in use, by disabled entities too. While a loop is
// open, it stays as it was when that began.
func (a Archetype) Len() int { return a.table.Seen() }

// Cap returns the number of rows that there is memory for.
func (a Archetype) Cap() int { return a.table.Rows.Cap() }

// Entity returns the entity in a row, from 0 up to Len. That is zero if it has died
// in a loop that is still open. Rows move as entities come and go.
func (a Archetype) Entity(row int) Entity { return Entity{a.table.Rows.Owners()[:a.Len()][row]} }

// HasType is [Accessor.Has] for a component's type, such as that of Health, and not
// of a pointer to one.
func (w *World) HasType(e Entity, typ reflect.Type) bool {
	k, at := w.types.byType[typ], w.store.Slots.Get(e.handle)
	return k != nil && k.component != nil && at != nil && w.store.Find(e.handle, at, k.component.Component) != nil
}

// Targets is [Relation.Targets] for every relation in turn, in the order of their
// types' names. Each value is a pointer, such as a *Follows, which tells the relation.
func (w *World) Targets(source Entity) iter.Seq2[Entity, any] {
	return w.linksOf(source, (*Relation[struct{}]).Targets)
}

// Sources is Targets for the links that lead to target.
func (w *World) Sources(target Entity) iter.Seq2[Entity, any] {
	return w.linksOf(target, (*Relation[struct{}]).Sources)
}

func (w *World) linksOf(e Entity, list func(*Relation[struct{}], Entity) iter.Seq2[Entity, *struct{}]) iter.Seq2[Entity, any] {
	return func(yield func(Entity, any) bool) {
		for _, state := range w.dropOrder {
			core, isRelation := state.(*relation)
			if !isRelation {
				continue
			}
			// The core is the only field of a Relation[T], whose lists use T only to
			// type the pointers that they hand out.
			for other, value := range list((*Relation[struct{}])(unsafe.Pointer(core)), e) {
				if !yield(other, reflect.NewAt(core.Type.Reflect, unsafe.Pointer(value)).Interface()) {
					return
				}
			}
		}
	}
}

// Step returns the time that each tick stands for.
func (s *Schedule) Step() time.Duration { return s.step }
