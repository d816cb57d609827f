package queue

import (
	"iter"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// State is a copy of a queue's pending events. The zero value has none.
type State struct {
	Events       value.Array
	Backlogs     []Backlog
	Sent, Recent uint64
}

// Backlog is how many of the last events a reader has yet to see.
type Backlog struct {
	Reader       string
	Count        int
	Idle, Missed uint64 // as in its Reader
}

// Backlogs lists each reader's.
func (q *Queue) Backlogs() iter.Seq[Backlog] {
	return func(yield func(Backlog) bool) {
		for _, r := range q.readers {
			if !yield(Backlog{r.name, int(q.tail - r.next), r.idle, r.Missed}) {
				return
			}
		}
	}
}

// CheckClonable refuses pending events that Snapshot could not copy.
func (q *Queue) CheckClonable() error {
	for i, n := 0, q.Pending(); i < n && q.Type.Layout.Doubtful; i++ {
		if err := q.Type.CheckClonable(q.At(i), 1); err != nil {
			return err
		}
	}
	return nil
}

// Snapshot copies the queue into s.
func (q *Queue) Snapshot(s *State) {
	s.Events.SetLen(q.Type, q.Pending())
	for i := range s.Events.Len {
		q.Type.Clone(q.Type.At(s.Events.Base, i), q.At(i), 1)
	}
	s.Sent, s.Recent, s.Backlogs = q.Sent, q.Recent(), s.Backlogs[:0]
	for b := range q.Backlogs() {
		s.Backlogs = append(s.Backlogs, b)
	}
}

// ReserveState gives a snapshot of q room for as many events as q has room for, and for a few more readers.
func (q *Queue) ReserveState(s *State) {
	s.Events.Reserve(q.Type, q.capacity)
	s.Backlogs = slices.Grow(s.Backlogs, 4)
}

// Restore puts s back. A reader that s does not know gets nothing to read.
func (q *Queue) Restore(s *State) {
	q.dropBefore(q.tail)
	if s.Events.Len > q.capacity {
		q.resize(s.Events.Len)
	}
	for i := range s.Events.Len {
		q.Type.Clone(q.Push(), q.Type.At(s.Events.Base, i), 1)
	}
	q.Sent, q.aged = s.Sent, s.Sent-s.Recent
	for _, r := range q.readers {
		var own Backlog
		for _, b := range s.Backlogs {
			if b.Reader == r.name {
				own = b
			}
		}
		r.next, r.idle, r.Missed = q.tail-uint64(own.Count), own.Idle, own.Missed
	}
	q.DropSeen()
}
