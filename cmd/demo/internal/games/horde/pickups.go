package horde

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	shardLoot = iota
	heartLoot
	portalLoot
)

// A lure is how much the autopilot wants one.
var loot = [...]struct {
	image components.Image
	lure  float32
}{shardLoot: {components.ImageNamed("shard"), 1}, heartLoot: {components.ImageNamed("heart"), 4}, portalLoot: {components.ImageNamed("portal"), 1000}}

type pickup struct {
	Kind uint8 `ecs:"max=2"`
}

type pickups struct {
	drop, open *ecs.Spawner3[position, pickup, sprite]
	lying      *ecs.Query3[position, velocity, pickup]
}

func newPickups(s *scene.Base) pickups {
	ecs.Register[pickup](s.World, ecs.SaveAs("pickup"))
	prefab := ecs.Prefab{ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(pickup{}), ecs.Value(sprite{}), ecs.Value(components.Animation{Count: 8, Rate: 12})}
	return pickups{
		ecs.NewSpawner3[position, pickup, sprite](s.Pool("loot", 512, pools.EvictOldest, prefab...)),
		ecs.NewSpawner3[position, pickup, sprite](s.Pool("portal", 1, pools.Reject, prefab...)), // no shard may evict it
		ecs.NewQuery3[position, velocity, pickup](s.World),
	}
}

func (g *Game) dropLoot(at vec, m *monster) {
	from, kind := g.drop, uint8(shardLoot)
	switch roll := g.Random.IntN(400); {
	case m.Boss:
		from, kind = g.open, portalLoot
	case roll == 0:
		kind = heartLoot
	case roll >= 4*int(m.Loot):
		return
	}
	from.Spawn(position(at), pickup{kind}, sprite{Image: loot[kind].image, Layer: floorLayer})
}

// collect draws in the pickups near the hero. The portal drifts there from anywhere.
func (g *Game) collect(ecs.Tick) {
	hero, reach, leaving := g.at(g.Hero), float32(110+35*g.Powers[magnetPower]), false
	for e, row := range g.lying.All() {
		at, v, p := row.Get()
		way := hero.Sub(vec(*at))
		switch gap := way.Length(); {
		case gap > 24 && p.Kind == portalLoot:
			ease(v, way.Unit().Scale(30), 0.1)
		case gap > reach:
			ease(v, vec{}, 0.1)
		case gap > 24:
			ease(v, way.Unit().Scale(480), 0.15)
		default:
			leaving = leaving || p.Kind == portalLoot
			if p.Kind == heartLoot {
				g.heal(15)
			} else {
				g.Shards++
			}
			g.cue(noise.Pickup, hero)
			g.World.Despawn(e)
		}
	}
	if leaving {
		g.heal(50)
		g.enterStage(g.Stage + 1)
		g.cue(noise.Rank, g.at(g.Hero))
	}
}

func (g *Game) heal(points int) {
	h := g.healths.Get(g.Hero)
	h.Points = min(h.Points+points, h.Full)
}
