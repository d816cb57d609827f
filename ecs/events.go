package ecs

import (
	"fmt"
	"iter"
	"slices"
	"unsafe"
)

// Events is a world's queue of events of type T. Each reader sees each event
// once, in the order sent, whatever the order of the systems. An event is kept
// until every reader has seen it, so close a reader that no longer reads.
// Snapshots and saves include the pending events.
type Events[T any] struct{ queue }

// queue is a ring. Events are numbered from the first ever sent, and the ring
// holds those from head up to tail.
type queue struct {
	*valueType
	world      *World
	ring       unsafe.Pointer
	capacity   int // 0 or a power of two
	reserved   int
	head, tail uint64
	readers    []*readMark
}

type readMark struct {
	name   string
	next   uint64
	closed bool
}

// EventsOf returns the world's one queue for T.
func EventsOf[T any](w *World) *Events[T] {
	v := typeOf[T](w)
	if v.queue == nil {
		w.mustBeThawed()
		v.queue = &(&Events[T]{queue{valueType: v, world: w}}).queue
		w.queues = append(w.queues, v.queue)
	}
	return (*Events[T])(unsafe.Pointer(v.queue)) // the queue is the only field of the Events[T] made above
}

// Reserve makes room for n pending events, so that Send does not allocate.
func (q *Events[T]) Reserve(n int) {
	q.world.mustBeThawed()
	if limit := q.maxCount(); n > limit {
		panic(fmt.Sprintf("ecs: cannot reserve %d events of %v; the limit is %d", n, q.typ, limit))
	}
	if q.reserved = max(q.reserved, n); n > q.capacity {
		q.resize(n)
	}
}

// Send queues event for the readers that exist now. The event is assigned, so
// readers share any slice or map in it with the sender.
func (q *Events[T]) Send(event T) {
	q.world.mustBeThawed()
	if len(q.readers) == 0 {
		return
	}
	if q.len() == q.capacity {
		q.resize(q.capacity + 1)
	}
	*(*T)(q.cell(q.tail)) = event
	q.tail++
}

// Reader is one system's place in an event queue.
type Reader[T any] struct {
	queue *queue
	mark  *readMark
}

// NewReader returns a reader of the events sent from now on. Saves know it by
// its name, which must be unique among the queue's open readers.
func (q *Events[T]) NewReader(name string) *Reader[T] {
	q.world.mustBeThawed()
	if slices.ContainsFunc(q.readers, func(m *readMark) bool { return m.name == name }) {
		panic(fmt.Sprintf("ecs: events of %v already have a reader named %q; give each reader its own name", q.typ, name))
	}
	mark := &readMark{name: name, next: q.tail}
	q.readers = append(q.readers, mark)
	return &Reader[T]{&q.queue, mark}
}

// All yields the events that r has not seen. Those sent during the loop, and
// those left by a break, wait for the next call.
func (r *Reader[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		q, m := r.queue, r.mark
		q.world.mustBeThawed()
		for end := q.tail; m.next < min(end, q.tail) && !m.closed; {
			m.next++
			if !yield(*(*T)(q.cell(m.next - 1))) {
				break
			}
		}
		q.dropSeen()
	}
}

// Close stops r, so that the queue keeps nothing more for it.
func (r *Reader[T]) Close() {
	q := r.queue
	q.world.mustBeThawed()
	r.mark.closed = true
	q.readers = slices.DeleteFunc(q.readers, func(m *readMark) bool { return m.closed })
	q.dropSeen()
}

func (q *queue) len() int { return int(q.tail - q.head) }

func (q *queue) cell(n uint64) unsafe.Pointer { return q.at(q.ring, int(n&uint64(q.capacity-1))) }

func (q *queue) dropSeen() {
	seen := q.tail
	for _, m := range q.readers {
		seen = min(seen, m.next)
	}
	q.dropBefore(seen)
}

func (q *queue) dropBefore(n uint64) {
	for ; q.pointers && q.head < n; q.head++ {
		q.zero(q.cell(q.head), 1)
	}
	q.head = n
}

func (q *queue) resize(atLeast int) {
	old := *q
	for q.capacity = minRows; q.capacity < atLeast; {
		q.capacity *= 2
	}
	q.ring = q.alloc(q.capacity)
	for n := q.head; n < q.tail; n++ {
		q.assign(q.cell(n), old.cell(n), 1)
	}
}

// queueState is a queue in a snapshot.
type queueState struct {
	events buffer
	unread []unread
}

type unread struct {
	Reader string `cbor:"reader"`
	Count  int    `cbor:"count"`
}

func (q *queue) checkEvents() error {
	for n := q.head; n < q.tail && len(q.buffers) > 0; n++ {
		if err := q.checkClonable(q.cell(n), 1); err != nil {
			return err
		}
	}
	return nil
}

func (q *queue) appendUnread(list []unread) []unread {
	for _, m := range q.readers {
		list = append(list, unread{m.name, int(q.tail - m.next)})
	}
	return list
}

func (q *queue) snapshot(s *queueState) {
	s.events.setLen(q.valueType, q.len())
	for i := range q.len() {
		q.clone(q.at(s.events.base, i), q.cell(q.head+uint64(i)), 1)
	}
	s.unread = q.appendUnread(s.unread[:0])
}

// restore gives a reader that s does not know nothing to read.
func (q *queue) restore(s *queueState) {
	q.dropBefore(q.tail)
	if s.events.len > q.capacity {
		q.resize(s.events.len)
	}
	for i := range s.events.len {
		q.clone(q.cell(q.tail), q.at(s.events.base, i), 1)
		q.tail++
	}
	for _, m := range q.readers {
		m.next = q.tail
		for _, u := range s.unread {
			if u.Reader == m.name {
				m.next = q.tail - uint64(u.Count)
			}
		}
	}
	q.dropSeen()
}
