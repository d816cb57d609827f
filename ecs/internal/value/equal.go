package value

import (
	"bytes"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Equal compares a clone with any value. It ignores padding, and compares floats by
// their bits, what a value owns by its contents, and the rest by address. Nil
// equals empty, as CopyFrom may not tell them apart.
func (t *Type) Equal(clone, other unsafe.Pointer) bool { return t.copier.equal(t.Layout, clone, other) }

func (c *Copier) equal(t *layout.Type, a, b unsafe.Pointer) bool {
	if t.Dense {
		return equalBytes(a, b, int(t.Size))
	}
	switch t.Kind {
	case layout.String:
		return *(*string)(a) == *(*string)(b)
	case layout.Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !c.equal(f.Layout, f.In(a), f.In(b)) {
				return false
			}
		}
		return true
	case layout.Array, layout.Slice:
		x, n := t.Elements(a)
		y, m := t.Elements(b)
		return n == m && c.equalElements(t.Elem, x, y, n)
	case layout.Map:
		return c.equalMaps(t, a, b)
	case layout.Interface:
		x, inA := t.Held(a)
		y, inB := t.Held(b)
		return x == y && (inA == inB || c.equal(x, inA, inB))
	case layout.Owned:
		x, y := layout.Target(a), layout.Target(b)
		return x == y || x != nil && y != nil && c.equal(t.Elem, x, y)
	}
	return equalBytes(a, b, int(min(t.Size, unsafe.Offsetof(layout.SliceHeader{}.Cap))))
}

func equalBytes(a, b unsafe.Pointer, n int) bool {
	return bytes.Equal(View[byte](a, n), View[byte](b, n))
}

func (c *Copier) equalElements(t *layout.Type, a, b unsafe.Pointer, n int) bool {
	if t.Dense {
		return equalBytes(a, b, n*int(t.Size))
	}
	for i := range n {
		if !c.equal(t, t.At(a, i), t.At(b, i)) {
			return false
		}
	}
	return true
}

func (c *Copier) equalMaps(t *layout.Type, a, b unsafe.Pointer) bool {
	theirs := t.Value(b)
	return t.Value(a).Len() == theirs.Len() && c.eachEntry(t, a, func(e *entry) bool {
		other := theirs.MapIndex(e.key)
		if !other.IsValid() {
			return false
		}
		e.other.Set(other)
		return c.equal(t.Elem, e.elem.Addr().UnsafePointer(), e.other.Addr().UnsafePointer())
	})
}
