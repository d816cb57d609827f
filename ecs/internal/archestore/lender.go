package archestore

import (
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// MaxResources is Arche's limit on resource types.
const MaxResources = 256

// Lender has the world that Arche code borrows, with an entity for each live
// row. During a loan the tables use its columns in place of their own, so both
// sides see each other's writes. A type has the same ID in every loan.
type Lender struct {
	// Owner is the component that tells whose row it is. It is laid out as a core.Handle.
	Owner      reflect.Type
	world      *arche.World
	archetypes []archetype // by table index
	lending    bool
}

// Lending reports whether the tables are using the Arche world's columns.
func (l *Lender) Lending() bool { return l.lending }

// World returns the Arche world.
func (l *Lender) World() *arche.World {
	if l.world == nil {
		world := arche.NewWorld(1)
		l.world = &world
		arche.TypeID(l.world, l.Owner)
	}
	return l.world
}

// Shrink replaces the Arche world with one that has only its resources. Nothing
// else makes Arche give back memory, or drop a lock.
func (l *Lender) Shrink() {
	old := l.world
	if old == nil {
		return
	}
	l.world, l.archetypes = nil, nil
	for _, id := range arche.ResourceIDs(old) {
		typ, _ := arche.ResourceType(old, id)
		l.SetResource(typ, old.Resources().Get(id))
	}
}

// SetResource replaces a resource, or removes it if v is nil.
func (l *Lender) SetResource(typ reflect.Type, v any) {
	id, resources := arche.ResourceTypeID(l.World(), typ), l.world.Resources()
	if resources.Has(id) {
		resources.Remove(id)
	}
	if v != nil {
		resources.Add(id, v)
	}
}

// ResourceTypes returns every resource type that the Arche world knows.
func (l *Lender) ResourceTypes() (types []reflect.Type) {
	for _, id := range arche.ResourceIDs(l.World()) {
		typ, _ := arche.ResourceType(l.world, id)
		types = append(types, typ)
	}
	return types
}

// Resource returns the value of one of those, or nil if it has none, or has one
// that is no pointer to that type.
func (l *Lender) Resource(typ reflect.Type) unsafe.Pointer {
	held := reflect.ValueOf(l.world.Resources().Get(arche.ResourceTypeID(l.world, typ)))
	if !held.IsValid() || held.Type() != reflect.PointerTo(typ) {
		return nil
	}
	return held.UnsafePointer()
}

// Lend moves the live rows to the Arche world and locks it, and returns the
// function that moves them back. Between the two the caller holds a loop open.
func (l *Lender) Lend(s *table.Store) (takeBack func()) {
	w := l.World()
	for _, c := range s.Components {
		arche.TypeID(w, c.Reflect)
	}
	l.archetypes = value.Lengthen(l.archetypes, len(s.Tables))
	own := make([]table.Arrays, len(s.Tables))
	for _, view := range s.Sorted() {
		t := view.Table
		lent := l.fit(t)
		own[t.Index] = t.Arrays()
		t.CopyTo(lent)
		t.Bind(lent)
	}
	lock := w.Query(arche.All())
	l.lending = true
	return func() {
		l.lending = false
		for i, arrays := range own {
			t := s.Tables[i]
			t.CopyTo(arrays)
			for j := range t.Columns {
				if c := &t.Columns[j]; c.Pointers {
					c.Zero(c.Base, t.Rows.Len())
				}
			}
			t.Bind(arrays)
		}
		if w.SetListener(nil); !unlock(w, &lock) {
			l.Shrink()
		}
	}
}

// fit returns an archetype's columns, with exactly as many rows as t has live.
func (l *Lender) fit(t *table.Table) table.Arrays {
	a, rows := &l.archetypes[t.Index], t.Rows.Len()
	if a.ids == nil {
		for _, c := range t.Columns {
			a.ids = append(a.ids, arche.TypeID(l.world, c.Reflect))
		}
		a.ids = append(a.ids, arche.TypeID(l.world, l.Owner))
	}
	if rows < a.entities {
		exactly := arche.All(a.ids...).Exclusive()
		query := l.world.Query(&exactly)
		tail := make([]arche.Entity, 0, a.entities-rows)
		for more := query.Step(rows + 1); more; more = query.Next() {
			tail = append(tail, query.Entity())
		}
		for i := range tail {
			l.world.RemoveEntity(tail[len(tail)-1-i])
		}
		a.entities = rows
	}
	a.grow(l.world, rows)
	return a.arrays(l.world, rows)
}

// unlock reports whether the Arche world can be written again. It cannot if the
// borrower left a query open.
func unlock(w *arche.World, lock *arche.Query) bool {
	defer func() { _ = recover() }() // a borrower's second Close may have released it
	lock.Close()
	return !w.IsLocked()
}
