package prefabs

import (
	"fmt"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// checkMemory refuses a file whose pools would reserve too much. Pools can share
// rows, so every row that holds a type is taken to get buffers as large as the
// largest that the file gives that type.
func checkMemory(w *ecs.World, changes []*change, left *allowance) error {
	largest, listed := map[reflect.Type]int64{}, map[*ecs.Pool]bool{}
	for _, c := range changes {
		for typ, bytes := range c.buffers {
			if layout.Of(typ).Deep {
				largest[typ] = max(largest[typ], bytes)
			}
		}
	}
	for _, c := range changes {
		listed[c.pool] = true
		if err := left.spend(0, bytesToReserve(c.Prefab, reserved(c.pool), c.Config.Warm, largest)); err != nil {
			if n, given := c.table.given[warmKey]; given {
				return n.Blame(err)
			}
			return c.table.Blame(err)
		}
	}
	for p := range w.Pools() {
		if !listed[p] && len(largest) > 0 {
			if err := left.spend(0, bytesToReserve(p.Prefab(), reserved(p), 0, largest)); err != nil {
				return fmt.Errorf("with the rows of pool %q: %w", p.Name(), err)
			}
		}
	}
	return nil
}

func reserved(p *ecs.Pool) int {
	if p == nil {
		return 0
	}
	return p.Stats().Live + p.Stats().Idle
}

// bytesToReserve is about what a pool takes to grow from had entities to warm, and
// to give them all buffers. Each has an ID, a row, and another row for use in loops.
func bytesToReserve(prefab ecs.Prefab, had, warm int, buffers map[reflect.Type]int64) int64 {
	const bytesForID, fewestRows = 64, 16
	more, seen := int64(max(0, warm-had)), map[reflect.Type]bool{}
	bytes := more * bytesForID
	for _, v := range prefab {
		if typ := v.Type(); !seen[typ] {
			seen[typ] = true
			bytes += 2 * (more*int64(typ.Size()) + (int64(had)+more+fewestRows)*buffers[typ])
		}
	}
	return bytes
}
