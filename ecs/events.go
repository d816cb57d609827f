package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/queue"
)

// Events is a world's queue of events of type T. Each reader sees each event
// once, in the order sent, whatever the order of the systems. An event is kept
// until every reader has seen it, or has stopped reading; see [Reader.Missed].
// Snapshots and saves include the pending events.
type Events[T any] struct{ events events }

// events is a knownType in its role as an event.
type events struct {
	queue.Queue
	world *World
}

// EventsOf returns the world's one queue for T.
func EventsOf[T any](w *World) *Events[T] {
	k := typeOf[T](w)
	if k.queue == nil {
		w.mustBeWritable()
		k.queue = &(&Events[T]{events{queue.Queue{Type: k.Type}, w}}).events
		w.queues = append(w.queues, k)
	}
	return (*Events[T])(unsafe.Pointer(k.queue)) // it is the only field of the Events[T] made above
}

// Reserve makes room for n pending events, so that Send does not allocate.
func (q *Events[T]) Reserve(n int) {
	q.events.world.mustBeWritable()
	if t := q.events.Type; n > t.MaxCount() {
		panic(fmt.Sprintf("ecs: cannot reserve %d events of %v; the limit is %d", n, t.Reflect, t.MaxCount()))
	}
	q.events.Reserve(n)
}

// Send queues event for the readers that exist now. The event is assigned, so
// readers share any slice or map in it with the sender.
func (q *Events[T]) Send(event T) {
	q.events.world.mustAllowValues()
	if q.events.Sent++; q.events.Heard() {
		*(*T)(q.events.Push()) = event
	}
}

// SendAll is Send for each of the events in turn, and faster.
func (q *Events[T]) SendAll(events []T) {
	q.events.world.mustAllowValues()
	for q.events.Sent += uint64(len(events)); len(events) > 0 && q.events.Heard(); {
		first, n := q.events.PushSome(len(events))
		events = events[copy(unsafe.Slice((*T)(first), n), events):]
	}
}

// Reader is one system's place in an event queue.
type Reader[T any] struct {
	events *events
	place  *queue.Reader
}

// NewReader returns a reader of the events sent from now on. Saves know it by
// its name, which must be unique among the queue's open readers.
func (q *Events[T]) NewReader(name string) *Reader[T] {
	q.events.world.mustBeWritable()
	typeOf[T](q.events.world) // a parallel system that is being built asks for the queue
	place := q.events.Open(name)
	if place == nil {
		panic(fmt.Sprintf("ecs: events of %v already have a reader named %q; give each reader its own name", q.events.Type.Reflect, name))
	}
	return &Reader[T]{&q.events, place}
}

// All yields the events that r has not seen. Those sent during the loop, and
// those left by a break, wait for the next call.
func (r *Reader[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		q := r.events
		q.world.mustAllowValues()
		for end := q.Begin(r.place); q.Unread(r.place, end); {
			if !yield(*(*T)(q.Take(r.place))) {
				break
			}
		}
		q.DropSeen()
	}
}

// Skip drops the events that r has not seen, for a system that is paused or has no use for them.
func (r *Reader[T]) Skip() {
	r.events.world.mustAllowValues()
	r.events.Skip(r.place)
}

// Close stops r, so that the queue keeps nothing more for it.
func (r *Reader[T]) Close() {
	r.events.world.mustBeWritable()
	r.events.Close(r.place)
}

// patience is how many ticks with events a reader may let go by, beyond the period of an Every.
const patience = 600

// Missed returns how many events r has lost by not reading. If events are sent in
// more than 600 separate ticks, plus the longest period of any [Every], with no call
// of All or Skip, then r keeps just the latest tick's until it reads again. Ticks with
// no event of this type do not count, so a paused game loses none.
func (r *Reader[T]) Missed() uint64 { return r.place.Missed }

// KeepAll makes r miss nothing, however seldom it reads. The queue, snapshots and
// saves then grow until it does. Like a hook, this is part of setting up, and not state.
func (r *Reader[T]) KeepAll() {
	r.events.world.mustBeWritable()
	r.place.KeepAll = true
}

func (w *World) ageReaders() {
	ticks := patience + w.longestPeriod()
	for _, k := range w.queues {
		k.queue.Age(ticks)
	}
}

// Backlog is how far behind one [Reader] is.
type Backlog struct {
	_      struct{}
	Event  reflect.Type
	Reader string
	Unread int
	Missed uint64
}

// Backlogs lists every open reader of events, for tools.
func (w *World) Backlogs() iter.Seq[Backlog] {
	return func(yield func(Backlog) bool) {
		for _, k := range w.queues {
			for b := range k.queue.Backlogs() {
				if !yield(Backlog{Event: k.Reflect, Reader: b.Reader, Unread: b.Count, Missed: b.Missed}) {
					return
				}
			}
		}
	}
}
