package scene

import (
	"image/color"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	ghoul = iota
	bat
	brute
	warden
)

var breeds = [...]struct {
	image               components.Image
	radius, mass, speed float32
	health, bite        int
	blood               color.NRGBA
}{
	ghoul:  {image("ghoul"), 8, 1, 62, 13, 5, green},
	bat:    {image("bat"), 7, 0.6, 112, 5, 3, violet},
	brute:  {image("brute"), 12, 4, 44, 60, 10, amber},
	warden: {image("warden"), 22, 40, 84, 900, 20, pink},
}

const (
	wardenTick = 45 * 60 // of each stage
	// Monsters run once they are within this path of the hero, and shamble until then.
	huntingRange = 620
)

type (
	monster struct{ Breed, Flash uint8 }
	// burn and slow are spares, so that they come and go without moving a row.
	burn struct{ Ticks int16 }
	slow struct{ Ticks int16 }
)

type monsters struct {
	crowd   *ecs.Pool
	summon  *ecs.Spawner6[position, monster, health, collider, components.Solid, sprite]
	chasers *ecs.Query4[position, velocity, monster, sprite]
	burning *ecs.Query2[burn, sprite]
	slowed  *ecs.Query3[slow, velocity, sprite]
	kinds   *ecs.Accessor[monster]
	gaits   *ecs.Accessor[components.Animation]
	burns   *ecs.Accessor[burn]
	slows   *ecs.Accessor[slow]
}

func newMonsters(s *Scene, size int) monsters {
	w := s.World
	ecs.Register[monster](w, ecs.SaveAs("monster"))
	ecs.Register[burn](w, ecs.SaveAs("burn"))
	ecs.Register[slow](w, ecs.SaveAs("slow"))
	crowd := s.pool("monster", 0, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(monster{}), ecs.Value(health{}), ecs.Value(collider{}), ecs.Value(components.Solid{}),
		ecs.Value(sprite{}), ecs.Value(components.Animation{Count: 6, Rate: 9}), ecs.Spare[burn](), ecs.Spare[slow]())
	// A save keeps a budget that was set by Configure. The last place is the warden's.
	check(crowd.Configure(pools.Config{Warm: size + 1, Max: size + 1}))
	return monsters{
		crowd, ecs.NewSpawner6[position, monster, health, collider, components.Solid, sprite](crowd),
		ecs.NewQuery4[position, velocity, monster, sprite](w), ecs.NewQuery2[burn, sprite](w), ecs.NewQuery3[slow, velocity, sprite](w),
		ecs.NewAccessor[monster](w), ecs.NewAccessor[components.Animation](w), ecs.NewAccessor[burn](w), ecs.NewAccessor[slow](w),
	}
}

// muster replaces the dead, out of sight, and brings on the warden.
func (g *horde) muster(ecs.Tick) {
	g.fillRanks(700)
	if g.Clock++; g.Clock == wardenTick {
		g.Warden = g.raise(warden, g.lair(560, 760))
		g.cue(noise.Warden, g.at(g.Hero))
	}
}

func (g *horde) fillRanks(distance float32) {
	for range g.Size - g.crowd.Stats().Live {
		breed := uint8(ghoul)
		if roll := g.random.IntN(100); roll < 4+3*g.Stage {
			breed = brute
		} else if roll >= 85 {
			breed = bat
		}
		g.raise(breed, g.lair(distance, 1e9))
	}
}

// lair looks for a place that has a path to the hero, and lies between two
// distances from there. In a level too small for that, it returns the farthest tried.
func (g *horde) lair(near, far float32) (best vec) {
	hero, longest := g.at(g.Hero), float32(-1)
	for range 100 {
		at := g.flow.somewhere(g.random)
		if d := at.Sub(hero).Length(); d >= near && d <= far {
			return at
		} else if d > longest {
			best, longest = at, d
		}
	}
	return best
}

func (g *horde) raise(breed uint8, at vec) ecs.Entity {
	b := &breeds[breed]
	points := b.health * (10 + g.Stage*(5+2*g.Stage)) / 10
	e, ok := g.summon.Spawn(position(at), monster{Breed: breed}, health{points, points},
		collider{Radius: b.radius, Layer: monsterBit, Mask: wallBit | monsterBit}, components.Solid{Mass: b.mass},
		sprite{Image: b.image, Layer: standingLayer, PivotY: 0.15})
	if ok {
		g.gaits.Get(e).Elapsed = g.between(0, 0.6) // or they would march in step
	}
	return e
}

// shamble returns the share of their speed at which distant monsters close in. They
// hurry while the hero has fewer hunters than are due, and more are due all the time.
func (g *horde) shamble() float32 {
	due := 450 + 120*g.Stage + g.Clock/10
	return min(max(float32(due-g.Hunters)/400, 0.05), 0.6)
}

func (g *horde) chase(ecs.Tick) {
	hero := g.at(g.Hero)
	g.flow.leadTo(hero, g.ground())
	pace, shamble := 1+float32(min(g.Stage, 8))/10, g.shamble()
	g.Hunters = 0
	g.chasers.Chunks(func(_ []ecs.Entity, at []position, v []velocity, m []monster, look []sprite) {
		for i := range at {
			way, path := g.flow.from(at[i])
			if way == (vec{}) {
				way = hero.Sub(vec(at[i])).Unit()
			}
			speed := breeds[m[i].Breed].speed * pace
			if path <= huntingRange {
				g.Hunters++
			} else if m[i].Breed != warden {
				speed *= shamble
			}
			ease(&v[i], vec{X: float32(way.X * speed), Y: float32(way.Y * speed)}, 0.06)
			if look[i].FlipX, look[i].Tint = hero.X < at[i].X, white; m[i].Flash > 0 {
				m[i].Flash--
				look[i].Tint = rgb(0xff5050)
			}
		}
	})
}

func (g *horde) afflict(ecs.Tick) {
	for e, row := range g.slowed.All() {
		s, v, look := row.Get()
		ease(v, vec{}, 0.12)
		look.Tint = rgb(0x60a8ff)
		if s.Ticks--; s.Ticks <= 0 {
			g.slows.Remove(e)
		}
	}
	for e, row := range g.burning.All() {
		b, look := row.Get()
		look.Tint = rgb(0xff9a40)
		if b.Ticks--; b.Ticks <= 0 {
			g.burns.Remove(e)
		} else if b.Ticks%20 == 0 {
			g.sparks.burst(position(g.at(e)), 1, 40, amber)
			g.wound(e, 1+g.Powers[laserPower], vec{})
		}
	}
}

// wound hurts a monster and knocks it back. It reports whether e was one.
func (g *horde) wound(e ecs.Entity, damage int, knock vec) bool {
	m := g.kinds.Get(e)
	if m == nil {
		return false
	}
	h, v, at, b := g.healths.Get(e), g.velocities.Get(e), g.at(e), &breeds[m.Breed]
	m.Flash, *v = 5, velocity(vec(*v).Add(knock.Scale(1/b.mass)))
	if h.Points -= damage; h.Points <= 0 {
		g.Kills++
		g.Best = max(g.Best, g.Kills)
		g.dropLoot(at, m.Breed)
		g.sparks.burst(position(at), int(2*b.mass), 150+float32(6*b.mass), b.blood)
		g.cue(noise.Kill, at)
		g.World.Despawn(e)
	}
	return true
}
