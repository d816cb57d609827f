package ecs

import (
	"errors"
	"unsafe"
)

// ComponentValue is one component's value, made by [Value].
type ComponentValue struct {
	component func(*World) (*component, error)
	value     unsafe.Pointer // to a value of that component's type
}

// Value wraps a component for a [Prefab] or for [World.Spawn].
//
// Any Go type is a component. Its copies share what its pointers, funcs and
// interfaces refer to, but must not share slices or maps. A type that holds
// those defines CopyFrom(src *T) on *T, which copies every field into the
// receiver's own buffers and does not call the world. The world then copies it
// only that way, and a parked row keeps its buffers for the next entity.
func Value[T any](v T) ComponentValue { return ComponentValue{componentOf[T], unsafe.Pointer(&v)} }

// Prefab lists the components that each entity of a pool starts with. A later
// value of a type overrides an earlier one.
type Prefab []ComponentValue

// resolve returns the table for the values, and for each of its columns a
// column of one row that points at the value.
func (w *World) resolve(values []ComponentValue, into []column) (*table, []column, error) {
	var m mask
	for _, v := range values {
		if v.component == nil {
			return nil, nil, errors.New("ecs: a ComponentValue is zero; make it with ecs.Value")
		}
		c, err := v.component(w)
		if err != nil {
			return nil, nil, err
		}
		m.add(c)
	}
	t, err := w.tableOf(m)
	if err != nil {
		return nil, nil, err
	}
	into = append(into, t.columns...)
	for _, v := range values {
		c := must(v.component(w))
		for i := range into {
			if into[i].component == c {
				into[i].base = v.value
			}
		}
	}
	return t, into, nil
}
