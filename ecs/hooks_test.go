package ecs_test

import (
	"fmt"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestSpawnAndAddHooksSeeFinalValues(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	positions, s := ecs.NewAccessor[Position](w), ecs.NewSpawner1[Position](p)
	var seen []string
	note := func(kind string) func(ecs.Entity) {
		return func(e ecs.Entity) { seen = append(seen, fmt.Sprint(kind, positions.Get(e).X)) }
	}
	cancelSpawn, cancelAdd := p.OnSpawn(note("spawn")), positions.OnAdd(note("add"))
	e, _ := s.Spawn(Position{X: 1})
	s.SpawnBatch(1, func(_ []ecs.Entity, at []Position) { at[0].X = 2 })
	p.SpawnFunc(func(e ecs.Entity) { positions.Get(e).X = 3 })
	w.Spawn(ecs.Value(Position{X: 4}))
	positions.Set(w.Spawn(), Position{X: 5})
	inLoop(w, func() { positions.Set(w.Spawn(), Position{X: 6}) })
	positions.Set(e, Position{X: 7}) // not an add
	cancelSpawn()
	cancelAdd()
	cancelAdd()
	p.Spawn()
	sameList(t, seen, "add1", "spawn1", "add2", "spawn2", "add3", "spawn3", "add4", "add5", "add6")
}

func TestDeathHooksRunOnceForEveryWayOfDying(t *testing.T) {
	for name, kill := range map[string]func(w *ecs.World, p *ecs.Pool, e, parent ecs.Entity){
		"Despawn":    func(w *ecs.World, _ *ecs.Pool, e, _ ecs.Entity) { w.Despawn(e) },
		"in a loop":  func(w *ecs.World, _ *ecs.Pool, e, _ ecs.Entity) { inLoop(w, func() { w.Despawn(e) }) },
		"eviction":   func(_ *ecs.World, p *ecs.Pool, _, _ ecs.Entity) { p.Spawn() },
		"Pool.Clear": func(_ *ecs.World, p *ecs.Pool, _, _ ecs.Entity) { p.Clear() },
		"Clear":      func(w *ecs.World, _ *ecs.Pool, _, _ ecs.Entity) { w.Clear() },
		"parent":     func(w *ecs.World, _ *ecs.Pool, _, parent ecs.Entity) { w.Despawn(parent) },
	} {
		t.Run(name, func(t *testing.T) {
			w, p, ships := fleet(t, 1, pools.Config{Max: 1, Overflow: pools.EvictOldest})
			velocities, parent, calls := ecs.NewAccessor[Velocity](w), w.Spawn(), 0
			ok(t, w.SetParent(ships[0], parent))
			hook := func(e ecs.Entity) {
				calls++
				equal(t, "entity", e, ships[0])
				equal(t, "anything but a read works", w.Alive(e) || w.Despawn(e) || velocities.Set(e, Velocity{}) || velocities.Remove(e), false)
				equal(t, "Get", *velocities.Get(e), Velocity{X: 1})
				equal(t, "Parent", w.Parent(e), parent)
			}
			p.OnDespawn(hook)
			velocities.OnRemove(hook)
			kill(w, p, ships[0], parent)
			equal(t, "calls", calls, 2)
			equal(t, "Has afterwards", velocities.Has(ships[0]), false)
		})
	}
}

func TestARemoveObserverSeesTheLastValue(t *testing.T) {
	w, _, ships := fleet(t, 2, pools.Config{})
	health := ecs.NewAccessor[Health](w)
	var seen []int32
	health.OnRemove(func(e ecs.Entity) { seen = append(seen, health.Get(e).Points) })
	health.Set(ships[0], Health{1})
	health.Remove(ships[0])
	health.Remove(ships[0])
	inLoop(w, func() {
		health.Set(ships[0], Health{2})
		health.Remove(ships[0])
		health.Set(ships[1], Health{3})
		w.Despawn(ships[1])
		w.Despawn(ships[0])
	})
	sameList(t, seen, 1, 2, 3)
}

func TestEveryRemoveObserverSeesTheValueWhateverAnEarlierOneDoes(t *testing.T) {
	for name, meddle := range map[string]func(*ecs.World, *ecs.Accessor[Health], ecs.Entity){
		"despawn":   func(w *ecs.World, _ *ecs.Accessor[Health], e ecs.Entity) { w.Despawn(e) },
		"set again": func(_ *ecs.World, a *ecs.Accessor[Health], e ecs.Entity) { a.Set(e, Health{2}) },
		"remove":    func(_ *ecs.World, a *ecs.Accessor[Health], e ecs.Entity) { a.Remove(e) },
	} {
		w := ecs.NewWorld()
		health, e := ecs.NewAccessor[Health](w), w.Spawn(ecs.Value(Health{1}))
		var seen []Health
		health.OnRemove(func(e ecs.Entity) { meddle(w, health, e) })
		health.OnRemove(func(e ecs.Entity) { seen = append(seen, *health.Get(e)) })
		health.Remove(e)
		sameList(t, seen, Health{1})
		equal(t, name+": Has", health.Has(e), name == "set again")
		ok(t, w.CheckInvariants())
	}
}

func TestInABatchEveryDeathHookFollowsASpawnHook(t *testing.T) {
	_, p, _ := fleet(t, 0, pools.Config{})
	var calls []int
	p.OnSpawn(func(ecs.Entity) { calls = append(calls, 1); p.Clear() })
	p.OnDespawn(func(ecs.Entity) { calls = append(calls, -1) })
	ecs.NewSpawner1[Position](p).SpawnBatch(3, nil)
	sameList(t, calls, 1, -1, 1, -1, 1, -1)
}

func TestABatchWhoseHookSpawnsElsewhereMakesFour(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	escorts := newPool(t, w, "escort", moving, pools.Config{})
	p.OnSpawn(func(ecs.Entity) { escorts.Spawn() })
	ecs.NewSpawner1[Position](p).SpawnBatch(2, nil)
	equal(t, "Len and Count", [2]int{w.Len(), ecs.NewQuery1[Position](w).Count()}, [2]int{4, 4})
}

func TestAHookCannotTakeTheEvictedPlaceOrEvict(t *testing.T) {
	w, p, ships := fleet(t, 2, pools.Config{Max: 2, Overflow: pools.EvictOldest})
	var got []bool
	hook := func(ecs.Entity) {
		_, spawned := p.Spawn()
		got = append(got, spawned)
	}
	p.OnDespawn(hook)
	p.OnSpawn(hook)
	e, _ := p.Spawn()
	sameList(t, got, false, false)
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), ships[1], e)
}

func TestAHookMayCancelHooks(t *testing.T) {
	_, p, _ := fleet(t, 0, pools.Config{})
	var calls []int
	var cancel [2]func()
	cancel[0] = p.OnSpawn(func(ecs.Entity) { calls = append(calls, 0); cancel[0](); cancel[1]() })
	cancel[1] = p.OnSpawn(func(ecs.Entity) { calls = append(calls, 1) })
	p.OnSpawn(func(ecs.Entity) { calls = append(calls, 2) })
	p.Spawn()
	p.Spawn()
	sameList(t, calls, 0, 2, 2)
}

func TestAPanicInAHookLeavesTheWorldWhole(t *testing.T) {
	w, p, ships := fleet(t, 3, pools.Config{Max: 3, Overflow: pools.EvictOldest})
	ok(t, w.SetParent(ships[1], ships[0]))
	cancel := p.OnDespawn(func(ecs.Entity) { panic("boom") })
	panics(t, func() { p.Spawn() }, "boom")
	cancel()
	ok(t, w.CheckInvariants())
	equal(t, "Live", p.Stats().Live, 1)
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), ships[2])
}

func TestAnObserverPairAlternatesWhateverUndoesTheAdd(t *testing.T) {
	for _, undo := range []string{"despawn", "despawn the parent", "clear", "remove"} {
		for _, from := range []string{"init", "another kind's observer", "an earlier observer"} {
			t.Run(undo+" from "+from, func(t *testing.T) {
				w, p, _ := fleet(t, 0, pools.Config{})
				velocities, parent := ecs.NewAccessor[Velocity](w), w.Spawn()
				meddle := func(e ecs.Entity) {
					switch undo {
					case "despawn":
						w.Despawn(e)
					case "despawn the parent":
						ok(t, w.SetParent(e, parent))
						w.Despawn(parent)
					case "clear":
						p.Clear()
					case "remove":
						velocities.Remove(e)
					}
				}
				init := func(ecs.Entity) {}
				switch from {
				case "init":
					init = meddle
				case "another kind's observer":
					ecs.NewAccessor[Position](w).OnAdd(meddle)
				case "an earlier observer":
					velocities.OnAdd(meddle)
				}
				var calls []string
				velocities.OnAdd(func(e ecs.Entity) { calls = append(calls, fmt.Sprint("add ", w.Alive(e))) })
				velocities.OnRemove(func(ecs.Entity) { calls = append(calls, "remove") })
				hooked := false
				p.OnSpawn(func(ecs.Entity) { hooked = true })
				p.SpawnFunc(init)
				sameList(t, calls, "add true", "remove")
				equal(t, "OnSpawn ran", hooked, undo == "remove")
			})
		}
	}
}

func TestAComponentThatInitAddsIsAnnouncedOnce(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	velocities, calls := ecs.NewAccessor[Velocity](w), ""
	velocities.OnAdd(func(ecs.Entity) { calls += "+" })
	velocities.OnRemove(func(ecs.Entity) { calls += "-" })
	p.SpawnFunc(func(e ecs.Entity) {
		velocities.Remove(e)
		velocities.Set(e, Velocity{})
	})
	equal(t, "calls", calls, "+-+")
}

func TestARemovalMovesItsEntityBeforeThoseThatItsObserverMoves(t *testing.T) {
	w, _, ships := fleet(t, 2, pools.Config{})
	velocities := ecs.NewAccessor[Velocity](w)
	velocities.OnRemove(func(ecs.Entity) { velocities.Remove(ships[1]) })
	velocities.Remove(ships[0])
	sameList(t, visited(ecs.NewQuery1[Position](w).All()), ships...)
}
