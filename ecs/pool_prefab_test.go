package ecs_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"weak"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func trailing(points int, more ...ecs.ComponentValue) ecs.Prefab {
	return append(ecs.Prefab{ecs.Value(Position{}), ecs.Value(Trail{Points: slices.Repeat([]int{points}, points)})}, more...)
}

func TestANewPrefabReachesEveryWayToSpawnWithoutAllocating(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "snake", trailing(1, ecs.Spare[Health](), ecs.Spare[Label](), ecs.Value(Label{"old"})), pools.Config{Warm: 8, Max: 8})
	spawner, trails, healths, labels := ecs.NewSpawner1[Position](p), ecs.NewAccessor[Trail](w), ecs.NewAccessor[Health](w), ecs.NewAccessor[Label](w)
	old, _ := p.Spawn()
	ok(t, p.SetPrefab(trailing(50, ecs.Spare[Health](), ecs.Spare[Label](), ecs.Value(Health{3}))))

	var born [5]ecs.Entity
	fill := func(e []ecs.Entity, _ []Position) { born[2] = e[0] }
	var twin ecs.Entity
	noAllocs(t, func() {
		born[0], _ = p.Spawn()
		born[1], _ = spawner.Spawn(Position{})
		spawner.SpawnBatch(1, fill)
		born[3], _ = p.SpawnFunc(nil)
		born[4], _ = w.Clone(born[0])
		twin, _ = w.Clone(old)
	})
	for _, e := range born {
		equal(t, "new", fmt.Sprint(len(trails.Get(e).Points), healths.Get(e), labels.Has(e)), "50 &{3} false")
	}
	for _, e := range []ecs.Entity{old, twin} {
		equal(t, "old", fmt.Sprint(trails.Get(e).Points, healths.Has(e), labels.Get(e)), "[1] false &{old}")
	}
	equal(t, "with health", ecs.NewQuery1[Health](w).Count(), len(born))
}

func TestAPrefabSetDuringALoanGivesThePoolsOwnRowsBuffers(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "snake", trailing(1), pools.Config{Warm: 8})
	w.Arche(func(*arche.World) { ok(t, p.SetPrefab(trailing(50))) })
	noAllocs(t, func() {
		for range 8 {
			p.Spawn()
		}
	})
}

func TestAPoolsPrefabIsACopyThatMakesAnEqualPool(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "snake", trailing(2, ecs.Spare[Health](), ecs.SpareOf(reflect.TypeFor[Label]()), ecs.Value(Label{"a"})), pools.Config{})
	describe := func(p *ecs.Pool) (text string) {
		for _, v := range p.Prefab() {
			text += fmt.Sprint(v.Type().Name(), " ", v.Pointer(), "; ")
		}
		return text
	}
	const want = "Health <nil>; Label <nil>; Label &{a}; Position &{0 0}; Trail &{[2 2] map[]}; "
	equal(t, "the copy", describe(newPool(t, w, "twin", p.Prefab(), pools.Config{})), want)
	p.Prefab()[4].Pointer().(*Trail).Points[0] = 9
	equal(t, "the original", describe(p), want)
	equal(t, "no type", ecs.ComponentValue{}.Type(), nil)
	panics(t, func() { ecs.SpareOf(nil) }, "nil type")
}

func TestSetPrefabRefusesOtherComponentsAndChangesNothing(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "ship", ecs.Prefab{ecs.Value(Health{1}), ecs.Value(Loose{})}, pools.Config{})
	for words, more := range map[string]ecs.Prefab{
		"lose ecs_test.Loose":       nil,
		"gain ecs_test.Odd":         {ecs.Value(Loose{}), ecs.Value(Odd{})},
		"ecs_test.Loose is a spare": {ecs.Value(Loose{}), ecs.Spare[Loose]()},
		"owned":                     {ecs.Value(Loose{new(1)})},
		"is zero":                   {ecs.Value(Loose{}), {}},
	} {
		fails(t, p.SetPrefab(append(more, ecs.Value(Health{2}))), `pool "ship"`, words)
		equal(t, "health", *p.Prefab()[0].Pointer().(*Health), Health{1})
	}
	var names []string
	for name, typ := range w.Types() {
		equal(t, "name", name, typ.PkgPath()+"."+typ.Name())
		names = append(names, typ.Name())
	}
	sameList(t, names, "Health", "Loose")
}

func TestAPoolDoesNotKeepItsSpawnersAlive(t *testing.T) {
	p := newPool(t, ecs.NewWorld(), "snake", trailing(1, ecs.Spare[Health]()), pools.Config{})
	dropped := weak.Make(ecs.NewSpawner1[Position](p))
	runtime.GC()
	equal(t, "the spawner", dropped.Value(), nil)
	ok(t, p.SetPrefab(trailing(1, ecs.Spare[Health](), ecs.Value(Health{}))))
}

func TestACopiedSpawnerFollowsThePrefab(t *testing.T) {
	w, _, _ := fleet(t, 1, pools.Config{})
	p := newPool(t, w, "snake", ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Health]()}, pools.Config{})
	copied, health := *ecs.NewSpawner1[Position](p), ecs.NewAccessor[Health](w)
	runtime.GC()
	spawn := func() *Health {
		e, _ := copied.Spawn(Position{})
		return health.Get(e)
	}
	ok(t, p.SetPrefab(ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Health](), ecs.Value(Health{7})}))
	equal(t, "outside a loop", *spawn(), Health{7})
	inLoop(w, func() {
		for range 40 { // as far as the stage
			equal(t, "inside one", *spawn(), Health{7})
		}
	})
	ok(t, p.SetPrefab(ecs.Prefab{ecs.Value(Position{}), ecs.Spare[Health]()}))
	equal(t, "once it is absent again", spawn(), nil)
}

// tags returns n values of different types.
func tags(n int) (prefab ecs.Prefab) {
	for i := range n {
		prefab = append(prefab, ecs.ValueOf(reflect.Zero(reflect.ArrayOf(i, reflect.TypeFor[Frozen]())).Interface()))
	}
	return prefab
}

func TestCheckPoolsFindsThePlanThatWouldFailAndChangesNothing(t *testing.T) {
	var spares ecs.Prefab
	for _, v := range tags(ecs.MaxSpares + 1) {
		spares = append(spares, ecs.SpareOf(v.Type()))
	}
	wide := ecs.Prefab{ecs.Value([1 << 10]byte{})}
	for _, c := range []struct {
		words string
		limit bool
		plan  ecs.PoolPlan
	}{
		{"needs a name", false, ecs.PoolPlan{}},
		{"planned twice", false, ecs.PoolPlan{Name: "first"}},
		{"above Max", false, ecs.PoolPlan{Name: "a", Config: pools.Config{Warm: 2, Max: 1}}},
		{"Overflow cannot change", false, ecs.PoolPlan{Name: "ship", Prefab: moving, Config: pools.Config{Overflow: pools.Grow}}},
		{"lose ecs_test.Velocity", false, ecs.PoolPlan{Name: "ship", Prefab: moving[:1]}},
		{"owned", false, ecs.PoolPlan{Name: "a", Prefab: ecs.Prefab{ecs.Value(Loose{new(1)})}}},
		{"Arche code only", false, ecs.PoolPlan{Name: "a", Prefab: ecs.Prefab{ecs.Value(ecs.ArcheOwner{})}}},
		{"spares", true, ecs.PoolPlan{Name: "a", Prefab: spares}},
		// Each of these would fit, but for the pool that exists and the first plan.
		{"component types", true, ecs.PoolPlan{Name: "a", Prefab: tags(ecs.MaxComponentTypes - 2)}},
		{"too large", true, ecs.PoolPlan{Name: "a", Config: pools.Config{Warm: pools.MaxSize - 19}}},
		{"rows", true, ecs.PoolPlan{Name: "a", Prefab: wide, Config: pools.Config{Warm: pools.MaxBytes>>10 - 9}}},
	} {
		w, ship, _ := fleet(t, 0, pools.Config{Warm: 10})
		first := ecs.PoolPlan{Name: "first", Prefab: wide, Config: pools.Config{Warm: 10}}
		n, err := w.CheckPools(first, c.plan)
		fails(t, err, c.words)
		equal(t, c.words, fmt.Sprint(n, errors.Is(err, ecs.ErrLimit)), fmt.Sprint(1, c.limit))
		if c.limit {
			c.plan.Config.Warm = max(0, c.plan.Config.Warm-1)
			if len(c.plan.Prefab) > 1 {
				c.plan.Prefab = c.plan.Prefab[1:]
			}
			n, err = w.CheckPools(first, c.plan)
			ok(t, err)
			equal(t, "one less", n, 2)
		}
		sameList(t, slices.Collect(w.Pools()), ship)
		newPool(t, w, "last", tags(ecs.MaxComponentTypes-2), pools.Config{}) // no type has taken a place
	}
}

func TestCheckPoolsCountsPools(t *testing.T) {
	w, _, _ := fleet(t, 0, pools.Config{})
	plans := make([]ecs.PoolPlan, ecs.MaxPools)
	for i := range plans {
		plans[i].Name = fmt.Sprint(i)
	}
	n, err := w.CheckPools(plans...)
	fails(t, err, "pools in a world")
	equal(t, "the first too many", n, ecs.MaxPools-1)
}

func TestCheckPoolsCountsArchetypes(t *testing.T) {
	skipIfQuick(t)
	w, _, _ := fleet(t, 0, pools.Config{})
	all, plans := tags(15), make([]ecs.PoolPlan, ecs.MaxArchetypes)
	for i := range plans {
		plans[i].Name = fmt.Sprint(i)
		for bit, v := range all {
			if i>>bit&1 != 0 {
				plans[i].Prefab = append(plans[i].Prefab, v)
			}
		}
	}
	n, err := w.CheckPools(plans...)
	fails(t, err, "archetypes")
	equal(t, "the first too many", n, ecs.MaxArchetypes-1)
}

// go vet reports the copy of a struct that holds, at any depth, a field with Lock and Unlock.
