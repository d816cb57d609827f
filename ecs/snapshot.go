package ecs

import (
	"errors"

	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Snapshot is a copy of a world's state in memory, for rollback, replays and
// undo. The zero value is ready for [World.Snapshot]. One that is reused
// allocates only when the world has outgrown it. Do not copy one.
type Snapshot struct {
	_     noCopy
	world *World
	tick  uint64
	slots core.Slots[table.Place]
	// These are by index in the world, which never drops or reorders any. They
	// are shorter than the world's if it has gained some since.
	linked    []links.State
	tables    []table.State
	budgets   []core.Budget[pools.Config]
	resources []resourceState
	queues    []queue.State
}

// Snapshot copies the world's state into s: entities, components, hierarchy, links,
// resources, pending events, each pool's budget and statistics, and the tick
// count. It fails, leaving s as it was, inside a loop, or if a value holds a
// slice or map and its type has no CopyFrom (see [Value]).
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
	s.tick = w.tick
	s.slots.CopyFrom(&w.store.Slots)
	for i, state := range w.linked {
		if i == len(s.linked) {
			s.linked = append(s.linked, state.Blank())
		}
		state.Snapshot(s.linked[i], w.store.Slots.Span())
	}
	s.tables = value.Lengthen(s.tables, len(w.store.Tables))
	for i, t := range w.store.Tables {
		t.Snapshot(&s.tables[i])
	}
	s.budgets = value.Lengthen(s.budgets, len(w.pools))
	for i, p := range w.pools {
		s.budgets[i] = p.budget
	}
	s.resources = w.resources.snapshot(s.resources)
	s.queues = value.Lengthen(s.queues, len(w.queues))
	for i, k := range w.queues {
		if !k.local {
			k.queue.Snapshot(&s.queues[i])
		}
	}
	return nil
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
		if k.local {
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
	s.restore()
	return nil
}

// element returns list[i], or a zero T if the list is too short.
func element[T any](list []T, i int, zero *T) *T {
	if i < len(list) {
		return &list[i]
	}
	return zero
}

func (s *Snapshot) restore() {
	w := s.world
	w.tick = s.tick
	s.restoreIDs()
	s.restoreBudgets()
	for i, t := range w.store.Tables {
		w.store.Restore(t, element(s.tables, i, &table.State{}))
	}
	w.resources.restore(s.resources)
	for i, k := range w.queues {
		if !k.local {
			k.queue.Restore(element(s.queues, i, &queue.State{}))
		}
	}
	w.verify()
}

func (s *Snapshot) restoreIDs() {
	w := s.world
	span := w.store.Slots.Span()
	w.store.Slots.CopyFrom(&s.slots)
	w.fitIDs()
	for i, state := range w.linked {
		state.Restore(*element(s.linked, i, new(links.State)), span)
	}
	w.deaths.fit()
}

func (s *Snapshot) restoreBudgets() {
	w := s.world
	w.claimed = w.store.Slots.Len()
	for _, p := range w.pools[1:] {
		if int(p.index) < len(s.budgets) {
			p.budget = s.budgets[p.index]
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
