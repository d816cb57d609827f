package value

import (
	"bytes"
	"math"
	"reflect"
	"unsafe"
)

// Comparer reports whether two values of one type are equal.
type Comparer func(a, b unsafe.Pointer) bool

// NewComparer returns a Comparer that ignores padding, compares floats by their
// bits, pointers by address and strings by their contents. It follows slices and
// maps only if t is Deep, and nil then equals empty, as CopyFrom may not tell them apart.
func (t *Type) NewComparer() Comparer {
	return (&comparers{t.Deep, map[reflect.Type]*Comparer{}}).of(t.Reflect)
}

type comparers struct {
	deep bool
	made map[reflect.Type]*Comparer
}

func (c *comparers) of(t reflect.Type) Comparer {
	if later := c.made[t]; later != nil { // t may contain itself
		return func(a, b unsafe.Pointer) bool { return (*later)(a, b) }
	}
	c.made[t] = new(Comparer)
	*c.made[t] = c.build(t)
	return *c.made[t]
}

// sliceHeader is the start of any slice.
type sliceHeader struct {
	data unsafe.Pointer
	len  int
}

func (c *comparers) build(t reflect.Type) Comparer {
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return func(a, b unsafe.Pointer) bool { return *(*string)(a) == *(*string)(b) }
	case kind == reflect.Interface:
		return func(a, b unsafe.Pointer) bool {
			if *(*[2]unsafe.Pointer)(a) == *(*[2]unsafe.Pointer)(b) {
				return true
			}
			x, y := reflect.NewAt(t, a).Elem(), reflect.NewAt(t, b).Elem()
			return sameHeld(x, y)
		}
	case kind == reflect.Slice && c.deep:
		elements := c.elements(t.Elem())
		return func(a, b unsafe.Pointer) bool {
			x, y := (*sliceHeader)(a), (*sliceHeader)(b)
			return x.len == y.len && elements(x.data, y.data, x.len)
		}
	case kind == reflect.Slice:
		return func(a, b unsafe.Pointer) bool { return *(*sliceHeader)(a) == *(*sliceHeader)(b) }
	case kind == reflect.Map && c.deep:
		return c.entries(t)
	case kind == reflect.Array:
		elements, n := c.elements(t.Elem()), t.Len()
		return func(a, b unsafe.Pointer) bool { return elements(a, b, n) }
	case kind == reflect.Struct && !dense(t):
		return c.fields(t)
	}
	size := int(t.Size())
	return func(a, b unsafe.Pointer) bool { return bytes.Equal(View[byte](a, size), View[byte](b, size)) }
}

// sameHeld compares values that interfaces hold, which have no address. Slices
// and maps are not followed there.
func sameHeld(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
		return x.IsValid() == y.IsValid() && !x.IsValid()
	}
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	switch x.Kind() {
	case reflect.Interface:
		return sameHeld(x.Elem(), y.Elem())
	case reflect.Float32, reflect.Float64:
		return sameBits(x.Float(), y.Float())
	case reflect.Complex64, reflect.Complex128:
		return sameBits(real(x.Complex()), real(y.Complex())) && sameBits(imag(x.Complex()), imag(y.Complex()))
	case reflect.Array:
		for i := range x.Len() {
			if !sameHeld(x.Index(i), y.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Struct:
		for i := range x.NumField() {
			if !sameHeld(x.Field(i), y.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Map:
		return x.UnsafePointer() == y.UnsafePointer() && x.Len() == y.Len()
	case reflect.Func:
		return x.IsNil() && y.IsNil()
	}
	return x.Equal(y)
}

// dense reports whether every byte of a t is part of a number or bool.
func dense(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return dense(t.Elem())
	case reflect.Struct:
		var size uintptr
		for f := range t.Fields() {
			if f.Name != "_" && dense(f.Type) {
				size += f.Type.Size()
			}
		}
		return size == t.Size()
	}
	return !holdsPointers(t)
}

func (c *comparers) elements(t reflect.Type) func(a, b unsafe.Pointer, n int) bool {
	size := int(t.Size())
	if dense(t) {
		return func(a, b unsafe.Pointer, n int) bool {
			return bytes.Equal(View[byte](a, n*size), View[byte](b, n*size))
		}
	}
	equal := c.of(t)
	return func(a, b unsafe.Pointer, n int) bool {
		for i := range n {
			if !equal(unsafe.Add(a, i*size), unsafe.Add(b, i*size)) {
				return false
			}
		}
		return true
	}
}

func (c *comparers) fields(t reflect.Type) Comparer {
	var offsets []uintptr
	var parts []Comparer
	for f := range t.Fields() {
		if f.Name != "_" && f.Type.Size() > 0 {
			offsets, parts = append(offsets, f.Offset), append(parts, c.of(f.Type))
		}
	}
	return func(a, b unsafe.Pointer) bool {
		for i, equal := range parts {
			if !equal(unsafe.Add(a, offsets[i]), unsafe.Add(b, offsets[i])) {
				return false
			}
		}
		return true
	}
}

func (c *comparers) entries(t reflect.Type) Comparer {
	equal := c.of(t.Elem())
	return func(a, b unsafe.Pointer) bool {
		x, y := reflect.NewAt(t, a).Elem(), reflect.NewAt(t, b).Elem()
		if x.Len() != y.Len() || x.Len() == 0 {
			return x.Len() == y.Len()
		}
		mine, theirs := reflect.New(t.Elem()), reflect.New(t.Elem())
		for entry := x.MapRange(); entry.Next(); {
			other := y.MapIndex(entry.Key())
			if !other.IsValid() {
				return false
			}
			mine.Elem().SetIterValue(entry)
			if theirs.Elem().Set(other); !equal(mine.UnsafePointer(), theirs.UnsafePointer()) {
				return false
			}
		}
		return true
	}
}
