package scene

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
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

type runnerState struct {
	Player      ecs.Entity
	Speed       float32
	Distance    float64
	NextStretch float64 // the Distance at which more of the course enters
	Coins, Best int
	Ending      ending
}

// scrolling moves an entity left at a share of the runner's speed.
type scrolling struct{ Share float32 }

type runner struct {
	*Scene
	*runnerState
	players, floors       *ecs.Pool
	coins, crates         *ecs.Pool
	placeCoin, placeCrate *ecs.Spawner1[position]
	sparks                particles

	positions  *ecs.Accessor[position]
	velocities *ecs.Accessor[velocity]
	gravities  *ecs.Accessor[components.Gravity]
	course     *ecs.Query2[scrolling, velocity]
	collisions *systems.Collisions
	contacts   *ecs.Reader[systems.Contact]
	ahead      []ecs.Entity
}

func newRunner(o Options) *runner {
	s, w := start("runner", o)
	ecs.Register[scrolling](w, ecs.SaveAs("scrolling"))
	g := &runner{
		Scene: s, runnerState: state[runnerState](s, "runner"), sparks: newParticles(s, 256),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), gravities: ecs.NewAccessor[components.Gravity](w),
		collisions: systems.NewCollisions(w, 256), contacts: ecs.EventsOf[systems.Contact](w).NewReader("touches"),
		course: ecs.NewQuery2[scrolling, velocity](w), ahead: make([]ecs.Entity, 0, 256),
	}
	item := func(more ...ecs.ComponentValue) ecs.Prefab {
		return append(ecs.Prefab{ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(scrolling{1}), ecs.Value(bounded{Margin: 34})}, more...)
	}
	g.coins = s.pool("coin", 64, pools.Reject, item(
		ecs.Value(sprite{Image: image("coin")}), ecs.Value(components.Animation{Count: 8, Rate: 12}), ecs.Value(collider{Radius: 12, Layer: prizeLayer}))...)
	g.crates = s.pool("crate", 16, pools.Reject, item(
		ecs.Value(sprite{Image: image("crate")}), ecs.Value(collider{HalfWidth: 22, HalfHeight: 22, Layer: enemyLayer}))...)
	g.players = s.pool("player", 1, pools.Reject,
		ecs.Value(position{X: runnerX, Y: standY}), ecs.Value(velocity{}), ecs.Value(components.Solid{}), ecs.Value(components.Gravity{Y: gravity}),
		ecs.Value(sprite{Image: image("runner"), Layer: 1}), ecs.Value(components.Animation{Count: 8, Rate: 22}),
		ecs.Value(collider{HalfWidth: 6, HalfHeight: 16, Radius: 8, Layer: playerLayer, Mask: prizeLayer | enemyLayer}))
	// Its top is at the soles of a runner at standY.
	g.floors = s.pool("floor", 1, pools.Reject,
		ecs.Value(position{X: runnerX, Y: standY + 24 + 50}), ecs.Value(components.Solid{Fixed: true}),
		ecs.Value(collider{HalfWidth: runnerX, HalfHeight: 50, Mask: playerLayer}))
	g.placeCoin, g.placeCrate = ecs.NewSpawner1[position](g.coins), ecs.NewSpawner1[position](g.crates)
	g.raisePeaks()
	g.restart()

	s.playUntil(&g.Ending, &g.Player, "player", g.run, g.restart)
	s.system("course", g.scroll)
	s.Schedule.Add("movement", systems.NewMovement(w))
	// The region runs on to the right, where the course waits to enter.
	s.Schedule.Add("bounds", systems.NewBounds(w, components.Rect{MaxX: 2 * Width, MaxY: Height}, ecs.With[collider]()))
	s.Schedule.Add("scenery", systems.NewBounds(w, screen, ecs.Without[collider]()))
	s.Schedule.Add("collisions", g.collisions)
	s.Schedule.Add("solids", systems.NewSolids(w, g.collisions))
	s.system("touches", g.touches)
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.Help, s.Under, s.Over, s.Points = "SPACE jumps", sky(pink, cyan), g.paint, g.score
	s.Guide = Guide{Mouse: "so does a click", Touch: "tap anywhere to jump"}
	return g
}

func (g *runner) raisePeaks() {
	for i := range 12 {
		far := i % 2
		look := sprite{Image: image("peak"), Scale: g.between(0.55, 0.75) + [...]float32{0, 0.5}[far], Tint: rgb([...]uint32{0x232058, 0x3b2a70}[far]), Layer: int8(-1 - far)}
		g.World.Spawn(ecs.Value(position{X: float32(130*i - 290), Y: groundY - float32(116*look.Scale)}), ecs.Value(velocity{}), ecs.Value(look),
			ecs.Value(scrolling{0.25 - float32(0.15*float32(far))}), ecs.Value(bounded{Edge: components.Wrap, Margin: 300}))
	}
}

func (g *runner) score() int { return coinPoints*g.Coins + int(g.Distance/100) }

func (g *runner) restart() {
	g.coins.Clear()
	g.crates.Clear()
	g.floors.Clear()
	*g.runnerState = runnerState{Speed: startSpeed, Best: g.Best}
	g.Player, _ = g.players.Spawn()
	g.gravities.Get(g.Player).Ground, _ = g.floors.Spawn() // so it can jump at once
}

// upgrade adds what a save from the first release lacks: the floor, and a player
// with Solid and Gravity. Adding those to the old player would allocate.
func (g *runner) upgrade(dt float32) {
	at, v := *g.positions.Get(g.Player), *g.velocities.Get(g.Player)
	v.Y += float32(gravity * dt) // that release applied gravity before moving
	g.World.Despawn(g.Player)
	g.Player, _ = g.players.Spawn()
	*g.positions.Get(g.Player), *g.velocities.Get(g.Player) = at, v
	if floor, _ := g.floors.Spawn(); at.Y == standY {
		g.gravities.Get(g.Player).Ground = floor
	}
}

func (g *runner) run(t ecs.Tick) {
	if !g.gravities.Has(g.Player) {
		g.upgrade(float32(t.Dt))
	}
	g.Speed = min(topSpeed, g.Speed+float32(speedUp*float32(t.Dt)))
	jump := g.input.Pressed || g.input.Held || g.input.Y < 0
	if !g.input.Manual {
		// A jump that starts now peaks over a crate in this region.
		peak := runnerX + float32(g.Speed*airTime/2)
		g.ahead = g.collisions.AppendWithin(g.ahead[:0], components.Rect{MinX: runnerX, MaxX: peak - 22, MaxY: Height}, enemyLayer)
		jump = len(g.ahead) > 0
	}
	if jump && !g.gravities.Get(g.Player).Ground.IsZero() {
		g.velocities.Get(g.Player).Y = -jumpSpeed
	}
}

func (g *runner) scroll(t ecs.Tick) {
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
func (g *runner) layStretch() {
	const start = Width + 40
	jump, run := float32(g.Speed*airTime), 2+g.random.IntN(5)
	for level := range 1 + g.random.IntN(2) {
		g.placeCrate.Spawn(position{X: start + float32(jump/2), Y: groundY - 24 - float32(47*level)})
	}
	for along := float32(0.125); along < 1; along += 0.125 {
		g.placeCoin.Spawn(position{X: start + float32(jump*along), Y: standY - float32(jumpSpeed*airTime*along*(1-along))})
	}
	for i := range run {
		g.placeCoin.Spawn(position{X: start + jump + float32(44*(i+1)), Y: standY})
	}
	g.NextStretch = g.Distance + float64(jump+float32(44*run)+g.between(60, 260))
}

func (g *runner) touches(ecs.Tick) {
	for c := range g.contacts.All() {
		switch {
		case !g.World.Alive(c.A):
		case g.World.PoolOf(c.B) == g.coins:
			g.sparks.burst(*g.positions.Get(c.B), 12, 130, gold)
			g.World.Despawn(c.B)
			g.Coins++
		case g.World.PoolOf(c.B) == g.crates:
			g.sparks.burst(*g.positions.Get(c.A), 150, 360, cyan)
			g.World.Despawn(c.A)
			g.Speed, g.Ending.Over = 0, true
		}
	}
	g.Best = max(g.Best, g.score())
}

func (g *runner) paint(c *render.Canvas) {
	c.Rect(0, groundY, Width, Height-groundY, rgb(0x0c0e26))
	for x := -float32(math.Mod(g.Distance, 80)); x < Width; x += 80 {
		c.Rect(x, groundY+14, 36, 2, rgb(0x2c3470))
	}
	c.Rect(0, groundY, Width, 2, cyan)
	score, notes := paintScore(c)
	score.Text("SCORE ").Int(g.score())
	notes.Text("BEST ").Int(g.Best).Text("   COINS ").Int(g.Coins).Text("   SPEED ").Int(int(g.Speed))
	g.Ending.paint(c)
}
