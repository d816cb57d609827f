package saves

import (
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

// These are the same in a world as in its save.
type (
	// Schedule is how far a schedule has come.
	Schedule = savefile.Schedule
	// System names a system in one.
	System = savefile.System
)

// Carried is what a load brought that had no place in the world yet. Its lists are
// replaced, never written.
type Carried struct {
	// Schedules wait for the next tick, by when the game has made its own.
	Schedules []Schedule
	// Sent counts the events of types that had no queue. A queue made since counts
	// from zero, and the two are added.
	Sent []savefile.Sent
}

// saveSchedules leaves them out if the world's tick says all that there is to say.
func (s *saver) saveSchedules() error {
	if slices.ContainsFunc(s.world.Schedules, func(c Schedule) bool { return c.Done > 0 || c.Period > 0 || c.Begun && c.Ticks != s.world.Tick }) {
		s.file.Schedules = s.world.Schedules
	}
	return nil
}

func (l *loader) loadSchedules() error {
	for _, c := range l.file.Schedules {
		if c.Done < 0 || c.Done > len(c.Systems) || c.Depth < 0 || c.Ticks > l.file.Tick || c.Lag > l.file.Tick-c.Ticks || c.Gap > c.Lag || !c.Begun && c.Lag > 0 {
			return fault.Corrupt("the counts of a schedule disagree")
		}
	}
	l.state.Carried.Schedules = l.file.Schedules
	return nil
}

func (s *saver) saveSent() error {
	byName := map[string]savefile.Sent{}
	for _, carried := range s.world.Carried.Sent {
		byName[carried.Type] = carried
	}
	for _, q := range s.world.Queues {
		if q.Type.Local {
			continue
		}
		sent := byName[q.Type.Name]
		sent.Type, sent.Count, sent.Recent = q.Type.Name, sent.Count+q.Sent, min(q.Recent(), uint64(q.Pending()))
		for b := range q.Backlogs() {
			if b.Idle > 0 || b.Missed > 0 {
				sent.Late = append(sent.Late, savefile.Late{Reader: b.Reader, Ticks: b.Idle, Missed: b.Missed})
			}
		}
		if sent.Count > 0 {
			byName[sent.Type] = sent
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.file.Sent = append(s.file.Sent, byName[name])
	}
	return nil
}

// loadSent follows loadEvents. The type need not be known, since a game may first use it later.
func (l *loader) loadSent() error {
	listed := map[string]bool{}
	for _, sent := range l.file.Sent {
		k, _ := l.names.findType(sent.Type)
		if k != nil {
			sent.Type = k.Name
		}
		if listed[sent.Type] || sent.Count == 0 || sent.Recent > sent.Count {
			return fault.Corrupt("the counts of the events of %q that were sent disagree", sent.Type)
		}
		listed[sent.Type] = true
		if i := slices.IndexFunc(l.world.Queues, func(q *queue.Queue) bool { return q.Type == k }); i >= 0 {
			addSent(&l.state.Queues[i], sent)
		} else if k == nil || !k.Local {
			l.state.Carried.Sent = append(l.state.Carried.Sent, savefile.Sent{Type: sent.Type, Count: sent.Count})
		}
	}
	return nil
}

func addSent(state *queue.State, sent savefile.Sent) {
	state.Sent, state.Recent = sent.Count, sent.Recent
	unread := map[string]int{}
	for _, b := range state.Backlogs {
		unread[b.Reader] = b.Count
	}
	for _, late := range sent.Late { // a reader's last entry is the one that counts
		state.Backlogs = append(state.Backlogs, queue.Backlog{Reader: late.Reader, Count: unread[late.Reader], Idle: late.Ticks, Missed: late.Missed})
	}
}
