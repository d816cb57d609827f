package value

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// bufferAt returns the slice, map or owned pointer at p. The last two count as holding one element.
func bufferAt(t *layout.Type, p unsafe.Pointer) layout.SliceHeader {
	if t.Kind == layout.Slice {
		return *(*layout.SliceHeader)(p)
	}
	return layout.SliceHeader{Data: layout.Target(p), Len: 1, Cap: 1}
}

func setBuffer(t *layout.Type, p unsafe.Pointer, b layout.SliceHeader) {
	if t.Kind == layout.Slice {
		*(*layout.SliceHeader)(p) = b
	} else {
		*(*unsafe.Pointer)(p) = b.Data
	}
}

// identity is the address of a buffer's last byte, which slices of one array have
// in common. It is 0 for a buffer with no bytes.
func identity(t *layout.Type, b layout.SliceHeader) uintptr {
	size := uintptr(b.Cap) * t.Elem.Size
	if t.Kind == layout.Map {
		size = 1
	}
	if b.Data == nil || size == 0 {
		return 0
	}
	return uintptr(b.Data) + size - 1
}

// take reports whether a buffer has bytes, and no other receiver has taken it.
func (c *Copier) take(t *layout.Type, b layout.SliceHeader) bool {
	id := identity(t, b)
	return id != 0 && c.taken.Add(id)
}

// spareBytes is how far a slice's spare capacity counts as room that was asked for.
// A larger one is more likely the rest of an array that it was cut from.
const spareBytes = 4096

func roomOf(t *layout.Type, b layout.SliceHeader) int {
	return min(b.Cap, max(b.Len, spareBytes/max(1, int(t.Elem.Size))))
}

// need is the capacity that a clone of b must have.
func (c *Copier) need(t *layout.Type, b layout.SliceHeader) int {
	if c.roomy {
		return roomOf(t, b)
	}
	return b.Len
}

// nothing is where a buffer with no bytes lies, when it must not be nil.
var nothing uint64

// newBuffer returns a buffer for n elements in place of old, which is too small or
// none. It may write to dst.
func (c *Copier) newBuffer(t *layout.Type, dst unsafe.Pointer, old layout.SliceHeader, n int) layout.SliceHeader {
	if t.Kind != layout.Map && uintptr(n)*t.Elem.Size == 0 {
		return layout.SliceHeader{Data: unsafe.Pointer(&nothing), Cap: n}
	}
	if old.Data == nil {
		if old = c.reuse(t); old.Cap >= n {
			return old
		}
	}
	switch v := t.Value(dst); t.Kind {
	case layout.Map:
		v.Set(reflect.MakeMap(t.Reflect))
	case layout.Owned:
		*(*unsafe.Pointer)(dst) = reflect.New(t.Elem.Reflect).UnsafePointer()
	default:
		old.Len = old.Cap // so that the elements' own buffers come along
		setBuffer(t, dst, old)
		v.Grow(n - old.Len)
	}
	made := bufferAt(t, dst)
	c.take(t, made) // so that the set has room for it next time
	return made
}

// reuse returns an unused buffer, or else notes that one is about to be made.
func (c *Copier) reuse(t *layout.Type) (b layout.SliceHeader) {
	u := c.unused[t]
	if u == nil {
		if u = (&unusedBuffers{of: t}); c.unused == nil {
			c.unused = map[*layout.Type]*unusedBuffers{}
		}
		c.unused[t] = u
		c.unsettled = slices.Grow(c.unsettled, len(c.unused))
	}
	if last := len(u.list) - 1; last >= 0 {
		b, u.list[last], u.list = u.list[last], b, u.list[:last]
		u.settled, c.moved = min(u.settled, last), c.moved || last >= u.settled
		c.take(t, b)
		return b
	}
	u.made = min(u.made+1, maxUnused)
	u.list = slices.Grow(u.list, u.made)
	return b
}

// maxUnused bounds a list, for a game that makes buffers here and drops them without end.
const maxUnused = 1 << 20

// setAside keeps the buffer of a receiver that is to be nil, since nil is not the same as empty.
func (c *Copier) setAside(t *layout.Type, b layout.SliceHeader) {
	if b.Data == nil {
		return
	}
	if u := c.unused[t]; u != nil && len(u.list) < u.made {
		if u.list, c.moved = append(u.list, b), true; !u.listed {
			u.listed, c.unsettled = true, append(c.unsettled, u)
		}
	}
}

// Roomily runs fn, in which a clone of a slice gets its spare capacity too.
func (t *Type) Roomily(fn func()) {
	t.copier.roomy = true
	defer func() { t.copier.roomy = false }()
	fn()
}

// Widen makes the buffers of n Deep values as large as those of model, and
// leaves their contents as they are.
func (t *Type) Widen(base unsafe.Pointer, n int, model unsafe.Pointer) {
	widen := func(dst unsafe.Pointer) { t.Roomily(func() { t.Clone(dst, model, 1) }) }
	widen(t.private)
	for i := range n {
		t.Clone(t.private, t.At(base, i), 1)
		widen(t.At(base, i))
		t.Clone(t.At(base, i), t.private, 1)
	}
}

// Covers reports whether every buffer of the value at a is at least as large as
// the same buffer of the value at b. A value that has been widened to a then has
// room for b. In doubt, it reports false.
func (t *Type) Covers(a, b unsafe.Pointer) bool {
	steps := 1 << 16 // under a CopyFrom, pointers may lead round in a circle
	return covers(t.Layout, a, b, &steps)
}

func covers(t *layout.Type, a, b unsafe.Pointer, steps *int) bool {
	switch *steps--; {
	case *steps < 0:
		return false
	case !t.Pointers || t.Kind == layout.String || t.Kind == layout.Ref:
		return true
	case t.Kind == layout.Struct:
		return !slices.ContainsFunc(t.Fields, func(f layout.Field) bool { return !covers(f.Layout, f.In(a), f.In(b), steps) })
	case t.Kind == layout.Array:
	case layout.Target(a) == nil || layout.Target(b) == nil:
		return layout.Target(b) == nil
	case t.Kind == layout.Interface:
		x, inA := t.Held(a)
		y, inB := t.Held(b)
		return x == y && covers(x, inA, inB, steps)
	case t.Kind == layout.Map: // its elements' buffers are not kept for their keys in any case
		return t.Value(a).Len() >= t.Value(b).Len()
	case t.Kind != layout.Slice:
		return layout.Target(a) == layout.Target(b) || t.Elem != nil && covers(t.Elem, layout.Target(a), layout.Target(b), steps)
	case bufferAt(t, a).Len < bufferAt(t, b).Len || roomOf(t, bufferAt(t, a)) < roomOf(t, bufferAt(t, b)):
		return false
	}
	x, _ := t.Elements(a)
	y, n := t.Elements(b)
	for i := 0; t.Elem.Pointers && i < n; i++ {
		if !covers(t.Elem, t.Elem.At(x, i), t.Elem.At(y, i), steps) {
			return false
		}
	}
	return true
}
