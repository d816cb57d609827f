// Package swarm is a fountain of short-lived entities, spawned in batches.
package swarm

import (
	"cmp"
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/render"
)

type (
	position = components.Position
	velocity = components.Velocity
	sprite   = components.Sprite
	lifetime = components.Lifetime
)

const usualSize = 100_000

var moteImage = components.ImageNamed("mote")

var fountainColours = [...]color.NRGBA{neon.Cyan, neon.Pink, neon.Green, neon.Violet, neon.Amber}

type state struct {
	Size    int
	Centre  position
	Elapsed float64
	Reborn  int
}

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	spawner *ecs.Spawner4[position, velocity, lifetime, sprite]
}

// New starts a swarm of some size, or of the usual one for 0.
func New(seed uint64, size int, options ...ecs.WorldOption) *Game {
	size = cmp.Or(size, usualSize)
	s, w := scene.Start("swarm", seed, options...)
	g := &Game{Base: s, state: scene.State[state](s, "swarm")}
	g.Size, g.Centre = size, position{X: scene.Width / 2, Y: scene.Height / 2}
	motes := s.Pool("mote", 0, pools.Reject, ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(lifetime{}), ecs.Value(sprite{}))
	// A save keeps a budget that was set by Configure, so it loads at its own size.
	scene.Check(motes.Configure(pools.Config{Warm: g.Size, Max: g.Size}))
	g.spawner = ecs.NewSpawner4[position, velocity, lifetime, sprite](motes)
	g.refill(true)

	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	s.System("respawn", g.respawn)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Declare(scene.Controls{Autopilot: g.autopilot})
	s.Guide = scene.Guide{Keys: "arrows move the swarm", Mouse: "so does a click or a drag", Touch: "tap or drag to move the swarm", Steers: true}
	return g
}

// Points returns how many have been respawned.
func (g *Game) Points() int { return g.Reborn }

func (g *Game) respawn(t ecs.Tick) {
	g.Elapsed += t.Dt
	way := scene.Steering(g.Inputs[0], components.Vec(g.Centre))
	g.Centre = position{X: min(max(g.Centre.X+float32(5*way.X), 0), scene.Width), Y: min(max(g.Centre.Y+float32(5*way.Y), 0), scene.Height)}
	if click := scene.Hold(g.Inputs[0]); click.Happened && click.X >= 0 && click.X <= scene.Width && click.Y >= 0 && click.Y <= scene.Height {
		g.Centre = position{X: click.X, Y: click.Y}
	}
	g.Reborn += g.refill(false)
}

// autopilot wanders.
func (g *Game) autopilot(int) components.Input {
	_, across := components.Sincos(scene.Phase(g.Elapsed * 0.8))
	_, down := components.Sincos(scene.Phase(g.Elapsed * 1.3))
	return components.Input{}.WithStick(0, components.Vec{X: 0.3 * across, Y: 0.15 * down})
}

// refill replaces the dead from a ring of turning fountains. A life lasts a
// second on average, so a sixtieth end in each tick; the first ones start
// part-way through theirs.
func (g *Game) refill(first bool) int {
	var spouts, jets [len(fountainColours)]velocity
	for i := range spouts {
		angle := scene.Phase(g.Elapsed*1.6) + 2*math.Pi*float32(i)/float32(len(spouts))
		spouts[i], jets[i] = scene.Heading(angle, 50), scene.Heading(angle+0.6, 230)
	}
	// The more there are, the fainter each is.
	alpha := uint8(min(max(9_000_000/max(1, g.Size), 6), 255))
	return g.spawner.SpawnBatch(g.Size-g.World.Len(), func(_ []ecs.Entity, at []position, v []velocity, life []lifetime, look []sprite) {
		for i := range at {
			dice := g.Random.Uint64()
			roll := func(n int) float32 { return float32(float32(dice>>(12*n)&4095)/4096) - 0.5 }
			k, age := (dice>>60)%uint64(len(spouts)), float32(0)
			life[i].Remaining = 1 + roll(0)
			if first {
				age = float32(life[i].Remaining * (0.5 + roll(1)))
			}
			v[i] = velocity{X: jets[k].X + float32(70*(roll(2)+roll(4))), Y: jets[k].Y + float32(70*(roll(3)+roll(1)))}
			at[i] = position{X: g.Centre.X + spouts[k].X + float32(v[i].X*age), Y: g.Centre.Y + spouts[k].Y + float32(v[i].Y*age)}
			life[i].Remaining -= age
			look[i] = sprite{Image: moteImage, Tint: fountainColours[k]}
			look[i].Tint.A = alpha
		}
	})
}

// Show adds the sky and the score to the sprites.
func (g *Game) Show(view *render.Game) {
	view.Under, view.Over = neon.Sky(neon.Violet, neon.Cyan), g.paint
}

func (g *Game) paint(c *render.Canvas) {
	score, notes := neon.PaintScore(c)
	score.Int(g.World.Len()).Text(" ENTITIES")
	notes.Text("RESPAWNED ").Int(g.Reborn)
}
