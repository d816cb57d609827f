// Package value allocates, copies, compares and clears values of a Go type that is known
// only at run time. It may not know what the values are for: no tables,
// entities, events or files.
//
// Every function here that takes a pointer trusts it to point into memory that
// was allocated as the Type's Go type. That is why the casts are sound.
package value

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/pools"
)

// Type is one Go type and the operations on its values. They go through typed
// assignments, since a copy of raw bytes would hide pointers from the collector.
type Type struct {
	// Alloc returns an array of n zero values.
	Alloc func(n int) unsafe.Pointer
	// Assign is Go's assignment for n values, which may overlap.
	Assign func(dst, src unsafe.Pointer, n int)
	// Zero clears n values.
	Zero func(at unsafe.Pointer, n int)
	// Clone makes n values equal to others, with which they then share nothing that they own.
	Clone func(dst, src unsafe.Pointer, n int)
	// Move takes one value to dst and leaves src, which may be dst, fit to park.
	Move func(dst, src unsafe.Pointer)

	Layout *layout.Type
	// These repeat the layout's, for the paths on which one more load counts. A Deep
	// value has buffers of its own: it is cloned into, or swapped, and never assigned over.
	Reflect        reflect.Type
	Size           uintptr
	Pointers, Deep bool
	// HasDefaults is set if FillDefaults has work to do.
	HasDefaults bool

	// Name is what saves know the type by. Unsaved and Local are as the world was told.
	Name           string
	Unsaved, Local bool

	copier *Copier
	// Put sends a Deep value through these two. The first stops it escaping to
	// the heap. The second stops a clone from overwriting a buffer that its source
	// shares with its target.
	incoming, private unsafe.Pointer
	specialised       bool

	fill     func(unsafe.Pointer) // the type's own FillDefaults
	filledAt uintptr              // the offset of the bool that says it has run
}

// New returns a Type whose operations use reflection, until [Specialise].
func New(typ reflect.Type, copier *Copier) (*Type, error) {
	if method, found := typ.MethodByName("CopyFrom"); found && method.Type == reflect.FuncOf([]reflect.Type{typ, reflect.PointerTo(typ)}, nil, false) {
		return nil, fmt.Errorf("the CopyFrom of %v has a value receiver, so it would copy into a temporary; declare it on *%[1]v", typ)
	}
	l := layout.Of(typ)
	t := &Type{Layout: l, Reflect: typ, Size: l.Size, Pointers: l.Pointers, Deep: l.Deep, Name: FullName(typ), copier: copier}
	t.Alloc = func(n int) unsafe.Pointer { return reflect.MakeSlice(reflect.SliceOf(typ), n, n).UnsafePointer() }
	t.Assign, t.Zero = t.assignBytes, t.zeroBytes
	if t.Pointers {
		t.Assign, t.Zero = t.assignByReflection, t.zeroByReflection
	}
	t.Clone, t.Move = t.Assign, t.moveInSteps
	if t.Deep {
		t.incoming, t.private = t.Alloc(1), t.Alloc(1)
		t.Clone = func(dst, src unsafe.Pointer, n int) { copier.cloneAll(l, dst, src, n) }
	}
	return t, t.findDefaults()
}

// FullName returns a type's import path and name.
func FullName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
}

// The compiler puts a temporary on the heap if it is large enough.
const largeValue = 1024

// Specialise gives t, whose Go type is T, operations that the compiler wrote.
func Specialise[T any](t *Type) {
	if t.specialised {
		return
	}
	t.specialised = true
	t.Alloc = func(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) }
	t.Assign = func(dst, src unsafe.Pointer, n int) { copy(View[T](dst, n), View[T](src, n)) }
	t.Zero = func(at unsafe.Pointer, n int) { clear(View[T](at, n)) }
	if !t.Deep {
		t.Clone = t.Assign
	}
	switch {
	case t.Size > largeValue || t.Deep && t.Layout.Borrows:
	case t.Deep:
		t.Move = func(dst, src unsafe.Pointer) { *(*T)(dst), *(*T)(src) = *(*T)(src), *(*T)(dst) }
	default:
		t.Move = func(dst, src unsafe.Pointer) {
			var zero T
			*(*T)(dst) = *(*T)(src)
			*(*T)(src) = zero
		}
	}
}

func (t *Type) assignBytes(dst, src unsafe.Pointer, n int) { copy(t.Bytes(dst, n), t.Bytes(src, n)) }
func (t *Type) zeroBytes(at unsafe.Pointer, n int)         { clear(t.Bytes(at, n)) }

// assignByReflection goes upwards, so dst may overlap src only from below.
func (t *Type) assignByReflection(dst, src unsafe.Pointer, n int) {
	for i := range n {
		t.Value(t.At(dst, i)).Set(t.Value(t.At(src, i)))
	}
}

func (t *Type) zeroByReflection(at unsafe.Pointer, n int) {
	for i := range n {
		t.Value(t.At(at, i)).SetZero()
	}
}

func (t *Type) moveInSteps(dst, src unsafe.Pointer) {
	if !t.Deep {
		t.Assign(dst, src, 1)
		t.Zero(src, 1)
		return
	}
	t.Assign(t.incoming, dst, 1)
	t.Assign(dst, src, 1)
	t.Assign(src, t.incoming, 1)
	t.Zero(t.incoming, 1)
	letGo(t.Layout, src)
}

// Raw reports whether the values may be copied as bytes.
func (t *Type) Raw() bool { return !t.Pointers && !t.Deep }

// MaxCount is the most values that one array may hold.
func (t *Type) MaxCount() int { return min(pools.MaxSize, pools.MaxBytes/max(1, int(t.Size))) }

// Batch is how many values to make room for at once where there may be only one:
// usual, which is a power of two, or a lower one if they are large.
func (t *Type) Batch(usual int) int {
	for usual > 1 && uintptr(usual) > batchBytes/max(1, t.Size) {
		usual /= 2
	}
	return usual
}

const batchBytes = 64 << 10

// At returns element i, which must exist, of the array at base.
func (t *Type) At(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*t.Size)
}

// Bytes returns the memory of n values. Only a Raw type may be written through it.
func (t *Type) Bytes(at unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(at), uintptr(n)*t.Size)
}

// Value returns the value at p, addressable.
func (t *Type) Value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Reflect, p).Elem() }

// IsZero reports whether every byte of the value at p is 0.
func (t *Type) IsZero(p unsafe.Pointer) bool {
	return bytes.Count(t.Bytes(p, 1), []byte{0}) == int(t.Size)
}

// Park lets go of what n unused values point to. Deep values hold on to their
// buffers, for the next value that is cloned into them.
func (t *Type) Park(base unsafe.Pointer, from, n int) {
	if t.Pointers && !t.Deep && n > 0 {
		t.Zero(t.At(base, from), n)
	}
	for i := 0; t.Deep && t.Layout.Borrows && i < n; i++ {
		letGo(t.Layout, t.At(base, from+i))
	}
}

// MoveAll is Move for n values, except that the caller parks what it leaves. dst
// may overlap src from below.
func (t *Type) MoveAll(dst, src unsafe.Pointer, n int) {
	if !t.Deep {
		t.Assign(dst, src, n)
		return
	}
	for i := range n {
		t.Move(t.At(dst, i), t.At(src, i))
	}
}

// Fill clones one value into n, of which there is at least one.
func (t *Type) Fill(dst, one unsafe.Pointer, n int) {
	if t.Deep {
		for i := range n {
			t.Clone(t.At(dst, i), one, 1)
		}
		return
	}
	if t.Size <= 64 && n > 4 && t.IsZero(one) {
		t.Zero(dst, n)
		return
	}
	t.Assign(dst, one, 1)
	for done := 1; done < n; {
		// With this cap the source stays in the first-level cache.
		step := min(done, n-done, 512)
		t.Assign(t.At(dst, done), dst, step)
		done += step
	}
}

// Put writes a caller's value to dst. It is Clone for a value that may share
// its buffers with dst, and it fills in the defaults.
func Put[T any](t *Type, dst unsafe.Pointer, v T) {
	if !t.Deep {
		*(*T)(dst) = v
		t.FillDefaults(dst, 1)
		return
	}
	*(*T)(t.incoming) = v
	t.putIncoming(dst)
}

// PutFrom is Put for the value at src.
func (t *Type) PutFrom(dst, src unsafe.Pointer) {
	if !t.Deep {
		t.Assign(dst, src, 1)
		t.FillDefaults(dst, 1)
		return
	}
	t.Assign(t.incoming, src, 1)
	t.putIncoming(dst)
}

func (t *Type) putIncoming(dst unsafe.Pointer) {
	t.Clone(t.private, t.incoming, 1)
	t.Zero(t.incoming, 1)
	t.Clone(dst, t.private, 1)
	letGo(t.Layout, t.private)
	t.FillDefaults(dst, 1)
}

// View returns the n values of type T at p.
func View[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

// Cell returns element i of the array of T at base.
func Cell[T any](base unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(base, uintptr(i)*unsafe.Sizeof(*(*T)(nil))))
}
