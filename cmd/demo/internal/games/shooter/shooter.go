// Package shooter is a side-scrolling shooter with thousands of pooled bullets.
package shooter

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
)

type (
	vec      = components.Vec
	position = components.Position
	velocity = components.Velocity
	rotation = components.Rotation
	sprite   = components.Sprite
	collider = components.Collider
	bounded  = components.Bounded
	emitter  = components.Emitter
)

// Collision layers.
const (
	playerLayer = 1 << iota
	shotLayer
	enemyLayer
	bulletLayer
)

const (
	shipSpeed   = 240
	shieldTicks = 150
	startLives  = 3
	maxLives    = 5
)

var shipImage = components.ImageNamed("ship")

type state struct {
	Ship, Boss     ecs.Entity
	Score, Best    int
	Lives          int `ecs:"min=0,max=5"`
	Wave, NextWave int // NextWave is in ticks
	Shield, Shake  int // ticks left
	Ending         scene.Ending
}

// armour is what an enemy can take, and what it is worth.
type armour struct{ Hits, Points int }

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	fleet
	ships, shots *ecs.Pool
	sparks       neon.Sparks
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

// New starts a game.
func New(seed uint64) *Game {
	s, w := scene.Start("shooter", seed, ecs.WithHierarchy())
	ecs.Register[armour](w, ecs.SaveAs("armour"))
	g := &Game{
		Base: s, state: scene.State[state](s, "shooter"), sparks: neon.NewSparks(s, 1024), popups: newPopups(),
		camera:    ecs.Resource[components.Camera](w),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), sprites: ecs.NewAccessor[sprite](w),
		guns: ecs.NewAccessor[emitter](w), armours: ecs.NewAccessor[armour](w),
		collisions: systems.NewCollisions(w, 8192), contacts: ecs.EventsOf[systems.Contact](w).NewReader("hits"),
		nearby: make([]ecs.Entity, 0, 8192),
	}
	g.shots = bulletPool(s, "shot", 256, collider{Radius: 6, Layer: shotLayer, Mask: enemyLayer})
	g.ships = s.Pool("ship", 1, pools.Reject,
		ecs.Value(position{X: 120, Y: scene.Height / 2}), ecs.Value(velocity{}), ecs.Value(bounded{Edge: components.Bounce, Margin: -20}),
		ecs.Value(sprite{Image: shipImage, Layer: 2}), ecs.Value(components.Animation{Count: 4, Rate: 30}),
		ecs.Value(collider{Radius: 3, Layer: playerLayer, Mask: bulletLayer | enemyLayer}),
		ecs.Value(emitter{Interval: 1.0 / 20, Count: 5, Spread: 0.06, Speed: 900, Offset: 24}))
	g.fleet = newFleet(s)
	scatterStars(s)
	g.restart()

	s.System("waves", g.waves)
	s.System("camera", g.shake)
	s.PlayUntil(&g.Ending, &g.Ship, "pilot", g.pilot, g.restart)
	s.System("enemies", g.steerEnemies)
	s.Schedule.Add("emitters", systems.NewEmitters(w))
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("follow", systems.NewFollow(w))
	s.Schedule.Add("bounds", systems.NewBounds(w, scene.Screen))
	s.Schedule.Add("collisions", g.collisions)
	s.System("hits", g.hits)
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("popups", g.popups)
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.Declare(scene.Controls{Actions: []input.Action{scene.ActAs("fire")}, Autopilot: g.autopilot})
	s.BestScore = &g.Best
	s.Guide = scene.Guide{Keys: "arrows fly, SPACE fires", Mouse: "hold the mouse to fly and fire", Touch: "drag anywhere to fly and fire", Steers: true}
	return g
}

// Points returns the score.
func (g *Game) Points() int { return g.Score }

// bulletPool refuses a bullet when it is full: one that vanished in flight
// would be unfair.
func bulletPool(s *scene.Base, name string, size int, shape collider) *ecs.Pool {
	return s.Pool(name, size, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}), ecs.Value(shape),
		ecs.Value(sprite{Image: components.ImageNamed(name), Layer: -1}), ecs.Value(bounded{Margin: 16}))
}

// scatterStars uses no pool, since stars never die.
func scatterStars(s *scene.Base) {
	for range 200 {
		near := s.Between(0.2, 1)
		s.World.Spawn(
			ecs.Value(position{X: s.Between(0, scene.Width), Y: s.Between(0, scene.Height)}), ecs.Value(velocity{X: -120 * near * near}),
			ecs.Value(sprite{Image: components.ImageNamed("mote"), Scale: 0.5 + near, Tint: neon.Grey, Layer: -5}), ecs.Value(bounded{Edge: components.Wrap, Margin: 4}))
	}
}

func (g *Game) restart() {
	g.clear()
	*g.state = state{Best: g.Best, Lives: startLives, NextWave: 1}
	g.Ship, _ = g.ships.Spawn()
}

func (g *Game) shake(ecs.Tick) {
	g.Shake = max(0, g.Shake-1)
	g.camera.X, g.camera.Y = float32(g.Shake)*g.Between(-0.4, 0.4), float32(g.Shake)*g.Between(-0.4, 0.4)
}

func (g *Game) pilot(ecs.Tick) {
	in := g.Inputs[0]
	*g.velocities.Get(g.Ship) = velocity(scene.Steering(in, vec(*g.positions.Get(g.Ship))).Scale(shipSpeed))
	g.exhaust(*g.positions.Get(g.Ship))
	gun, look := g.guns.Get(g.Ship), g.sprites.Get(g.Ship)
	if gun.Pool = nil; in.Held.Has(scene.Act | scene.Point | scene.Finger) {
		gun.Pool = g.shots
	}
	g.Shield = max(0, g.Shield-1)
	if look.Tint = neon.White; g.Shield/6%2 == 1 {
		look.Tint.A = 90
	}
}

func (g *Game) exhaust(ship position) {
	for range 3 {
		look := sprite{Image: neon.SparkImage, Tint: neon.Amber, Scale: g.Between(0.3, 0.7)}
		g.sparks.Spawn(position{X: ship.X - 26, Y: ship.Y}, scene.Heading(math.Pi+g.Between(-0.2, 0.2), g.Between(60, 220)), look)
	}
}

// hits reads contacts in which A is the ship or one of its shots.
func (g *Game) hits(ecs.Tick) {
	for c := range g.contacts.All() {
		switch {
		case !g.World.Alive(c.A) || !g.World.Alive(c.B):
		case c.A != g.Ship:
			g.sparks.Burst(*g.positions.Get(c.A), 4, 160, neon.Cyan)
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

func (g *Game) damage(enemy ecs.Entity) {
	a, at := g.armours.Get(enemy), *g.positions.Get(enemy)
	if a.Hits--; a.Hits > 0 {
		return
	}
	points := a.Points
	g.Score += points
	g.Best = max(g.Best, g.Score)
	g.popups.show(at, points)
	g.sparks.Burst(at, min(points/2, 900), 200+float32(points)/10, neon.Amber)
	if enemy == g.Boss {
		g.Shake, g.Lives = 40, min(g.Lives+1, maxLives)
	}
	g.World.Despawn(enemy) // the boss takes its turrets with it
}

func (g *Game) loseLife() {
	g.sparks.Burst(*g.positions.Get(g.Ship), 200, 380, neon.Cyan)
	g.Lives--
	g.Shield, g.Shake = shieldTicks, 25
	if g.Lives == 0 {
		g.World.Despawn(g.Ship)
		g.Ending.Over = true
	}
}

// Show adds the sky and the score to the sprites.
func (g *Game) Show(view *render.Game) {
	view.Under, view.Over = neon.Sky(neon.Cyan, neon.Violet), g.paint
}

func (g *Game) paint(c *render.Canvas) {
	g.popups.paint(c)
	score, notes := neon.PaintScore(c)
	score.Text("SCORE ").Int(g.Score)
	notes.Text("BEST ").Int(g.Best).Text("   WAVE ").Int(g.Wave).Text("   ENTITIES ").Int(g.World.Len())
	for i := range g.Lives {
		c.Sprite(scene.Width-40-50*float32(i), 32, 0, sprite{Image: shipImage, Scale: 0.75})
	}
	if a := g.armours.Get(g.Boss); a != nil {
		c.Rect(scene.Width/2-100, 26, 300, 10, neon.RGB(0x2a2050))
		c.Rect(scene.Width/2-100, 26, 300*float32(a.Hits)/bossHits, 10, neon.Violet)
	}
	neon.PaintEnding(c, g.Ending)
}
