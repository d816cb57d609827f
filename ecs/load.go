package ecs

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

// Load replaces the world's state with one save read from r, as
// [World.Restore] does with a snapshot. First set the world up as for a new
// game: pools, types and event readers are matched by name against those that
// it knows. Fields that the save lacks come out zero, and fields that the type
// lacks are ignored. A pool gets the budget that it was made or tuned with here,
// unless the saving game had changed its own with Configure.
//
// It fails, changing nothing, inside a loop, on an unknown type or pool, and on
// a file that is cut, corrupt, too large or of a newer format.
func (w *World) Load(r io.Reader) error {
	if err := w.checkOutsideLoop("Load"); err != nil {
		return err
	}
	saved, err := readSave(r)
	if err == nil {
		err = w.load(saved)
	}
	if err != nil {
		return fmt.Errorf("ecs: Load: %w", err)
	}
	return nil
}

// LoadFile is Load from a file.
func (w *World) LoadFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("ecs: Load: %w", err)
	}
	defer func() { _ = f.Close() }()
	if err := w.Load(f); err != nil {
		return fmt.Errorf("%w (in %s)", err, path)
	}
	return nil
}

// loader turns a save into a snapshot, trusting nothing in it. The most that a
// failure leaves in the world is registered types and empty tables.
type loader struct {
	walker
	names     typeNames
	saved     *savedWorld
	snapshot  Snapshot
	pools     []*Pool // by their number in the save
	live      []int   // by the pool's index in the world
	placed    []bool  // by ID
	tables    map[*table]*tableState
	allowance int64 // what is left of idleAllowance
}

func (w *World) load(saved *savedWorld) error {
	l := &loader{
		walker: walker{world: w, shapes: shapes{}, loading: true}, names: w.typeNames(), saved: saved,
		pools: w.pools[:1:1], live: make([]int, len(w.pools)), tables: map[*table]*tableState{}, allowance: idleAllowance,
	}
	l.snapshot.tick = saved.Tick
	for _, step := range []func() error{l.loadIDs, l.findPools, l.loadTables, l.loadPools, l.loadLinks, l.loadSingles} {
		if err := step(); err != nil {
			return err
		}
	}
	for t, state := range l.tables {
		l.snapshot.tables[t.index/2] = *state
	}
	w.restore(&l.snapshot)
	return nil
}

func (l *loader) loadIDs() error {
	if err := l.snapshot.slots.UnmarshalBinary(l.saved.Slots.bytes); err != nil {
		return corrupt("%w", err)
	}
	l.placed = make([]bool, l.snapshot.slots.Span())
	return nil
}

// entity returns the live entity with an ID from the save, or nil.
func (l *loader) entity(id uint32) (Entity, *place) {
	h := l.snapshot.slots.Handle(id)
	return Entity{h}, l.snapshot.slots.Get(h)
}

func (l *loader) findPools() error {
	seen := map[*Pool]bool{}
	for _, saved := range l.saved.Pools {
		p := l.world.byName[saved.Name]
		if p == nil {
			return unknownPool(saved.Name)
		}
		if seen[p] {
			return corrupt("it lists pool %q twice", saved.Name)
		}
		seen[p] = true
		l.pools = append(l.pools, p)
	}
	return nil
}

func (l *loader) loadPools() error {
	w, s := l.world, &l.snapshot
	byPool := map[*Pool]*savedPool{}
	for i, p := range l.pools[1:] {
		byPool[p] = &l.saved.Pools[i]
	}
	s.pools, s.ages = make([]poolState, len(w.pools)), make([]pools.Link, min(len(w.ages), 1)*s.slots.Span())
	claimed, rows := l.live[0], map[*table]int{}
	for t, state := range l.tables {
		rows[t] = state.guests
	}
	for p := range w.Pools() {
		saved, state := byPool[p], &s.pools[p.index]
		if saved == nil {
			saved = &savedPool{}
		}
		var err error
		if state.budget, err = l.budget(p, saved); err != nil {
			return corrupt("pool %q: %w", p.name, err)
		}
		made := state.budget.Stats().Live + state.budget.Stats().Idle
		claimed += made
		if rows[p.home] += made; claimed > pools.MaxSize || rows[p.home] > p.home.limit {
			return fmt.Errorf("pool %q would pass the limit of %d entities, or of %d rows for its components", p.name, pools.MaxSize, p.home.limit)
		}
		if p.evicts {
			if err := l.loadAges(p, saved.Ages.bytes, state); err != nil {
				return err
			}
		}
	}
	if claimed > pools.MaxSize {
		return fmt.Errorf("the save is past the limit of %d entities", pools.MaxSize)
	}
	return nil
}

func (l *loader) budget(p *Pool, saved *savedPool) (pools.Budget, error) {
	c, live := p.created, l.live[p.index]
	limits := [3]int64{int64(c.Warm), int64(c.Max), int64(c.MaxIdle)}
	if saved.Changed {
		limit := func(i int) int { return int(max(-1, min(saved.Limits[i], math.MaxInt))) }
		c.Warm, c.Max, c.MaxIdle = limit(0), limit(1), limit(2)
		if p.evicts && c.Max == 0 { // it did not evict in the game that saved
			c = p.created
		}
	}
	if saved.Idle < 0 || saved.Peak < 0 {
		return pools.Budget{}, fmt.Errorf("it has %d idle and a peak of %d", saved.Idle, saved.Peak)
	}
	// Idle take no bytes in the file. Past what this world's own budget or the
	// file's IDs account for, they draw on one allowance.
	idle := min(saved.Idle, max(0, max(p.made(), p.created.Warm, min(p.created.Max, pools.MaxSize), len(l.placed))-live))
	more := min(int64(saved.Idle-idle), l.allowance/p.home.bytesToReserve())
	l.allowance -= more * p.home.bytesToReserve()
	idle += int(more)
	if !saved.Changed && saved.Limits != limits {
		idle = max(idle, c.Warm-live)
	}
	n := saved.Counts
	b, err := pools.NewBudget(c, pools.Stats{Live: live, Idle: idle, Peak: saved.Peak, Hits: n[0], Misses: n[1], Rejected: n[2], Evicted: n[3], Disposed: n[4]})
	b.Release(0)
	return b, err
}

func (l *loader) loadAges(p *Pool, ages words, state *poolState) error {
	live := l.live[p.index]
	if len(ages) == 0 { // it did not evict in the game that saved
		for id := uint32(1); ages.len() < live; id++ {
			if _, at := l.entity(id); at != nil && at.pool == p.index {
				ages = appendWords(ages, id)
			}
		}
	}
	if len(ages) != 4*live {
		return corrupt("pool %q has %d entities, but %d in its eviction order", p.name, live, ages.len())
	}
	for i := range ages.len() {
		id := ages.at(i)
		if _, at := l.entity(id); at == nil || at.pool != p.index || !l.placed[id] {
			return corrupt("ID %d does not belong in the eviction order of pool %q, or is there twice", id, p.name)
		}
		l.placed[id] = false
		state.ages.PushBack(l.snapshot.ages, id)
	}
	return nil
}

func (l *loader) loadLinks() error {
	links, f := words(l.saved.Links.bytes), &l.snapshot.family
	if len(links) == 0 {
		return nil
	}
	if len(links)%8 != 0 {
		return corrupt("its hierarchy is cut short")
	}
	n := len(l.placed)
	*f = family{parents: make([]uint32, n), children: make([]pools.List, n), siblings: make([]pools.Link, n)}
	for i := 0; i < links.len(); i += 2 {
		child, parent := links.at(i), links.at(i+1)
		_, childAt := l.entity(child)
		_, parentAt := l.entity(parent)
		if childAt == nil || parentAt == nil || f.parents[child] != 0 {
			return corrupt("ID %d cannot be a child of ID %d: one is dead, or it has two parents", child, parent)
		}
		f.attach(child, parent)
		childAt.flags |= kin
		parentAt.flags |= kin
	}
	// A child that no root leads to is in a cycle, or below one.
	unreached := links.len() / 2
	for root := range uint32(n) {
		if f.parents[root] == 0 {
			for i := f.following(root, root); i != 0; i = f.following(i, root) {
				unreached--
			}
		}
	}
	if unreached != 0 {
		return corrupt("its hierarchy has a cycle")
	}
	return nil
}

// loadSingles loads the resources and the event queues.
func (l *loader) loadSingles() error {
	w, s := l.world, &l.snapshot
	resources, queues := map[*valueType]buffer{}, map[*valueType]queueState{}
	for _, saved := range l.saved.Resources {
		v, values, err := l.values(saved, 1)
		if err != nil {
			return err
		}
		if _, twice := resources[v]; twice {
			return corrupt("it lists the resource %q twice", saved.Type)
		}
		resources[v] = values
	}
	for _, saved := range l.saved.Events {
		v, values, err := l.values(saved.savedValues, saved.Count)
		if err != nil {
			return err
		}
		if _, twice := queues[v]; twice || slices.ContainsFunc(saved.Unread, func(u unread) bool { return u.Count < 0 || u.Count > saved.Count }) {
			return corrupt("the events of %q are listed twice, or their counts disagree", saved.Type)
		}
		if queues[v] = (queueState{}); values.len > 0 {
			queues[v] = queueState{values, saved.Unread}
		}
	}
	for _, saved := range l.saved.Resources {
		if err := w.addResource(must(l.names.find(saved.Type))); err != nil {
			return err
		}
	}
	s.fit(w)
	for i, v := range w.resources {
		if s.resources[i] = resources[v]; s.resources[i].len == 0 && !v.unsaved {
			s.resources[i].setLen(v, 1)
		}
	}
	for i, q := range w.queues {
		s.queues[i] = queues[q.valueType]
	}
	return nil
}
