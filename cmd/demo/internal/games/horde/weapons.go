package horde

import (
	"image/color"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	maxBolts, maxMissiles  = 256, 64
	laserEvery, laserTicks = 240, 70
	frostEvery             = 200
	sight                  = 340 // how far the weapons look for a target
)

var blastImage = components.ImageNamed("blast")

type (
	// bolt passes through Pierce monsters. Last is the one that it is still inside.
	bolt struct {
		Pierce int
		Last   ecs.Entity
	}
	missile struct{}
	// hunts links a missile to its target, and goes when either dies.
	hunts struct{}
	// beam is the laser, which is off while its Length is 0.
	beam struct{ Angle, Length float32 }
)

type weapons struct {
	shoot    *ecs.Spawner4[position, velocity, rotation, bolt]
	launch   *ecs.Spawner2[position, velocity]
	flare    *ecs.Spawner2[position, sprite]
	bolts    *ecs.Accessor[bolt]
	missiles *ecs.Query3[position, velocity, rotation]
	hunting  *ecs.Relation[hunts]
	fleeting *ecs.Query0
}

func newWeapons(s *scene.Base) weapons {
	w := s.World
	ecs.Register[bolt](w, ecs.SaveAs("bolt"))
	ecs.Register[missile](w, ecs.SaveAs("missile"))
	ecs.Register[hunts](w, ecs.SaveAs("hunts"))
	hunting := ecs.RelationOf[hunts](w, ecs.Exclusive())
	return weapons{
		shoot: ecs.NewSpawner4[position, velocity, rotation, bolt](s.Pool("bolt", maxBolts, pools.Reject,
			ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}), ecs.Value(bolt{}), ecs.Value(lifetime{Remaining: 0.45}),
			ecs.Value(collider{Radius: 3, Layer: boltBit, Mask: wallBit | monsterBit}), ecs.Value(components.Swept{}),
			ecs.Value(sprite{Image: components.ImageNamed("shot"), Layer: airLayer}))),
		launch: ecs.NewSpawner2[position, velocity](s.Pool("missile", maxMissiles, pools.Reject,
			ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}), ecs.Value(missile{}), ecs.Value(lifetime{Remaining: 3}),
			ecs.Value(sprite{Image: components.ImageNamed("missile"), Layer: airLayer}))),
		flare: ecs.NewSpawner2[position, sprite](s.Pool("blast", 64, pools.EvictOldest,
			ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(lifetime{Remaining: 0.4}), ecs.Value(components.Animation{Count: 10, Rate: 25, Once: true}))),
		bolts: ecs.NewAccessor[bolt](w), missiles: ecs.NewQuery3[position, velocity, rotation](w, ecs.With[missile]()),
		hunting: hunting, fleeting: ecs.NewQuery0(w, ecs.With[lifetime]()),
	}
}

func (g *Game) fire(ecs.Tick) {
	at, aim := g.at(g.Hero), g.Facing.Angle()
	target, seen := g.collisions.Nearest(position(at), sight, monsterBit)
	if seen {
		aim = g.at(target).Sub(at).Angle()
	}
	if seen && g.Clock%max(4, 12-g.Powers[hastePower]) == 0 {
		g.shootBolts(at, aim)
	}
	if seen && g.Clock%80 == 0 {
		g.launchMissiles(at)
	}
	if g.Clock%frostEvery == 0 {
		radius := float32(120 + 25*g.Powers[frostPower])
		for _, e := range g.blast(at, radius, 3*g.Powers[frostPower], neon.Cyan) {
			g.slows.Set(e, slow{Ticks: 150})
		}
		g.cue(noise.Frost, at)
	}
	switch shone := g.Clock%laserEvery - (laserEvery - laserTicks); {
	case shone < 0:
		g.Beam.Length = 0
	case shone == 0:
		g.Beam.Angle = aim
		g.cue(noise.Laser, at)
	default:
		g.sweepLaser(at)
	}
}

func (g *Game) shootBolts(at vec, aim float32) {
	count := 1 + g.Powers[boltPower]
	for i := range count {
		angle := aim + float32(0.045*float32(2*i+1-count))
		g.shoot.Spawn(position(at), scene.Heading(angle, 1100), rotation{Angle: angle}, bolt{Pierce: 1 + g.Powers[piercePower]})
	}
	g.cue(noise.Bolt, at)
}

// strike is a bolt's contact. Those of a swept collider come in the order met,
// so a bolt that a wall stops hurts nothing behind it.
func (g *Game) strike(e, target ecs.Entity) {
	b := g.bolts.Get(e)
	if target == b.Last || !g.World.Alive(target) {
		return
	}
	b.Pierce, b.Last = b.Pierce-1, target
	spent := b.Pierce < 0
	if !g.wound(target, 7+2*g.Powers[piercePower], vec(*g.velocities.Get(e)).Scale(0.1)) || spent {
		g.World.Despawn(e)
	}
}

// launchMissiles sends the first at the warden, and the others at anything in sight.
func (g *Game) launchMissiles(at vec) {
	targets := g.around(at, sight)
	for i := range min(1+g.Powers[missilePower], len(targets)) {
		target := targets[g.Random.IntN(len(targets))]
		if i == 0 && g.World.Alive(g.Warden) {
			target = g.Warden
		}
		e, _ := g.launch.Spawn(position(at), scene.Heading(g.Between(-3.1, 3.1), 260))
		g.hunting.Link(e, target, hunts{})
	}
}

// guideMissiles flies them over the walls. One whose target has died picks another.
func (g *Game) guideMissiles(ecs.Tick) {
	for e, row := range g.missiles.All() {
		at, v, turn := row.Get()
		here, target := vec(*at), g.hunting.Target(e)
		turn.Angle = vec(*v).Angle()
		if target.IsZero() {
			if next, ok := g.collisions.Nearest(*at, sight, monsterBit); ok {
				g.hunting.Link(e, next, hunts{})
			}
			continue
		}
		way := g.at(target).Sub(here)
		if ease(v, way.Unit().Scale(420), 0.1); way.Length() > 24 {
			g.sparks.Burst(position(here), 1, 20, neon.Amber)
			continue
		}
		g.World.Despawn(e)
		for _, hit := range g.blast(here, float32(48+4*g.Powers[missilePower]), 10+3*g.Powers[missilePower], neon.Amber) {
			g.burns.Set(hit, burn{Ticks: 90})
		}
		g.cue(noise.Blast, here)
	}
}

// blast wounds the monsters in a circle, and returns them, dead or alive.
func (g *Game) blast(at vec, radius float32, damage int, tint color.NRGBA) []ecs.Entity {
	g.flare.Spawn(position(at), sprite{Image: blastImage, Scale: radius / 56, Tint: tint, Layer: airLayer})
	caught := g.around(at, radius)
	for _, e := range caught {
		g.wound(e, damage, g.at(e).Sub(at).Unit().Scale(170))
	}
	return caught
}

// sweepLaser turns the beam, which stops at walls and sets light to all that it crosses.
func (g *Game) sweepLaser(at vec) {
	g.Beam = beam{g.Beam.Angle + 0.045, float32(240 + 40*g.Powers[laserPower])}
	way := vec(scene.Heading(g.Beam.Angle, 1))
	if hit, ok := g.collisions.Cast(position(at), position(at.Add(way.Scale(g.Beam.Length))), 0, wallBit); ok {
		g.Beam.Length *= hit.Fraction
		g.sparks.Burst(hit.Point, 2, 140, neon.Pink)
	}
	for _, e := range g.around(at.Add(way.Scale(g.Beam.Length/2)), g.Beam.Length/2) {
		if aside := g.at(e).Sub(at).Dot(vec{X: -way.Y, Y: way.X}); aside > -14 && aside < 14 {
			g.burns.Set(e, burn{Ticks: 130})
			g.wound(e, g.Powers[laserPower], vec{})
		}
	}
}
