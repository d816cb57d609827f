package ecs

import (
	"errors"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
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
// only that way, and the next entity in a row reuses the buffers.
func Value[T any](v T) ComponentValue { return ComponentValue{componentOf[T], unsafe.Pointer(&v)} }

// Prefab lists the components that each entity of a pool starts with. A later
// value of a type overrides an earlier one.
type Prefab []ComponentValue

// resolve returns the table for the values, and for each of its columns a
// column of one row that points at the value.
func resolve(w *World, values []ComponentValue, into []table.Column) (*table.Table, []table.Column, error) {
	var shape table.Shape
	for _, v := range values {
		if v.component == nil {
			return nil, nil, errors.New("a ComponentValue is zero; make it with ecs.Value")
		}
		c, err := v.component(w)
		if err != nil {
			return nil, nil, err
		}
		shape.Columns.Add(c.Component)
	}
	t, err := w.store.TableOf(shape)
	if err != nil {
		return nil, nil, err
	}
	into = append(into, t.Columns...)
	for _, v := range values {
		c := must(v.component(w))
		for i := range into {
			if into[i].Component == c.Component {
				into[i].Base = v.value
			}
		}
	}
	return t, into, nil
}
