package ecs

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
)

const maxArity = 8

// spawner is the untyped core of the SpawnerN types. The targets are the pool's,
// which keeps them up to date, so a copy of a spawner is as good as the original.
type spawner struct {
	pool         *Pool
	world        *World
	main, staged *target
}

// target is one block of a pool's table as a spawner sees it.
type target struct {
	block   *table.Block
	place   table.Place             // of a new entity, but for its row
	given   [maxArity]*table.Column // for the spawner's type arguments
	hasRest bool
	rest    table.Plan // the other columns, from the prefab

	defaulted []*table.Component // those of given that have defaults
}

// plan fills in the targets for the pool's prefab as it stands.
func (s *spawner) plan(given []*component) {
	p := s.pool
	skip, absent := distinct("spawner", given), p.absent
	for _, c := range given {
		if !p.home.Shape.Columns.Has(c.Component) {
			panic(fmt.Sprintf("ecs: a spawner sets %v, which the prefab of pool %q lacks; add ecs.Value(%[1]v{}) to the prefab", c.Reflect, p.name))
		}
		absent &^= c.In[p.home.Index].Spare()
	}
	aim := func(b *table.Block) target {
		to := target{block: b, place: p.world.store.NewPlace(b, p.index, absent), rest: table.NewSpawnPlan(b, p.prefab, skip, absent)}
		to.hasRest = !to.rest.Empty()
		for i, c := range given {
			if to.given[i] = b.Column(c.Component); c.HasDefaults {
				to.defaulted = append(to.defaulted, c.Component)
			}
		}
		return to
	}
	*s.main, *s.staged = aim(&p.home.Block), aim(&p.home.Stage)
}

// occupy gives a new entity an ID and the first parked row of b.
func occupy(s *table.Store, b *table.Block, place *table.Place) (e Entity, row int) {
	table.Inline(func() {
		h, at := s.Slots.Take()
		e, row = Entity{h}, b.Rows.Take(h)
		*at = *place
		at.Row = uint32(row)
	})
	return e, row
}

// ready returns where a spawn inside a loop goes, or nil if that takes preparing.
func (s *spawner) ready() (to *target) {
	table.Inline(func() {
		if w := s.world; !w.readOnly && w.deaths.dying == 0 {
			if b := s.pool.home.ReadyBlock(s.pool.promisedAll); b == &s.pool.home.Block {
				to = s.main
			} else if b != nil {
				to = s.staged
			}
		}
	})
	return to
}

// begin is any spawn up to where the caller writes its own values, after which
// it calls end. The target is nil if the budget refuses.
func (s *spawner) begin() (e Entity, to *target, row int) {
	w, p := s.world, s.pool
	w.mustBeWritable()
	if !p.budget.Hit() && (!p.evicts || !p.evictSimply()) && !p.admit() {
		p.budget.Reject(1)
		return Entity{}, nil, 0
	}
	if to = s.main; w.store.Loops.Any() {
		if to = s.ready(); to == nil {
			to, _ = s.aim(1)
		}
	}
	e, row = occupy(&w.store, to.block, &to.place)
	if p.evicts {
		w.ages.Add(e.handle.Index(), int(p.index))
	}
	if to.hasRest {
		to.rest.Run(row, 0)
	}
	return e, to, row
}

func (s *spawner) end(e Entity) {
	table.Inline(func() {
		if s.world.changed(); !s.pool.followsSpawns {
			return
		}
		if s.main.defaulted != nil {
			s.fillDefaults(e)
		}
		if s.pool.hearsSpawns {
			s.pool.announceSpawn(e, s.pool.home, nil)
		}
	})
}

// aim returns where the next of n admitted entities go, and how many of them.
func (s *spawner) aim(n int) (*target, int) {
	w, p := s.world, s.pool
	w.deaths.makeRoom(n)
	b, n := w.store.BlockFor(p.home, n, p.promisedAll)
	if b == s.main.block {
		return s.main, n
	}
	return s.staged, n
}

// Spawn returns a new entity equal to the prefab, or false if the budget refuses.
func (p *Pool) Spawn() (Entity, bool) {
	w, to := p.orPanic().world, p.plain.main
	if p.spawnsSimply && w.store.Loops.Any() {
		to = p.plain.ready()
	}
	if to == nil || !p.spawnsSimply || !p.budget.Hit() {
		return p.spawnFully(nil)
	}
	e, row := occupy(&w.store, to.block, &to.place)
	to.rest.Run(row, 0)
	p.plain.end(e)
	return e, true
}

// SpawnFunc is Spawn with a call to init before the hooks, so that they see what
// it wrote through accessors. It is for code that does not know the
// prefab's types; otherwise a spawner is faster. init counts as a hook.
func (p *Pool) SpawnFunc(init func(Entity)) (Entity, bool) { return p.spawnFully(init) }

func (p *Pool) spawnFully(init func(Entity)) (Entity, bool) {
	w := p.writableWorld()
	e, to, _ := p.plain.begin()
	if to == nil {
		return Entity{}, false
	}
	if w.changed(); init != nil || p.hearsSpawns {
		p.announceSpawn(e, p.home, init)
	}
	return e, true
}

// Spawn returns a new entity that belongs to no pool. It is for one-offs, and
// allocates when its table grows. A later value of a type overrides an earlier one.
func (w *World) Spawn(values ...ComponentValue) Entity { return w.spawn(borrow(values)) }

func (w *World) spawn(values []ComponentValue) Entity {
	w.mustBeWritable()
	r := &w.oneOff
	if !r.fits(values) {
		check(r.resolve(w, values))
	}
	t := r.table
	if w.claimed >= pools.MaxSize || t.Claimed() >= t.Limit {
		check(w.checkEntityLimit(1))
		check(t.CheckRoom(1))
	}
	var e Entity
	b, row := &t.Block, 0
	if s := &w.store; r.plain && !s.Loops.Any() && w.deaths.dying == 0 && w.claimed+1 < s.Slots.Cap() {
		// The common case of spawnInto, with no call.
		w.claimed++
		s.AddGuest(t, &s.Homes[0])
		e, row = occupy(s, b, &r.place)
	} else {
		e, b, row = w.pools[0].spawnInto(t, r.absent)
	}
	for i, v := range values {
		switch c := r.components[i].Component; {
		case v.value == nil:
		case c.Raw() && !c.HasDefaults:
			c.CloneOne(b.Column(c).Row(row), v.value)
		default:
			c.PutFrom(b.Column(c).Row(row), v.value)
		}
	}
	w.pools[0].spawnedInto(e, t)
	return e
}

// spawnInto gives an admitted entity a row in any table. The caller writes its
// values, and then calls spawnedInto.
func (p *Pool) spawnInto(t *table.Table, absent table.Marks) (e Entity, b *table.Block, row int) {
	w, s := p.world, &p.world.store
	if p.index == 0 {
		w.claimed++
		w.growIDs(w.claimed)
	}
	if t != p.home {
		s.AddGuest(t, &s.Homes[p.index])
	}
	w.deaths.makeRoom(1)
	b, _ = s.BlockFor(t, 1, t == p.home && p.promisedAll)
	place := s.NewPlace(b, p.index, absent)
	e, row = occupy(s, b, &place)
	if b.MarkNew(row, 1, absent); p.evicts {
		w.ages.Add(e.handle.Index(), int(p.index))
	}
	return e, b, row
}

func (p *Pool) spawnedInto(e Entity, t *table.Table) {
	if p.world.changed(); t.Observed || len(p.onSpawn)+len(p.world.onSpawn) > 0 {
		p.announceSpawn(e, t, nil)
	}
}
