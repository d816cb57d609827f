package ecs

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

func init() { bridge.Debug = debug }

// verify checks the whole storage when built with the tag respawn_debug, and is
// nothing otherwise. Every operation that changes the storage ends with it. A
// failure is a bug in this package, or a write to a chunk's slice of entities.
func (w *World) verify() {
	if debug {
		expireStale(w)
		verifySometimes(w)
	}
}

// changed is verify for an operation that ends the life of every pointer from Get.
func (w *World) changed() { w.changedIf(true) }

func (w *World) changedIf(did bool) {
	if debug {
		if did {
			w.stale.Change(&w.store)
		}
		w.verify()
	}
}

// verifySometimes checks a small world every time, and a large one so seldom
// that the checks cost the same for each operation.
func verifySometimes(w *World) {
	if w.sinceVerified += 512; w.sinceVerified < w.store.Slots.Cap()+len(w.store.Tables) {
		return
	}
	w.sinceVerified = 0
	if err := checkInvariants(w); err != nil {
		panic("ecs: broken invariant: " + err.Error())
	}
	checkOwners(w)
}

func checkInvariants(w *World) error {
	if err := w.store.Verify(); err != nil {
		return err
	}
	for _, state := range w.linked {
		if err := state.Verify(table.IDs{Slots: &w.store.Slots}); err != nil {
			return err
		}
	}
	return checkClaims(w)
}

func checkClaims(w *World) error {
	ids, live, dying := table.IDs{Slots: &w.store.Slots}, make([]int, len(w.pools)), 0
	for id := range uint32(ids.Span()) {
		if pool := ids.PoolOf(id); pool >= 0 && ids.Dying(id) {
			dying++
		} else if pool >= 0 {
			live[pool]++
		}
	}
	claimed, pooled := live[0], map[*table.Table]int{}
	for p := range w.Pools() {
		made := p.Stats().Live + p.Stats().Idle
		claimed += made
		pooled[p.home] += made
		// An evicting spawn holds places that have no entity yet.
		if counted := p.Stats().Live; counted < live[p.index] || counted > live[p.index] && !p.evicts {
			return fmt.Errorf("pool %q has %d live, but counts %d", p.name, live[p.index], counted)
		}
	}
	for _, t := range w.store.Tables {
		if pooled[t] != t.Pooled {
			return fmt.Errorf("table %d has %d pooled, but counts %d", t.Index, pooled[t], t.Pooled)
		}
	}
	if claimed != w.claimed || claimed >= ids.Cap() || dying != w.deaths.dying {
		return fmt.Errorf("%d IDs are claimed, %d counted and %d exist; %d are dying and %d counted", claimed, w.claimed, ids.Cap()-1, dying, w.deaths.dying)
	}
	return nil
}
