package ecs_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

func TestSetTreeEnabledReachesEveryDescendantAndNoOtherRelative(t *testing.T) {
	w, p, e := fleet(t, 6, pools.Config{})
	equal(t, "with no hierarchy", w.SetTreeEnabled(e[0], false), true)
	expectEnabled(t, w, e[1:]...)
	w.SetEnabled(e[0], true)
	for child, parent := range []int{1: 0, 2: 1, 3: 2, 4: 1, 5: 0} {
		if child > 0 {
			ok(t, w.SetParent(e[child], e[parent]))
		}
	}
	equal(t, "allocations", ecstest.Allocs(func() { w.SetTreeEnabled(e[1], false) }), 0)
	expectEnabled(t, w, e[0], e[5])

	var late ecs.Entity
	for range w.Children(e[2]) {
		late, _ = p.Spawn()
		ok(t, w.SetParent(late, e[3]))
		w.SetTreeEnabled(e[0], true)
		w.SetTreeEnabled(e[2], false)
	}
	expectEnabled(t, w, e[0], e[1], e[4], e[5])
	w.Despawn(e[2])
	equal(t, "the dead", w.SetTreeEnabled(late, true) || w.SetTreeEnabled(ecs.Entity{}, true), false)
}
