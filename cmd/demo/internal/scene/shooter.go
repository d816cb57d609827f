package scene

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
)

// Collision layers.
const (
	playerLayer = 1 << iota
	shotLayer
	enemyLayer
	bulletLayer
	prizeLayer
)

const (
	shipSpeed   = 240
	shieldTicks = 150
	startLives  = 3
	maxLives    = 5
)

var shipImage, moteImage = image("ship"), image("mote")

type shooterState struct {
	Ship, Boss         ecs.Entity
	Score, Best, Lives int
	Wave, NextWave     int // NextWave is in ticks
	Shield, Shake      int // ticks left
	Ending             ending
}

// armour is what an enemy can take, and what it is worth.
type armour struct{ Hits, Points int }

type shooter struct {
	*Scene
	*shooterState
	fleet
	ships, shots *ecs.Pool
	sparks       particles
	popups       *popups
	camera       *components.Camera

	positions  *ecs.Accessor[position]
	velocities *ecs.Accessor[velocity]
	sprites    *ecs.Accessor[sprite]
	guns       *ecs.Accessor[emitter]
	armours    *ecs.Accessor[armour]
	collisions *systems.Collisions
	contacts   *ecs.Reader[systems.Contact]
	nearby     []ecs.Entity
}

func newShooter(o Options) *shooter {
	s, w := start("shooter", o, ecs.WithHierarchy())
	ecs.Register[armour](w, ecs.SaveAs("armour"))
	g := &shooter{
		Scene: s, shooterState: state[shooterState](s, "shooter"), sparks: newParticles(s, 1024), popups: newPopups(s),
		camera:    ecs.Resource[components.Camera](w),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), sprites: ecs.NewAccessor[sprite](w),
		guns: ecs.NewAccessor[emitter](w), armours: ecs.NewAccessor[armour](w),
		collisions: systems.NewCollisions(w, 8192), contacts: ecs.EventsOf[systems.Contact](w).NewReader("hits"),
		nearby: make([]ecs.Entity, 0, 8192),
	}
	g.shots = bulletPool(s, "shot", 256, collider{Radius: 6, Layer: shotLayer, Mask: enemyLayer})
	g.ships = s.pool("ship", 1, pools.Reject,
		ecs.Value(position{X: 120, Y: Height / 2}), ecs.Value(velocity{}), ecs.Value(bounded{Edge: components.Bounce, Margin: -20}),
		ecs.Value(sprite{Image: shipImage, Layer: 2}), ecs.Value(components.Animation{Count: 4, Rate: 30}),
		ecs.Value(collider{Radius: 3, Layer: playerLayer, Mask: bulletLayer | enemyLayer}),
		ecs.Value(emitter{Interval: 1.0 / 20, Count: 5, Spread: 0.06, Speed: 900, Offset: 24}))
	g.fleet = newFleet(s)
	scatterStars(s)
	g.restart()

	s.system("waves", g.waves)
	s.system("camera", g.shake)
	s.playUntil(&g.Ending, &g.Ship, "pilot", g.pilot, g.restart)
	s.system("enemies", g.steerEnemies)
	s.Schedule.Add("emitters", systems.NewEmitters(w))
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("follow", systems.NewFollow(w))
	s.Schedule.Add("bounds", systems.NewBounds(w, screen))
	s.Schedule.Add("collisions", g.collisions)
	s.system("hits", g.hits)
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("popups", g.popups)
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.Help, s.Under, s.Over = "arrows fly, SPACE fires", sky(cyan, violet), g.paint
	s.Guide = Guide{Mouse: "hold the mouse to fly and fire", Touch: "drag anywhere to fly and fire"}
	s.steered = g.shipAt
	s.Points = func() int { return g.Score }
	return g
}

// bulletPool refuses a bullet when it is full: one that vanished in flight
// would be unfair.
func bulletPool(s *Scene, name string, size int, shape collider) *ecs.Pool {
	return s.pool(name, size, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}), ecs.Value(shape),
		ecs.Value(sprite{Image: image(name), Layer: -1}), ecs.Value(bounded{Margin: 16}))
}

// scatterStars uses no pool, since stars never die.
func scatterStars(s *Scene) {
	for range 200 {
		near := s.between(0.2, 1)
		s.World.Spawn(
			ecs.Value(position{X: s.between(0, Width), Y: s.between(0, Height)}), ecs.Value(velocity{X: -120 * near * near}),
			ecs.Value(sprite{Image: moteImage, Scale: 0.5 + near, Tint: grey, Layer: -5}), ecs.Value(bounded{Edge: components.Wrap, Margin: 4}))
	}
}

func (g *shooter) restart() {
	g.clear()
	*g.shooterState = shooterState{Best: g.Best, Lives: startLives, NextWave: 1}
	g.Ship, _ = g.ships.Spawn()
}

func (g *shooter) shake(ecs.Tick) {
	g.Shake = max(0, g.Shake-1)
	g.camera.X, g.camera.Y = float32(g.Shake)*g.between(-0.4, 0.4), float32(g.Shake)*g.between(-0.4, 0.4)
}

func (g *shooter) shipAt() (vec, bool) {
	if at := g.positions.Get(g.Ship); at != nil {
		return vec(*at), true
	}
	return vec{}, false
}

func (g *shooter) pilot(ecs.Tick) {
	in := g.input
	if !in.Manual {
		in = g.autopilot()
	}
	*g.velocities.Get(g.Ship) = velocity{X: in.X * shipSpeed, Y: in.Y * shipSpeed}
	g.sparks.trail(*g.positions.Get(g.Ship), amber)
	gun, look := g.guns.Get(g.Ship), g.sprites.Get(g.Ship)
	if gun.Pool = nil; in.Held || in.Pressed {
		gun.Pool = g.shots
	}
	g.Shield = max(0, g.Shield-1)
	if look.Tint = white; g.Shield/6%2 == 1 {
		look.Tint.A = 90
	}
}

// hits reads contacts in which A is the ship or one of its shots.
func (g *shooter) hits(ecs.Tick) {
	for c := range g.contacts.All() {
		switch {
		case !g.World.Alive(c.A) || !g.World.Alive(c.B):
		case c.A != g.Ship:
			g.sparks.burst(*g.positions.Get(c.A), 4, 160, cyan)
			g.World.Despawn(c.A)
			g.damage(c.B)
		case g.Shield == 0:
			if !g.armours.Has(c.B) {
				g.World.Despawn(c.B)
			}
			g.loseLife()
		}
	}
}

func (g *shooter) damage(enemy ecs.Entity) {
	a, at := g.armours.Get(enemy), *g.positions.Get(enemy)
	if a.Hits--; a.Hits > 0 {
		return
	}
	points := a.Points
	g.Score += points
	g.Best = max(g.Best, g.Score)
	g.popups.show(at, points)
	g.sparks.burst(at, min(points/2, 900), 200+float32(points)/10, amber)
	if enemy == g.Boss {
		g.Shake, g.Lives = 40, min(g.Lives+1, maxLives)
	}
	g.World.Despawn(enemy) // the boss takes its turrets with it
}

func (g *shooter) loseLife() {
	g.sparks.burst(*g.positions.Get(g.Ship), 200, 380, cyan)
	g.Lives--
	g.Shield, g.Shake = shieldTicks, 25
	if g.Lives == 0 {
		g.World.Despawn(g.Ship)
		g.Ending.Over = true
	}
}

func (g *shooter) paint(c *render.Canvas) {
	g.popups.paint(c)
	score, notes := paintScore(c)
	score.Text("SCORE ").Int(g.Score)
	notes.Text("BEST ").Int(g.Best).Text("   WAVE ").Int(g.Wave).Text("   ENTITIES ").Int(g.World.Len())
	for i := range g.Lives {
		c.Sprite(Width-40-50*float32(i), 32, 0, sprite{Image: shipImage, Scale: 0.75})
	}
	if a := g.armours.Get(g.Boss); a != nil {
		c.Rect(Width/2-100, 26, 300, 10, rgb(0x2a2050))
		c.Rect(Width/2-100, 26, 300*float32(a.Hits)/bossHits, 10, violet)
	}
	g.Ending.paint(c)
}
