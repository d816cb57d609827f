package ecs

import (
	"math/bits"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// reserveIDs makes room for n entities at once.
func (w *World) reserveIDs(n int) {
	if w.store.Slots.Reserve(n) {
		w.fitIDs()
	}
}

// growIDs is reserveIDs for when more are likely to follow. It doubles.
func (w *World) growIDs(n int) {
	if n >= w.store.Slots.Cap() {
		n = max(n, min(1<<bits.Len(uint(n))-1, pools.MaxSize))
	}
	w.reserveIDs(n)
}

// fitIDs sizes everything that is held for each ID.
func (w *World) fitIDs() {
	w.store.FitIDs()
	for _, state := range w.linked {
		state.Fit(w.store.Slots.Cap())
	}
	w.deaths.fit()
}

func (w *World) checkEntityLimit(more int) error {
	if more > pools.MaxSize-w.claimed {
		return fault.Limit("%d more entities, after %d live or reserved, is past the limit of %d in a world", more, w.claimed, pools.MaxSize)
	}
	return nil
}

// idView is some slots as package links sees them.
type idView struct{ *core.Slots[table.Place] }

func (v idView) PoolOf(id uint32) int {
	if v.Handle(id) == 0 {
		return -1
	}
	return int(v.At(id).Pool)
}

func (v idView) Dying(id uint32) bool { return v.At(id).Flags&table.Dying != 0 }
func (v idView) MarkLinked(id uint32) { v.At(id).Flags |= table.Linked }

// mayHaveLinks reports whether an entity may have the Linked flag.
func (w *World) mayHaveLinks() bool { return w.tree.Started() || w.hasRelations }
