package ecs

// A batch goes in runs of this many, so that its rows are still in the cache for the fill.
const batchRun = 512

// batch spawns up to n entities equal to the prefab, lets fill write each run
// of rows, and returns how many it spawned.
func (s *spawner) batch(n int, fill func(to *target, from, end int)) (spawned int) {
	w, p := s.world, s.pool
	w.mustBeWritable()
	for spawned < n {
		got := s.admitRun(min(batchRun, n-spawned))
		if got == 0 {
			p.budget.Reject(n - spawned)
			break
		}
		spawned += got
		// Inside a loop, a run may start in the main rows and end in the stage.
		first, rest := s.takeRows(got), rowRun{}
		if got > first.end-first.from {
			rest = s.takeRows(got - (first.end - first.from))
		}
		w.readOnlyDuring(func() {
			if fill(first.to, first.from, first.end); rest.to != nil {
				fill(rest.to, rest.from, rest.end)
			}
		})
		w.verify()
		if p.hearsSpawns {
			p.announceSpawn(first.leader, p.home, nil)
		}
	}
	return spawned
}

// admitRun admits only one where a hook could run, so that no hook meets an
// entity that is half spawned, or whose own hooks have yet to run.
func (s *spawner) admitRun(n int) int {
	p := s.pool
	if p.hearsSpawns {
		return p.admit(1)
	}
	if s.world.hookCount == 0 {
		return p.admit(n)
	}
	got := p.admitFree(n)
	for got < n && p.evicts && p.evictSimply() {
		got++
	}
	if got > 0 {
		return got
	}
	return p.admit(1) // an eviction can run any pool's hooks, through children
}

// rowRun is some new rows that lie side by side.
type rowRun struct {
	to        *target
	from, end int
	leader    Entity // the first
}

// takeRows spawns as many of n admitted entities as fit in one block.
func (s *spawner) takeRows(n int) rowRun {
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
	b.Fill(from, n, p.prefab, place.Flags.Marks())
	return rowRun{to, from, from + n, Entity{born[0]}}
}
