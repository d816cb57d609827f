package ecs

import (
	"errors"

	"github.com/respawn-ecs/respawn/pools"
)

// Snapshot is a copy of a world's state in memory, for rollback, replays and
// undo. The zero value is ready for [World.Snapshot]. One that is reused
// allocates only when the world has outgrown it. Do not copy one.
type Snapshot struct {
	_      noCopy
	world  *World
	tick   uint64
	slots  pools.Slots[place]
	ages   []pools.Link
	family family
	// These are by index in the world, which never drops or reorders any. They
	// are shorter than the world's if it has gained some since.
	tables    []tableState // main tables only
	pools     []poolState
	resources []buffer // of length 0 to leave one as it is
	queues    []queueState
}

type tableState struct {
	owners  []Entity
	guests  int
	columns []buffer
}

type poolState struct {
	budget pools.Budget
	ages   pools.List
}

// Snapshot copies the world's state into s: entities, components, hierarchy,
// resources, pending events, each pool's budget and statistics, and the tick
// count. It fails, leaving s as it was, inside a loop, or if a value holds a
// slice or map and its type has no CopyFrom (see [Value]).
func (w *World) Snapshot(s *Snapshot) error {
	if s == nil {
		return errors.New("ecs: Snapshot needs somewhere to write; pass new(ecs.Snapshot)")
	}
	if err := w.checkOutsideLoop("Snapshot"); err != nil {
		return err
	}
	if err := w.checkClonable(); err != nil {
		return err
	}
	if s.world != w {
		*s = Snapshot{world: w}
	}
	s.tick = w.tick
	s.slots.CopyFrom(&w.slots)
	span := w.slots.Span()
	s.ages = keep(s.ages, w.ages, span)
	s.family.parents = keep(s.family.parents, w.family.parents, span)
	s.family.children = keep(s.family.children, w.family.children, span)
	s.family.siblings = keep(s.family.siblings, w.family.siblings, span)

	s.fit(w)
	for i := range s.tables {
		t, state := w.tables[2*i], &s.tables[i]
		state.owners, state.guests = keep(state.owners, t.rows.Owners(), t.rows.Len()), t.guests
		for j := range t.columns {
			state.columns[j].store(t.columns[j].valueType, t.columns[j].base, t.rows.Len())
		}
	}
	for i, p := range w.pools {
		s.pools[i] = poolState{p.budget, p.ages}
	}
	for i, v := range w.resources {
		s.resources[i].store(v, v.resource, 1)
	}
	for i, q := range w.queues {
		q.snapshot(&s.queues[i])
	}
	return nil
}

// fit gives s an entry for everything that w has.
func (s *Snapshot) fit(w *World) {
	for i := len(s.tables); i < len(w.tables)/2; i++ {
		s.tables = append(s.tables, tableState{columns: make([]buffer, len(w.tables[2*i].columns))})
	}
	s.pools, s.resources, s.queues = lengthen(s.pools, len(w.pools)), lengthen(s.resources, len(w.resources)), lengthen(s.queues, len(w.queues))
}

func lengthen[T any](s []T, n int) []T {
	for len(s) < n {
		var zero T
		s = append(s, zero)
	}
	return s
}

// keep copies up to n of src into dst's memory.
func keep[T any](dst, src []T, n int) []T {
	n = min(n, len(src))
	if n > cap(dst) {
		dst = make([]T, 0, n+n/8)
	}
	return append(dst[:0], src[:n]...)
}

func (w *World) checkClonable() error {
	for _, t := range w.archetypes() {
		for _, c := range t.sized.other {
			if err := c.checkClonable(c.base, t.rows.Len()); err != nil {
				return err
			}
		}
	}
	for _, v := range w.resources {
		if err := v.checkClonable(v.resource, 1); err != nil {
			return err
		}
	}
	for _, q := range w.queues {
		if err := q.checkEvents(); err != nil {
			return err
		}
	}
	return nil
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
	if err := w.checkOutsideLoop("Restore"); err != nil {
		return err
	}
	if s == nil || s.world == nil {
		return errors.New("ecs: Restore was given an empty snapshot; fill it with World.Snapshot first")
	}
	if s.world != w {
		return errors.New("ecs: Restore was given another world's snapshot; use Save and Load between worlds")
	}
	w.restore(s)
	return nil
}

func (w *World) restore(s *Snapshot) {
	w.tick = s.tick
	w.restoreIDs(s)
	w.claimed = w.slots.Len()
	for _, t := range w.archetypes() {
		t.pooled = 0
	}
	for i, p := range w.pools[1:] {
		if i+1 < len(s.pools) {
			p.budget, p.ages = s.pools[i+1].budget, s.pools[i+1].ages
		} else {
			p.budget, _ = pools.NewBudget(p.Config(), pools.Stats{Idle: p.made()})
			p.budget.Release(0)
			p.ages = pools.List{}
		}
		p.home.pooled += p.made()
		w.claimed += p.Stats().Idle
		p.forgetLeaks()
	}
	w.reserveIDs(w.claimed)
	for _, t := range w.archetypes() {
		state := &tableState{}
		if i := int(t.index / 2); i < len(s.tables) {
			state = &s.tables[i]
		}
		w.restoreTable(t, state)
	}
	for i, v := range w.resources {
		if i >= len(s.resources) {
			v.zero(v.resource, 1)
		} else if s.resources[i].len > 0 {
			v.clone(v.resource, s.resources[i].base, 1)
		}
	}
	for i, q := range w.queues {
		state := &queueState{}
		if i < len(s.queues) {
			state = &s.queues[i]
		}
		q.restore(state)
	}
	w.verify()
}

func (w *World) restoreIDs(s *Snapshot) {
	had, capacity := w.slots.Span(), w.slots.Cap()
	w.slots.CopyFrom(&s.slots)
	if w.slots.Cap() != capacity {
		w.fitIDArrays()
	}
	copy(w.ages, s.ages)
	if len(s.family.parents) > 0 {
		w.startFamily()
	}
	if f := &w.family; f.parents != nil {
		overwrite(f.parents, s.family.parents, had)
		overwrite(f.children, s.family.children, had)
		overwrite(f.siblings, s.family.siblings, had)
	}
}

// overwrite copies src to dst, and zeroes whatever else of dst's first used it
// leaves.
func overwrite[T any](dst, src []T, used int) {
	if n := copy(dst, src); n < used {
		clear(dst[n:used])
	}
}

func (w *World) restoreTable(t *table, state *tableState) {
	t.guests = state.guests
	w.reserve(t)
	n := len(state.owners)
	t.parkFrom(n, t.rows.Len())
	copy(t.rows.Owners(), state.owners)
	for i := 0; n > 0 && i < len(t.columns); i++ {
		t.columns[i].clone(t.columns[i].base, state.columns[i].base, n)
	}
}
