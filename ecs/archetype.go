package ecs

import (
	"iter"
	"reflect"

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
		for _, c := range a.table.ByName {
			if !yield(c.Reflect, a.table.Shape.Spares.Has(c)) {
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
