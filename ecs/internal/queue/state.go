package queue

import "github.com/respawn-ecs/respawn/ecs/internal/value"

// State is a copy of a queue's pending events. The zero value has none.
type State struct {
	Events   value.Array
	Backlogs []Backlog
}

// Backlog is how many of the last events a reader has yet to see.
type Backlog struct {
	Reader string
	Count  int
}

// AppendBacklogs appends each reader's.
func (q *Queue) AppendBacklogs(list []Backlog) []Backlog {
	for _, r := range q.readers {
		list = append(list, Backlog{r.name, int(q.tail - r.next)})
	}
	return list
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
	s.Backlogs = q.AppendBacklogs(s.Backlogs[:0])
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
	for _, r := range q.readers {
		r.next = q.tail
		for _, b := range s.Backlogs {
			if b.Reader == r.name {
				r.next = q.tail - uint64(b.Count)
			}
		}
	}
	q.DropSeen()
}
