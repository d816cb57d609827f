package ecs_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestSortIsStableAndLeavesOtherRowsInPlace(t *testing.T) {
	w, _, all := fleet(t, 200, pools.Config{})
	positions, q := ecs.NewAccessor[Position](w), ecs.NewQuery1[Position](w)
	byDigit := func(a, b *Position) int { return int(a.X)%10 - int(b.X)%10 }
	w.SetEnabled(all[7], false)
	want := visited(q.All())
	slices.SortStableFunc(want, func(a, b ecs.Entity) int { return byDigit(positions.Get(a), positions.Get(b)) })
	positions.Sort(q, byDigit)
	sameList(t, visited(q.All()), want...)
	w.SetEnabled(all[7], true)
	equal(t, "the disabled one's place", visited(q.All())[7], all[7])
	noAllocs(t, func() {
		positions.Sort(q, byDigit)
		positions.Sort(q, func(a, b *Position) int { return cmp.Compare(a.X, b.X) })
	})
	sameList(t, visited(q.All()), all...)
}

func TestASortThatFailsChangesNothing(t *testing.T) {
	w, _, all := fleet(t, 50, pools.Config{})
	positions, q, calls := ecs.NewAccessor[Position](w), ecs.NewQuery1[Position](w), 0
	backwards := func(a, b *Position) int {
		if calls++; calls == 30 {
			w.Despawn(all[0])
		}
		return cmp.Compare(b.X, a.X)
	}
	inLoop(w, func() { panics(t, func() { positions.Sort(q, backwards) }, "Sort", "inside a loop") })
	panics(t, func() { positions.Sort(q, backwards) }, "Sort", "may only")
	sameList(t, visited(q.All()), all...)
	equal(t, "despawned afterwards", w.Despawn(all[0]), true)
}
