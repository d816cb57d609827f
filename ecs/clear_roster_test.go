package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
)

func sharingPools(t *testing.T, n int) (*ecs.World, []*ecs.Pool) {
	w, all := ecs.NewWorld(), make([]*ecs.Pool, n)
	for i := range all {
		all[i] = newPool(t, w, fmt.Sprint(i), moving, pools.Config{Warm: 4})
	}
	return w, all
}

func TestOneLookAtATableServesEveryPoolsClear(t *testing.T) {
	w, all := sharingPools(t, 100)
	for i := range 4 * len(all) {
		all[i%len(all)].Spawn()
	}
	if n := ecstest.Allocs(all[0].Clear); !ecs.Debug {
		equal(t, "allocations", int(n), 0)
	}
	for _, p := range all[1:] {
		equal(t, "rows known without a look", p.Listed(), 4)
		p.Clear()
	}
	equal(t, "entities", w.Len(), 0)
}

func TestClearingOneOfManyPoolsKeepsItsOrder(t *testing.T) {
	deaths := func(listing bool) (log []ecs.Entity) {
		w, all := sharingPools(t, 40)
		w.UseRoster(listing)
		random, health, saved := rand.New(rand.NewPCG(3, 4)), ecs.NewAccessor[Health](w), new(ecs.Snapshot)
		ok(t, w.Snapshot(saved))
		act := func() {
			p := all[random.IntN(len(all))]
			switch n := random.IntN(200); {
			case n < 40:
				p.Clear()
			case n == 40:
				e, _ := p.Spawn()
				health.Set(e, Health{})
			default:
				p.Spawn()
			}
		}
		w.OnDespawn(func(e ecs.Entity) {
			if log = append(log, e); random.IntN(4) == 0 {
				act()
			}
		})
		for step := range 3000 {
			switch step % 500 {
			case 100:
				ok(t, w.Snapshot(saved))
			case 200:
				ok(t, w.Restore(saved))
			case 300:
				w.Shrink()
			}
			act()
		}
		ok(t, w.CheckInvariants())
		return log
	}
	if with, without := deaths(true), deaths(false); len(with) < 1000 || !slices.Equal(with, without) {
		t.Errorf("%d deaths with the roster and %d without are too few, or differ", len(with), len(without))
	}
}
