package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func TestALifetimeOfWholeTicksLastsExactlyThose(t *testing.T) {
	const most = 600
	w := ecs.NewWorld()
	p := newPool(t, w, "spark", pools.Config{Warm: 10 * most}, ecs.Value(lifetime{}))
	spawned := 0
	ecs.NewSpawner1[lifetime](p).SpawnBatch(10*most, func(_ []ecs.Entity, lives []lifetime) {
		for i := range lives {
			lives[i].Remaining = float32(1+spawned%most) / 60
			spawned++
		}
	})
	forever, never := w.Spawn(ecs.Value(lifetime{Remaining: inf})), w.Spawn(ecs.Value(lifetime{Remaining: nan}))
	s := systems.NewLifecycle(w)
	for i := 1; i <= most; i++ {
		s.Update(tick)
		equal(t, "Live and Idle", [2]int{p.Stats().Live, p.Stats().Idle}, [2]int{10 * (most - i), 10 * i})
		equal(t, "+Inf and NaN are alive", [2]bool{w.Alive(forever), w.Alive(never)}, [2]bool{true, false})
	}
}

func TestADelayedDespawnCannotHitTheNextOwner(t *testing.T) {
	w := ecs.NewWorld()
	p, s := newPool(t, w, "coin", pools.Config{}, ecs.Value(position{})), systems.NewLifecycle(w)
	early, _ := p.Spawn()
	due, _ := p.Spawn()
	s.DespawnAfter(early, time.Second)
	s.DespawnAfter(due, 2*time.Second)
	s.DespawnAfter(due, time.Hour)
	w.Despawn(early)
	heir, _ := p.Spawn()
	equal(t, "DespawnAfter on the dead", s.DespawnAfter(early, 0), false)
	for _, want := range []bool{true, false, false} {
		s.Update(ecs.Tick{Dt: 1})
		equal(t, "the due and the heir are alive", [2]bool{w.Alive(due), w.Alive(heir)}, [2]bool{want, true})
	}
}

func TestAHookCanCallOffADeathDueInTheSameTick(t *testing.T) {
	w := ecs.NewWorld()
	p, lives := newPool(t, w, "bomb", pools.Config{}, ecs.Value(lifetime{})), ecs.NewAccessor[lifetime](w)
	p.Spawn()
	extended, _ := p.Spawn()
	spared, _ := p.Spawn()
	p.OnDespawn(func(ecs.Entity) {
		lives.Set(extended, lifetime{Remaining: 1})
		lives.Remove(spared)
	})
	systems.NewLifecycle(w).Update(tick)
	equal(t, "Len", w.Len(), 2)
}

func TestWarmUpAndTrimAreSpreadOverTicks(t *testing.T) {
	w := ecs.NewWorld()
	p, s := newPool(t, w, "coin", pools.Config{Max: 2500}, ecs.Value(position{})), systems.NewLifecycle(w)
	steps := func(want ...int) {
		t.Helper()
		for _, idle := range want {
			equal(t, "Busy", s.Busy(), true)
			s.Update(tick)
			equal(t, "Idle", p.Stats().Idle, idle)
		}
		equal(t, "Busy", s.Busy(), false)
	}
	s.WarmUp(p, 9999)
	var asked ecs.Snapshot
	ok(t, w.Snapshot(&asked))
	steps(1024, 2048, 2500)
	ok(t, w.Restore(&asked))
	steps(1024, 2048, 2500)
	s.Trim(p, 500)
	steps(1476, 500)
}

func TestAnEmitterAimsItsVolleyBeforeTheHooksRun(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "shot", pools.Config{}, ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}))
	var shots []position
	p.OnSpawn(func(e ecs.Entity) { shots = append(shots, get[position](w, e), position(get[velocity](w, e))) })
	w.Spawn(ecs.Value(position{X: 100, Y: 50}), ecs.Value(rotation{Angle: math.Pi / 4}),
		ecs.Value(components.Emitter{Pool: p, Count: 3, Aim: math.Pi / 4, Spread: math.Pi / 2, Speed: 7, Offset: 2}))
	w.Spawn(ecs.Value(position{}), ecs.Value(components.Emitter{}))
	systems.NewEmitters(w).Update(tick)
	equal(t, "shots", w.Len()-2, 3)
	for i, want := range []position{{X: 102, Y: 50}, {X: 7}, {X: 100, Y: 52}, {Y: 7}, {X: 98, Y: 50}, {X: -7}} {
		near(t, "position or velocity", shots[i], want)
	}
}

func TestAnEmitterKeepsItsBeat(t *testing.T) {
	for interval, want := range map[float32]int{0: 600, 1.0 / 60: 600, 0.1: 100, 1.0 / 240: 2400, 1e-30: 64 * 600, inf: 1, -1: 600} {
		w := ecs.NewWorld()
		p, s := newPool(t, w, "shot", pools.Config{Max: 1}), systems.NewEmitters(w)
		w.Spawn(ecs.Value(position{}), ecs.Value(components.Emitter{Pool: p, Interval: interval}))
		for range 600 {
			s.Update(tick)
		}
		equal(t, "volleys", 1+int(p.Stats().Rejected), want)
	}
}

func TestDespawnAfterOnASpareLifetimeAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the checks of respawn_debug, which runs with -short, allocate")
	}
	w := ecs.NewWorld()
	p := newPool(t, w, "enemy", pools.Config{Warm: 100, Max: 100}, ecs.Spare[components.Lifetime]())
	lifecycle := systems.NewLifecycle(w)
	allocations := ecstest.Allocs(func() {
		for i := range 100 {
			if e, _ := p.Spawn(); i%2 == 0 {
				lifecycle.DespawnAfter(e, time.Second)
			}
		}
		lifecycle.Update(ecs.Tick{Dt: 1})
	})
	equal(t, "Len", w.Len(), 50)
	equal(t, "allocations", allocations, 0)
}
