// Package archestore is everything that touches Arche: the columns that it owns,
// and the world that is lent to Arche code. It may not know of pools, hooks or
// files, nor what the rows mean.
//
// Arche moves and zeroes rows as raw bytes, which hides pointers from the
// collector. So it is only ever asked to append rows, which copies safely, and
// to drop rows from the end that are already zero.
package archestore

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// MaxComponents is Arche's 240 types, less the column of row owners.
const MaxComponents = 239

// An Arche entity costs 32 bytes and is slow to make, so each holds a table's
// MinRows: its components are arrays, which lie end to end as one column.

type owner core.Handle

// worldKey parts the tables among Arche worlds. Arche would give those that differ
// only in their spares one archetype, and count each length of array as a type.
type worldKey struct {
	spares        table.Mask
	rowsPerEntity int
}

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
	worlds     map[worldKey]*arche.World
	archetypes []archetype // by table index
}

// Extend is part of [table.Memory].
func (m *Memory) Extend(t *table.Table, rows int) table.Arrays {
	rowsPerEntity, slack := t.MinRows(), 0
	if rowsPerEntity >= narrow {
		slack = 1
	}
	key := worldKey{t.Shape.Spares, rowsPerEntity}
	w := m.worlds[key]
	if w == nil {
		if m.worlds == nil {
			m.worlds = map[worldKey]*arche.World{}
		}
		world := arche.NewWorld(1)
		w, m.worlds[key] = &world, &world
	}
	m.archetypes = value.Lengthen(m.archetypes, int(t.Index)+1)
	a := &m.archetypes[t.Index]
	if a.ids == nil {
		for _, c := range t.Columns {
			a.ids = append(a.ids, arche.TypeID(w, reflect.ArrayOf(rowsPerEntity+slack, c.Reflect)))
		}
		a.ids = append(a.ids, arche.TypeID(w, reflect.ArrayOf(rowsPerEntity+slack, reflect.TypeFor[owner]())))
	}
	had := a.entities
	// Arche's capacities are powers of two, so any fewer would leave some unused.
	a.grow(w, 1<<bits.Len(uint((rows-1)/rowsPerEntity)))
	arrays := a.arrays(w, a.entities*rowsPerEntity)
	if a.entities*slack >= spread {
		if had >= spread {
			had = 0 // the rows are staggered already
		}
		stagger(t, &arrays, had*rowsPerEntity)
	}
	return arrays
}

// Large allocations start on a page boundary, so one row of every column would
// fall in the same set of the cache. The arrays of a narrow table therefore have
// a row of slack each, and once that adds up to spread, its columns start at
// different rows.
const (
	narrow = 16  // the MinRows of a table with no wide column
	spread = 256 // rows
)

// stagger moves the starts of the owners and of t's raw columns, and their first n rows with them.
func stagger(t *table.Table, a *table.Arrays, n int) {
	shifted := func(column int, base unsafe.Pointer, size uintptr) unsafe.Pointer {
		rows := 8 * (column + 13*int(t.Index)) % spread
		start, bytes := unsafe.Add(base, rows*int(size)), n*int(size)
		copy(value.View[byte](start, bytes), value.View[byte](base, bytes))
		return start
	}
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Raw() {
			a.Bases[i] = shifted(i+1, a.Bases[i], c.Size)
		}
	}
	owners := shifted(0, unsafe.Pointer(&a.Owners[0]), unsafe.Sizeof(a.Owners[0]))
	a.Owners = value.View[core.Handle](owners, len(a.Owners))
}

// archetype finds a table's columns in an Arche world.
type archetype struct {
	ids      []arche.ID // the columns', then the owners'
	bySize   []arche.ID // the same, the widest last
	first    arche.Entity
	entities int
}

func (a *archetype) grow(w *arche.World, entities int) {
	if a.entities == 0 && entities > 0 {
		// Arche keeps a zero value of the widest type for each set on its way to this one.
		size := func(id arche.ID) uintptr {
			info, _ := arche.ComponentInfo(w, id)
			return info.Type.Size()
		}
		a.bySize = slices.SortedFunc(slices.Values(a.ids), func(x, y arche.ID) int { return cmp.Compare(size(x), size(y)) })
		a.first, a.entities = w.NewEntity(a.bySize...), 1
	}
	if entities > a.entities {
		w.Batch().New(entities-a.entities, a.bySize...)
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
