package value

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// A buffer that is set aside goes on to another value. The value that gave it up may
// have had it twice, and a clone does not pass the places that are out of use: those
// beyond the end of a slice, and those inside a buffer that is set aside. This file
// clears such twins, through which one value would write to another.

// dropTwins clears each buffer that is out of use in the value at p and has been taken,
// and takes the others. It reports whether it cleared any.
func (c *Copier) dropTwins(t *layout.Type, p unsafe.Pointer, inUse bool) (dropped bool) {
	switch {
	case !t.Deep || t.CopyFrom != nil:
	case t.Kind == layout.Struct:
		for i := range t.Fields {
			dropped = c.dropTwins(t.Fields[i].Layout, t.Fields[i].In(p), inUse) || dropped
		}
	case t.Kind == layout.Array:
		for i := range t.Len {
			dropped = c.dropTwins(t.Elem, t.Elem.At(p, i), inUse) || dropped
		}
	case layout.Target(p) == nil:
	case t.Kind == layout.Interface:
		if held, at := t.Held(p); inUse || held.InPlace() { // no other is cloned into
			return c.dropTwins(held, at, inUse)
		}
	case inUse || c.take(t, bufferAt(t, p)):
		c.dropTwinsIn(t, p, inUse)
	default:
		setBuffer(t, p, layout.SliceHeader{})
		return true
	}
	return dropped
}

// dropTwinsIn is dropTwins for what the buffer at p holds.
func (c *Copier) dropTwinsIn(t *layout.Type, p unsafe.Pointer, inUse bool) {
	switch b := bufferAt(t, p); {
	case !t.Elem.Deep:
	case t.Kind == layout.Map:
		if !c.eachEntry(t, p, func(e *entry) bool { return !c.dropTwins(t.Elem, e.elem.Addr().UnsafePointer(), inUse) }) {
			t.Value(p).Clear() // only a copy of the entry was mended
		}
	default:
		for i := range b.Cap {
			c.dropTwins(t.Elem, t.Elem.At(b.Data, i), inUse && i < b.Len)
		}
	}
}

// settle drops the twins inside the buffers that have been set aside since it last ran.
func (c *Copier) settle() {
	for _, u := range c.unsettled {
		for i := u.settled; i < len(u.list); i++ {
			c.dropTwinsIn(u.of, unsafe.Pointer(&u.list[i]), false)
		}
		u.settled, u.listed = len(u.list), false
	}
	c.unsettled = c.unsettled[:0]
}
