package systems_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func TestATouchEndsOnceWhateverEndsIt(t *testing.T) {
	type scene struct {
		*ecs.World
		pool *ecs.Pool
		shot ecs.Entity
	}
	for name, c := range map[string]struct {
		end   func(scene)
		began int // by a new shot in the same place
	}{
		"moved":            {end: func(s scene) { ecs.NewAccessor[position](s.World).Get(s.shot).X = 99 }},
		"despawned":        {end: func(s scene) { s.Despawn(s.shot) }},
		"disabled":         {end: func(s scene) { s.SetEnabled(s.shot, false) }},
		"collider removed": {end: func(s scene) { ecs.NewAccessor[collider](s.World).Remove(s.shot) }},
		"layer changed":    {end: func(s scene) { ecs.NewAccessor[collider](s.World).Get(s.shot).Layer = 4 }},
		"pool cleared":     {end: func(s scene) { s.pool.Clear() }},
		"world cleared":    {end: func(s scene) { s.Clear() }},
		"ID reused":        {end: func(s scene) { s.Despawn(s.shot); s.pool.Spawn() }, began: 1},
		"evicted":          {end: func(s scene) { s.pool.Spawn() }, began: 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGeoGame(0, 0)
			pool := newPool(t, g.world, "shot", pools.Config{Warm: 1, Max: 1, Overflow: pools.EvictOldest}, ecs.Value(position{X: 3}), ecs.Value(collider{Radius: 2, Layer: 2}))
			ship := g.world.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 2, Layer: 1, Mask: 2}))
			shot, _ := pool.Spawn()
			g.schedule.Tick()
			began := slices.Collect(g.began.All())
			equal(t, "touches begun", len(began), 1)
			equal(t, "the touch", began[0], systems.TouchBegan{A: ship, B: shot, Normal: began[0].Normal, Depth: 1})
			c.end(scene{g.world, pool, shot})
			g.schedule.Tick()
			equal(t, "one end", slices.Equal(slices.Collect(g.ended.All()), []systems.TouchEnded{{A: ship, B: shot}}), true)
			g.schedule.Tick()
			equal(t, "later ends", len(slices.Collect(g.ended.All())), 0)
			equal(t, "later beginnings", len(slices.Collect(g.began.All())), c.began)
		})
	}
}

func TestTheTouchesThatAreOpenAreTheContacts(t *testing.T) {
	g, open, ends := newGeoGame(3, 150), map[[2]ecs.Entity]systems.TouchEnded{}, 0
	for n := range 60 {
		g.schedule.Tick()
		for e := range g.ended.All() {
			equal(t, "the end of an open touch, in its order", open[geoPair(e.A, e.B)], e)
			delete(open, geoPair(e.A, e.B))
			ends++
		}
		var fresh []systems.TouchBegan
		contacts := map[[2]ecs.Entity]bool{}
		for o := range g.collisions.Overlaps() {
			pair := geoPair(o.A, o.B)
			if _, found := open[pair]; !found {
				fresh, open[pair] = append(fresh, systems.TouchBegan(o)), systems.TouchEnded{A: o.A, B: o.B}
			}
			contacts[pair] = true
		}
		equal(t, "the new contacts begin, in order", slices.Equal(slices.Collect(g.began.All()), fresh), true)
		equal(t, "the rest have ended", maps.EqualFunc(open, contacts, func(systems.TouchEnded, bool) bool { return true }), true)
		e := slices.Collect(g.world.Entities())[n]
		g.world.Clone(e)
		g.world.Despawn(e)
	}
	equal(t, "there were many", ends > 1000, true)
}
