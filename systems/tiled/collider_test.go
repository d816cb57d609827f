package tiled_test

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestAColliderWithNoSizeTakesThatOfItsObject(t *testing.T) {
	type collider = components.Collider
	for object, want := range map[string]collider{
		`type="zone" width="64" height="6">`:                          {HalfWidth: 32, HalfHeight: 3},
		`type="zone" width="64" height="6" rotation="-90">`:           {HalfWidth: 3, HalfHeight: 32},
		`type="zone" width="10" height="10" rotation="45"><ellipse/>`: {Radius: 5},
		`type="zone" width="10" height="30"><capsule/>`:               {Radius: 5, HalfHeight: 10},
		`type="zone"><polygon points="0,0 8,0 8,-2"/>`:                {HalfWidth: 4, HalfHeight: 1},
		`type="zone" gid="1">`:                                        {HalfWidth: 4, HalfHeight: 4},
		`type="zone"><point/>`:                                        {},
		`type="ball" width="64" height="6">`:                          {Radius: 2},
	} {
		w := ecs.NewWorld()
		must(ecs.NewPool(w, "zone", ecs.Prefab{ecs.Value(collider{Layer: 2})}, pools.Config{}))
		must(ecs.NewPool(w, "ball", ecs.Prefab{ecs.Value(collider{Layer: 2, Radius: 2})}, pools.Config{}))
		var seen collider
		w.OnSpawn(func(e ecs.Entity) {
			if w.PoolOf(e) != nil {
				seen = get[collider](w, e)
			}
		})
		load(t, w, small(`<objectgroup><object `+object+`</object></objectgroup>`))
		for _, half := range []*float32{&seen.HalfWidth, &seen.HalfHeight} {
			*half = float32(math.Round(float64(*half)*1000) / 1000)
		}
		want.Layer = 2
		same(t, object, seen, want)
	}
}
