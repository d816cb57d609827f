package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools/core"
)

// A batch goes in runs of this many, so that its rows are still in the cache for the fill.
const batchRun = 512

// A batch of more than cacheBytes pushes its own rows out of the cache. The columns
// that the fill does not get are then written past it, which pays only in long runs.
const (
	cacheBytes = 32 << 20
	coldRun    = 4096
)

// runsFor returns the length of the runs of a batch of n, and its cold columns.
func (s *spawner) runsFor(n int) (run int, cold table.Mask) {
	if budget := &s.pool.budget; n >= coldRun {
		n = min(n, budget.Made()+budget.Room(min(n, s.pool.room())))
	}
	if n < coldRun {
		return batchRun, cold
	}
	size, columns := 0, s.main.block.Columns
	for i := range columns {
		if size += int(columns[i].Size); !slices.Contains(s.main.given[:], &columns[i]) {
			cold.Add(columns[i].Component)
		}
	}
	if size <= cacheBytes/n || cold == (table.Mask{}) {
		return batchRun, table.Mask{}
	}
	return coldRun, cold
}

// batchFill writes the rows of a block from one up to another.
type batchFill func(to *target, from, end int)

// batch spawns up to n entities equal to the prefab, lets fill write each run
// of rows, and returns how many it spawned. They get the handles and rows that
// single spawns would, which is what they are wherever a hook could run.
func (s *spawner) batch(n int, fill batchFill) (spawned int) {
	p := s.pool
	s.world.mustBeWritable()
	run, cold := s.runsFor(n)
	if n > batchRun && !p.hearsSpawns {
		p.expect(n)
	}
	for spawned < n {
		got := min(run, n-spawned)
		if p.hearsSpawns {
			got = 1
		}
		if got = p.admitFree(got); got == 0 && p.evicts && !p.hearsSpawns {
			if replaced := s.replaceOldest(n-spawned, fill); replaced > 0 {
				spawned += replaced
				continue
			}
		}
		if got == 0 && !p.admit() {
			p.budget.Reject(n - spawned)
			break
		}
		got = max(got, 1)
		s.spawnAdmitted(got, cold, fill)
		spawned += got
	}
	return spawned
}

// spawnAdmitted is for only one entity if a hook may hear of it.
func (s *spawner) spawnAdmitted(n int, cold table.Mask, fill batchFill) {
	w, p := s.world, s.pool
	// Inside a loop, a run may start in the main rows and end in the stage.
	first, rest := s.takeRows(n, cold), rowRun{}
	if n > first.end-first.from {
		rest = s.takeRows(n-(first.end-first.from), cold)
	}
	w.readOnlyDuring(func() {
		if fill(first.to, first.from, first.end); rest.to != nil {
			fill(rest.to, rest.from, rest.end)
		}
	})
	if w.changed(); p.hearsSpawns {
		p.announceSpawn(first.leader, p.home, nil)
	}
}

// replaceOldest spawns up to n entities into a full pool, for as long as each evicts
// one that has no hooks, links or changes. An eviction may move the row of the entity
// before, so the values are written at the end.
func (s *spawner) replaceOldest(n int, fill batchFill) int {
	w, p := s.world, s.pool
	var room [batchRun / 4]core.Handle
	born := room[:0]
	// No more than are live, so that none is evicted before it has been filled.
	for n = min(n, len(room), p.budget.Made()); len(born) < n && p.evictSimply(); {
		to := s.main
		if w.store.Loops.Any() {
			to, _ = s.aim(1)
		}
		e, _ := occupy(&w.store, to.block, &to.place)
		w.ages.Add(e.handle.Index(), int(p.index))
		born = append(born, e.handle)
	}
	s.eachRun(born, func(to *target, from, end int) {
		to.block.Fill(from, end-from, p.prefab, to.place.Flags.Marks(), table.Mask{})
	})
	w.readOnlyDuring(func() { s.eachRun(born, fill) })
	w.changed()
	return len(born)
}

// eachRun calls fn for the rows of some new entities, with those that lie side by side together.
func (s *spawner) eachRun(born []core.Handle, fn batchFill) {
	for len(born) > 0 {
		at, to := s.world.store.Slots.At(born[0].Index()), s.main
		if at.Flags&table.Staged != 0 {
			to = s.staged
		}
		owners, n := to.block.Rows.Owners()[at.Row:], 1
		for n < min(len(born), len(owners)) && owners[n] == born[n] {
			n++
		}
		fn(to, int(at.Row), int(at.Row)+n)
		born = born[n:]
	}
}

// rowRun is some new rows that lie side by side.
type rowRun struct {
	to        *target
	from, end int
	leader    Entity // the first
}

// takeRows spawns as many of n admitted entities as fit in one block.
func (s *spawner) takeRows(n int, cold table.Mask) rowRun {
	w, p := s.world, s.pool
	to, n := s.aim(n)
	b, from := to.block, to.block.Rows.Len()
	b.Rows.SetLen(from + n)
	born, place, slots := b.Rows.Owners()[from:], to.place, &w.store.Slots
	slots.TakeAll(born)
	for i, h := range born {
		place.Row = uint32(from + i)
		*slots.At(h.Index()) = place
	}
	if p.evicts {
		for _, h := range born {
			w.ages.Add(h.Index(), int(p.index))
		}
	}
	b.Fill(from, n, p.prefab, place.Flags.Marks(), cold)
	return rowRun{to, from, from + n, Entity{born[0]}}
}
