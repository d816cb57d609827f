package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestAWarmedWorldIsEmpty(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{Warm: 100})
	q := ecs.NewQuery1[Position](w)
	equal(t, "Len, Count and Idle", [3]int{w.Len(), q.Count(), p.Stats().Idle}, [3]int{0, 0, 100})
	q.Chunks(func([]ecs.Entity, []Position) { t.Fatal("a chunk of parked rows") })
}

func TestATagWorksLikeAnyComponent(t *testing.T) {
	w, _, all := fleet(t, 3, pools.Config{})
	frozen, q := ecs.NewAccessor[Frozen](w), ecs.NewQuery2[Position, Frozen](w)
	alone := w.Spawn(ecs.Value(Frozen{}))
	equal(t, "Set", frozen.Set(all[1], Frozen{}), true)
	equal(t, "Has", [3]bool{frozen.Has(all[0]), frozen.Has(all[1]), frozen.Has(alone)}, [3]bool{false, true, true})
	sameSet(t, visited(q.All()), all[1])
	q.Chunks(func(_ []ecs.Entity, _ []Position, tags []Frozen) { equal(t, "tags", len(tags), 1) })
	equal(t, "Remove, twice", [2]bool{frozen.Remove(all[1]), frozen.Remove(all[1])}, [2]bool{true, false})
	equal(t, "Count", q.Count(), 0)
}

func TestAnEntityMayHaveNoComponents(t *testing.T) {
	w := ecs.NewWorld()
	e, numbers := w.Spawn(), ecs.NewAccessor[int](w)
	numbers.Set(e, 7)
	equal(t, "value", *numbers.Get(e), 7)
	numbers.Remove(e)
	equal(t, "alive", w.Alive(e), true)
}

func TestAResourceIsZeroAtFirstAndNeverMoves(t *testing.T) {
	w, _, _ := fleet(t, 10, pools.Config{})
	score := ecs.Resource[Health](w)
	equal(t, "at first", *score, Health{})
	score.Points = 3
	w.Shrink()
	equal(t, "address", ecs.Resource[Health](w), score)
	equal(t, "another world's", *ecs.Resource[Health](ecs.NewWorld()), Health{})
}

func TestALaterValueOverridesAnEarlierOne(t *testing.T) {
	w := ecs.NewWorld()
	prefab := ecs.Prefab{ecs.Value(Health{1}), ecs.Value(Position{}), ecs.Value(Health{2})}
	pooled, _ := newPool(t, w, "p", prefab, pools.Config{}).Spawn()
	for _, e := range []ecs.Entity{pooled, w.Spawn(prefab...)} {
		equal(t, "health", *ecs.NewAccessor[Health](w).Get(e), Health{2})
	}
}

func TestCopiesOfAPrefabShareNoSliceOrMap(t *testing.T) {
	w, mine := ecs.NewWorld(), Trail{Points: []int{1, 2}, Seen: map[int]bool{1: true}}
	p := newPool(t, w, "comet", ecs.Prefab{ecs.Value(mine)}, pools.Config{Warm: 2})
	trails := ecs.NewAccessor[Trail](w)
	ways := []func() ecs.Entity{
		func() ecs.Entity { e, _ := p.Spawn(); return e },
		func() ecs.Entity { e, _ := ecs.NewSpawner1[Trail](p).Spawn(mine); return e },
		func() ecs.Entity { return w.Spawn(ecs.Value(mine)) },
		func() ecs.Entity { e := w.Spawn(); trails.Set(e, mine); return e },
	}
	for _, spawn := range ways {
		a, b := spawn(), spawn()
		trails.Get(a).Points[0], trails.Get(a).Seen[9] = 99, true
		w.Despawn(a)
		c := spawn()
		for _, trail := range []*Trail{trails.Get(b), trails.Get(c), &mine} {
			equal(t, "first point and keys", [2]int{trail.Points[0], len(trail.Seen)}, [2]int{1, 1})
		}
	}
}

func TestAPrefabRefusesAPointerThatItCannotCopy(t *testing.T) {
	w := ecs.NewWorld()
	_, err := ecs.NewPool(w, "bag", ecs.Prefab{ecs.Value(Loose{new(1)})}, pools.Config{})
	fails(t, err, `"bag"`, "Loose.Item", "owned")
	newPool(t, w, "bag", ecs.Prefab{ecs.Value(Loose{})}, pools.Config{})
}

type byValue struct{ Points []int }

func (byValue) CopyFrom(*byValue) {}

func TestMisuseIsNamedAtConstruction(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{})
	panics(t, func() { ecs.NewQuery2[Position, Position](w) }, "ecs:", "Position twice")
	panics(t, func() { ecs.NewSpawner2[Position, Position](p) }, "Position twice")
	panics(t, func() { ecs.NewSpawner1[Health](p) }, "Health", `"ship"`, "add ecs.Value")
	panics(t, func() { ecs.NewQuery1[Position](w, ecs.Without[Position]()) }, "never match")
	panics(t, func() { ecs.NewQuery1[Position](w, ecs.Optional[Health]()) }, "Optional")
	panics(t, func() { ecs.NewQuery1[Position](w, ecs.QueryOption{}) }, "zero")
	panics(t, func() { w.Spawn(ecs.ComponentValue{}) }, "ecs.Value")
	panics(t, func() { w.Spawn(ecs.Value(ecs.Value(1))) }, "once")
	panics(t, func() { ecs.Resource[byValue](w) }, "byValue", "value receiver")
	panics(t, func() { p.OnSpawn(nil) }, "nil")
	ok(t, w.CheckInvariants())
}
