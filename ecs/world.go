package ecs

import (
	"context"
	"iter"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/hook"
	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/saves"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/workers"
)

// World holds entities, their components and the resources. It belongs to one
// goroutine at a time, and separate worlds share nothing.
type World struct {
	_     noCopy
	store table.Store
	pools []*Pool // pools[0] stands for no pool
	// readOnly is set while user code holds rows that may move, or runs on several
	// goroutines. A loop is then open, so the paths for outside one need not test it.
	readOnly bool
	sharing  sharing // while parallel systems run, with readOnly set
	// claimed is the IDs that must exist: each pool's live and idle, and the
	// live that have no pool.
	claimed int

	deaths  deaths
	notices notices
	roster  roster
	// linked is all the state that is held for each ID, the two below included.
	linked []links.State
	tree   links.Tree
	ages   links.Ages
	// dropOrder is linked with the relations by name, so that the order of deaths
	// does not depend on which was used first. It is replaced, never written.
	dropOrder []links.State

	onSpawn, onDespawn hooks
	onParent           hook.List[func(child, before, now Entity)]
	parentNews         news[func(child, before, now Entity)]
	everything         query

	oneOff    recipe // of the last World.Spawn
	types     registry
	resources resources
	queues    []*knownType
	byName    map[string]*Pool

	tick       uint64
	schedules  []*progress // in the order made
	ticksBegun uint64      // unlike tick, it is never put back
	ticking    int         // how many schedules are in a tick
	carried    saves.Carried

	building *access // of the parallel system that is being built
	workers  *workers.Group
	labels   context.Context // the running system's pprof labels

	trimWanted, shrinkWanted bool // when the loops end
	hookCount                int
	sinceVerified            int
	stale                    table.Stale // used only under respawn_debug
}

// WorldOption changes how [NewWorld] sets a world up.
type WorldOption struct{ apply func(*World) }

// NewWorld returns an empty world.
func NewWorld(options ...WorldOption) *World {
	w := &World{byName: map[string]*Pool{}, labels: context.Background()}
	w.store.Init(newMemory())
	w.types = registry{world: w, byType: map[reflect.Type]*knownType{}}
	w.resources = resources{world: w, lender: archestore.Lender{Owner: reflect.TypeFor[ArcheOwner]()}}
	w.deaths.world, w.notices.world = w, w
	w.pools = []*Pool{{world: w}}
	w.linked = []links.State{&w.tree, &w.ages}
	w.dropOrder = slices.Clone(w.linked)
	w.everything = query{world: w, match: w.store.MatchOf(table.Filter{Disabled: true})}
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
	at := w.store.Slots.Get(e.handle)
	return at != nil && at.Flags&table.Dying == 0
}

// Len returns the number of live entities.
func (w *World) Len() int { return w.store.Slots.Len() - w.deaths.dying }

// Tick returns how many ticks the world has finished, under all of its schedules.
func (w *World) Tick() uint64 { return w.tick }

// PoolOf returns the pool that e came from, or nil if it has none or is dead.
// It still answers during the hooks of e's death.
func (w *World) PoolOf(e Entity) *Pool {
	if at := w.store.Slots.Get(e.handle); at != nil && at.Pool != 0 {
		return w.pools[at.Pool]
	}
	return nil
}

// poolOf is PoolOf for an entity that is known to have its ID. It returns pools[0] for none.
func (w *World) poolOf(e Entity) *Pool { return w.pools[w.store.Slots.At(e.handle.Index()).Pool] }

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
	w.mustBeWritable()
	if w.store.Loops.Any() {
		w.shrinkWanted, w.store.Unsettled = true, true
		return
	}
	w.store.Slots.Shrink(w.claimed)
	w.store.Shrink(newMemory())
	w.fitIDs()
	for _, state := range w.linked {
		state.Shrink()
	}
	for _, k := range w.queues {
		k.queue.Shrink()
	}
	w.resources.lender.Shrink()
	w.types.copier.Shrink()
	w.changed()
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}
