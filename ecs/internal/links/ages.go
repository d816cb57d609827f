package links

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Ages is the eviction order: for each pool that evicts, its live entities from
// the oldest. The zero value is ready for Fit.
type Ages struct {
	valueless
	lists []core.List // by pool
	names []string    // by pool; empty for one that does not evict
	links []core.Link // by ID; empty until a pool evicts
	ids   int
}

// Track starts an order for a pool, which has no entities yet.
func (a *Ages) Track(pool int, name string) {
	a.lists, a.names = value.Lengthen(a.lists, pool+1), value.Lengthen(a.names, pool+1)
	a.names[pool] = name
	a.Fit(a.ids)
}

// Add makes id the youngest of a tracked pool.
func (a *Ages) Add(id uint32, pool int) { a.lists[pool].PushBack(a.links, id) }

// Oldest returns the oldest of a tracked pool, or 0.
func (a *Ages) Oldest(pool int) uint32 { return a.lists[pool].Front() }

// Remove is Drop for an entity that is known to be in the order.
func (a *Ages) Remove(id uint32, pool int) {
	a.lists[pool].Remove(a.links, id)
	a.links[id] = core.Link{}
}

// Fit is part of [State].
func (a *Ages) Fit(n int) {
	if a.ids = n; len(a.lists) > 0 {
		a.links = value.Resize(a.links, n)
	}
}

// Dependent is part of [State]; no death follows from this one.
func (a *Ages) Dependent(uint32) uint32 { return 0 }

// Drop is part of [State].
func (a *Ages) Drop(id uint32, pool int) {
	if pool < len(a.lists) && (a.links[id] != core.Link{} || a.Oldest(pool) == id) {
		a.Remove(id, pool)
	}
}

// Blank is part of [State].
func (a *Ages) Blank() State { return &Ages{} }

// Snapshot is part of [State].
func (a *Ages) Snapshot(into State, span int) {
	s := into.(*Ages)
	s.lists, s.links = value.Copy(s.lists, a.lists, len(a.lists)), value.Copy(s.links, a.links, span)
}

// Restore is part of [State].
func (a *Ages) Restore(from State, span int) {
	s, _ := from.(*Ages)
	if s == nil {
		s = &Ages{}
	}
	overwrite(a.lists, s.lists, len(a.lists))
	overwrite(a.links, s.links, span)
}

// Save is part of [State]. The file already lists the pools, in order from pool 1.
func (a *Ages) Save(file *savefile.World, _ Encoder) error {
	for pool := range a.lists {
		for id := a.Oldest(pool); id != 0; id = a.links[id].Next() {
			order := &file.Pools[pool-1].Ages
			order.Bytes = savefile.AppendWords(order.Bytes, id)
		}
	}
	return nil
}

// Load is part of [State].
func (a *Ages) Load(file *savefile.World, entities Entities, _ Decoder) (State, error) {
	s := &Ages{lists: make([]core.List, len(a.lists)), names: a.names}
	if len(a.lists) == 0 {
		return s, nil
	}
	s.Fit(entities.Span())
	saved := map[string]savefile.Words{}
	for _, p := range file.Pools {
		saved[p.Name] = p.Ages.Bytes
	}
	// The order of IDs serves for a pool that did not evict in the game that saved.
	for id := range uint32(s.ids) {
		if pool := entities.PoolOf(id); a.tracks(pool) && len(saved[a.names[pool]]) == 0 {
			s.Add(id, pool)
		}
	}
	for pool, name := range a.names {
		for i, order := 0, saved[name]; a.tracks(pool) && i < order.Len(); i++ {
			id := order.At(i)
			if entities.PoolOf(id) != pool || (s.links[id] != core.Link{}) || s.Oldest(pool) == id || len(order)%4 != 0 {
				return nil, fault.Corrupt("ID %d does not belong in the eviction order of pool %q, or is there twice", id, name)
			}
			s.Add(id, pool)
		}
	}
	if err := s.Verify(entities); err != nil {
		return nil, fault.Corrupt("%w", err)
	}
	return s, nil
}

func (a *Ages) tracks(pool int) bool { return pool >= 0 && pool < len(a.names) && a.names[pool] != "" }

// Checksum is part of [State].
func (a *Ages) Checksum(span int) (name string, sum uint64) {
	return "eviction order", hashLinks(a.links, span)
}

// Verify is part of [State].
func (a *Ages) Verify(entities Entities) error {
	live := make([]int, len(a.lists))
	for id := range uint32(entities.Span()) {
		if pool := entities.PoolOf(id); a.tracks(pool) && !entities.Dying(id) {
			live[pool]++
		}
	}
	for pool, name := range a.names {
		listed := 0
		for id := a.Oldest(pool); id != 0 && listed <= live[pool]; id = a.links[id].Next() {
			listed++
		}
		if listed != live[pool] {
			return fmt.Errorf("pool %q has %d entities, but %d in its eviction order", name, live[pool], listed)
		}
	}
	return nil
}
