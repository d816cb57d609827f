package value

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A value's buffers are its slices and maps, which its copies must not share.

type bufferField struct {
	offset uintptr
	path   string
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.String, reflect.Slice, reflect.Map,
		reflect.Func, reflect.Chan, reflect.Interface:
		return true
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if holdsPointers(f.Type) {
				return true
			}
		}
	}
	return false
}

func findBuffers(t reflect.Type, offset uintptr, path string) (found []bufferField) {
	switch t.Kind() {
	case reflect.Slice, reflect.Map:
		return []bufferField{{offset, path}}
	case reflect.Array:
		inElement := findBuffers(t.Elem(), offset, path)
		for i := 0; len(inElement) > 0 && i < t.Len(); i++ {
			for _, f := range inElement {
				found = append(found, bufferField{f.offset + uintptr(i)*t.Elem().Size(), f.path})
			}
		}
	case reflect.Struct:
		for f := range t.Fields() {
			found = append(found, findBuffers(f.Type, offset+f.Offset, path+"."+f.Name)...)
		}
	}
	return found
}

// AlwaysClonable reports whether CheckClonable accepts every value.
func (t *Type) AlwaysClonable() bool { return len(t.buffers) == 0 }

// Clonable reports whether CheckClonable accepts n values, without allocating.
func (t *Type) Clonable(base unsafe.Pointer, n int) bool { return t.sharedBuffer(base, n) == nil }

// CheckClonable refuses n values whose clones would share a slice or map.
func (t *Type) CheckClonable(base unsafe.Pointer, n int) error {
	if f := t.sharedBuffer(base, n); f != nil {
		return fmt.Errorf("%v%s holds a slice or map that copies would share; give *%[1]v a method CopyFrom(src *%[1]v) that copies its contents", t.Reflect, f.path)
	}
	return nil
}

func (t *Type) sharedBuffer(base unsafe.Pointer, n int) *bufferField {
	for j, f := range t.buffers {
		for i := range n {
			// The first word of a slice or map is nil exactly when it is nil.
			if *(*unsafe.Pointer)(unsafe.Add(t.At(base, i), f.offset)) != nil {
				return &t.buffers[j]
			}
		}
	}
	return nil
}

// Widen makes the buffers of n Deep values as large as those of model, and
// leaves their contents as they are.
func (t *Type) Widen(base unsafe.Pointer, n int, model unsafe.Pointer) {
	t.Clone(t.private, model, 1)
	for i := range n {
		t.Clone(t.private, t.At(base, i), 1)
		t.Clone(t.At(base, i), model, 1)
		t.Clone(t.At(base, i), t.private, 1)
	}
}

// Covers reports whether every buffer of the value at a is at least as long as
// the same buffer of the value at b. A value that has been a clone of a then has
// room for a clone of b. In doubt, it reports false.
func (t *Type) Covers(a, b unsafe.Pointer) bool {
	steps := 1 << 16 // pointers may lead round in a circle
	return covers(t.Value(a), t.Value(b), &steps)
}

func covers(a, b reflect.Value, steps *int) bool {
	if *steps--; *steps < 0 {
		return false
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		if b.IsNil() || a.IsNil() {
			return b.IsNil()
		}
		if a.Kind() == reflect.Pointer && a.Pointer() == b.Pointer() {
			return true
		}
		return a.Elem().Type() == b.Elem().Type() && covers(a.Elem(), b.Elem(), steps)
	case reflect.Slice, reflect.Map:
		if a.Len() < b.Len() || a.IsNil() && !b.IsNil() {
			return false
		}
		if a.Kind() == reflect.Map { // a clone makes its elements' buffers anew in any case
			return true
		}
		fallthrough
	case reflect.Array:
		for i, nested := 0, holdsPointers(a.Type().Elem()); nested && i < b.Len(); i++ {
			if !covers(a.Index(i), b.Index(i), steps) {
				return false
			}
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if !covers(a.Field(i), b.Field(i), steps) {
				return false
			}
		}
	}
	return true
}
