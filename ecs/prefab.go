package ecs

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// ComponentValue is one component's value, made by [Value], or room for one, made by [Spare].
type ComponentValue struct {
	key   typeKey
	value unsafe.Pointer // to a value of that type; nil for a spare
}

// Value wraps a component for a [Prefab] or for [World.Spawn]. It goes by the
// static type of v, so a value held in an any needs [ValueOf].
//
// Any Go type is a component. A value owns its slices and maps, at any depth: the
// world copies them into the receiver's buffers, and the next entity in a row
// reuses those. A pointer needs a tag on its field, or it is an error in a prefab
// or a snapshot. With `ecs:"owned"` each copy has its own of what the field leads
// to. With `ecs:"shared"` copies share it, and checksums and saves leave it out.
//
// A type may copy itself instead, with CopyFrom(src *T) on *T. That copies every
// field into the receiver's own buffers, and does not call the world.
//
// A component may have defaults: a bool field tagged `ecs:"filled"`, and FillDefaults()
// on *T, which does not call the world. If the bool is false, the world calls that and
// sets the bool as the value comes in. For one that was assigned through a pointer, or
// loaded from a save, it does so as the next tick begins.
//
// A func, a *Pool, a time.Time and a [Local] resource need no tag, and an interface
// that holds a pointer does. What an owned pointer leads to must be that field's alone,
// with no cycle, so refer to an element of the value's own slice by its index. A shared
// field is compared by address; a load takes it from the pool's prefab, and a resource
// keeps the one that it has. Warming a pool gives each row the room that the prefab's
// slices and maps have. The same rules hold for resources and links.
//
// To find the values that lack their defaults, each tick reads the bool of every
// component that has one.
func Value[T any](v T) ComponentValue {
	if escape.never {
		escape.sink = v
	}
	return ComponentValue{keyOf[T]{}, unsafe.Pointer(&v)}
}

// escape makes the compiler put on the heap all that a value points to, though
// not the value itself. [borrow] depends on that.
var escape struct {
	never bool
	sink  any
}

// borrow returns values, hidden from escape analysis so that they may stay on the
// caller's stack. They may be copied from, but no pointer to one may be kept.
//
//go:nosplit
//go:norace
//go:nocheckptr
func borrow(values []ComponentValue) []ComponentValue {
	address := uintptr(unsafe.Pointer(unsafe.SliceData(values)))
	return unsafe.Slice(*(**ComponentValue)(unsafe.Pointer(&address)), len(values))
}

// Spare makes room for a T in every row of a [Prefab], whose entities start
// without one, or with one if the prefab also has its [Value]. Set and Remove then
// move no row and allocate nothing, which suits status effects. Nothing else but
// the order of iteration tells a spare from an ordinary component. A prefab may
// have [MaxSpares] of them.
//
// An entity also starts with a T if its spawner names the type. A save still opens if
// other components are spares than when it was made.
//
// A query's All follows a list of the rows that match, which takes 4 bytes a row for
// each combination of spares that queries name. The first loop after a spare has come
// or gone, or an entity has died, reads through the table to make it again. Chunks ends
// a chunk at each row that does not match, so it is faster only if nearly all do. Other
// queries lose no speed.
func Spare[T any]() ComponentValue { return ComponentValue{key: keyOf[T]{}} }

// Prefab lists the components that each entity of a pool starts with. A later
// value of a type overrides an earlier one.
type Prefab []ComponentValue

// recipe is a list of ComponentValue, resolved in one world.
type recipe struct {
	table *table.Table
	place table.Place // of an entity with no pool in the main rows, but for its row
	// components runs beside the list.
	components []*component
	keyTypes   []unsafe.Pointer // does too; nil where the key's type does not tell the component
	absent     table.Marks      // the spares that have no value
	plain      bool             // the list was resolved, and has no spares
}

// fits reports whether r is plain, and the recipe for values too.
func (r *recipe) fits(values []ComponentValue) bool {
	if !r.plain || len(values) != len(r.components) {
		return false
	}
	for i, known := range r.keyTypes {
		if v := &values[i]; v.value == nil || known != v.keyType() && r.components[i].Reflect != v.key.reflected() {
			return false
		}
	}
	return true
}

// keyType returns the word of v.key that names its dynamic type. It takes no call
// to compare, and for a keyOf it tells the component.
func (v *ComponentValue) keyType() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&v.key)) }

// resolve makes r the recipe for values, and reuses r's memory. It is quick when
// they have the same types as the last time.
func (r *recipe) resolve(w *World, values []ComponentValue) (err error) {
	var shape table.Shape
	var given table.Mask
	last := r.components
	r.components, r.keyTypes, r.plain = r.components[:0], r.keyTypes[:0], false
	for i, v := range values {
		var c *component
		if v.key == nil {
			return errors.New("a ComponentValue is zero; make it with ecs.Value")
		} else if i < len(last) && last[i].Reflect == v.key.reflected() {
			c = last[i]
		} else if c, err = v.key.component(w); err != nil {
			return err
		}
		r.components, r.keyTypes = append(r.components, c), append(r.keyTypes, v.keyType())
		if _, dynamic := v.key.(reflectedKey); dynamic {
			r.keyTypes[i] = nil
		}
		if shape.Columns.Add(c.Component); v.value == nil {
			shape.Spares.Add(c.Component)
		} else {
			given.Add(c.Component)
		}
	}
	if r.table == nil || r.table.Shape != shape {
		if r.table, err = w.store.TableOf(shape); err != nil {
			return err
		}
	}
	r.absent, r.plain = r.table.MarksFor(given), shape.Spares == table.Mask{}
	r.place = w.store.NewPlace(&r.table.Block, 0, r.absent)
	return nil
}

// row returns the values as one row of the table's columns, in memory of its own.
// Each is followed by its other forms, if it has defaults.
func (r *recipe) row(values []ComponentValue) ([]table.Column, error) {
	last := map[*table.Component]unsafe.Pointer{}
	for i, v := range values {
		if v.value != nil {
			last[r.components[i].Component] = v.value
		}
	}
	row := slices.Clone(r.table.Columns)
	for i := range row {
		c := &row[i]
		c.Base = c.Alloc(c.Form(value.ForLoads) + 1)
		if given := last[c.Component]; given != nil {
			if err := c.CheckClonable(given, 1); err != nil {
				return nil, err
			}
			c.Roomily(func() { c.MakeForms(c.Base, given) })
		}
	}
	return row, nil
}
