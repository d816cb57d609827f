package prefabs

import (
	"maps"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// prefabFileHistory is a local resource that holds what files have overwritten,
// so that each file applies to a pool as the code left it, and not to the last file.
type prefabFileHistory struct{ pools map[*ecs.Pool]original }

type original struct {
	prefab ecs.Prefab // nil for a pool that a file made
	budget budget     // only the keys that the last file gave
}

// findHistory does not make the resource, since a file may yet be refused.
func findHistory(w *ecs.World) (map[*ecs.Pool]original, error) {
	others := 0
	for r := range w.Resources() {
		if h, found := r.(*prefabFileHistory); found {
			return h.pools, nil
		}
		others++
	}
	if others >= ecs.MaxResourceTypes {
		return nil, limitf("prefab files need one resource, and the world has %d already", others)
	}
	return nil, nil
}

func makeHistory(w *ecs.World) map[*ecs.Pool]original {
	ecs.Register[prefabFileHistory](w, ecs.Local())
	h := ecs.Resource[prefabFileHistory](w)
	if h.pools == nil {
		h.pools = map[*ecs.Pool]original{}
	}
	return h.pools
}

// budget is some of a pools.Config, by key.
type budget map[int]int

// over returns now with b's keys, and with those in undo that b lacks. It also
// returns what undoes that. A warm that b leaves out comes down to fit b's limits.
func (b budget) over(now pools.Config, undo budget) (pools.Config, budget) {
	all := budget{warmKey: now.Warm, maxKey: now.Max, maxIdleKey: now.MaxIdle, overflowKey: int(now.Overflow)}
	maps.Copy(all, undo)
	next := budget{}
	for key, value := range b {
		next[key], all[key] = all[key], value
	}
	if _, given := b[warmKey]; !given {
		warm := all[warmKey]
		for _, limit := range []int{b[maxKey], b[maxIdleKey]} {
			if limit > 0 && limit < all[warmKey] {
				next[warmKey], all[warmKey] = warm, limit
			}
		}
	}
	return pools.Config{Warm: all[warmKey], Max: all[maxKey], MaxIdle: all[maxIdleKey], Overflow: pools.Overflow(all[overflowKey])}, next
}

// hasSizes reports whether b has a key that a sizes file could.
func (b budget) hasSizes() bool {
	for key := range b {
		if key != overflowKey {
			return true
		}
	}
	return false
}
