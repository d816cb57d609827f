// Package archestore is everything that touches Arche: the columns that it owns,
// and the world that is lent to Arche code. It may not know of pools, hooks or
// files, nor what the rows mean.
//
// Arche moves and zeroes rows as raw bytes, which hides pointers from the
// collector. So it is only ever asked to append rows, which copies safely, and
// to drop rows from the end that are already zero.
//
// These other facts about Arche shape the code, and the tests pin them:
//   - Growth moves columns without notice, so their addresses are read again afterwards.
//   - It never shrinks, so shrinking moves to a fresh Arche world.
//   - Its queries lock the world and its relations allocate, so neither is used.
//   - It takes 240 component types, and a column past 4 GiB would alias earlier rows.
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
	shared map[worldKey]*arche.World
	tables []storage // by table index
}

// storage is where one table's rows are.
type storage struct {
	archetype
	world *arche.World
	table.Arrays
}

// Large allocations start on a page boundary, so one row of every column would
// fall in the same set of the cache. The columns of a large, narrow table therefore
// start at different rows, which takes some slack. Arche only doubles a capacity,
// so such a table has a world of its own, made anew with the capacity it needs.
const (
	large    = 1024 // rows
	narrow   = 16   // the MinRows of a table with no wide column
	maxSlack = 256  // rows
)

// Extend is part of [table.Memory].
func (m *Memory) Extend(t *table.Table, rows int) table.Arrays {
	m.tables = value.Lengthen(m.tables, int(t.Index)+1)
	s, rowsPerEntity := &m.tables[t.Index], t.MinRows()
	// Arche's capacities are powers of two, so any fewer would leave some unused.
	switch rows = max(1<<bits.Len(uint(rows-1)), rowsPerEntity); {
	case rows <= len(s.Owners):
	case rows >= large && rowsPerEntity >= narrow:
		old := *s
		*s = staggered(t, rows)
		s.copyFrom(t, old.Arrays)
		if len(old.Owners) < large {
			old.letGo(t)
		}
	default:
		if s.world == nil {
			*s = newStorage(m.sharedWorld(worldKey{t.Shape.Spares, rowsPerEntity}), t, rowsPerEntity)
		}
		s.grow(s.world, rows/rowsPerEntity)
		s.Arrays = s.arrays(s.world, rows)
	}
	return s.Arrays
}

func (m *Memory) sharedWorld(key worldKey) *arche.World {
	if m.shared == nil {
		m.shared = map[worldKey]*arche.World{}
	}
	if m.shared[key] == nil {
		world := arche.NewWorld(1)
		m.shared[key] = &world
	}
	return m.shared[key]
}

func newStorage(w *arche.World, t *table.Table, rowsPerEntity int) storage {
	ids := make([]arche.ID, 0, len(t.Columns)+1)
	for _, c := range t.Columns {
		ids = append(ids, arche.TypeID(w, reflect.ArrayOf(rowsPerEntity, c.Reflect)))
	}
	ids = append(ids, arche.TypeID(w, reflect.ArrayOf(rowsPerEntity, reflect.TypeFor[owner]())))
	return storage{archetype: archetype{ids: ids}, world: w}
}

// staggered returns the storage of a large table. One entity is its slack.
func staggered(t *table.Table, rows int) storage {
	slack := min(rows/16, maxSlack)
	world := arche.NewWorld(rows/slack + 1)
	s := newStorage(&world, t, slack)
	s.grow(s.world, rows/slack+1)
	s.Arrays = s.arrays(s.world, rows+slack)
	start := func(column int) int { return 8 * (column + 13*int(t.Index)) % slack }
	for i := range t.Columns {
		s.Bases[i] = t.Columns[i].At(s.Bases[i], start(i+1))
	}
	s.Owners = s.Owners[start(0):][:rows:rows]
	return s
}

func (s *storage) copyFrom(t *table.Table, old table.Arrays) {
	n := copy(s.Owners, old.Owners)
	for i, base := range old.Bases {
		typ := t.Columns[i].Reflect
		reflect.Copy(reflect.SliceAt(typ, s.Bases[i], n), reflect.SliceAt(typ, base, n))
	}
}

// letGo keeps the rows that stay behind in a shared world from holding on to anything.
func (s *storage) letGo(t *table.Table) {
	for i, base := range s.Bases {
		t.Columns[i].Zero(base, len(s.Owners))
	}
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
