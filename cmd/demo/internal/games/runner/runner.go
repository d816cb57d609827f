// Package runner is an endless run over crates, with gravity and solid ground.
package runner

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
	position = components.Position
	velocity = components.Velocity
	sprite   = components.Sprite
	collider = components.Collider
	bounded  = components.Bounded
)

const (
	groundY, runnerX   = 480, 200
	standY             = groundY - 25
	gravity, jumpSpeed = 2600, 900
	airTime            = 2.0 * jumpSpeed / gravity
	startSpeed         = 340
	topSpeed           = 900
	speedUp            = 8 // each second
	coinPoints         = 10
)

// Collision layers. Saves hold these numbers.
const playerLayer, crateLayer, coinLayer = 1, 4, 16

type state struct {
	Player      ecs.Entity
	Speed       float32
	Distance    float64
	NextStretch float64 // the Distance at which more of the course enters
	Coins, Best int
	Ending      scene.Ending
}

// scrolling moves an entity left at a share of the runner's speed.
type scrolling struct{ Share float32 }

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	players, floors       *ecs.Pool
	coins, crates         *ecs.Pool
	placeCoin, placeCrate *ecs.Spawner1[position]
	sparks                neon.Sparks

	positions  *ecs.Accessor[position]
	velocities *ecs.Accessor[velocity]
	gravities  *ecs.Accessor[components.Gravity]
	course     *ecs.Query2[scrolling, velocity]
	collisions *systems.Collisions
	contacts   *ecs.Reader[systems.Contact]
	ahead      []ecs.Entity
}

// New starts a game.
func New(seed uint64) *Game {
	s, w := scene.Start("runner", seed)
	ecs.Register[scrolling](w, ecs.SaveAs("scrolling"))
	g := &Game{
		Base: s, state: scene.State[state](s, "runner"), sparks: neon.NewSparks(s, 256),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), gravities: ecs.NewAccessor[components.Gravity](w),
		collisions: systems.NewCollisions(w, 256), contacts: ecs.EventsOf[systems.Contact](w).NewReader("touches"),
		course: ecs.NewQuery2[scrolling, velocity](w), ahead: make([]ecs.Entity, 0, 256),
	}
	item := func(more ...ecs.ComponentValue) ecs.Prefab {
		return append(ecs.Prefab{ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(scrolling{1}), ecs.Value(bounded{Margin: 34})}, more...)
	}
	g.coins = s.Pool("coin", 64, pools.Reject, item(
		ecs.Value(sprite{Image: components.ImageNamed("coin")}), ecs.Value(components.Animation{Count: 8, Rate: 12}), ecs.Value(collider{Radius: 12, Layer: coinLayer}))...)
	g.crates = s.Pool("crate", 16, pools.Reject, item(
		ecs.Value(sprite{Image: components.ImageNamed("crate")}), ecs.Value(collider{HalfWidth: 22, HalfHeight: 22, Layer: crateLayer}))...)
	g.players = s.Pool("player", 1, pools.Reject,
		ecs.Value(position{X: runnerX, Y: standY}), ecs.Value(velocity{}), ecs.Value(components.Solid{}), ecs.Value(components.Gravity{Y: gravity}),
		ecs.Value(sprite{Image: components.ImageNamed("runner"), Layer: 1}), ecs.Value(components.Animation{Count: 8, Rate: 22}),
		ecs.Value(collider{HalfWidth: 6, HalfHeight: 16, Radius: 8, Layer: playerLayer, Mask: coinLayer | crateLayer}))
	// Its top is at the soles of a runner at standY.
	g.floors = s.Pool("floor", 1, pools.Reject,
		ecs.Value(position{X: runnerX, Y: standY + 24 + 50}), ecs.Value(components.Solid{Fixed: true}),
		ecs.Value(collider{HalfWidth: runnerX, HalfHeight: 50, Mask: playerLayer}))
	g.placeCoin, g.placeCrate = ecs.NewSpawner1[position](g.coins), ecs.NewSpawner1[position](g.crates)
	g.raisePeaks()
	g.restart()

	s.PlayUntil(&g.Ending, &g.Player, "player", g.run, g.restart)
	s.System("course", g.scroll)
	s.Schedule.Add("movement", systems.NewMovement(w))
	// The region runs on to the right, where the course waits to enter.
	s.Schedule.Add("bounds", systems.NewBounds(w, components.Rect{MaxX: 2 * scene.Width, MaxY: scene.Height}, ecs.With[collider]()))
	s.Schedule.Add("scenery", systems.NewBounds(w, scene.Screen, ecs.Without[collider]()))
	s.Schedule.Add("collisions", g.collisions)
	s.Schedule.Add("solids", systems.NewSolids(w, g.collisions))
	s.System("touches", g.touches)
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.Declare(scene.Controls{Actions: []input.Action{scene.ActAs("jump")}, Autopilot: g.autopilot})
	s.BestScore = &g.Best
	s.Guide = scene.Guide{Keys: "SPACE jumps", Mouse: "so does a click", Touch: "tap anywhere to jump"}
	return g
}

func (g *Game) raisePeaks() {
	for i := range 12 {
		far := i % 2
		look := sprite{Image: components.ImageNamed("peak"), Scale: g.Between(0.55, 0.75) + [...]float32{0, 0.5}[far], Tint: neon.RGB([...]uint32{0x232058, 0x3b2a70}[far]), Layer: int8(-1 - far)}
		g.World.Spawn(ecs.Value(position{X: float32(130*i - 290), Y: groundY - float32(116*look.Scale)}), ecs.Value(velocity{}), ecs.Value(look),
			ecs.Value(scrolling{0.25 - float32(0.15*float32(far))}), ecs.Value(bounded{Edge: components.Wrap, Margin: 300}))
	}
}

// Points returns the score.
func (g *Game) Points() int { return coinPoints*g.Coins + int(g.Distance/100) }

func (g *Game) restart() {
	g.coins.Clear()
	g.crates.Clear()
	g.floors.Clear()
	*g.state = state{Speed: startSpeed, Best: g.Best}
	g.Player, _ = g.players.Spawn()
	g.gravities.Get(g.Player).Ground, _ = g.floors.Spawn() // so it can jump at once
}

// upgrade adds what a save from the first release lacks: the floor, and a player
// with Solid and Gravity. Adding those to the old player would allocate.
func (g *Game) upgrade(dt float32) {
	at, v := *g.positions.Get(g.Player), *g.velocities.Get(g.Player)
	v.Y += float32(gravity * dt) // that release applied gravity before moving
	g.World.Despawn(g.Player)
	g.Player, _ = g.players.Spawn()
	*g.positions.Get(g.Player), *g.velocities.Get(g.Player) = at, v
	if floor, _ := g.floors.Spawn(); at.Y == standY {
		g.gravities.Get(g.Player).Ground = floor
	}
}

func (g *Game) run(t ecs.Tick) {
	if !g.gravities.Has(g.Player) {
		g.upgrade(float32(t.Dt))
	}
	g.Speed = min(topSpeed, g.Speed+float32(speedUp*float32(t.Dt)))
	if g.Inputs[0].Held.Has(scene.Act|scene.Up|scene.Point|scene.Finger) && !g.gravities.Get(g.Player).Ground.IsZero() {
		g.velocities.Get(g.Player).Y = -jumpSpeed
	}
}

// autopilot jumps if a jump that starts now would peak over a crate.
func (g *Game) autopilot(int) (in components.Input) {
	peak := runnerX + float32(g.Speed*airTime/2)
	if g.ahead = g.collisions.AppendWithin(g.ahead[:0], components.Rect{MinX: runnerX, MaxX: peak - 22, MaxY: scene.Height}, crateLayer); len(g.ahead) > 0 {
		in.Held = scene.Act
	}
	return in
}

func (g *Game) scroll(t ecs.Tick) {
	if g.Distance += float64(float64(g.Speed) * t.Dt); g.Distance > g.NextStretch {
		g.layStretch()
	}
	for _, row := range g.course.All() {
		share, v := row.Get()
		v.X = -g.Speed * share.Share
	}
}

// layStretch puts crates beyond the right edge, with coins along the jump over
// them and along the ground after it.
func (g *Game) layStretch() {
	const start = scene.Width + 40
	jump, run := float32(g.Speed*airTime), 2+g.Random.IntN(5)
	for level := range 1 + g.Random.IntN(2) {
		g.placeCrate.Spawn(position{X: start + float32(jump/2), Y: groundY - 24 - float32(47*level)})
	}
	for along := float32(0.125); along < 1; along += 0.125 {
		g.placeCoin.Spawn(position{X: start + float32(jump*along), Y: standY - float32(jumpSpeed*airTime*along*(1-along))})
	}
	for i := range run {
		g.placeCoin.Spawn(position{X: start + jump + float32(44*(i+1)), Y: standY})
	}
	g.NextStretch = g.Distance + float64(jump+float32(44*run)+g.Between(60, 260))
}

func (g *Game) touches(ecs.Tick) {
	for c := range g.contacts.All() {
		switch {
		case !g.World.Alive(c.A):
		case g.World.PoolOf(c.B) == g.coins:
			g.sparks.Burst(*g.positions.Get(c.B), 12, 130, neon.Gold)
			g.World.Despawn(c.B)
			g.Coins++
		case g.World.PoolOf(c.B) == g.crates:
			g.sparks.Burst(*g.positions.Get(c.A), 150, 360, neon.Cyan)
			g.World.Despawn(c.A)
			g.Speed, g.Ending.Over = 0, true
		}
	}
	g.Best = max(g.Best, g.Points())
}

// Show adds the sky and the score to the sprites.
func (g *Game) Show(view *render.Game) {
	view.Under, view.Over = neon.Sky(neon.Pink, neon.Cyan), g.paint
}

func (g *Game) paint(c *render.Canvas) {
	c.Rect(0, groundY, scene.Width, scene.Height-groundY, neon.RGB(0x0c0e26))
	for x := -float32(math.Mod(g.Distance, 80)); x < scene.Width; x += 80 {
		c.Rect(x, groundY+14, 36, 2, neon.RGB(0x2c3470))
	}
	c.Rect(0, groundY, scene.Width, 2, neon.Cyan)
	score, notes := neon.PaintScore(c)
	score.Text("SCORE ").Int(g.Points())
	notes.Text("BEST ").Int(g.Best).Text("   COINS ").Int(g.Coins).Text("   SPEED ").Int(int(g.Speed))
	neon.PaintEnding(c, g.Ending)
}
