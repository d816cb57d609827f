package pools

import (
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/pools/core"
)

const (
	slabBytes   = 32 << 10
	slabObjects = 1 << 10
)

// store gives each slot an object at a stable address. A slot that has an
// object is off the free list; its generation is odd only while a Ref is out.
type store[T any] struct {
	slots core.Slots[*T]
	links []core.Link
	marks []uint32 // the generation that each slot had when Clear was called
	slabs []slab[T]
	spare []T // an empty slab, so that a pool at a slab's edge does not thrash
	shift int // a slab holds 1<<shift objects
	limit int // the most objects that MaxSize and MaxBytes allow
}

type slab[T any] struct {
	objects []T // nil while count is 0; zero where a slot has no object
	count   int
}

func newStore[T any](expected int) store[T] {
	size := max(1, int(reflect.TypeFor[T]().Size()))
	perSlab := max(1, min(slabObjects, slabBytes/size))
	if expected > 0 && expected < perSlab/2 {
		perSlab = 2 * expected
	}
	return store[T]{shift: bits.Len(uint(perSlab)) - 1, limit: min(MaxSize, MaxBytes/size)}
}

func (s *store[T]) room() int { return s.limit - s.slots.Len() }

func (s *store[T]) reserve(more int) {
	if s.slots.Reserve(s.slots.Len() + more) {
		s.fitArrays()
	}
}

func (s *store[T]) fitArrays() {
	n := s.slots.Cap()
	s.links, s.marks = core.Resized(s.links, n), core.Resized(s.marks, n)
	s.slabs = core.Resized(s.slabs, n>>s.shift+1)[:len(s.slabs)]
}

// place returns a slot with a zero object and no Ref.
func (s *store[T]) place() uint32 {
	s.reserve(1)
	h, object := s.slots.Take()
	i := index(h)
	*s.slots.Generation(i)--
	at := int(i-1) >> s.shift
	if at >= len(s.slabs) {
		s.slabs = s.slabs[:at+1]
	}
	slab := &s.slabs[at]
	if slab.count == 0 {
		if slab.objects, s.spare = s.spare, nil; slab.objects == nil {
			slab.objects = make([]T, 1<<s.shift)
			touch(slab.objects)
		}
	}
	slab.count++
	*object = &slab.objects[(i-1)&(1<<s.shift-1)]
	return i
}

// issue starts a life of slot i.
func (s *store[T]) issue(i uint32) core.Handle {
	generation := s.slots.Generation(i)
	*generation++
	return core.Handle(*generation)<<32 | core.Handle(i)
}

// revoke ends the life of slot i.
func (s *store[T]) revoke(i uint32) { *s.slots.Generation(i)++ }

// retired reports whether the life that slot i just ended was its last.
func (s *store[T]) retired(i uint32) bool { return *s.slots.Generation(i) == 0 }

// vacate drops the object of slot i, which has no Ref out.
func (s *store[T]) vacate(i uint32) {
	object := s.slots.At(i)
	wipe(*object)
	*object = nil
	s.slots.Release(core.Handle(*s.slots.Generation(i)-1)<<32 | core.Handle(i))

	slab := &s.slabs[int(i-1)>>s.shift]
	if slab.count--; slab.count > 0 {
		return
	}
	s.spare, slab.objects = slab.objects, nil
	last := len(s.slabs)
	for last > 0 && s.slabs[last-1].count == 0 {
		last--
	}
	if last == len(s.slabs) {
		return
	}
	s.slabs = s.slabs[:last]
	if top := last<<s.shift + 1; s.slots.Cap() > max(4*top, 4*slabObjects) {
		s.slots.Truncate(top, 0)
		s.fitArrays()
	}
}

// The compiler inlines a method of core in a program that does not import core only
// if a function that is not generic calls it here.

func index(h core.Handle) uint32                     { return h.Index() }
func front(l *core.List) uint32                      { return l.Front() }
func popBack(l *core.List, links []core.Link) uint32 { return l.PopBack(links) }

// wipe zeroes an object. The compiler would put a large zero value on the heap.
func wipe[T any](object *T) {
	if unsafe.Sizeof(*object) > 1024 {
		clear(unsafe.Slice(object, 1)) // exactly the object
		return
	}
	var zero T
	*object = zero
}

// touch writes to fresh memory, so that its page faults fall in the warm-up and
// not in a frame.
//
//go:noinline
func touch[T any](objects []T) { clear(objects) }
