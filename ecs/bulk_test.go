package ecs_test

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// The model test holds the bulk calls to what single calls do.

func TestReservedBulkCallsAllocateNothing(t *testing.T) {
	w, p, ships := fleet(t, 1000, pools.Config{Warm: 1000, Max: 1000})
	labels, all := ecs.NewAccessor[Label](w), ecs.NewQuery0(w)
	ok(t, labels.Reserve(p, 1000))
	var last Label
	noAllocs(t, func() {
		labels.SetAll(all, Label{"one"})
		labels.SetAll(all, Label{"two"})
		last = *labels.Get(ships[999])
		labels.RemoveAll(all)
		for range all.All() {
			labels.SetAll(all, Label{})
			break
		}
		w.DespawnAll(all)
	})
	equal(t, "value", last, Label{"two"})
	equal(t, "Stats", p.Stats(), pools.Stats{Idle: 1000, Peak: 1000, Hits: 1000})
	ok(t, w.CheckInvariants())
}

func TestInALoopABulkCallFollowsTheSingleCallsBeforeIt(t *testing.T) {
	w, p, ships := fleet(t, 3, pools.Config{})
	health, unhurt := ecs.NewAccessor[Health](w), ecs.NewQuery0(w, ecs.Without[Health]())
	var late ecs.Entity
	inLoop(w, func() {
		health.Set(ships[0], Health{1}) // queries do not see this yet
		late, _ = p.Spawn()
		health.SetAll(unhurt, Health{2})
		health.Set(ships[1], Health{3})
	})
	equal(t, "values", [3]Health{*health.Get(ships[0]), *health.Get(ships[1]), *health.Get(ships[2])}, [3]Health{{2}, {3}, {2}})
	sameList(t, slices.Collect(unhurt.All()), late)
}

func TestSetAllGivesEachEntityItsOwnBuffers(t *testing.T) {
	w, _, ships := fleet(t, 2, pools.Config{})
	trails := ecs.NewAccessor[Trail](w)
	trails.SetAll(ecs.NewQuery0(w), Trail{Points: []int{1}})
	trails.Get(ships[0]).Points[0] = 2
	sameList(t, trails.Get(ships[1]).Points, 1)
}

func TestAPanicInABulkCallsHookClosesItsLoop(t *testing.T) {
	w, p, _ := fleet(t, 2, pools.Config{})
	p.OnDespawn(func(ecs.Entity) { panic("boom") })
	panics(t, func() { w.DespawnAll(ecs.NewQuery0(w)) }, "boom")
	equal(t, "Len", w.Len(), 1)
	ok(t, w.Snapshot(new(ecs.Snapshot)))
}

func TestABulkCallRefusesAnotherWorldsQuery(t *testing.T) {
	w := ecs.NewWorld()
	panics(t, func() { w.DespawnAll(ecs.NewQuery0(ecs.NewWorld())) }, "another world")
	panics(t, func() { ecs.NewAccessor[Health](w).RemoveAll(nil) }, "nil")
}

func TestQuery0HandsOutChunksOfEntities(t *testing.T) {
	w, _, ships := fleet(t, 3, pools.Config{})
	bare := w.Spawn()
	var seen []ecs.Entity
	ecs.NewQuery0(w).Chunks(func(entities []ecs.Entity) { seen = append(seen, entities...) })
	sameSet(t, seen, append(ships, bare)...)
}
