package ecs

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

// World holds entities, their components and the resources. It belongs to one
// goroutine at a time, and separate worlds share nothing.
type World struct {
	_     noCopy
	slots pools.Slots[place]
	// depth counts the open loops. The short paths all need it to be 0, which
	// also means that there are no holes, no staged rows and no edits.
	depth  uint32
	pools  []*Pool  // pools[0] stands for no pool
	tables []*table // each archetype's table, then its stage
	// claimed is the IDs that must exist: each pool's live and idle, and the
	// live that have no pool.
	claimed int

	loopState
	storage    storage
	types      map[reflect.Type]*valueType
	components []*component
	resources  []*valueType
	queues     []*queue
	byMask     map[mask]*table
	byName     map[string]*Pool
	matches    []*match // matches[0] holds every archetype
	byFilter   map[filter]*match

	ages   []pools.Link // by ID; nil until a pool evicts
	family family
	tick   uint64
	crew   *crew
	labels context.Context // the running system's pprof labels

	hookCount     int
	sinceVerified int
}

// WorldOption changes how [NewWorld] sets a world up.
type WorldOption struct{ apply func(*World) }

// NewWorld returns an empty world.
func NewWorld(options ...WorldOption) *World {
	w := &World{
		storage:  newStorage(),
		types:    map[reflect.Type]*valueType{},
		byMask:   map[mask]*table{},
		byName:   map[string]*Pool{},
		byFilter: map[filter]*match{},
		labels:   context.Background(),
	}
	w.pools = []*Pool{{world: w, slow: 1}}
	w.dying = make([]Entity, 0, nestedDeaths)
	w.matchOf(filter{})
	w.reserveIDs(0)
	for _, o := range options {
		if o.apply != nil {
			o.apply(w)
		}
	}
	return w
}

// Alive reports whether e is a live entity.
func (w *World) Alive(e Entity) bool {
	at := w.slots.Get(e.handle)
	return at != nil && at.flags&dying == 0
}

// Len returns the number of live entities.
func (w *World) Len() int { return w.slots.Len() - w.unburied }

// PoolOf returns the pool that e came from, or nil if it has none or is dead.
// It still answers during the hooks of e's death.
func (w *World) PoolOf(e Entity) *Pool {
	if at := w.slots.Get(e.handle); at != nil && at.pool != 0 {
		return w.pools[at.pool]
	}
	return nil
}

// Pools lists the pools in the order that they were made.
func (w *World) Pools() iter.Seq[*Pool] {
	return func(yield func(*Pool) bool) {
		for _, p := range w.pools[1:] {
			if !yield(p) {
				return
			}
		}
	}
}

// Shrink gives back to the runtime the rows, IDs and buffers that no entity
// uses and no pool reserves; call [Pool.Trim] first to drop reservations. It
// copies the world, so it belongs between levels. IDs are given back down to
// the highest live one.
func (w *World) Shrink() {
	w.mustBeThawed()
	if w.depth > 0 {
		w.shrinkWanted, w.unsettled = true, true
		return
	}
	w.slots.Shrink(w.claimed)
	w.fitIDArrays()
	w.edits, w.lastEdit = nil, nil
	for _, c := range w.components {
		c.pending = buffer{}
	}
	for _, q := range w.queues {
		q.resize(max(q.reserved, q.len()))
	}
	for _, t := range w.archetypes() {
		t.stage.resizeStage(t.pooled)
		t.expected = 0
	}
	w.rebuild((*table).claimed)
	w.verify()
}

// reserveIDs makes room for n entities at once.
func (w *World) reserveIDs(n int) {
	if w.slots.Reserve(n) {
		w.fitIDArrays()
	}
}

// fitIDArrays sizes the arrays that run beside the slots, where they are in use.
func (w *World) fitIDArrays() {
	n := w.slots.Cap()
	w.ages, w.lastEdit = refit(w.ages, n), refit(w.lastEdit, n)
	w.family.fit(n)
	if w.family.parents != nil {
		w.dying = slices.Grow(slices.Clone(w.dying), n+nestedDeaths)
	}
}

// refit returns s with length n. A nil s stays nil.
func refit[T any](s []T, n int) []T {
	if s == nil || len(s) == n {
		return s
	}
	out := make([]T, n)
	copy(out, s)
	return out
}

func (w *World) checkEntityLimit(more int) error {
	if more > pools.MaxSize-w.claimed {
		return fmt.Errorf("ecs: %d more entities, after %d live or reserved, is past the limit of %d in a world", more, w.claimed, pools.MaxSize)
	}
	return nil
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
