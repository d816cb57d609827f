package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestWorldSpawnAllocatesNothingForAnEntity(t *testing.T) {
	type point struct{ X, Y float64 }
	w := ecs.NewWorld()
	cycle := func() { w.Despawn(w.Spawn(ecs.Value(point{1, 2}), ecs.Value(int32(3)))) }
	cycle()
	noAllocs(t, cycle)
}

func TestWorldSpawnKeepsWhatAValuePointsTo(t *testing.T) {
	type holder struct {
		N *int `ecs:"shared"`
	}
	w := ecs.NewWorld()
	var spawned []ecs.Entity
	for i := range 10 {
		n := i
		spawned = append(spawned, w.Spawn(ecs.Value(holder{&n})))
	}
	for i, e := range spawned {
		if got := *ecs.NewAccessor[holder](w).Get(e).N; got != i {
			t.Errorf("entity %d points to %d", i, got)
		}
	}
}

func TestRowsSurviveGrowthIntoStaggeredColumns(t *testing.T) {
	w := ecs.NewWorld()
	spawned := make([]ecs.Entity, 20_000)
	for i := range spawned {
		spawned[i] = w.Spawn(ecs.Value(int32(i)), ecs.Value([3]int{i, 0, -i}), ecs.Value("text"))
	}
	small, large := ecs.NewAccessor[int32](w), ecs.NewAccessor[[3]int](w)
	for e, row := range ecs.NewQuery1[int32](w).All() {
		if i := int(*row.Get()); spawned[i] != e || int(*small.Get(e)) != i || *large.Get(e) != [3]int{i, 0, -i} {
			t.Fatalf("the row of entity %d has changed", i)
		}
	}
}
