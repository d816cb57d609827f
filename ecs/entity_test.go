package ecs_test

import (
	"encoding/json"
	"testing"
	"unsafe"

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

func TestAStaleHandleReachesNothing(t *testing.T) {
	w, p, all := fleet(t, 1, pools.Config{})
	old, positions := all[0], ecs.NewAccessor[Position](w)
	w.Despawn(old)
	heir, _ := p.Spawn()
	equal(t, "the heir's index", heir.Index(), old.Index())
	for _, e := range []ecs.Entity{old, {}} {
		if w.Alive(e) || w.Despawn(e) || positions.Has(e) || positions.Get(e) != nil || positions.Set(e, Position{X: 9}) || positions.Remove(e) || w.PoolOf(e) != nil {
			t.Fatalf("%v reached something", e)
		}
	}
	equal(t, "the heir's position", *positions.Get(heir), Position{})
}

func TestAHandleBeyondTheWorldIsDead(t *testing.T) {
	_, _, all := fleet(t, 5000, pools.Config{})
	w, far := ecs.NewWorld(), all[4999]
	if w.Alive(far) || w.Despawn(far) || ecs.NewAccessor[Position](w).Has(far) || !w.Parent(far).IsZero() {
		t.Fatal("it reached something")
	}
}

func TestAWornOutSlotIsRetired(t *testing.T) {
	for name, despawn := range map[string]func(*ecs.World, *ecs.Pool, ecs.Entity){
		"Despawn":    func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { w.Despawn(e) },
		"in a loop":  func(w *ecs.World, _ *ecs.Pool, e ecs.Entity) { inLoop(w, func() { w.Despawn(e) }) },
		"Pool.Clear": func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity) { p.Clear() },
		"Clear":      func(w *ecs.World, _ *ecs.Pool, _ ecs.Entity) { w.Clear(); w.Shrink() },
	} {
		t.Run(name, func(t *testing.T) {
			w, p, all := fleet(t, 1, pools.Config{Warm: 1, Max: 1})
			e := w.Age(all[0], 2)
			var past []ecs.Entity
			for range 6 {
				past = append(past, e)
				despawn(w, p, e)
				var spawned bool
				if e, spawned = p.Spawn(); !spawned || e.IsZero() {
					t.Fatalf("spawned %v, %v", e, spawned)
				}
				for _, old := range past {
					equal(t, old.String()+" alive", w.Alive(old), false)
				}
			}
			equal(t, "the slot's third life", past[2].Index(), all[0].Index())
			equal(t, "the slot is reused past its last life", past[3].Index() == all[0].Index(), false)
			ok(t, w.CheckInvariants())
		})
	}
}

func TestHandlesStayDeadThroughShrink(t *testing.T) {
	w, p, all := fleet(t, 100, pools.Config{})
	w.Clear()
	p.Trim(0)
	w.Shrink()
	for range 100 {
		p.Spawn()
	}
	for _, e := range all {
		equal(t, e.String()+" alive", w.Alive(e), false)
	}
}

func TestAnEntitySurvivesTextAndBinary(t *testing.T) {
	equal(t, "size", unsafe.Sizeof(ecs.Entity{}), 8)
	w, _, all := fleet(t, 3, pools.Config{})
	equal(t, "String", all[2].String(), "3v1")
	for _, e := range []ecs.Entity{{}, all[0], w.Age(all[1], 0)} {
		var fromText map[ecs.Entity]ecs.Entity
		text, err := json.Marshal(map[ecs.Entity]ecs.Entity{e: e})
		ok(t, err)
		ok(t, json.Unmarshal(text, &fromText))
		equal(t, "from text", fromText[e], e)
		var fromBinary ecs.Entity
		data, _ := e.MarshalBinary()
		ok(t, fromBinary.UnmarshalBinary(data))
		equal(t, "from binary", fromBinary, e)
	}
	var e ecs.Entity
	for _, text := range []string{"", "7", "v", "-1v1", "1v0", "0v1", "4294967296v1", "1v2147483648", "1v1v1"} {
		fails(t, e.UnmarshalText([]byte(text)), "entity")
	}
	fails(t, e.UnmarshalBinary([]byte{1}), "8 bytes")
	fails(t, e.UnmarshalBinary([]byte{1, 0, 0, 0, 4, 0, 0, 0}), "generation 4")
}
