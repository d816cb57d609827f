// Package arena is a quick fight for up to four players, alone or online.
//
//   - arena.go has the state and the order of the systems. All that it knows of the players is
//     components.Inputs and netplay.Seats.
//   - fighters.go moves and shoots, rounds.go decides who wins, and floor.go has the walls.
//   - autopilot.go only reads the world, so it can play empty seats inside a tick, and the player's from outside.
//   - sounds.go plays a shot when it is predicted, and a fanfare when it is confirmed.
//   - paint.go draws the floor and the scores, and online the round trip and the last rollback.
package arena

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/input"
)

type (
	vec      = components.Vec
	position = components.Position
	velocity = components.Velocity
	rotation = components.Rotation
	sprite   = components.Sprite
	collider = components.Collider
	solid    = components.Solid
)

const (
	seats = 4
	dash  = scene.Own
)

// Collision layers. Each seat's fighter has its own, so that its slugs pass through it.
const (
	wallBit = 1 << iota
	barrelBit
	slugBit
	firstFighterBit
	fighterBits = firstFighterBit * (1<<seats - 1)
)

type state struct {
	Fighters     [seats]fighter
	Scores, Wins [seats]int
	Round        int
	Clock        int // ticks since the round was set up
	Cheering     int // ticks since it was decided
	Winner       int `ecs:"min=-1,max=3"` // a seat, or nobody
}

const nobody = -1

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	sounds
	fighters, barrels, slugPool *ecs.Pool
	sparks                      neon.Sparks

	newFighter *ecs.Spawner4[position, rotation, collider, sprite]
	newBarrel  *ecs.Spawner1[position]
	newSlug    *ecs.Spawner5[slug, position, velocity, collider, sprite]
	positions  *ecs.Accessor[position]
	velocities *ecs.Accessor[velocity]
	rotations  *ecs.Accessor[rotation]
	sprites    *ecs.Accessor[sprite]
	slugs      *ecs.Accessor[slug]
	flying     *ecs.Query4[slug, position, velocity, sprite]
	rolling    *ecs.Query2[barrel, velocity]
	contacts   *ecs.Reader[systems.TouchBegan]
}

// New starts a game.
func New(seed uint64) *Game {
	s, w := scene.Start("arena", seed)
	ecs.Register[slug](w, ecs.SaveAs("slug"))
	ecs.Register[barrel](w, ecs.SaveAs("barrel"))
	s.AllowOnline(seats)
	g := &Game{
		Base: s, state: scene.State[state](s, "arena"), sparks: neon.NewSparks(s, 1024),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), rotations: ecs.NewAccessor[rotation](w),
		sprites: ecs.NewAccessor[sprite](w), slugs: ecs.NewAccessor[slug](w),
		flying: ecs.NewQuery4[slug, position, velocity, sprite](w), rolling: ecs.NewQuery2[barrel, velocity](w),
		contacts: ecs.EventsOf[systems.TouchBegan](w).NewReader("hits"),
	}
	g.fighters = s.Pool("fighter", seats, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(rotation{}), ecs.Value(collider{}), ecs.Value(solid{Mass: 4}), ecs.Value(sprite{}))
	g.barrels = s.Pool("barrel", 8, pools.Reject,
		ecs.Value(barrel{}), ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(solid{Mass: 3, Bounce: 0.5}),
		ecs.Value(collider{Radius: 16, Layer: barrelBit, Mask: wallBit | barrelBit | fighterBits}),
		ecs.Value(sprite{Image: components.ImageNamed("barrel"), Tint: neon.Grey}))
	g.slugPool = s.Pool("slug", 64, pools.Reject,
		ecs.Value(slug{}), ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(collider{}), ecs.Value(solid{Bounce: 1}), ecs.Value(sprite{}),
		ecs.Value(components.Lifetime{Remaining: 2}))
	g.newFighter = ecs.NewSpawner4[position, rotation, collider, sprite](g.fighters)
	g.newBarrel = ecs.NewSpawner1[position](g.barrels)
	g.newSlug = ecs.NewSpawner5[slug, position, velocity, collider, sprite](g.slugPool)
	collisions := systems.NewCollisions(w, 128)
	collisions.Reserve(512)
	buildWalls(w)
	g.setUpRound()

	s.System("rounds", g.referee)
	s.System("fighters", g.moveFighters)
	s.System("drift", g.drift)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("collisions", collisions)
	s.Schedule.Add("touches", systems.NewTouches(w, collisions))
	s.System("hits", g.hits)
	s.Schedule.Add("solids", systems.NewSolids(w, collisions))
	s.Schedule.Add("animation", systems.NewAnimation(w))
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	g.addSounds()
	s.Declare(scene.Controls{
		Actions: []input.Action{
			{Bit: scene.Act, Name: "fire", All: "Space PadSouth"}, {Bit: dash, Name: "dash", All: "X E MouseRight PadEast"},
		},
		Buttons: []scene.Button{{Label: "Dash", Actions: dash}}, Autopilot: g.autopilot,
	})
	s.Guide = scene.Guide{
		Keys: "arrows move, SPACE fires, X dashes", Mouse: "hold the mouse to move and fire, right-click to dash",
		Touch: "drag anywhere to move and fire", Steers: true,
	}
	return g
}

// Points returns the leader's score, so that it is the same for every player.
func (g *Game) Points() int { return max(g.Scores[0], g.Scores[1], g.Scores[2], g.Scores[3]) }
