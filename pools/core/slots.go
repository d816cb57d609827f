package core

// MaxSize is the most slots that a pool or a world takes at once.
const MaxSize = 1 << 25

// Handle names one life of one slot: the index in the low 32 bits, and the
// slot's generation, which is odd, in the high 32. Zero names nothing.
type Handle uint64

// Index returns the slot's index, which is never 0 for an issued handle.
func (h Handle) Index() uint32 { return uint32(h) }

// Possible reports whether h is zero or could have been issued. An even generation
// would match a free slot.
func (h Handle) Possible() bool { return h == 0 || h.Index() != 0 && h>>32&1 == 1 && h>>32 != 1 }

const (
	firstGeneration = 2
	// A slot past wornGeneration is never dropped by Shrink: it would raise
	// the floor, and so shorten the life, of every slot made later.
	wornGeneration = 1 << 31
)

// A slot's generation is odd while it is taken and even while it is not. It
// wraps to 0 after about two billion lives, and the slot is then retired.
type slot[T any] struct {
	generation uint32
	value      T
}

// Slots issues generational handles, each with a value of type T. The most
// recently released slot is reused first, then fresh ones in index order, so
// the handles do not depend on the capacity. The zero value is empty.
type Slots[T any] struct {
	slots []slot[T] // slot 0 is never issued, so that index 0 can mean none
	// free[used:] is the stack of free slots, top first. From span on, the
	// slots have never been taken and free[i] is i.
	free       []uint32
	used, span int
	retired    int
	floor      uint32 // the generation of fresh slots; no dropped slot had a later one
}

// Len returns how many slots are taken.
func (s *Slots[T]) Len() int { return max(0, s.used-1-s.retired) }

// Cap returns one more than the highest index that can be issued before the
// next Reserve: the length for an array that runs beside the slots.
func (s *Slots[T]) Cap() int { return len(s.slots) }

// Span returns one more than the highest index that has been issued.
func (s *Slots[T]) Span() int { return s.span }

// Reserve makes room for n slots to be taken at once, and reports whether Cap
// changed.
func (s *Slots[T]) Reserve(n int) bool {
	n += 1 + s.retired
	if n <= len(s.slots) {
		return false
	}
	s.resize(max(n, len(s.slots)+len(s.slots)/4+16))
	return true
}

// Take issues a handle. The caller must have reserved room, and must set the
// value, which is left over from the slot's last life.
func (s *Slots[T]) Take() (Handle, *T) {
	i := s.free[s.used]
	s.used++
	if s.used > s.span {
		s.span = s.used
	}
	at := &s.slots[i]
	at.generation++
	return Handle(at.generation)<<32 | Handle(i), &at.value
}

// TakeAll is Take for each element of handles.
func (s *Slots[T]) TakeAll(handles []Handle) {
	slots := s.slots
	for n, i := range s.free[s.used:][:len(handles)] {
		slots[i].generation++
		handles[n] = Handle(slots[i].generation)<<32 | Handle(i)
	}
	s.used += len(handles)
	s.span = max(s.span, s.used)
}

// Get returns the value for h, or nil when h is zero or stale.
func (s *Slots[T]) Get(h Handle) *T {
	if slots := s.slots; uint(uint32(h)) < uint(len(slots)) {
		if at := &slots[uint32(h)]; at.generation == uint32(h>>32) {
			return &at.value
		}
	}
	return nil
}

// At returns the value of a slot by its index.
func (s *Slots[T]) At(index uint32) *T { return &s.slots[index].value }

// Generation returns the generation of a slot, for a caller that keeps the slot
// from one life to the next and so steps the generation itself.
func (s *Slots[T]) Generation(index uint32) *uint32 { return &s.slots[index].generation }

// Handle returns the handle of a slot by its index, or zero if it is not taken.
func (s *Slots[T]) Handle(index uint32) Handle {
	if uint(index) >= uint(len(s.slots)) || s.slots[index].generation&1 == 0 {
		return 0
	}
	return Handle(s.slots[index].generation)<<32 | Handle(index)
}

// Release frees the slot of h, which must be current. It returns false when
// the slot was retired instead, which uses up one reserved place.
func (s *Slots[T]) Release(h Handle) bool {
	next := uint32(h>>32) + 1
	s.slots[uint32(h)].generation = next
	if next == 0 {
		s.retired++
		return false
	}
	s.used--
	s.free[s.used] = uint32(h)
	return true
}

// ReleaseAll is Release for each of some handles, in order.
func (s *Slots[T]) ReleaseAll(handles []Handle) {
	slots, free, used := s.slots, s.free, s.used
	for _, h := range handles {
		next := uint32(h>>32) + 1
		if slots[uint32(h)].generation = next; next == 0 {
			s.retired++
			continue
		}
		used--
		free[used] = uint32(h)
	}
	s.used = used
}

// Shrink drops the free slots above the highest taken one, and keeps room for
// n to be taken at once. Their old handles stay stale.
func (s *Slots[T]) Shrink(n int) {
	top := s.span
	for top > 1 && s.slots[top-1].generation&1 == 0 {
		top--
	}
	s.Truncate(top, n)
}

// Truncate is Shrink for a caller who knows that no slot from top on is in use.
func (s *Slots[T]) Truncate(top, n int) {
	for top = max(top, 1); s.span > top; s.span-- {
		g := s.slots[s.span-1].generation
		if g == 0 || g >= wornGeneration {
			break
		}
		s.floor = max(s.floor, g)
	}
	kept := s.used
	for _, i := range s.free[s.used:] {
		if int(i) < s.span {
			s.free[kept] = i
			kept++
		}
	}
	s.resize(max(s.span, n+1+s.retired))
}

// Freed returns the slots that have been released, in the order in which they will be taken again.
func (s *Slots[T]) Freed() []uint32 { return s.free[s.used:s.span] }

// CopyFrom makes s issue exactly the handles that src would. Its cost follows
// the two spans, not the capacities.
func (s *Slots[T]) CopyFrom(src *Slots[T]) {
	if src.span > 0 {
		s.Reserve(src.span - 1 - s.retired)
	}
	stale := s.span
	if s.floor != src.floor {
		stale = len(s.slots)
	}
	s.used, s.span, s.retired, s.floor = src.used, src.span, src.retired, src.floor
	copy(s.slots, src.slots[:s.span])
	copy(s.free[s.used:], src.free[s.used:s.span])
	s.freshen(stale)
	if s.span == 0 && len(s.slots) > 0 {
		s.resize(len(s.slots))
	}
}

func (s *Slots[T]) resize(n int) {
	s.slots, s.free = Resized(s.slots[:s.span], n), Resized(s.free[:s.span], n)
	if s.span == 0 {
		s.used, s.span, s.floor = 1, 1, firstGeneration
		s.slots[0].generation = firstGeneration
	}
	s.freshen(n)
}

// freshen makes the slots from span up to end as if never taken.
func (s *Slots[T]) freshen(end int) {
	for i := s.span; i < end; i++ {
		s.slots[i] = slot[T]{generation: s.floor}
		s.free[i] = uint32(i)
	}
}

// Resized returns a copy of s with length and capacity n.
func Resized[T any](s []T, n int) []T {
	out := make([]T, n)
	copy(out, s)
	return out
}
