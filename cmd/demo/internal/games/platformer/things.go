package platformer

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const coinPoints, slimePoints, starPoints = 10, 50, 500

// A patrol goes to and fro, and turns when it is Reach from Home.
type patrol struct{ Home, Reach, Speed float32 }

// things are the pools. The map's objects name theirs by their class.
type things struct {
	heroes, coins, slimes, flags, stars *ecs.Pool
	newHero                             *ecs.Spawner3[hero, position, components.CameraTarget]
	dust                                *ecs.Spawner2[position, velocity]
	patrols                             *ecs.Accessor[patrol]
	patrollers                          *ecs.Query4[patrol, position, velocity, sprite]
}

func (g *Game) makePools() {
	pool := func(name string, size int, layer int8, prefab ...ecs.ComponentValue) *ecs.Pool {
		return g.Pool(name, size, pools.EvictOldest, append(prefab, ecs.Value(position{}), ecs.Value(sprite{Layer: layer}), ecs.Value(components.Animation{}))...)
	}
	moves, walks, solid := ecs.Value(velocity{}), ecs.Value(components.Character{StepUp: 3}), ecs.Value(components.Solid{})
	falls := ecs.Value(components.Gravity{Y: fallGravity})
	g.heroes = pool("hero", players, 2, moves, walks, solid, falls, ecs.Value(hero{}), ecs.Value(components.CameraTarget{}),
		ecs.Value(collider{HalfWidth: halfWidth, HalfHeight: halfHeight, Layer: heroBit, Mask: wallBit | prizeBit}))
	g.newHero = ecs.NewSpawner3[hero, position, components.CameraTarget](g.heroes)
	g.slimes = pool("slime", 16, 1, moves, walks, solid, falls, ecs.Value(patrol{Speed: 28}),
		ecs.Value(collider{HalfWidth: 6, HalfHeight: 5, Layer: slimeBit, Mask: wallBit}))
	pool("lift", 2, 0, moves, ecs.Value(components.Solid{Fixed: true, OneWay: true}), ecs.Value(patrol{Speed: 45}),
		ecs.Value(collider{HalfWidth: 24, HalfHeight: 4, Layer: wallBit}))
	g.coins = pool("coin", 64, 0, ecs.Value(collider{Radius: 6, Layer: prizeBit}))
	g.flags = pool("flag", 8, 0, ecs.Value(collider{HalfWidth: 4, HalfHeight: 56, Layer: prizeBit})) // too tall to jump over
	g.stars = pool("star", 1, 0, ecs.Value(collider{Radius: 12, Layer: prizeBit}))
	g.dust = ecs.NewSpawner2[position, velocity](pool("dust", 64, 3, moves, ecs.Value(components.Lifetime{Remaining: 0.36})))
	g.patrols, g.patrollers = ecs.NewAccessor[patrol](g.World), ecs.NewQuery4[patrol, position, velocity, sprite](g.World)
}

// restart puts back all that the map places, and keeps the number of players.
func (g *Game) restart() {
	*g.state = state{Joined: g.Joined}
	for pool := range g.World.Pools() {
		pool.Clear()
	}
	for _, o := range g.level.Objects {
		if o.Name == "start" {
			g.Checkpoint = o.Centre
		} else if pool := g.World.PoolNamed(o.Class); pool != nil {
			e, _ := pool.Spawn()
			g.positions.Set(e, o.Centre)
			g.clips.Play(e, o.Class)
			if p := g.patrols.Get(e); p != nil {
				p.Home, p.Reach = o.Centre.X, float32(o.Properties.Number("reach", 32))
				p.Speed *= g.Between(0.85, 1.15) * sign(g.Between(-1, 1))
			}
		}
	}
}

func (g *Game) patrol(ecs.Tick) {
	for _, row := range g.patrollers.All() {
		p, at, v, look := row.Get()
		if (at.X-p.Home)*sign(p.Speed) > p.Reach {
			p.Speed = -p.Speed
		}
		v.X += max(-2, min(p.Speed-v.X, 2))
		look.FlipX = v.X < 0
	}
}

// meet deals with what the heroes touch.
func (g *Game) meet(ecs.Tick) {
	for c := range g.contacts.All() {
		at := g.positions.Get(c.B)
		switch pool := g.World.PoolOf(c.B); {
		case pool == g.flags && at.X > g.Checkpoint.X:
			g.Checkpoint = *at
			g.clips.Play(c.B, "flag up")
			g.scatter("sparkle", *at, 10, 70)
			g.cue(noise.Flag)
		case pool == g.coins:
			g.Coins, g.Score = g.Coins+1, g.Score+coinPoints
			g.scatter("sparkle", *at, 4, 40)
			g.cue(noise.Pickup)
			g.World.Despawn(c.B)
		case pool == g.stars:
			g.Cheering, g.Score = 1, g.Score+starPoints
			g.scatter("sparkle", *at, 40, 200)
			g.cue(noise.Rank)
			g.World.Despawn(c.B)
		}
	}
}

// fight stomps a slime that a hero comes down on. Any other that it touches hurts it.
func (g *Game) fight(b body) {
	reach := components.Rect{MinX: b.at.X - halfWidth, MinY: b.at.Y - halfHeight, MaxX: b.at.X + halfWidth, MaxY: b.at.Y + halfHeight}
	var room [4]ecs.Entity
	for _, slime := range g.collisions.AppendWithin(room[:0], reach, slimeBit) {
		if at := *g.positions.Get(slime); b.Drop > 0 && b.at.Y < at.Y-3 {
			b.v.Y, b.Ground, g.Score = -bounceSpeed, 0, g.Score+slimePoints
			g.World.Despawn(slime)
			g.scatter("squash", at, 1, 0)
			g.cue(noise.Kill)
			g.camera.Shake(1.5, 0.15)
		} else if b.Guard == 0 {
			g.hurt(b)
			return
		}
	}
}

// scatter throws some particles that play a clip.
func (g *Game) scatter(clip string, at position, n int, speed float32) {
	for range n {
		e, _ := g.dust.Spawn(at, velocity{X: speed * g.Between(-1, 1), Y: speed * g.Between(-1, 0.2)})
		g.clips.Play(e, clip)
	}
}
