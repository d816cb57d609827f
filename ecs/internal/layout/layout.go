// Package layout describes what the values of a Go type are made of, and which of
// those parts a value owns. Copying, comparing, hashing and saving all follow
// this one description, so they cannot disagree. It may not know what they do with
// it, and imports nothing of this module.
//
// A function here that takes a pointer trusts it to point to a value of the
// described type. That is why the casts are sound.
package layout

import (
	"reflect"
	"unsafe"
)

// Kind is what a part of a value is.
type Kind uint8

// The kinds. An Array, Slice, Map or Owned has its contents as its own.
const (
	Number Kind = iota // or a bool
	String
	Array
	Struct
	Slice
	Map
	Owned     // a pointer in or below a field that is tagged ecs:"owned"
	Untagged  // any other pointer that could be followed
	Interface // see Type.Held
	Ref       // a reference that is copied as it is and compared by address, such as a func
)

// MaxDepth is how many references deep a value that contains its own type is
// followed. One that goes deeper is taken to be a cycle.
const MaxDepth = 10_000

// ByName marks a struct that pointers refer to by its field "name", as they do to a pool.
type ByName struct{}

// Type is the description of one Go type. It is never written once it is made.
type Type struct {
	Reflect reflect.Type
	Kind    Kind
	Size    uintptr
	// Elem is the element of an Array, Slice or Map, or what a pointer leads to. It
	// is nil for an unsafe.Pointer.
	Key, Elem *Type
	Len       int     // of an Array
	Fields    []Field // of a Struct, but for the blank ones
	// CopyFrom is the type's own way to copy a value, or nil.
	CopyFrom func(dst, src unsafe.Pointer)

	// Pointers is set if the collector must see every write.
	Pointers bool
	// Dense is set if every byte is part of a number or bool.
	Dense bool
	// Deep is set if a copy is more than an assignment.
	Deep bool
	// Doubtful is set if a value may be unfit to copy, for an untagged pointer or a cycle.
	Doubtful bool
	// Borrows is set if a value may refer to what it does not own.
	Borrows bool
	// HasShared is set if a field at any depth is Shared.
	HasShared bool
	// Recursive is set if a part may lead to another of this type.
	Recursive bool
	// Data is set if a value means the same in another process: nothing that is
	// state in it, at any depth, is a func, a channel, an interface or an address.
	Data bool
	// Named is set for a pointer to a struct that is marked [ByName].
	Named bool

	rule       rule
	nameOffset uintptr
	immutable  bool // its pointers lead to what never changes
	direct     bool // an interface holds it in place of a pointer to it
}

// Field is one field of a struct.
type Field struct {
	reflect.StructField
	Layout *Type
	// Shared is set by the tag ecs:"shared".
	Shared bool
	// State is set if it counts in checksums and saves: it is neither Shared nor tagged cbor:"-".
	State bool
}

// In returns the field of the struct at p.
func (f *Field) In(p unsafe.Pointer) unsafe.Pointer { return unsafe.Add(p, f.Offset) }

// SliceHeader is how any slice lies in memory.
type SliceHeader struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// At returns element i, which must exist, of the array of t at base.
func (t *Type) At(base unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(base, uintptr(i)*t.Size)
}

// Value returns the value at p, addressable, even if it is an unexported field.
func (t *Type) Value(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Reflect, p).Elem() }

// Elements returns the array that the Array or Slice at p stands for.
func (t *Type) Elements(p unsafe.Pointer) (first unsafe.Pointer, n int) {
	if t.Kind == Array {
		return p, t.Len
	}
	return (*SliceHeader)(p).Data, (*SliceHeader)(p).Len
}

// Target returns the first word of the reference at p, which is nil exactly when that is.
func Target(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

// Name returns the name of what the Named pointer at p, which is not nil, leads to.
func (t *Type) Name(p unsafe.Pointer) string { return *(*string)(unsafe.Add(Target(p), t.nameOffset)) }

// Held returns what the Interface at p holds, which is under the same tags, or nil.
// The value may be written only if InPlace is true of its type.
func (t *Type) Held(p unsafe.Pointer) (*Type, unsafe.Pointer) {
	if Target(p) == nil {
		return nil, nil
	}
	held, word := cached(t.Value(p).Elem().Type(), t.rule), unsafe.Add(p, unsafe.Sizeof(p))
	if held.direct {
		return held, word
	}
	return held, Target(word)
}

// InPlace reports whether an interface holds a value of the type in its own memory.
func (t *Type) InPlace() bool { return t.direct }
