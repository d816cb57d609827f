package ecs_test

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

// These test Example_replication.

// unitView is a unit in terms that both sides share.
type unitView struct {
	alive, stalking bool
	tile            Tile
	prey            int // its place in units, or -1 if it is dead
}

func (s side) view(units [maxUnits]ecs.Entity) (views [maxUnits]unitView) {
	for i, e := range units {
		if !s.world.Alive(e) {
			continue
		}
		views[i] = unitView{alive: true, tile: *s.tiles.Get(e), stalking: s.stalks.Has(e), prey: -1}
		if stalks := s.stalks.Get(e); stalks != nil && s.world.Alive(stalks.Prey) {
			views[i].prey = slices.Index(units[:], stalks.Prey)
		}
	}
	return views
}

func TestAReplicaIsAlwaysAPastOfItsServerAndConverges(t *testing.T) {
	type past struct {
		units [maxUnits]ecs.Entity
		views [maxUnits]unitView
		count int
	}
	const playing, resting = 200, 60
	history := make([]past, 1+playing+resting)
	for seed := range uint64(100) {
		g := newNetGame(seed)
		s, c := &g.server, &g.client
		for tick := 1; tick < len(history); tick++ {
			s.resting = tick > playing
			g.play(1)
			history[tick] = past{s.units, s.view(s.units), s.world.Len()}
			want := history[c.applied]
			for i, e := range want.units {
				want.units[i] = c.local(e)
			}
			if c.world.Len() != want.count || c.view(want.units) != want.views {
				t.Fatalf("seed %d, tick %d: the client differs from the server's tick %d", seed, tick, c.applied)
			}
		}
		if c.applied < playing || s.lastSent != 0 {
			t.Fatalf("seed %d: at rest the client is at tick %d, and a packet holds %d updates", seed, c.applied, s.lastSent)
		}
	}
}

func TestReplicationAllocatesNothingFromItsFirstTick(t *testing.T) {
	if ecs.Debug {
		t.Skip("the checks allocate")
	}
	for seed := range uint64(50) {
		g := newNetGame(seed)
		if n := ecstest.Allocs(func() { g.play(500) }); n != 0 {
			t.Fatalf("seed %d: %d allocations", seed, n)
		}
	}
}
