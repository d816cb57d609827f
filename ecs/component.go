package ecs

import (
	"cmp"
	"fmt"
	"unsafe"
)

// component is a valueType in its role as a column.
type component struct {
	// bases holds, by table index, the start of this component's column, or nil.
	bases []unsafe.Pointer
	*valueType
	index int
	edges []*edge // by table index: the move that adds it or removes it

	onAdd, onRemove hooks
	pending         buffer // the values of adds that wait for the loop's end
	// A caller's value of a type with CopyFrom goes through these two: incoming
	// keeps it from escaping to the heap, and private keeps CopyFrom from
	// clearing a map that its source shares with its target.
	incoming, private unsafe.Pointer
}

func componentOf[T any](w *World) (*component, error) { return w.register(typeOf[T](w)) }

func (w *World) register(v *valueType) (*component, error) {
	if v.component != nil {
		return v.component, nil
	}
	w.mustBeThawed()
	if len(w.components) == MaxComponentTypes {
		return nil, fmt.Errorf("ecs: %v is past the limit of %d component types in a world; merge some, or use a field in place of a tag", v.typ, MaxComponentTypes)
	}
	if err := checkStorable(v.typ); err != nil {
		return nil, err
	}
	c := &component{valueType: v, index: len(w.components), bases: make([]unsafe.Pointer, len(w.tables))}
	if v.keeps {
		c.incoming, c.private = v.alloc(1), v.alloc(1)
	}
	v.component = c
	w.components = append(w.components, c)
	return c, nil
}

// put writes a caller's value to dst, which is a T of c's type.
func put[T any](c *component, dst unsafe.Pointer, value T) {
	if !c.keeps {
		*(*T)(dst) = value
		return
	}
	*(*T)(c.incoming) = value
	c.absorb(dst)
}

func (c *component) absorb(dst unsafe.Pointer) {
	c.clone(c.private, c.incoming, 1)
	c.zero(c.incoming, 1)
	c.clone(dst, c.private, 1)
}

// compareComponents orders by type name, so that the order of columns and of
// tables does not depend on which was used first. That can differ after a
// rollback, or in the process that loads a save.
func compareComponents(a, b *component) int {
	if a == b {
		return 0
	}
	return cmp.Or(cmp.Compare(a.typ.PkgPath(), b.typ.PkgPath()), cmp.Compare(a.typ.String(), b.typ.String()), cmp.Compare(a.index, b.index))
}

// mask is a set of components.
type mask [4]uint64

func (m *mask) has(c *component) bool { return m[c.index>>6]>>(c.index&63)&1 != 0 }
func (m *mask) add(c *component)      { m[c.index>>6] |= 1 << (c.index & 63) }
func (m *mask) toggle(c *component)   { m[c.index>>6] ^= 1 << (c.index & 63) }

func (m *mask) and(o *mask) mask { return mask{m[0] & o[0], m[1] & o[1], m[2] & o[2], m[3] & o[3]} }

// mustBeDistinct panics if the type arguments of a query or spawner repeat.
func mustBeDistinct(what string, components []*component) {
	var seen mask
	for _, c := range components {
		if seen.has(c) {
			panic(fmt.Sprintf("ecs: a %s lists %v twice; name each component type once", what, c.typ))
		}
		seen.add(c)
	}
}
