package ecs_test

import (
	"bytes"
	"iter"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// eachLoop runs a test with each kind of loop, whose body runs once. The world
// has four ships, and a Max of four.
func eachLoop(t *testing.T, test func(t *testing.T, w *ecs.World, p *ecs.Pool, ships []ecs.Entity, loop func(body func()))) {
	for name, loop := range map[string]func(*ecs.World, ecs.Entity, func()){
		"All": func(w *ecs.World, _ ecs.Entity, body func()) {
			for range ecs.NewQuery1[Odd](w).All() {
				body()
			}
		},
		"Chunks": func(w *ecs.World, _ ecs.Entity, body func()) {
			ecs.NewQuery1[Odd](w).Chunks(func([]ecs.Entity, []Odd) { body() })
		},
		"Children": func(w *ecs.World, root ecs.Entity, body func()) {
			for range w.Children(root) {
				body()
			}
		},
		"hook": func(w *ecs.World, root ecs.Entity, body func()) {
			a := ecs.NewAccessor[string](w)
			defer a.OnAdd(func(ecs.Entity) { body() })()
			a.Remove(root)
			a.Set(root, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, p, ships := fleet(t, 4, pools.Config{Warm: 4, Max: 4})
			root, runs := w.Spawn(), 0
			ok(t, w.SetParent(w.Spawn(ecs.Value(Odd{})), root))
			test(t, w, p, ships, func(body func()) { loop(w, root, func() { runs++; body() }) })
			equal(t, "runs of the body", runs, 1)
			ok(t, w.CheckInvariants())
		})
	}
}

func TestInALoopADespawnIsImmediate(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, p *ecs.Pool, ships []ecs.Entity, loop func(func())) {
		q := ecs.NewQuery1[Position](w)
		loop(func() {
			w.Despawn(ships[1])
			equal(t, "alive", w.Alive(ships[1]), false)
			sameSet(t, visited(q.All()), ships[0], ships[2], ships[3])
			equal(t, "Count", q.Count(), 3)
			_, spawned := p.Spawn()
			equal(t, "its place is free", spawned, true)
		})
	})
}

func TestInALoopClearKillsThoseAliveAtTheCall(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, p *ecs.Pool, ships []ecs.Entity, loop func(func())) {
		var after ecs.Entity
		loop(func() {
			w.Despawn(ships[0])
			before, _ := p.Spawn()
			w.Clear()
			equal(t, "Len", w.Len(), 0)
			equal(t, "one spawned before is alive", w.Alive(before), false)
			after, _ = p.Spawn()
		})
		sameSet(t, visited(ecs.NewQuery1[Position](w).All()), after)
	})
}

func TestInALoopASpawnIsLiveButUnseen(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, p *ecs.Pool, _ []ecs.Entity, loop func(func())) {
		q, positions := ecs.NewQuery1[Position](w), ecs.NewAccessor[Position](w)
		p.Clear()
		var pooled, oneOff ecs.Entity
		loop(func() {
			pooled, _ = p.Spawn()
			oneOff = w.Spawn(ecs.Value(Position{X: 2}))
			positions.Get(pooled).X = 1
			equal(t, "alive", w.Alive(pooled) && w.Alive(oneOff), true)
			sameSet(t, visited(q.All()))
			noAllocs(t, func() {
				for range 1000 {
					e, _ := p.Spawn()
					w.Despawn(e)
				}
			})
		})
		sameSet(t, visited(q.All()), pooled, oneOff)
		equal(t, "values", [2]float32{positions.Get(pooled).X, positions.Get(oneOff).X}, [2]float32{1, 2})
	})
}

func TestInALoopOnlyQueriesWaitForAddsAndRemoves(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, _ *ecs.Pool, ships []ecs.Entity, loop func(func())) {
		health, velocities := ecs.NewAccessor[Health](w), ecs.NewAccessor[Velocity](w)
		healthy, flying := ecs.NewQuery1[Health](w), ecs.NewQuery1[Velocity](w)
		loop(func() {
			health.Set(ships[0], Health{1})
			health.Get(ships[0]).Points++
			velocities.Remove(ships[0])
			equal(t, "Has after Remove", velocities.Has(ships[0]), false)
			// The last call wins.
			health.Set(ships[1], Health{5})
			health.Remove(ships[1])
			velocities.Remove(ships[1])
			velocities.Set(ships[1], Velocity{Y: 7})
			// Death drops what is pending.
			health.Set(ships[2], Health{9})
			w.Despawn(ships[2])
			equal(t, "Set on the dead", health.Set(ships[2], Health{}), false)
			equal(t, "counts", [2]int{healthy.Count(), flying.Count()}, [2]int{0, 3})
		})
		sameSet(t, visited(healthy.All()), ships[0])
		sameSet(t, visited(flying.All()), ships[1], ships[3])
		equal(t, "added", *health.Get(ships[0]), Health{2})
		equal(t, "put back", *velocities.Get(ships[1]), Velocity{Y: 7})
	})
}

func TestInALoopTrimAndShrinkWait(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, p *ecs.Pool, ships []ecs.Entity, loop func(func())) {
		positions := ecs.NewAccessor[Position](w)
		w.Despawn(ships[0])
		loop(func() {
			held := positions.Get(ships[3])
			equal(t, "Trim", p.Trim(0), 1)
			w.Shrink()
			late := newPool(t, w, "late", append(ecs.Prefab{ecs.Value(Label{"new"})}, moving...), pools.Config{Warm: 5000})
			late.Spawn()
			newPool(t, w, "same table", moving, pools.Config{Warm: 5000})
			equal(t, "Idle", p.Stats().Idle, 1)
			held.Y = 8
		})
		equal(t, "Idle", p.Stats().Idle, 0)
		equal(t, "written through the old pointer", *positions.Get(ships[3]), Position{3, 8})
		equal(t, "from the new pool", ecs.NewQuery1[Label](w).Count(), 1)
	})
}

func TestInALoopStateCallsAreErrors(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, _ *ecs.Pool, _ []ecs.Entity, loop func(func())) {
		var s ecs.Snapshot
		var file bytes.Buffer
		ok(t, w.Snapshot(&s))
		ok(t, w.Save(&file))
		loop(func() {
			fails(t, w.Snapshot(&s), "Snapshot", "inside a loop")
			fails(t, w.Restore(&s), "Restore", "inside a loop")
			fails(t, w.Save(&file), "Save", "inside a loop")
			fails(t, w.Load(&file), "Load", "inside a loop")
		})
	})
}

func TestGuardClosesTheLoopsOfAPanic(t *testing.T) {
	eachLoop(t, func(t *testing.T, w *ecs.World, p *ecs.Pool, ships []ecs.Entity, loop func(func())) {
		var heir ecs.Entity
		panics(t, func() {
			w.Guard(func() {
				loop(func() {
					inLoop(w, func() {
						w.Despawn(ships[0])
						heir, _ = p.Spawn()
						panic("boom")
					})
				})
			})
		}, "boom")
		sameSet(t, visited(ecs.NewQuery1[Position](w).All()), heir, ships[1], ships[2], ships[3])
		ok(t, w.Snapshot(new(ecs.Snapshot)))
	})
}

func TestAChunkStaysValidWhileTheTableIsOutgrown(t *testing.T) {
	w, p, ships := fleet(t, 3, pools.Config{})
	health := ecs.NewAccessor[Health](w)
	ecs.NewQuery1[Position](w).Chunks(func(entities []ecs.Entity, positions []Position) {
		w.Despawn(ships[0])
		health.Set(ships[1], Health{})
		for range 3000 {
			p.Spawn()
		}
		sameList(t, entities, ecs.Entity{}, ships[1], ships[2])
		sameList(t, positions, Position{X: 0}, Position{X: 1}, Position{X: 2})
		positions[1].Y, positions[2].Y = 10, 20
	})
	positions := ecs.NewAccessor[Position](w)
	equal(t, "writes", [2]Position{*positions.Get(ships[1]), *positions.Get(ships[2])}, [2]Position{{1, 10}, {2, 20}})
}

func TestALoopThatSpawnsDespawnsAndMovesVisitsNobodyTwice(t *testing.T) {
	w, p, ships := fleet(t, 99, pools.Config{})
	frozen, seen := ecs.NewAccessor[Frozen](w), []ecs.Entity{}
	for e := range ecs.NewQuery1[Position](w).All() {
		if i := len(seen); i < 33 {
			p.Spawn()
			w.Despawn(ships[98-i])
			frozen.Set(ships[2*i], Frozen{})
		}
		seen = append(seen, e)
	}
	sameSet(t, seen, ships[:66]...)
}

func TestLeavingALoopEarlyLeaksNothing(t *testing.T) {
	w, _, _ := fleet(t, 3, pools.Config{})
	q, visits := ecs.NewQuery1[Position](w), 0
	noAllocs(t, func() {
		for range 1_000_000 {
			for range q.All() {
				visits++
				break
			}
		}
	})
	equal(t, "visits", visits, 1_000_000)
	ok(t, w.Snapshot(new(ecs.Snapshot)))
}

func TestNestedLoopsVisitEveryPair(t *testing.T) {
	w, _, _ := fleet(t, 20, pools.Config{})
	q, pairs := ecs.NewQuery1[Position](w), map[[2]ecs.Entity]int{}
	for a := range q.All() {
		for b := range q.All() {
			pairs[[2]ecs.Entity{a, b}]++
		}
	}
	equal(t, "pairs", len(pairs), 400)
	for _, n := range pairs {
		equal(t, "visits of a pair", n, 1)
	}
}

// pull begins a loop and takes its first entity.
func pull[Row any](loop iter.Seq2[ecs.Entity, Row]) (drain, stop func()) {
	next, stop := iter.Pull2(loop)
	next()
	return func() {
		for more := true; more; {
			_, _, more = next()
		}
	}, stop
}

func TestAPulledLoopMayBeginOrEndInsideAnyOther(t *testing.T) {
	for name, inside := range map[string]func(w *ecs.World, p *ecs.Pool, parent ecs.Entity, fn func()){
		"Children": func(w *ecs.World, _ *ecs.Pool, parent ecs.Entity, fn func()) {
			for range w.Children(parent) {
				fn()
			}
		},
		"a query":   func(w *ecs.World, _ *ecs.Pool, _ ecs.Entity, fn func()) { inLoop(w, fn) },
		"SpawnFunc": func(_ *ecs.World, p *ecs.Pool, _ ecs.Entity, fn func()) { p.SpawnFunc(func(ecs.Entity) { fn() }) },
		"a death": func(w *ecs.World, p *ecs.Pool, _ ecs.Entity, fn func()) {
			defer p.OnDespawn(func(ecs.Entity) { fn() })()
			e, _ := p.Spawn()
			w.Despawn(e)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, p, ships := fleet(t, 3, pools.Config{})
			ok(t, w.SetParent(ships[1], ships[0]))
			q, open := ecs.NewQuery1[Position](w), func() bool { return w.Snapshot(new(ecs.Snapshot)) != nil }

			drain, stop := pull(q.All())
			inside(w, p, ships[0], func() {
				drain()
				p.Spawn()
				equal(t, "the other loop is still open", open(), true)
			})
			stop()
			equal(t, "open after both", open(), false)
			equal(t, "Count", q.Count(), w.Len())

			inside(w, p, ships[0], func() { _, stop = pull(q.All()) })
			equal(t, "the pulled loop is still open", open(), true)
			stop()
			equal(t, "open after both", open(), false)
		})
	}
}
