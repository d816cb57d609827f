package links

import (
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Ages is the eviction order: for each pool that evicts, its live entities from
// the oldest. The zero value is ready for Fit.
type Ages struct {
	valueless
	order Lists    // by pool, and never walked; empty until a pool evicts
	names []string // by pool; empty for one that does not evict
	ids   int
}

// Track starts an order for a pool, which has no entities yet.
func (a *Ages) Track(pool int, name string) {
	a.order.ends, a.names = value.Lengthen(a.order.ends, pool+1), value.Lengthen(a.names, pool+1)
	a.names[pool] = name
	a.Fit(a.ids)
}

// Add makes id the youngest of a tracked pool.
func (a *Ages) Add(id uint32, pool int) { a.order.push(uint32(pool), id) }

// Oldest returns the oldest of a tracked pool, or 0.
func (a *Ages) Oldest(pool int) uint32 { return a.order.ends[pool].Front() }

// Remove is Drop for an entity that is known to be in the order.
func (a *Ages) Remove(id uint32, pool int) { a.order.cut(uint32(pool), id) }

// Fit is part of [State].
func (a *Ages) Fit(n int) {
	if a.ids = n; len(a.names) > 0 {
		a.order.fitMembers(n)
	}
}

// Dependent is part of [State]; no death follows from this one.
func (a *Ages) Dependent(uint32) uint32 { return 0 }

// Drop is part of [State].
func (a *Ages) Drop(id uint32, pool int) {
	if a.tracks(pool) && a.order.has(uint32(pool), id) {
		a.Remove(id, pool)
	}
}

// Blank is part of [State].
func (a *Ages) Blank() State { return &Ages{} }

// Snapshot is part of [State].
func (a *Ages) Snapshot(into State, span int) {
	a.order.snapshot(&into.(*Ages).order, len(a.names), span)
}

// Restore is part of [State].
func (a *Ages) Restore(from State, span int) {
	a.order.restore(&orEmpty[Ages](from).order, len(a.names), span)
}

// Save is part of [State]. The file already lists the pools, in order from pool 1.
func (a *Ages) Save(file *savefile.World, _ Encoder) error {
	for pool, id := range a.order.all {
		order := &file.Pools[pool-1].Ages
		order.Bytes = savefile.AppendWords(order.Bytes, id)
	}
	return nil
}

// Load is part of [State].
func (a *Ages) Load(file *savefile.World, entities Entities, _ Decoder) (State, error) {
	s := &Ages{order: Lists{ends: make([]core.List, len(a.names))}, names: a.names}
	if len(a.names) == 0 {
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
			if entities.PoolOf(id) != pool || s.order.has(uint32(pool), id) || len(order)%4 != 0 {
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
	return "eviction order", a.order.hash(span)
}

// Verify is part of [State].
func (a *Ages) Verify(entities Entities) error {
	live := 0
	for id := range uint32(entities.Span()) {
		if a.tracks(entities.PoolOf(id)) && !entities.Dying(id) {
			live++
		}
	}
	return a.order.verify("the eviction order", live, func(pool, id uint32) bool { return entities.PoolOf(id) == int(pool) })
}
