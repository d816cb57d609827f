package ecs

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/pools"
)

// valueType is what a world knows of one Go type, whether it serves as a
// component, a resource or an event.
type valueType struct {
	ops
	typ      reflect.Type
	size     uintptr
	pointers bool // the collector must see every write
	// keeps is set for a type with CopyFrom. Each value then owns its buffers:
	// it is cloned into, or swapped, and never assigned over.
	keeps   bool
	buffers []bufferField // the slices and maps, which copies must not share

	name    string // in saves
	unsaved bool

	component *component
	resource  unsafe.Pointer
	queue     *queue
}

// ops are the typed operations on n values at a time. Going through Go
// assignments keeps the write barriers that a copy of raw bytes would lose.
type ops struct {
	alloc  func(n int) unsafe.Pointer
	assign func(dst, src unsafe.Pointer, n int)
	zero   func(at unsafe.Pointer, n int)
	// clone makes dst equal to src, which stays as it is.
	clone func(dst, src unsafe.Pointer, n int)
	// move takes one value to dst and leaves src, which may be dst, fit to park.
	move func(dst, src unsafe.Pointer)
}

type bufferField struct {
	offset uintptr
	path   string
}

type copier[T any] interface{ CopyFrom(src *T) }

// The casts below are sound because a valueType is only ever given pointers
// into memory that was allocated as T.
func typeOf[T any](w *World) *valueType {
	typ := reflect.TypeFor[T]()
	if v := w.types[typ]; v != nil {
		return v
	}
	w.mustBeThawed()
	v := &valueType{typ: typ, size: typ.Size(), pointers: holdsPointers(typ), name: fullName(typ)}
	v.alloc = func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) }
	v.assign = func(dst, src unsafe.Pointer, n int) { copy(view[T](dst, n), view[T](src, n)) }
	v.zero = func(at unsafe.Pointer, n int) { clear(view[T](at, n)) }
	v.clone = v.assign
	v.move = func(dst, src unsafe.Pointer) {
		var zero T
		*(*T)(dst) = *(*T)(src)
		*(*T)(src) = zero
	}
	if _, v.keeps = any((*T)(nil)).(copier[T]); v.keeps {
		keepBuffers[T](v)
	} else {
		v.buffers = findBuffers(typ, 0, "")
	}
	if v.size > largeValue {
		v.moveWithoutTemporaries()
	}
	w.types[typ] = v
	return v
}

func keepBuffers[T any](v *valueType) {
	if _, byValue := any(*new(T)).(copier[T]); byValue {
		panic(fmt.Sprintf("ecs: the CopyFrom of %v has a value receiver, so it would copy into a temporary; declare it on *%[1]v", v.typ))
	}
	// A method expression, since asserting to the interface at each call can allocate.
	method, _ := reflect.TypeFor[*T]().MethodByName("CopyFrom")
	copyFrom := method.Func.Interface().(func(dst, src *T))
	v.clone = func(dst, src unsafe.Pointer, n int) {
		to, from := view[T](dst, n), view[T](src, n)
		for i := range to {
			copyFrom(&to[i], &from[i])
		}
	}
	v.move = func(dst, src unsafe.Pointer) { *(*T)(dst), *(*T)(src) = *(*T)(src), *(*T)(dst) }
}

// The compiler puts a large enough temporary on the heap.
const largeValue = 1024

func (v *valueType) moveWithoutTemporaries() {
	spare := v.alloc(1)
	v.move = func(dst, src unsafe.Pointer) {
		if v.keeps {
			v.assign(spare, dst, 1)
		}
		v.assign(dst, src, 1)
		v.assign(src, spare, 1)
	}
}

func fullName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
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

// checkClonable refuses n values whose clones would share a slice or map.
func (v *valueType) checkClonable(base unsafe.Pointer, n int) error {
	for _, f := range v.buffers {
		for i := range n {
			// The first word of a slice or map is nil exactly when it is nil.
			if *(*unsafe.Pointer)(unsafe.Add(v.at(base, i), f.offset)) != nil {
				return fmt.Errorf("ecs: %v%s holds a slice or map that copies would share; give *%[1]v a method CopyFrom(src *%[1]v) that copies its contents", v.typ, f.path)
			}
		}
	}
	return nil
}

// maxCount is the most values that one array may hold.
func (v *valueType) maxCount() int { return min(pools.MaxSize, pools.MaxBytes/max(1, int(v.size))) }

// at returns element i, which must exist, of the array at base.
func (v *valueType) at(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*v.size)
}

// park lets go of what n values point to, unless they keep their buffers.
func (v *valueType) park(base unsafe.Pointer, from, n int) {
	if v.pointers && !v.keeps && n > 0 {
		v.zero(v.at(base, from), n)
	}
}

// fill clones one value into n.
func (v *valueType) fill(dst, value unsafe.Pointer, n int) {
	if v.keeps {
		for i := range n {
			v.clone(v.at(dst, i), value, 1)
		}
		return
	}
	v.assign(dst, value, 1)
	for done := 1; done < n; {
		// The cap keeps the source in the first-level cache.
		step := min(done, n-done, 512)
		v.assign(v.at(dst, done), dst, step)
		done += step
	}
}

// isZero reports whether every byte of the value at p is 0. Reading a pointer
// as bytes is harmless.
func (v *valueType) isZero(p unsafe.Pointer) bool {
	return bytes.Count(view[byte](p, int(v.size)), []byte{0}) == int(v.size)
}

// reflected returns the value at p, addressable.
func (v *valueType) reflected(p unsafe.Pointer) reflect.Value { return reflect.NewAt(v.typ, p).Elem() }

// buffer is a growable array of one valueType, outside any table.
type buffer struct {
	base     unsafe.Pointer
	len, cap int
}

// setLen keeps the first values, and parks those that it cuts off.
func (b *buffer) setLen(v *valueType, n int) {
	if n > b.cap {
		size := max(n+n/8, min(2*b.cap, 1024))
		grown := v.alloc(size)
		v.assign(grown, b.base, b.cap)
		b.base, b.cap = grown, size
	}
	v.park(b.base, n, b.len-n)
	b.len = n
}

// store makes b a clone of n values.
func (b *buffer) store(v *valueType, src unsafe.Pointer, n int) {
	b.setLen(v, n)
	v.clone(b.base, src, n)
}
