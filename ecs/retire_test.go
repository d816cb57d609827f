package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestEveryKindOfDeathRetiresAWornOutID(t *testing.T) {
	const n = 100 // enough that the world has no ID to spare
	type death func(*ecs.World, *ecs.Pool, ecs.Entity)
	for name, kill := range map[string]death{
		"Despawn":     func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { w.Despawn(e) },
		"DespawnAll":  func(w *ecs.World, _ *ecs.Pool, _ ecs.Entity) { w.DespawnAll(ecs.NewQuery0(w)) },
		"Pool.Clear":  func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Clear() },
		"World.Clear": func(w *ecs.World, _ *ecs.Pool, _ ecs.Entity) { w.Clear() },
		"eviction":    func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Spawn() },
		"batch":       func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { ecs.NewSpawner1[Position](p).SpawnBatch(n, nil) },
	} {
		for _, way := range []string{"alone", "in a loop", "with a hook", "with a hook that spawns"} {
			t.Run(name+" "+way, func(t *testing.T) {
				c := pools.Config{Warm: n, Max: n}
				if name == "eviction" || name == "batch" {
					c.Overflow = pools.EvictOldest
				}
				w, p, ships := fleet(t, n, c)
				worn := w.Age(ships[0], 0)
				switch way {
				case "in a loop":
					inLoop(w, func() { kill(w, p, worn) })
				case "with a hook":
					p.OnDespawn(func(ecs.Entity) {})
					kill(w, p, worn)
				case "with a hook that spawns":
					p.OnDespawn(func(ecs.Entity) { p.Spawn() })
					kill(w, p, worn)
				default:
					kill(w, p, worn)
				}
				equal(t, "Alive", w.Alive(worn), false)
				ok(t, w.CheckInvariants())
				for range n - p.Stats().Live {
					p.Spawn()
				}
				equal(t, "Len", w.Len(), n)
				for e := range ecs.NewQuery0(w).All() {
					equal(t, "the ID is reused", e.Index() == worn.Index(), false)
				}
				ok(t, w.CheckInvariants())
			})
		}
	}
}
