package value

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Copier clones values into the buffers that their receivers already have. A buffer
// is the memory behind a slice, a map or an owned pointer. The types of one world
// share a Copier. The zero value is ready.
type Copier struct {
	// taken is the buffers that have been written. A receiver may have one in two
	// places, as deleting from a slice of slices leaves it, and only one may keep it.
	taken layout.Addresses
	// unused is, for each place in a type, the buffers of receivers that were made nil.
	// A list has room for no more than were made here, so it never grows by itself.
	unused map[*layout.Type]*unusedBuffers
	// entries is room for one entry of a map, for each type that is not being walked.
	entries map[*layout.Type]*[]*entry
	// unsettled is the lists that have gained a buffer since settle ran.
	unsettled []*unusedBuffers

	together, roomy bool
	moved           bool // the value that is being cloned into gave up a buffer, or got one that is not settled
	depth           int
}

type unusedBuffers struct {
	of            *layout.Type
	list          []layout.SliceHeader
	made, settled int  // the first settled of the list hold no twins
	listed        bool // in Copier.unsettled
}

// Together runs fn, and leaves no buffer in two of the values that it clones into.
func (c *Copier) Together(fn func()) {
	c.taken.Clear()
	c.together = true
	defer func() { c.together = false }()
	fn()
	c.settle()
}

// Shrink gives back the room for noting buffers. Unused buffers stay, as a pool may count on them.
func (c *Copier) Shrink() {
	if c.taken.Clear(); len(c.unused) == 0 {
		c.taken = layout.Addresses{}
	}
}

func (c *Copier) cloneAll(t *layout.Type, dst, src unsafe.Pointer, n int) {
	for i := range n {
		if c.depth, c.moved = 0, false; !c.together {
			c.taken.Clear()
		}
		if c.clone(t, t.At(dst, i), t.At(src, i)); c.moved {
			c.dropTwins(t, t.At(dst, i), true)
			if !c.together {
				c.settle()
			}
		}
	}
}

func (c *Copier) clone(t *layout.Type, dst, src unsafe.Pointer) {
	switch {
	case t.CopyFrom != nil:
		t.CopyFrom(dst, src)
	case !t.Pointers && !t.Deep:
		copy(View[byte](dst, int(t.Size)), View[byte](src, int(t.Size)))
	case t.Kind == layout.Struct:
		for i := range t.Fields {
			f := &t.Fields[i]
			c.clone(f.Layout, f.In(dst), f.In(src))
		}
	case t.Kind == layout.Array:
		c.elements(t.Elem, dst, src, t.Len)
	case !t.Deep:
		assignReference(t, dst, src)
	case !t.Recursive:
		c.reference(t, dst, src)
	default:
		if c.depth++; c.depth > layout.MaxDepth {
			panic(fmt.Sprintf("ecs: a %v %s", t.Reflect, inCycle))
		}
		c.reference(t, dst, src)
		c.depth--
	}
}

// assignReference assigns a string or a reference, as words of which the collector
// knows the same ones to be pointers.
func assignReference(t *layout.Type, dst, src unsafe.Pointer) {
	switch {
	case t.Kind == layout.String:
		*(*string)(dst) = *(*string)(src)
	case t.Kind == layout.Interface:
		*(*any)(dst) = *(*any)(src)
	case t.Size == unsafe.Sizeof(dst):
		*(*unsafe.Pointer)(dst) = *(*unsafe.Pointer)(src)
	default:
		*(*layout.SliceHeader)(dst) = *(*layout.SliceHeader)(src)
	}
}

func (c *Copier) elements(t *layout.Type, dst, src unsafe.Pointer, n int) {
	if !t.Pointers && !t.Deep {
		copy(View[byte](dst, n*int(t.Size)), View[byte](src, n*int(t.Size)))
		return
	}
	for i := range n {
		c.clone(t, t.At(dst, i), t.At(src, i))
	}
}

func (c *Copier) reference(t *layout.Type, dst, src unsafe.Pointer) {
	if t.Kind == layout.Interface {
		c.held(t, dst, src)
		return
	}
	to, from := bufferAt(t, dst), bufferAt(t, src)
	if identity(t, to) == identity(t, from) || !c.take(t, to) {
		to = layout.SliceHeader{}
	}
	if from.Data == nil {
		c.setAside(t, to)
		setBuffer(t, dst, layout.SliceHeader{})
		return
	}
	if need := c.need(t, from); to.Data == nil || to.Cap < need {
		to = c.newBuffer(t, dst, to, need)
	}
	setBuffer(t, dst, to)
	switch t.Kind {
	case layout.Map:
		c.cloneMap(t, dst, src)
	case layout.Owned:
		c.clone(t.Elem, to.Data, from.Data)
	default:
		if to.Len > from.Len && t.Elem.Pointers && !t.Elem.Deep {
			t.Value(dst).Clear() // lets go of what the surplus points to
		}
		(*layout.SliceHeader)(dst).Len = from.Len
		c.elements(t.Elem, to.Data, from.Data, from.Len)
	}
}

func (c *Copier) held(t *layout.Type, dst, src unsafe.Pointer) {
	held, from := t.Held(src)
	if held == nil || !held.Deep {
		assignReference(t, dst, src)
	} else if had, to := t.Held(dst); had == held && held.InPlace() {
		c.clone(held, to, from)
	} else {
		made := reflect.New(held.Reflect)
		c.clone(held, made.UnsafePointer(), from)
		t.Value(dst).Set(made.Elem())
	}
}

func (c *Copier) cloneMap(t *layout.Type, dst, src unsafe.Pointer) {
	to := t.Value(dst)
	if t.Elem.Deep { // cloning zero over the old elements sets their buffers aside for the new
		c.eachEntry(t, dst, func(e *entry) bool {
			c.clone(t.Elem, e.elem.Addr().UnsafePointer(), e.other.Addr().UnsafePointer())
			return true
		})
	}
	to.Clear()
	c.eachEntry(t, src, func(e *entry) bool {
		if !t.Elem.Deep {
			to.SetMapIndex(e.key, e.elem)
			return true
		}
		c.clone(t.Elem, e.other.Addr().UnsafePointer(), e.elem.Addr().UnsafePointer())
		to.SetMapIndex(e.key, e.other)
		e.other.SetZero()
		return true
	})
}

// entry is an entry of a map, and room for another element, all addressable.
type entry struct{ key, elem, other reflect.Value }

// eachEntry calls fn with a copy of each entry of the map at p while it returns
// true, and reports whether it always did.
func (c *Copier) eachEntry(t *layout.Type, p unsafe.Pointer, fn func(*entry) bool) (all bool) {
	var e *entry
	idle := c.idleEntries(t)
	if n := len(*idle); n > 0 {
		e, *idle = (*idle)[n-1], (*idle)[:n-1]
	} else {
		e = &entry{reflect.New(t.Key.Reflect).Elem(), reflect.New(t.Elem.Reflect).Elem(), reflect.New(t.Elem.Reflect).Elem()}
	}
	all = true
	m := t.Value(p)
	for next, left := m.MapRange(), m.Len(); all && left > 0 && next.Next(); left-- {
		e.key.SetIterKey(next)
		e.elem.SetIterValue(next)
		all = fn(e)
	}
	e.key.SetZero()
	e.elem.SetZero()
	e.other.SetZero()
	*idle = append(*idle, e)
	return all
}

func (c *Copier) idleEntries(t *layout.Type) *[]*entry {
	idle := c.entries[t]
	if idle == nil {
		if idle = new([]*entry); c.entries == nil {
			c.entries = map[*layout.Type]*[]*entry{}
		}
		c.entries[t] = idle
	}
	return idle
}
