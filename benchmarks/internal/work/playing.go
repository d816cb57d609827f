package work

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// playing returns the workloads that spawn and despawn as games do.
func playing() []Workload {
	return []Workload{
		{Name: "Spawn, despawn in a loop", Share: 4, Sides: sides{ourRelay, with(false, arkRelay)}},
		{Name: "Spawn, despawn in a loop, Ark spawning a batch", Share: 4, Sides: sides{ourRelay, with(true, arkRelay)}},
		{Name: "Spawn, despawn with a spawn hook", Sides: sides{both(ourHooked((*ecs.Pool).OnSpawn)), both(arkHooked(ark.OnCreateEntity))}},
		{Name: "Spawn, despawn with a despawn hook", Sides: sides{both(ourHooked((*ecs.Pool).OnDespawn)), both(arkHooked(ark.OnRemoveEntity))}},
		{Name: "Spawn, despawn by eviction", Share: 4, Sides: sides{ourEviction, arkEviction}},
	}
}

// successor is the place of the entity that replaces one whose W has run out.
// It lasts four rounds.
func successor(at *place) place { return place{at.X, at.Y + 1, at.Z, 4} }

// ourRelay ages every entity, and replaces the quarter that expire.
func ourRelay(n int) Trial {
	w := newOurs(prefabOf(2), warm(n))
	w.fill(n)
	gun, ageing := ecs.NewSpawner2[place, drift](w.pool), ecs.NewQuery1[place](w.World)
	return Trial{Sum: w.sum, Run: func() {
		for e, row := range ageing.All() {
			at := row.Get()
			if at.W--; at.W <= 0 {
				next := successor(at)
				w.Despawn(e)
				gun.Spawn(next, heading)
			}
		}
	}}
}

// arkRelay collects and then acts, since a query locks Ark's world. That also
// lets it spawn all of the successors at once.
func arkRelay(batch bool, n int) Trial {
	type expiry struct {
		entity ark.Entity
		next   place
	}
	w := newArks(n)
	w.fill(2, n)
	m, ageing, movers := ark.NewMap2[place, drift](w.World), ark.NewFilter1[place](w.World).Register(), w.movers()
	room := make([]expiry, 0, n)
	return Trial{Sum: w.sum, Run: func() {
		expired, query := room, ageing.Query()
		for query.NextTable() {
			entities, places := query.Entities(), query.GetColumns()
			for i := range places {
				at := &places[i]
				if at.W--; at.W <= 0 {
					expired = append(expired, expiry{entities[i], successor(at)})
				}
			}
		}
		for i := range expired {
			w.RemoveEntity(expired[i].entity)
		}
		if !batch {
			for i := range expired {
				m.NewEntity(&expired[i].next, &heading)
			}
			return
		}
		m.NewBatchFn(len(expired), nil)
		born := movers.Query()
		for born.NextTable() { // there is one, and the new rows are its last
			places, drifts := born.GetColumns()
			first := len(places) - len(expired)
			for i := range expired {
				places[first+i], drifts[first+i] = expired[i].next, heading
			}
		}
	}}
}

// counting adds a hook's count of its calls to a cycle's sum.
func counting(c cycle, calls *uint64) cycle {
	return cycle{do: c.do, undo: c.undo, sum: func() uint64 { return c.sum() + *calls }}
}

func ourHooked(on func(*ecs.Pool, func(ecs.Entity)) func()) func(int) cycle {
	return func(n int) cycle {
		w, calls := newOurs(prefabOf(2), warm(n)), uint64(0)
		on(w.pool, func(ecs.Entity) { calls++ })
		return counting(w.singles(n), &calls)
	}
}

func arkHooked(event ark.EventType) func(int) cycle {
	return func(n int) cycle {
		w, calls := newArks(n), uint64(0)
		ark.Observe(event).Do(func(ark.Entity) { calls++ }).Register(w.World)
		return counting(w.singles(n), &calls)
	}
}

// ourEviction spawns into a full pool, which despawns its oldest each time.
func ourEviction(n int) Trial {
	w := newOurs(prefabOf(2), pools.Config{Warm: n, Max: n, Overflow: pools.EvictOldest})
	w.fill(n)
	gun, serial := ecs.NewSpawner2[place, drift](w.pool), 0
	return Trial{Sum: w.sum, Run: func() {
		for i := range n / 4 {
			gun.Spawn(launch(serial + 3*i))
		}
		serial++
	}}
}

// arkEviction keeps the handles in a ring, and trusts that nothing else despawns.
func arkEviction(n int) Trial {
	w := newArks(n)
	ring, m := w.fill(2, n), ark.NewMap2[place, drift](w.World)
	oldest, serial := 0, 0
	return Trial{Sum: w.sum, Run: func() {
		for i := range n / 4 {
			at, v := launch(serial + 3*i)
			w.RemoveEntity(ring[oldest])
			ring[oldest] = m.NewEntity(&at, &v)
			if oldest++; oldest == n {
				oldest = 0
			}
		}
		serial++
	}}
}
