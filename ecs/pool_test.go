package ecs_test

import (
	"bytes"
	"encoding/json"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestABadPoolIsAnErrorThatNamesIt(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{Max: 4})
	_, err := ecs.NewPool(w, "ship", moving, pools.Config{})
	fails(t, err, `"ship"`, "already")
	_, err = ecs.NewPool(w, "", moving, pools.Config{})
	fails(t, err, "needs a name")
	_, err = ecs.NewPool(w, "coin", moving, pools.Config{Warm: 5, Max: 4})
	fails(t, err, `"coin"`, "Warm (5)", "Max (4)")
	fails(t, p.Configure(pools.Config{Overflow: pools.Grow}), "Reject to Grow")
	equal(t, "Config", p.Config(), pools.Config{Max: 4})
}

func TestEachOverflowPolicyAtMax(t *testing.T) {
	for policy, want := range map[pools.Overflow]struct {
		full, drained pools.Stats
		oldestAlive   bool
	}{
		pools.Reject:      {pools.Stats{Live: 2, Peak: 2, Hits: 2, Rejected: 1}, pools.Stats{Idle: 2, Peak: 2, Hits: 2, Rejected: 1}, true},
		pools.EvictOldest: {pools.Stats{Live: 2, Peak: 2, Hits: 3, Evicted: 1}, pools.Stats{Idle: 2, Peak: 2, Hits: 3, Evicted: 1}, false},
		pools.Grow:        {pools.Stats{Live: 3, Peak: 3, Hits: 2, Misses: 1}, pools.Stats{Idle: 2, Peak: 3, Hits: 2, Misses: 1, Disposed: 1}, true},
	} {
		w, p, ships := fleet(t, 3, pools.Config{Warm: 2, Max: 2, Overflow: policy})
		equal(t, policy.String(), p.Stats(), want.full)
		equal(t, policy.String()+": the oldest is alive", w.Alive(ships[0]), want.oldestAlive)
		p.Clear()
		equal(t, policy.String()+", cleared", p.Stats(), want.drained)
	}
}

func TestLoweringMaxKillsNothingAndASpawnThenEvictsOne(t *testing.T) {
	w, p, ships := fleet(t, 5, pools.Config{Max: 5, Overflow: pools.EvictOldest})
	ok(t, p.Configure(pools.Config{Max: 2, Overflow: pools.EvictOldest}))
	equal(t, "Len", w.Len(), 5)
	e, _ := p.Spawn()
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), append(ships[1:], e)...)
}

func TestWarmUpAndTrimKeepWithinTheBudget(t *testing.T) {
	_, p, _ := fleet(t, 3, pools.Config{Max: 10, MaxIdle: 5})
	equal(t, "WarmUp", [4]int{p.WarmUp(-1), p.WarmUp(2), p.WarmUp(99), p.WarmUp(1)}, [4]int{0, 2, 3, 0})
	p.Clear()
	equal(t, "Idle", p.Stats().Idle, 5)
	equal(t, "Trim", [3]int{p.Trim(9), p.Trim(0), p.Stats().Idle}, [3]int{0, 5, 0})
}

func TestAnEntityStaysInItsPoolAndTheNextEqualsThePrefab(t *testing.T) {
	w, p, ships := fleet(t, 1, pools.Config{Warm: 1, Max: 1})
	health, velocities := ecs.NewAccessor[Health](w), ecs.NewAccessor[Velocity](w)
	velocities.Get(ships[0]).X = 50
	health.Set(ships[0], Health{1})
	equal(t, "PoolOf", w.PoolOf(ships[0]), p)
	_, spawned := p.Spawn()
	equal(t, "spawned past Max", spawned, false)
	p.Clear()
	e, _ := p.Spawn()
	equal(t, "velocity", *velocities.Get(e), Velocity{X: 1})
	equal(t, "has health", health.Has(e), false)
	equal(t, "a one-off's pool", w.PoolOf(w.Spawn()), nil)
}

func TestClearLeavesOtherPoolsInTheSameTable(t *testing.T) {
	w, p, _ := fleet(t, 3, pools.Config{})
	other, _ := newPool(t, w, "other", moving, pools.Config{}).Spawn()
	oneOff := w.Spawn(moving...)
	p.Clear()
	sameSet(t, visited(ecs.NewQuery1[Position](w).All()), other, oneOff)
}

func TestABatchRespectsTheBudget(t *testing.T) {
	for policy, want := range map[pools.Overflow][3]int{pools.Reject: {1000, 1000, 0}, pools.EvictOldest: {2500, 1000, 1500}, pools.Grow: {2500, 2500, 0}} {
		w, p, _ := fleet(t, 0, pools.Config{Warm: 10, Max: 1000, Overflow: policy})
		filled := 0
		spawned := ecs.NewSpawner2[Position, Velocity](p).SpawnBatch(2500, func(_ []ecs.Entity, positions []Position, velocities []Velocity) {
			for i := range positions {
				equal(t, "the prefab's value", velocities[i], Velocity{X: 1})
				positions[i].X, velocities[i].X = float32(filled), 9
				filled++
			}
		})
		oldest := float32(spawned)
		for _, row := range ecs.NewQuery1[Position](w).All() {
			oldest = min(oldest, row.Get().X)
		}
		equal(t, policy.String()+": spawned, live and oldest", [3]int{spawned, w.Len(), int(oldest)}, want)
		equal(t, "filled", filled, spawned)
		equal(t, "a batch of less than none", ecs.NewSpawner1[Position](p).SpawnBatch(-1, nil), 0)
	}
}

func TestAFillMayNotChangeTheWorld(t *testing.T) {
	w, p, ships := fleet(t, 1, pools.Config{})
	panics(t, func() {
		ecs.NewSpawner1[Position](p).SpawnBatch(2, func([]ecs.Entity, []Position) { w.Despawn(ships[0]) })
	}, "SpawnBatch", "afterwards")
	equal(t, "Despawn afterwards", w.Despawn(ships[0]), true)
	ok(t, w.CheckInvariants())
}

var entityLeaks = pprof.NewProfile("ecs_test.ships")

func TestTheLeakProfileShowsWhoSpawnedTheLiving(t *testing.T) {
	w, p, _ := fleet(t, 1, pools.Config{})
	p.TrackLeaks(entityLeaks)
	first, _ := p.Spawn()
	p.Spawn()
	w.Despawn(first)
	equal(t, "Count", entityLeaks.Count(), 1)
	var text bytes.Buffer
	ok(t, entityLeaks.WriteTo(&text, 1))
	equal(t, "it names the caller", strings.Contains(text.String(), t.Name()), true)
	p.TrackLeaks(nil)
	p.Spawn()
	equal(t, "Count when off", entityLeaks.Count(), 0)
}

func TestClearDoesNotLookAtUnrelatedEntities(t *testing.T) {
	if ecs.Debug {
		t.Skip("the invariant checks look at every table")
	}
	for name, prepare := range map[string]func(*ecs.World, ecs.Entity){
		"all at home":   func(*ecs.World, ecs.Entity) {},
		"one has moved": func(w *ecs.World, e ecs.Entity) { ecs.NewAccessor[Frozen](w).Set(e, Frozen{}) },
		"one has been there and back": func(w *ecs.World, e ecs.Entity) {
			ecs.NewAccessor[Velocity](w).Remove(e)
			ecs.NewAccessor[Velocity](w).Set(e, Velocity{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, p, ships := fleet(t, 10, pools.Config{})
			wall, deaths := w.Spawn(ecs.Value(Position{})), 0
			p.OnDespawn(func(ecs.Entity) { deaths++ })
			prepare(w, ships[0])
			lift := w.Fence(wall)
			p.Clear()
			panics(t, w.Clear, "out of range") // the fence works
			lift()
			equal(t, "deaths", deaths, 10)
			equal(t, "the wall is left", w.Alive(wall), true)
		})
	}
}

func TestAPoolOfNoWorldPanicsWithTheRuleAndTheFix(t *testing.T) {
	var decoded struct{ Pool *ecs.Pool }
	ok(t, json.Unmarshal([]byte(`{"Pool": "bullet"}`), &decoded))
	for name, use := range map[string]func(*ecs.Pool){
		"Spawn":      func(p *ecs.Pool) { p.Spawn() },
		"SpawnFunc":  func(p *ecs.Pool) { p.SpawnFunc(func(ecs.Entity) {}) },
		"NewSpawner": func(p *ecs.Pool) { ecs.NewSpawner1[Position](p) },
		"Clear":      (*ecs.Pool).Clear,
		"WarmUp":     func(p *ecs.Pool) { p.WarmUp(1) },
		"Trim":       func(p *ecs.Pool) { p.Trim(0) },
		"Configure":  func(p *ecs.Pool) { _ = p.Configure(pools.Config{}) },
		"Tune":       func(p *ecs.Pool) { _ = p.Tune(pools.Config{}) },
		"OnSpawn":    func(p *ecs.Pool) { p.OnSpawn(func(ecs.Entity) {}) },
		"OnDespawn":  func(p *ecs.Pool) { p.OnDespawn(func(ecs.Entity) {}) },
	} {
		t.Run(name, func(t *testing.T) {
			panics(t, func() { use(decoded.Pool) }, `"bullet"`, "no world", "ecs.NewPool")
		})
	}
	fails(t, ecs.NewAccessor[Health](ecs.NewWorld()).Reserve(decoded.Pool, 1), `"bullet"`, "world")
}

func TestAMisspeltPoolNameIsExplainedAtItsFirstUse(t *testing.T) {
	p := ecs.NewWorld().PoolNamed("hreo")
	for _, use := range []func(){
		func() { p.Spawn() }, func() { p.SpawnFunc(nil) }, func() { p.Name() }, func() { p.Config() }, func() { p.Stats() },
		func() { p.WarmUp(1) }, func() { p.Trim(0) }, func() { p.TrackLeaks(nil) }, p.Clear, func() { p.Prefab() },
		func() { _ = p.Tune(pools.Config{}) }, func() { p.OnSpawn(func(ecs.Entity) {}) }, func() { ecs.NewSpawner1[int](p) },
	} {
		panics(t, use, "the pool is nil", "PoolNamed")
	}
}
