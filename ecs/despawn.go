package ecs

import (
	"math"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Despawn kills e, after its children, and reports whether it was alive. Its ID
// and row go back to its pool.
func (w *World) Despawn(e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	if at == nil {
		return false
	}
	// Calls are most of the cost, so the common case is one flat function.
	p := w.pools[at.Pool]
	if !isPlain(at) || !p.despawnsSimply || p.evicts || w.store.Loops.Any() || e.handle >= lastLife || !p.budget.Keep() {
		return w.despawnFully(p, e, at)
	}
	w.store.Slots.Release(e.handle)
	w.store.SwapRemove(&p.home.Block, int(at.Row))
	w.changed()
	return true
}

// lastLife is the lowest handle whose death retires its ID.
const lastLife = core.Handle(math.MaxUint32) << 32

func (w *World) despawnFully(p *Pool, e Entity, at *table.Place) bool {
	switch {
	case !isPlain(at) || w.readOnly || p.home.Observed || !p.budget.Keep():
		return w.deaths.despawn(e, at)
	case p.despawnsSimply:
		w.freeSimply(p, e.handle, at)
	default:
		w.deaths.killPlain(e, at, p)
	}
	w.changed()
	return true
}

// isPlain reports whether an entity is in its pool's table, with nothing under way.
func isPlain(at *table.Place) bool { return at.Flags&^(table.Placed|table.SpareFlags) == 0 }

// freeSimply is the death of a plain entity that nothing hears of, but for the
// budget. It is always inlined.
func (w *World) freeSimply(p *Pool, h core.Handle, at *table.Place) {
	inline(func() {
		s := &w.store
		if p.evicts {
			w.ages.Remove(h.Index(), int(p.index))
		}
		switch t, row := p.home, int(at.Row); {
		case !s.Loops.Any():
			s.SwapRemove(&t.Block, row)
		case row < t.Seen():
			s.Pin(t, row)
		default:
			s.Vacate(at)
		}
		if !s.Slots.Release(h) {
			w.reserveIDs(w.claimed)
		}
	})
}

// inline is table.Inline for code that uses that in its turn.
func inline(body func()) { body() }
