package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestWorldHooksHearOfEverySpawnAndDeathOnce(t *testing.T) {
	w, early, _ := fleet(t, 0, pools.Config{Max: 3, Overflow: pools.EvictOldest})
	var born, dead []ecs.Entity
	cancelSpawn, cancelDespawn := w.OnSpawn(func(e ecs.Entity) { born = append(born, e) }), w.OnDespawn(func(e ecs.Entity) { dead = append(dead, e) })
	late := newPool(t, w, "late", ecs.Prefab{ecs.Value(Position{})}, pools.Config{Max: 3, Overflow: pools.EvictOldest})
	for _, p := range []*ecs.Pool{early, late} {
		for _, kill := range []func(){p.Clear, w.Clear, func() { w.DespawnAll(ecs.NewQuery0(w)) }} {
			s := ecs.NewSpawner1[Position](p)
			p.Spawn()
			s.Spawn(Position{})
			s.SpawnBatch(2, func([]ecs.Entity, []Position) {})
			s.SpawnBatch(3, func([]ecs.Entity, []Position) {})
			inLoop(w, func() { s.Spawn(Position{}) })
			e, _ := p.SpawnFunc(func(ecs.Entity) {})
			clone, _ := w.Clone(e)
			ok(t, w.SetParent(w.Spawn(), clone))
			w.Despawn(e)
			kill()
			equal(t, "born and dead", [2]int{len(born), len(dead)}, [2]int{11, 11})
			for _, e := range born {
				equal(t, "it died", slices.Contains(dead, e), true)
			}
			born, dead = nil, nil
		}
	}
	cancelSpawn()
	cancelDespawn()
	early.Spawn()
	w.Despawn(w.Spawn())
	w.Clear()
	sameList(t, append(born, dead...))
}

func TestWorldHooksRunBetweenObserversAndAPoolsHooks(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	positions := ecs.NewAccessor[Position](w)
	var log []string
	for _, name := range []string{"pool+", "pool-", "world+", "world-", "add", "remove"} {
		map[string]func(func(ecs.Entity)) func(){
			"pool+": p.OnSpawn, "pool-": p.OnDespawn, "world+": w.OnSpawn, "world-": w.OnDespawn, "add": positions.OnAdd, "remove": positions.OnRemove,
		}[name](func(e ecs.Entity) { log = append(log, fmt.Sprint(name, positions.Get(e).X)) })
	}
	s := ecs.NewSpawner1[Position](p)
	e, _ := s.Spawn(Position{X: 1})
	w.Despawn(e)
	sameList(t, log, "add1", "world+1", "pool+1", "pool-1", "world-1", "remove1")
	log = nil
	positions.OnAdd(func(e ecs.Entity) { w.Despawn(e) })
	s.Spawn(Position{X: 2})
	sameList(t, log, "add2", "world+2", "pool-2", "world-2", "remove2")
}

func TestOnSpawnComesBeforeOnDespawnWhenABatchsHookKillsTheRest(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	log := map[ecs.Entity]string{}
	w.OnSpawn(func(e ecs.Entity) { log[e] += "+"; p.Clear() })
	w.OnDespawn(func(e ecs.Entity) { log[e] += "-" })
	ecs.NewSpawner1[Position](p).SpawnBatch(3, func([]ecs.Entity, []Position) {})
	equal(t, "entities", len(log), 3)
	for e, heard := range log {
		equal(t, e.String(), heard, "+-")
	}
}

func TestOnParentHearsOfEachChangeOfParentInOrder(t *testing.T) {
	w, _, e := fleet(t, 3, pools.Config{})
	var log []string
	w.OnParent(func(child, _, now ecs.Entity) {
		if now == e[2] {
			ok(t, w.SetParent(child, ecs.Entity{}))
		}
	})
	w.OnParent(func(child, before, now ecs.Entity) {
		log = append(log, fmt.Sprint(slices.Index(e, child), slices.Index(e, before), slices.Index(e, now)))
	})
	for _, parent := range []ecs.Entity{{}, e[1], e[1], e[2], e[1]} {
		ok(t, w.SetParent(e[0], parent))
	}
	fails(t, w.SetParent(e[1], e[0]), "cycle")
	w.Despawn(e[1])
	sameList(t, log, "0 -1 1", "0 1 2", "0 2 -1", "0 -1 1")
}

func TestWorldHooksAllocateNothingAndSurviveAPanic(t *testing.T) {
	w, p, e := fleet(t, 1, pools.Config{Warm: 2}, ecs.WithHierarchy())
	heard := 0
	w.OnSpawn(func(ecs.Entity) { heard++ })
	w.OnDespawn(func(ecs.Entity) { heard++ })
	w.OnParent(func(_, _, _ ecs.Entity) { heard++ })
	life := func() {
		child, _ := p.Spawn()
		_ = w.SetParent(child, e[0])
		w.Despawn(child)
	}
	noAllocs(t, life)
	cancel := w.OnParent(func(_, _, _ ecs.Entity) { panic("in a hook") })
	panics(t, func() { w.Guard(life) }, "in a hook")
	cancel()
	life()
	equal(t, "heard", heard, 8)
	ok(t, w.Snapshot(new(ecs.Snapshot)))
}
