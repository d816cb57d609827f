package shooter

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	waveTicks = 170
	bossEvery = 4 // waves
	bossHits  = 700
	bossX     = scene.Width - 190
)

var dartImage, spinnerImage, mantaImage = components.ImageNamed("dart"), components.ImageNamed("spinner"), components.ImageNamed("manta")

// fleet is the enemy's side.
type fleet struct {
	orbs, needles, plasma    *ecs.Pool
	enemies, bosses, turrets *ecs.Pool
	launch                   *ecs.Spawner5[position, velocity, sprite, emitter, armour]
	mount                    *ecs.Spawner2[components.Attachment, emitter]
	hostiles                 *ecs.Query4[position, velocity, rotation, sprite]
}

func newFleet(s *scene.Base) (f fleet) {
	bullet := collider{Radius: 3, Layer: bulletLayer}
	f.orbs, f.needles, f.plasma = bulletPool(s, "orb", 3072, bullet), bulletPool(s, "needle", 1024, bullet), bulletPool(s, "plasma", 3072, bullet)
	hostile := func(radius float32, more ...ecs.ComponentValue) ecs.Prefab {
		return append(ecs.Prefab{
			ecs.Value(position{}), ecs.Value(rotation{Angle: math.Pi}), ecs.Value(sprite{}), ecs.Value(emitter{}), ecs.Value(armour{}),
			ecs.Value(collider{Radius: radius, Layer: enemyLayer}),
		}, more...)
	}
	// A wave must arrive whole, so this pool may grow past its Max.
	f.enemies = s.Pool("enemy", 40, pools.Grow, hostile(20, ecs.Value(velocity{}), ecs.Value(bounded{Margin: 220}))...)
	f.bosses = s.Pool("boss", 1, pools.Reject, hostile(56,
		ecs.Value(position{X: scene.Width + 120, Y: scene.Height / 2}), ecs.Value(velocity{}),
		ecs.Value(sprite{Image: components.ImageNamed("boss")}), ecs.Value(armour{Hits: bossHits, Points: 5000}),
		ecs.Value(emitter{Pool: f.plasma, Wait: 1, Interval: 0.05, Count: 16, Spread: 2 * math.Pi / 16, Spin: 0.085, Speed: 125, Offset: 30}))...)
	f.turrets = s.Pool("turret", 4, pools.Reject, hostile(14,
		ecs.Value(components.Attachment{}), ecs.Value(sprite{Image: components.ImageNamed("turret"), Layer: 1}), ecs.Value(armour{Hits: 60, Points: 400}))...)
	f.launch = ecs.NewSpawner5[position, velocity, sprite, emitter, armour](f.enemies)
	f.mount = ecs.NewSpawner2[components.Attachment, emitter](f.turrets)
	f.hostiles = ecs.NewQuery4[position, velocity, rotation, sprite](s.World, ecs.With[armour]())
	return f
}

func (f *fleet) clear() {
	for _, p := range [...]*ecs.Pool{f.orbs, f.needles, f.plasma, f.enemies, f.bosses} {
		p.Clear()
	}
}

func (g *Game) waves(ecs.Tick) {
	if g.NextWave--; g.NextWave > 0 {
		return
	}
	g.NextWave = waveTicks
	if g.World.Alive(g.Boss) {
		g.NextWave *= 2
		g.sendSpinners(2)
		return
	}
	switch g.Wave++; g.Wave % bossEvery {
	case 1:
		g.sendSpinners(3)
	case 2:
		g.sendDarts()
	case 3:
		g.sendMantas()
	default:
		g.sendBoss()
	}
}

func (g *Game) sendSpinners(n int) {
	for i := range n {
		at := position{X: scene.Width + g.Between(30, 90), Y: scene.Height * (float32(i) + g.Between(0.2, 0.8)) / float32(n)}
		rings := emitter{Pool: g.orbs, Wait: g.Between(0.8, 1.2), Interval: 0.45, Count: 48, Spread: 2 * math.Pi / 48, Speed: 125, Offset: 20}
		g.launch.Spawn(at, velocity{X: -75}, sprite{Image: spinnerImage}, rings, armour{Hits: 50, Points: 300})
	}
}

func (g *Game) sendDarts() {
	middle := g.Between(200, scene.Height-200)
	for i := float32(-4); i <= 4; i++ {
		fan := emitter{Pool: g.needles, Wait: 0.9, Interval: 0.7, Count: 5, Spread: 0.25, Speed: 250, Offset: 18}
		g.launch.Spawn(position{X: scene.Width + 30 + float32(36*max(i, -i)), Y: middle + float32(44*i)}, velocity{X: -130}, sprite{Image: dartImage}, fan, armour{Hits: 8, Points: 100})
	}
}

func (g *Game) sendMantas() {
	for _, side := range [...]float32{-1, 1} {
		spiral := emitter{Pool: g.plasma, Wait: 0.8, Interval: 0.05, Count: 7, Spread: 2 * math.Pi / 7, Spin: 0.13 * side, Speed: 150, Offset: 16}
		g.launch.Spawn(position{X: scene.Width + 40, Y: scene.Height/2 + float32(side*g.Between(120, 220))}, velocity{X: -90, Y: -12 * side}, sprite{Image: mantaImage}, spiral, armour{Hits: 60, Points: 400})
	}
}

func (g *Game) sendBoss() {
	g.Boss, _ = g.bosses.Spawn()
	for _, at := range [...]components.Attachment{{X: 22, Y: -90}, {X: -14, Y: -52}, {X: -14, Y: 52}, {X: 22, Y: 90}} {
		at.Angle = at.Y / 300
		if turret, ok := g.mount.Spawn(at, emitter{Pool: g.needles, Wait: 2, Interval: 0.8, Count: 7, Spread: 0.12, Speed: 210, Offset: 22}); ok {
			scene.Check(g.World.SetParent(turret, g.Boss))
		}
	}
}

func (g *Game) steerEnemies(t ecs.Tick) {
	for e, row := range g.hostiles.All() {
		at, v, turn, look := row.Get()
		if look.Image == spinnerImage {
			turn.Angle = scene.Phase(float64(turn.Angle) + t.Dt)
		}
		if at.X < scene.Width/3 { // a volley at close range could not be dodged
			g.guns.Get(e).Pool = nil
		}
		if e == g.Boss {
			sin, cos := components.Sincos(scene.Phase(float64(t.N) * t.Dt * 0.7))
			v.X, v.Y = bossX-at.X, scene.Height/2+float32(90*sin)-at.Y
			turn.Angle = math.Pi + float32(0.25*cos)
		}
	}
}
