package ecs

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Arche moves and zeroes rows as raw bytes, which hides pointers from the
// collector. So it is only ever asked to append rows, which copies safely, and
// to drop tail rows that are already zero.

// ArcheOwner is a component that every row has in the world that [World.Arche]
// lends. It tells Arche code whose row it is, and must not be written.
type ArcheOwner struct {
	// Entity is zero if it was despawned since the world was lent.
	Entity Entity
}

// storage is the Arche world that owns the main tables' columns.
type storage struct {
	world *arche.World
	owner arche.ID
	ids   []arche.ID // by component index; filled late, as Arche cannot register while lent
}

// archetype finds a table's columns in Arche.
type archetype struct {
	ids   []arche.ID   // the columns', then the owner's
	first arche.Entity // row 0
}

func newStorage() storage {
	world := arche.NewWorld(minRows)
	return storage{world: &world, owner: arche.ComponentID[ArcheOwner](&world)}
}

func checkStorable(t reflect.Type) error {
	if t == reflect.TypeFor[ArcheOwner]() {
		return fmt.Errorf("ecs: %v is for Arche code only; a query already gives each row's Entity", t)
	}
	if t == reflect.TypeFor[ComponentValue]() {
		return errors.New("ecs: ecs.Value was given the result of ecs.Value; wrap the component once")
	}
	if t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Anonymous && t.Field(0).Type == reflect.TypeFor[arche.Relation]() {
		return fmt.Errorf("ecs: %v is an Arche relation, which cannot be pooled; use World.SetParent, or a field of type Entity", t)
	}
	return nil
}

func (s *storage) register(components []*component) {
	for _, c := range components[len(s.ids):] {
		s.ids = append(s.ids, arche.TypeID(s.world, c.typ))
	}
}

// extend appends rows to t until it has the given number.
func (s *storage) extend(t *table, components []*component, rows int) {
	s.register(components)
	s.append(t, t.rows.Cap(), rows)
}

func (s *storage) append(t *table, had, rows int) {
	a := &t.archetype
	if had == 0 {
		a.ids = a.ids[:0]
		for _, c := range t.columns {
			a.ids = append(a.ids, s.ids[c.index])
		}
		a.ids = append(a.ids, s.owner)
		a.first = s.world.NewEntity(a.ids...)
		had++
	}
	if rows > had {
		s.world.Batch().New(rows-had, a.ids...)
	}
	// Nothing signals that a column has moved.
	for i := range t.columns {
		t.bind(&t.columns[i], s.world.Get(a.first, a.ids[i]))
	}
	// An ArcheOwner is laid out as an Entity.
	t.rows.Bind(view[Entity](s.world.Get(a.first, s.owner), rows))
}

func (t *table) bind(c *column, base unsafe.Pointer) { c.base, c.bases[t.index] = base, base }

// rebuild moves the main tables to a fresh Arche world, with the given number
// of rows each. Arche itself never shrinks, and cannot be made to drop a lock.
func (w *World) rebuild(size func(*table) int) {
	old := w.storage.world
	w.storage = newStorage()
	w.storage.register(w.components)
	for _, id := range arche.ResourceIDs(old) {
		typ, _ := arche.ResourceType(old, id)
		if id := arche.ResourceTypeID(w.storage.world, typ); old.Resources().Has(id) {
			w.storage.world.Resources().Add(id, old.Resources().Get(id))
		}
	}
	for _, t := range w.archetypes() {
		before, rows := *t, size(t)
		columns := append([]column(nil), t.columns...)
		if rows == 0 {
			for i := range t.columns {
				t.bind(&t.columns[i], nil)
			}
			t.rows.Bind(nil)
			continue
		}
		w.storage.append(t, 0, rows)
		copy(t.rows.Owners(), before.rows.Owners())
		for i := range columns {
			c := &columns[i]
			c.assign(t.columns[i].base, c.base, before.worthCopying(c, rows))
		}
	}
}

// resource returns the storage of a resource, which Arche code may have added.
func (s *storage) resource(v *valueType) (unsafe.Pointer, error) {
	ids := arche.ResourceIDs(s.world)
	for _, id := range ids {
		if typ, _ := arche.ResourceType(s.world, id); typ == v.typ {
			if added := reflect.ValueOf(s.world.Resources().Get(id)); added.IsValid() && added.Type() == reflect.PointerTo(typ) && !added.IsNil() {
				return added.UnsafePointer(), nil
			}
			ids = nil
		}
	}
	if len(ids) == MaxResourceTypes {
		return nil, fmt.Errorf("ecs: %v is past the limit of %d resource types in a world; merge some into one struct", v.typ, MaxResourceTypes)
	}
	at := v.alloc(1)
	s.setResource(v, at)
	return at, nil
}

func (s *storage) setResource(v *valueType, at unsafe.Pointer) {
	id, resources := arche.ResourceTypeID(s.world, v.typ), s.world.Resources()
	if resources.Has(id) {
		resources.Remove(id)
	}
	resources.Add(id, v.reflected(at).Addr().Interface())
}

// Arche lends the real Arche world to fn, without copying. Its queries see
// exactly the live entities, and it is locked: values can be read and written,
// but creating, removing or registering a component type through it panics.
// Neither the pointer nor Arche's handles may outlive the call.
//
// To this world fn is a loop, so it may spawn and despawn here. The call takes
// time in proportion to the parked rows, and may allocate. It panics inside a loop.
func (w *World) Arche(fn func(*arche.World)) {
	if err := w.checkOutsideLoop("Arche"); err != nil {
		panic(err.Error())
	}
	s := &w.storage
	s.register(w.components)
	var undo []func(bool)
	for _, t := range w.archetypes() {
		if t.rows.Len() < t.rows.Cap() {
			undo = append(undo, s.dropParked(t))
		}
	}
	lock := s.world.Query(arche.All())
	w.enter()
	defer w.unwind(0)
	defer func() {
		s.world.SetListener(nil)
		for _, v := range w.resources {
			s.setResource(v, v.resource)
		}
		usable := s.unlock(&lock)
		for _, restore := range undo {
			restore(usable)
		}
		if !usable {
			w.rebuild(func(t *table) int { return t.rows.Cap() })
		}
	}()
	fn(s.world)
}

// dropParked removes t's parked rows from Arche, and returns the way back.
func (s *storage) dropParked(t *table) (restore func(inArche bool)) {
	live, parked := t.rows.Len(), t.rows.Cap()-t.rows.Len()
	kept := map[*column]unsafe.Pointer{}
	for _, c := range t.sized.other {
		if c.keeps {
			kept[c] = c.alloc(parked)
			c.assign(kept[c], c.row(live), parked)
			c.zero(c.row(live), parked)
		}
	}
	exactly := arche.All(t.archetype.ids...).Exclusive()
	query := s.world.Query(&exactly)
	tail := make([]arche.Entity, 0, parked)
	for more := query.Step(live + 1); more; more = query.Next() {
		tail = append(tail, query.Entity())
	}
	for i := range tail {
		s.world.RemoveEntity(tail[len(tail)-1-i])
	}
	return func(inArche bool) {
		if inArche {
			s.append(t, live, live+parked)
		}
		for c, values := range kept {
			c.assign(c.row(live), values, parked)
		}
	}
}

// unlock reports whether the Arche world can be written again. It cannot if the
// borrower left a query open.
func (s *storage) unlock(lock *arche.Query) bool {
	defer func() { _ = recover() }() // a borrower's second Close may have released it
	lock.Close()
	return !s.world.IsLocked()
}
