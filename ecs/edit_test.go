package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestObserversOfAnEditSeeItsEndResult(t *testing.T) {
	w, _, all := fleet(t, 1, pools.Config{})
	health, bags, velocities := ecs.NewAccessor[Health](w), ecs.NewAccessor[Bag](w), ecs.NewAccessor[Velocity](w)
	heard := 0
	health.OnAdd(func(e ecs.Entity) {
		heard++
		equal(t, "the end result", bags.Has(e) && !velocities.Has(e), true)
	})
	items := []int{1}
	edit := ecs.NewEdit(w, ecs.Lose[Health](), ecs.Value(Health{3}), ecs.Value(Bag{items}), ecs.Lose[Velocity]())
	items[0] = 2
	for range 2 {
		equal(t, "applied", edit.Apply(all[0]), true)
		sameList(t, bags.Get(all[0]).Items, 1)
		bags.Get(all[0]).Items[0] = 3
	}
	equal(t, "adds heard", heard, 1)
	equal(t, "applied to nobody", edit.Apply(ecs.Entity{}), false)
}

func TestLoseIsOnlyForEdits(t *testing.T) {
	w := ecs.NewWorld()
	e, lose := w.Spawn(ecs.Value(Health{})), ecs.Lose[Health]()
	_, err := ecs.NewPool(w, "p", ecs.Prefab{lose}, pools.Config{})
	fails(t, err, "Lose", "NewEdit")
	panics(t, func() { w.Spawn(lose) }, "Lose", "NewEdit")
	panics(t, func() { w.SetValue(e, lose) }, "Lose", "NewEdit")
	panics(t, func() { ecs.NewEdit(w, ecs.Spare[Health]()) }, "spare")
	panics(t, func() { ecs.NewEdit(w, ecs.Value(Loose{new(int)})) }, "Item")
}

func TestAReservedEditDoesNotAllocate(t *testing.T) {
	w, p, all := fleet(t, 500, pools.Config{Warm: 500})
	do := ecs.NewEdit(w, ecs.Value(Health{1}), ecs.Value(Odd{}), ecs.Lose[Velocity]())
	undo := ecs.NewEdit(w, ecs.Lose[Health](), ecs.Lose[Odd](), ecs.Value(Velocity{}))
	ok(t, do.Reserve(p, len(all)))
	ok(t, undo.Reserve(p, len(all)))
	q, movers := ecs.NewQuery1[Position](w), ecs.NewQuery1[Velocity](w)
	noAllocs(t, func() {
		for _, e := range all {
			do.Apply(e)
		}
		undo.ApplyAll(q)
		for _, edit := range [...]*ecs.Edit{do, undo, do} {
			for e := range q.All() {
				edit.Apply(e)
			}
		}
	})
	equal(t, "movers", movers.Count(), 0)
}
