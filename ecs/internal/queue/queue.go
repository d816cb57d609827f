// Package queue holds events of one type until each of some readers has seen
// them. It may not know of worlds, entities or files.
package queue

import (
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

const minCapacity = 16

// Queue is a ring. Events are numbered from the first ever sent, and the ring
// holds those from head up to tail.
type Queue struct {
	Type       *value.Type
	ring       unsafe.Pointer
	capacity   int // 0 or a power of two
	reserved   int
	head, tail uint64
	readers    []*Reader
	// Sent is for the sender to raise, whether or not the queue is Heard.
	Sent uint64
	aged uint64 // what Sent was when the last tick ended
}

// Reader is a place in a queue.
type Reader struct {
	name   string
	next   uint64
	closed bool
	idle   uint64 // the ticks in which events were sent since it last read
	// Missed counts the events that Age has moved it past, which it never does with KeepAll.
	Missed  uint64
	KeepAll bool
}

// Reserve makes room for n pending events, which Shrink leaves.
func (q *Queue) Reserve(n int) {
	if q.reserved = max(q.reserved, n); n > q.capacity {
		q.resize(n)
	}
}

// Shrink gives back the room that is neither used nor reserved.
func (q *Queue) Shrink() { q.resize(max(q.reserved, q.Pending())) }

// Heard reports whether there is a reader.
func (q *Queue) Heard() bool { return len(q.readers) > 0 }

// Push adds an event, which the caller then writes.
func (q *Queue) Push() unsafe.Pointer {
	if q.len() == q.capacity {
		q.makeRoom()
	}
	q.tail++
	return q.cell(q.tail - 1)
}

// PushSome adds from 1 to most events that lie together, which the caller then writes.
func (q *Queue) PushSome(most int) (first unsafe.Pointer, n int) {
	first = q.Push()
	more := min(most-1, q.capacity-q.len(), int(-q.tail&uint64(q.capacity-1)))
	q.tail += uint64(more)
	return first, 1 + more
}

func (q *Queue) makeRoom() {
	if q.Pending() == q.capacity {
		q.resize(q.capacity + 1)
	}
}

// Open returns a reader of the events sent from now on, or nil if an open one has that name.
func (q *Queue) Open(name string) *Reader {
	if slices.ContainsFunc(q.readers, func(r *Reader) bool { return r.name == name }) {
		return nil
	}
	r := &Reader{name: name, next: q.tail}
	q.readers = append(q.readers, r)
	return r
}

// Close stops r.
func (q *Queue) Close(r *Reader) {
	r.closed = true
	q.readers = slices.DeleteFunc(q.readers, func(r *Reader) bool { return r.closed })
	q.DropSeen()
}

// End returns the number of the next event to be sent.
func (q *Queue) End() uint64 { return q.tail }

// Begin notes that r is reading, and returns End.
func (q *Queue) Begin(r *Reader) uint64 {
	r.idle = 0
	return q.End()
}

// Recent returns how many events have been sent since the last tick ended.
func (q *Queue) Recent() uint64 { return q.Sent - q.aged }

// Age ends a tick. A reader that has let more than patience ticks with events go by
// is left with those of the latest alone, until it reads again.
func (q *Queue) Age(patience uint64) {
	recent := q.Recent()
	if recent == 0 {
		return
	}
	q.aged = q.Sent
	for _, r := range q.readers {
		if unread := q.tail - r.next; unread > 0 {
			if r.idle++; r.idle > patience && !r.KeepAll && unread > recent {
				r.Missed += unread - recent
				r.next = q.tail - recent
			}
		}
	}
	q.DropSeen()
}

// Unread reports whether r has an event to take whose number is below end.
func (q *Queue) Unread(r *Reader, end uint64) bool { return r.next < min(end, q.tail) && !r.closed }

// Take returns r's next event, which the caller copies at once.
func (q *Queue) Take(r *Reader) unsafe.Pointer {
	r.next++
	return q.cell(r.next - 1)
}

// Skip makes r take every event that has been sent.
func (q *Queue) Skip(r *Reader) {
	r.next = q.Begin(r)
	q.DropSeen()
}

// DropSeen lets go of the events that every reader has seen.
func (q *Queue) DropSeen() {
	seen := q.tail
	for _, r := range q.readers {
		seen = min(seen, r.next)
	}
	q.dropBefore(seen)
}

// Pending returns how many events some reader has yet to see. It drops the rest,
// which a reader leaves behind while it is in its loop, or if that panics.
func (q *Queue) Pending() int {
	q.DropSeen()
	return q.len()
}

// At returns one of the events that Pending has just counted.
func (q *Queue) At(i int) unsafe.Pointer { return q.cell(q.head + uint64(i)) }

func (q *Queue) len() int { return int(q.tail - q.head) }

func (q *Queue) cell(n uint64) unsafe.Pointer { return q.Type.At(q.ring, int(n&uint64(q.capacity-1))) }

func (q *Queue) dropBefore(n uint64) {
	for ; q.Type.Pointers && q.head < n; q.head++ {
		q.Type.Zero(q.cell(q.head), 1)
	}
	q.head = n
}

func (q *Queue) resize(atLeast int) {
	old := *q
	for q.capacity = q.Type.Batch(minCapacity); q.capacity < atLeast; {
		q.capacity *= 2
	}
	q.ring = q.Type.Alloc(q.capacity)
	for n := q.head; n < q.tail; n++ {
		q.Type.Assign(q.cell(n), old.cell(n), 1)
	}
}
