// Package platformer is a short run to a star, for one or two players.
//
//   - platformer.go has the state, the controls and the order of the systems.
//   - hero.go runs, jumps and climbs, and has the numbers that decide how they feel.
//   - things.go has a pool for each kind of object in the map.
//   - party.go lets a second player join, and brings one who is left behind to the other.
//   - autopilot.go heads right, and sees by casts; show.go has the score and the sounds.
//   - assets has the level, for Tiled, and the sprite sheet, in Aseprite's format. The backdrops are
//     wide enough not to repeat, because Tiled 1.8.2 forgets that an image repeats when it opens JSON.
package platformer

import (
	"embed"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/sheets"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

type (
	position = components.Position
	velocity = components.Velocity
	sprite   = components.Sprite
	collider = components.Collider
)

//go:embed assets
var assets embed.FS

const players = 2

// Collision layers. A level's walls are on the first.
const (
	wallBit = 1 << iota
	heroBit
	slimeBit
	prizeBit
)

type state struct {
	Heroes          [players]ecs.Entity
	Joined          int // how many play
	Checkpoint      position
	Score, Coins    int
	Clock, Cheering int // the ticks before the star was taken, and since
}

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	things
	sounds
	level *tiled.Level
	sheet *sheets.Sheet

	bodies     *ecs.Query6[hero, position, velocity, components.Gravity, components.Character, sprite]
	positions  *ecs.Accessor[position]
	collisions *systems.Collisions
	contacts   *ecs.Reader[systems.Contact]
	tiles      *tiled.Tiles
	clips      *systems.Animation
	camera     *components.Camera
}

// New starts a game.
func New(seed uint64) *Game {
	s, w := scene.Start("platformer", seed, ecs.WithHierarchy())
	ecs.Register[hero](w, ecs.SaveAs("hero"))
	ecs.Register[patrol](w, ecs.SaveAs("patrol"))
	g := &Game{
		Base: s, state: scene.State[state](s, "platformer"), sheet: scene.Must(sheets.Load(assets, "assets/sprites.json")),
		bodies:    ecs.NewQuery6[hero, position, velocity, components.Gravity, components.Character, sprite](w),
		positions: ecs.NewAccessor[position](w), tiles: tiled.NewTiles(w), camera: ecs.Resource[components.Camera](w),
		collisions: systems.NewCollisions(w, 128), contacts: ecs.EventsOf[systems.Contact](w).NewReader("meetings"),
	}
	g.clips = systems.NewAnimation(w, g.sheet.Clips...)
	g.makePools()
	g.level = scene.Must(tiled.Load(w, assets, "assets/meadow.json"))
	g.Joined = 1
	g.restart()

	s.System("party", g.gather)
	s.System("heroes", g.moveHeroes)
	s.System("patrols", g.patrol)
	s.Schedule.Add("movement", systems.NewMovement(w))
	s.Schedule.Add("collisions", g.collisions)
	s.Schedule.Add("solids", systems.NewSolids(w, g.collisions))
	s.System("meetings", g.meet)
	s.Schedule.Add("animation", g.clips)
	s.Schedule.Add("lifecycle", systems.NewLifecycle(w))
	follow := systems.NewCameraFollow(w, g.camera)
	follow.Ease, follow.DeadWidth, follow.DeadHeight = 0.08, 12, 40
	follow.MinZoom, follow.MaxZoom, follow.Margin, follow.WholeZoom = 2, 3, 40, true
	s.Schedule.Add("camera", follow)
	s.Declare(scene.Controls{
		Players: players, Autopilot: g.autopilot, Buttons: []scene.Button{{Label: "Jump", Actions: scene.Act}},
		Actions: []input.Action{{Bit: scene.Act, Name: "jump", All: "PadSouth", Each: []string{"Space MouseRight", "F"}}},
	})
	s.Guide = scene.Guide{
		Keys: "arrows move, SPACE jumps, F adds a player on WASD", Mouse: "hold the mouse to run, right-click to jump",
		Touch: "drag anywhere to run and climb", Steers: true,
	}
	return g
}
