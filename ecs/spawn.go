package ecs

import (
	"fmt"
)

const maxArity = 6

// spawner is the untyped core of the SpawnerN types.
type spawner struct {
	pool         *Pool
	world        *World
	main, staged target
}

// target is a table as one spawner sees it.
type target struct {
	table   *table
	given   [maxArity]*column // for the spawner's type arguments
	rest    plan              // the other columns, from the prefab
	hasRest bool
}

func (s *spawner) init(p *Pool, given ...*component) {
	mustBeDistinct("spawner", given)
	var skip mask
	for _, c := range given {
		if !p.home.mask.has(c) {
			panic(fmt.Sprintf("ecs: a spawner sets %v, which the prefab of pool %q lacks; add ecs.Value(%[1]v{}) to the prefab", c.typ, p.name))
		}
		skip.add(c)
	}
	aim := func(t *table) target {
		to := target{table: t, rest: newPlan(t, p.prefab, skip), hasRest: len(given) < len(t.columns)}
		for i, c := range given {
			to.given[i] = t.column(c)
		}
		return to
	}
	*s = spawner{pool: p, world: p.world, main: aim(p.home), staged: aim(p.home.stage)}
}

// begin is a spawn up to where the caller writes its own values, after which it
// calls end. The target is nil if the budget refuses.
func (s *spawner) begin() (e Entity, to *target, row int) {
	w, p := s.world, s.pool
	w.mustBeThawed()
	if !p.budget.Hit() && p.admit(1) == 0 {
		p.budget.Reject(1)
		return Entity{}, nil, 0
	}
	to = s.aim(1)
	h, at := w.slots.Take()
	e = Entity{h}
	row = to.table.rows.Take(e)
	*at = place{row: uint32(row), table: to.table.index, pool: p.index}
	if p.evicts {
		p.ages.PushBack(w.ages, h.Index())
	}
	if to.hasRest {
		to.rest.run(row, 0)
	}
	return e, to, row
}

func (s *spawner) end(e Entity) {
	s.world.verify()
	if s.hooked() {
		s.announce(e)
	}
}

func (s *spawner) announce(e Entity) { s.pool.announceSpawn(s.main.table, e) }

func (s *spawner) hooked() bool { return len(s.pool.onSpawn) > 0 || s.main.table.observed }

// aim returns where n admitted entities go.
func (s *spawner) aim(n int) *target {
	w := s.world
	if w.depth == 0 {
		return &s.main
	}
	w.touch(s.main.table)
	if w.unburied > 0 {
		w.makeRoomBesideDying(s.staged.table, n)
	}
	return &s.staged
}

// makeRoomBesideDying is for spawns from the hooks of a death: the dying have
// given up their places, but still hold their IDs and rows.
func (w *World) makeRoomBesideDying(stage *table, n int) {
	w.reserveIDs(w.slots.Len() + n)
	stage.growStage(stage.rows.Len() + n)
}

// Spawn returns a new entity equal to the prefab, or false if the budget refuses.
func (p *Pool) Spawn() (Entity, bool) {
	e, to, _ := p.plain.begin()
	if to == nil {
		return Entity{}, false
	}
	p.plain.end(e)
	return e, true
}

// SpawnFunc is Spawn with a call to init before the hooks, so that they see what
// it wrote through accessors. It is for code that does not know the
// prefab's types; otherwise a spawner is faster. init counts as a hook.
func (p *Pool) SpawnFunc(init func(Entity)) (Entity, bool) {
	e, to, _ := p.plain.begin()
	if to == nil {
		return Entity{}, false
	}
	defer p.leaveHook(p.enterHook())
	init(e)
	p.plain.end(e)
	return e, true
}

// Spawn returns a new entity that belongs to no pool. It is for one-offs, and
// may allocate. A later value of a type overrides an earlier one.
func (w *World) Spawn(values ...ComponentValue) Entity {
	w.mustBeThawed()
	var few [8]column
	main, columns, err := w.resolve(values, few[:0])
	must(main, err)
	must(main, w.checkEntityLimit(1))
	must(main, main.checkRowLimit(1))
	t := main
	if w.depth > 0 {
		t = main.stage
	}
	t.guests++
	w.claimed++
	w.reserveIDs(w.claimed)
	w.reserve(main)
	if w.unburied > 0 {
		w.makeRoomBesideDying(t, 1)
	}
	h, at := w.slots.Take()
	e := Entity{h}
	row := t.rows.Take(e)
	*at = place{row: uint32(row), table: t.index, flags: guest}
	for i, value := range columns {
		if dst := t.columns[i].row(row); value.keeps {
			value.assign(value.incoming, value.base, 1)
			value.absorb(dst)
		} else {
			value.assign(dst, value.base, 1)
		}
	}
	w.verify()
	if t.observed {
		w.pools[0].announceSpawn(t, e)
	}
	return e
}

// A batch goes in blocks, so that its rows are still in the cache for the fill.
const batchBlock = 512

// batch spawns up to n entities equal to the prefab, lets fill write each block
// of rows, and returns how many it spawned.
func (s *spawner) batch(n int, fill func(to *target, from, end int)) (spawned int) {
	w, p := s.world, s.pool
	w.mustBeThawed()
	for spawned < n {
		got := s.admitBlock(min(batchBlock, n-spawned))
		if got == 0 {
			p.budget.Reject(n - spawned)
			break
		}
		spawned += got
		to := s.aim(got)
		from := to.table.rows.Len()
		first := p.takeRows(to.table, got)[0]
		w.frozenDuring(func() { fill(to, from, from+got) })
		w.verify()
		if s.hooked() {
			s.announce(first)
		}
	}
	return spawned
}

// admitBlock admits only one where a hook could run, so that no hook meets an
// entity that is half spawned, or whose own hooks have yet to run.
func (s *spawner) admitBlock(n int) int {
	if s.hooked() {
		return s.pool.admit(1)
	}
	if s.world.hookCount == 0 {
		return s.pool.admit(n)
	}
	if got := s.pool.admitFree(n); got > 0 {
		return got
	}
	return s.pool.admit(1) // an eviction can run any pool's hooks, through children
}

func (p *Pool) takeRows(t *table, n int) []Entity {
	w, from := p.world, t.rows.Len()
	t.rows.SetLen(from + n)
	born := t.rows.Owners()[from:]
	next := place{row: uint32(from), table: t.index, pool: p.index}
	for i := range born {
		h, at := w.slots.Take()
		born[i], *at = Entity{h}, next
		next.row++
	}
	if p.evicts {
		for _, e := range born {
			p.ages.PushBack(w.ages, e.handle.Index())
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.fill(c.row(from), p.prefab[i].base, n)
	}
	return born
}

func (w *World) frozenDuring(fn func()) {
	w.enter()
	w.frozen = true
	defer func() {
		w.frozen = false
		w.leave()
	}()
	fn()
}
