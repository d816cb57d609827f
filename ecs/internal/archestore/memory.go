// Package archestore is everything that touches Arche: the columns that it owns,
// and the world that is lent to Arche code. It may not know of pools, hooks or
// files, nor what the rows mean.
//
// Arche moves and zeroes rows as raw bytes, which hides pointers from the
// collector. So it is only ever asked to append rows, which copies safely, and
// to drop rows from the end that are already zero.
package archestore

import (
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// MaxComponents is Arche's 240 types, less the column of row owners.
const MaxComponents = 239

// An Arche entity costs 32 bytes and is slow to make, so each holds this many
// rows: its components are arrays, which lie end to end as one column.
const rowsPerEntity = 16

type ownerRows [rowsPerEntity]core.Handle

// CheckStorable refuses a type that Arche would take for a relation.
func CheckStorable(t reflect.Type) error {
	relation := reflect.TypeFor[arche.Relation]()
	if t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == relation && t.Field(0).Name == relation.Name() {
		return fmt.Errorf("%v is an Arche relation, which cannot be pooled; use World.SetParent or ecs.RelationOf", t)
	}
	return nil
}

// Memory is a [table.Memory] that has an Arche archetype for each table. Arche
// never gives memory back, so shrinking takes a new one. The zero value is ready.
type Memory struct {
	worlds     map[table.Mask]*arche.World // by spares, since Arche would give tables that differ only in those one archetype
	archetypes []archetype                 // by table index
}

// Extend is part of [table.Memory].
func (m *Memory) Extend(t *table.Table, rows int) table.Arrays {
	w := m.worlds[t.Shape.Spares]
	if w == nil {
		if m.worlds == nil {
			m.worlds = map[table.Mask]*arche.World{}
		}
		world := arche.NewWorld(1)
		w, m.worlds[t.Shape.Spares] = &world, &world
	}
	m.archetypes = value.Lengthen(m.archetypes, int(t.Index)+1)
	a := &m.archetypes[t.Index]
	if a.ids == nil {
		for _, c := range t.Columns {
			a.ids = append(a.ids, arche.TypeID(w, reflect.ArrayOf(rowsPerEntity, c.Reflect)))
		}
		a.ids = append(a.ids, arche.ComponentID[ownerRows](w))
	}
	// Arche's capacities are powers of two, so any fewer would leave some unused.
	a.grow(w, 1<<bits.Len(uint(rows-1)/rowsPerEntity))
	return a.arrays(w, a.entities*rowsPerEntity)
}

// archetype finds a table's columns in an Arche world.
type archetype struct {
	ids      []arche.ID // the columns', then the owners'
	first    arche.Entity
	entities int
}

func (a *archetype) grow(w *arche.World, entities int) {
	if a.entities == 0 && entities > 0 {
		a.first, a.entities = w.NewEntity(a.ids...), 1
	}
	if entities > a.entities {
		w.Batch().New(entities-a.entities, a.ids...)
		a.entities = entities
	}
}

// arrays must follow every grow, since nothing signals that a column has moved.
func (a *archetype) arrays(w *arche.World, rows int) table.Arrays {
	if rows == 0 {
		return table.Arrays{}
	}
	bases := make([]unsafe.Pointer, len(a.ids))
	for i, id := range a.ids {
		bases[i] = w.Get(a.first, id)
	}
	last := len(bases) - 1
	return table.Arrays{Bases: bases[:last], Owners: value.View[core.Handle](bases[last], rows)}
}
