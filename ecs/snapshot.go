package ecs

import (
	"errors"

	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/saves"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Snapshot is a copy of a world's state in memory, for rollback, replays and
// undo. The zero value is ready for [World.Snapshot]. One that is reused
// allocates only when the world has outgrown it. Do not copy one.
type Snapshot struct {
	_     noCopy
	world *World
	state saves.State
	// unfinished keeps the systems that have yet to run, which the world may let go of.
	unfinished []*Schedule
}

// Snapshot copies the world's state into s: entities, components, hierarchy, links,
// resources, pending events, each pool's budget and statistics, and how far each
// schedule has come. It fails, leaving s as it was, inside a loop, or if a value holds an
// untagged pointer or a cycle (see [Value]).
func (w *World) Snapshot(s *Snapshot) error {
	if s == nil {
		return errors.New("ecs: Snapshot needs somewhere to write; pass new(ecs.Snapshot)")
	}
	if err := checkClonable(w); err != nil {
		return failed("Snapshot", err)
	}
	if s.world != w {
		*s = Snapshot{world: w}
	}
	w.types.copier.Together(func() { w.snapshot(&s.state) })
	clear(s.unfinished)
	s.unfinished = w.appendUnfinished(s.unfinished[:0])
	return nil
}

func (w *World) snapshot(s *saves.State) {
	s.Tick, s.Schedules, s.Carried = w.tick, w.appendSchedules(s.Schedules[:0]), w.carried
	s.Slots.CopyFrom(&w.store.Slots)
	for i, state := range w.linked {
		if i == len(s.Linked) {
			s.Linked = append(s.Linked, state.Blank())
		}
		state.Snapshot(s.Linked[i], w.store.Slots.Span())
	}
	s.Tables = value.Lengthen(s.Tables, len(w.store.Tables))
	for i, t := range w.store.Tables {
		t.Snapshot(&s.Tables[i])
	}
	s.Budgets = value.Lengthen(s.Budgets, len(w.pools))
	for i, p := range w.pools {
		s.Budgets[i] = p.budget
	}
	s.Resources = w.resources.snapshot(s.Resources)
	s.Queues = value.Lengthen(s.Queues, len(w.queues))
	for i, k := range w.queues {
		if !k.Local {
			k.queue.Snapshot(&s.Queues[i])
		}
	}
}

func checkClonable(w *World) error {
	if err := w.checkOutsideLoop("it"); err != nil {
		return err
	}
	for _, t := range w.store.Tables {
		if err := t.CheckClonable(); err != nil {
			return err
		}
	}
	for _, k := range w.queues {
		if k.Local {
			continue
		}
		if err := k.queue.CheckClonable(); err != nil {
			return err
		}
	}
	for _, state := range w.linked {
		if err := state.CheckClonable(); err != nil {
			return err
		}
	}
	return w.resources.checkClonable()
}

// Restore puts the world back as it was when s was taken, so that the same
// calls give the same future, handles and order included. It runs no hooks.
// Queries, spawners, accessors, readers and resource pointers keep working.
// Pools made since are emptied, and resources made since are zeroed.
//
// Handles issued after s was taken will be issued again, so keep none outside
// the world across a Restore. It fails, changing nothing, inside a loop or if s
// is not a snapshot of this world.
//
// The state includes the order in which IDs are reused and entities evicted, and the
// counts of events sent and missed. Restoring an unread event that holds a slice or map
// allocates a new one, since a reader may keep what it is given.
func (w *World) Restore(s *Snapshot) error {
	if err := w.checkOutsideLoop("it"); err != nil {
		return failed("Restore", err)
	}
	if s == nil || s.world == nil {
		return errors.New("ecs: Restore was given an empty snapshot; fill it with World.Snapshot first")
	}
	if s.world != w {
		return errors.New("ecs: Restore was given another world's snapshot; use Save and Load between worlds")
	}
	for _, schedule := range s.unfinished {
		schedule.held = schedule
	}
	w.restore(&s.state)
	return nil
}

// element returns list[i], or a zero T if the list is too short.
func element[T any](list []T, i int, zero *T) *T {
	if i < len(list) {
		return &list[i]
	}
	return zero
}

func (w *World) restore(s *saves.State) {
	w.types.copier.Together(func() { w.restoreValues(s) })
	w.changed()
}

func (w *World) restoreValues(s *saves.State) {
	w.tick, w.carried = s.Tick, s.Carried
	w.restoreSchedules(s.Schedules)
	w.restoreIDs(s)
	w.restoreBudgets(s)
	for i, t := range w.store.Tables {
		w.store.Restore(t, element(s.Tables, i, &table.State{}))
	}
	w.resources.restore(s.Resources)
	for i, k := range w.queues {
		if !k.Local {
			k.queue.Restore(element(s.Queues, i, &queue.State{}))
		}
	}
}

func (w *World) restoreIDs(s *saves.State) {
	span := w.store.Slots.Span()
	w.store.Slots.CopyFrom(&s.Slots)
	w.fitIDs()
	for i, state := range w.linked {
		state.Restore(*element(s.Linked, i, new(links.State)), span)
	}
	w.deaths.fit()
}

func (w *World) restoreBudgets(s *saves.State) {
	w.claimed = w.store.Slots.Len()
	for _, p := range w.pools[1:] {
		if int(p.index) < len(s.Budgets) {
			p.budget = s.Budgets[p.index]
		} else {
			p.budget, _ = core.NewBudget(p.Config(), core.Stats{Idle: p.made})
			p.budget.Release(0)
		}
		stats := p.Stats()
		w.claimed += p.made - stats.Live // the idle are to be added to the live, and claim adds only the change
		p.claim(stats.Live + stats.Idle - p.made)
		p.forgetLeaks()
	}
	w.reserveIDs(w.claimed)
}
