// Package horde is a survivors-like: the hero's weapons fire by themselves, and the
// player moves, dashes and picks upgrades.
//
//   - horde.go has the state and the order of the systems, which ecs.When stops under a menu.
//   - hero.go and autopilot.go move and dash.
//   - monsters.toml and kinds.go make each kind of monster a pool, with its share of the crowd.
//   - monsters.go chases, burns, slows and kills them, with solids and spares.
//   - flow.go finds the way round the walls, over the 65,536 cells nearest the hero.
//   - weapons.go has swept bolts, missiles that hold their target by a relation, the laser and frost.
//   - pickups.go has shards, hearts and the portal, and menu.go the three menus.
//   - levels.go loads every level at the start and enables one, so that changing level allocates nothing and rewinds.
//   - paint.go draws health bars from a watcher, the beam and text; sounds.go sets volume and pan.
package horde

import (
	"cmp"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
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
	lifetime = components.Lifetime
)

// The sizes of the horde.
const (
	defaultMonsters = 5000
	maxMonsters     = 50_000
)

// Collision layers. A level's walls are on the first.
const (
	wallBit = 1 << iota
	heroBit
	monsterBit
	boltBit
)

// Drawing layers, above a level's tiles. Those who stand are sorted by Y.
const (
	floorLayer = 1 + iota
	standingLayer
	airLayer
)

type state struct {
	Size   int `ecs:"min=0,max=50000"` // maxMonsters
	Best   int
	Levels [2]loadedLevel
	run
}

// run is what a new game forgets.
type run struct {
	Hero, Warden       ecs.Entity
	Stage              int `ecs:"min=0,max=1000"`
	Clock              int // the ticks played in this stage
	Kills, Shards      int
	Hunters            int // the monsters that are within huntingRange
	Rank               int
	Powers             [len(powers)]int `ecs:"min=0,max=1000"`
	Facing             vec
	Shield, Dash, Rest int // ticks left
	Beam               beam
	Menu               menu
}

type health struct{ Points, Full int }

// Game is the state, which is in the world, and the handles that work on it.
type Game struct {
	*scene.Base
	*state
	monsters
	weapons
	pickups
	heroes  *ecs.Pool
	sparks  neon.Sparks
	flow    flowField
	pursuit pursuit
	bars    healthBars
	camera  *components.Camera

	tiles   map[string]components.Picture
	watcher *prefabs.Watcher                               // nil with no file of monsters
	play    func(effect noise.Effect, volume, pan float32) // nil while nobody listens

	positions     *ecs.Accessor[position]
	velocities    *ecs.Accessor[velocity]
	sprites       *ecs.Accessor[sprite]
	healths       *ecs.Accessor[health]
	walls         *ecs.Accessor[components.Walls]
	cameraTargets *ecs.Accessor[components.CameraTarget]
	collisions    *systems.Collisions
	contacts      *ecs.Reader[systems.Contact]
	nearby        []ecs.Entity
}

// Files are the player's own, and either may be left out.
type Files struct {
	Level   string // a Tiled map, in place of the built-in ones
	Prefabs string // monsters, read over the built-in ones
}

// New starts a game with a crowd of some size, or of the usual one for 0. Only the files can fail.
func New(seed uint64, size int, files Files, options ...ecs.WorldOption) (*Game, error) {
	s, w := scene.Start("horde", seed, append(options, ecs.WithHierarchy(), ecs.WithDisabling())...)
	ecs.Register[health](w, ecs.SaveAs("health"))
	size = min(cmp.Or(size, defaultMonsters), maxMonsters)
	g := &Game{
		Base: s, state: scene.State[state](s, "horde"),
		monsters: newMonsters(w), weapons: newWeapons(s), pickups: newPickups(s), heroes: newHeroes(s), sparks: neon.NewSparks(s, 1024),
		positions: ecs.NewAccessor[position](w), velocities: ecs.NewAccessor[velocity](w), sprites: ecs.NewAccessor[sprite](w),
		healths: ecs.NewAccessor[health](w), walls: ecs.NewAccessor[components.Walls](w), cameraTargets: ecs.NewAccessor[components.CameraTarget](w),
		collisions: systems.NewCollisions(w, size+maxBolts+2), contacts: ecs.EventsOf[systems.Contact](w).NewReader("hits"),
		nearby: make([]ecs.Entity, 0, size+1), camera: ecs.Resource[components.Camera](w), tiles: map[string]components.Picture{},
	}
	g.Size, g.pursuit.steer = size, g.steerMonsters
	err := g.readKinds(files.Prefabs)
	if err == nil {
		err = g.loadLevels(files.Level)
	}
	if err != nil {
		scene.Of(g).Close()
		return nil, err
	}
	g.collisions.Reserve(8*size + 4096) // a crowd that is being crushed
	g.hunting.Reserve(maxMissiles)
	g.bars = newHealthBars(w, size)
	g.restart()

	playing := func() bool { return g.Menu.Kind == noMenu || g.Menu.Kind == overMenu }
	fighting := func() bool { return g.Menu.Kind == noMenu }
	add := func(name string, when func() bool, system ecs.System) { s.Schedule.Add(name, ecs.When(when, system)) }
	s.System("menu", g.runMenu)
	add("pickups", fighting, ecs.SystemFunc(g.collect))
	add("hero", fighting, ecs.SystemFunc(g.steerHero))
	add("chase", playing, ecs.SystemFunc(g.chase))
	add("muster", fighting, ecs.SystemFunc(g.muster))
	add("afflictions", playing, ecs.SystemFunc(g.afflict))
	add("missiles", playing, ecs.SystemFunc(g.guideMissiles))
	add("movement", playing, systems.NewMovement(w))
	add("collisions", playing, g.collisions)
	add("solids", playing, systems.NewSolids(w, g.collisions))
	add("hits", playing, ecs.SystemFunc(g.hits))
	add("weapons", fighting, ecs.SystemFunc(g.fire))
	add("animation", playing, systems.NewAnimation(w))
	add("lifecycle", playing, systems.NewLifecycle(w))
	s.Schedule.Add("camera", systems.NewCameraFollow(w, g.camera))
	s.Declare(scene.Controls{
		Actions:   []input.Action{scene.ActAs("dash"), {Bit: scene.Pause, Name: "pause", All: "P PadStart"}},
		Buttons:   []scene.Button{{Label: "Dash", Actions: scene.Act}},
		Autopilot: g.autopilot,
	})
	s.BestScore = &g.Best
	s.Guide = scene.Guide{
		Keys: "arrows move, SPACE dashes and chooses, P pauses", Mouse: "hold the mouse to move, right-click to dash", Touch: "drag anywhere to move",
		Steers: true,
	}
	return g, nil
}

// Points returns the score.
func (g *Game) Points() int { return g.Kills }

func (g *Game) restart() {
	g.heroes.Clear()
	g.run = run{Facing: vec{X: 1}, Powers: [len(powers)]int{boltPower: 1, missilePower: 1, laserPower: 1, frostPower: 1}}
	g.Hero, _ = g.heroes.Spawn()
	g.enterStage(0)
}

// hits reads the contacts of bolts and of the hero. Nearly all others are
// between monsters, and are left to Solids.
func (g *Game) hits(ecs.Tick) {
	for c := range g.contacts.All() {
		switch {
		case c.A == g.Hero:
			g.bite(c.B)
		case c.B == g.Hero:
			g.bite(c.A)
		case g.bolts.Has(c.A):
			g.strike(c.A, c.B)
		}
	}
}

// at returns the place of an entity that is alive.
func (g *Game) at(e ecs.Entity) vec { return vec(*g.positions.Get(e)) }

// around lists the monsters that reach into a circle, until its next call.
func (g *Game) around(centre vec, radius float32) []ecs.Entity {
	g.nearby = g.collisions.AppendAround(g.nearby[:0], position(centre), radius, monsterBit)
	return g.nearby
}

// ease moves a velocity a share of the way to another. Setting it afresh would
// throw away the braking that Solids did.
func ease(v *velocity, to vec, share float32) {
	v.X, v.Y = v.X+float32((to.X-v.X)*share), v.Y+float32((to.Y-v.Y)*share)
}
