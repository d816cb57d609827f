package page

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/sound"
)

type game struct {
	*ecs.World
	*ecs.Schedule
	hero     ecs.Entity
	coins    *ecs.Pool
	restarts int
}

func emptyGame() *game {
	w := ecs.NewWorld()
	return &game{World: w, Schedule: ecs.NewSchedule(w, time.Second/60)}
}

// platformer returns a game whose hero stands on a floor, at 8, 8.
func platformer(t *testing.T) *game {
	g := emptyGame()
	g.coins = newPool(t, g.World)
	g.hero = g.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{}), ecs.Value(components.Gravity{Y: 1000}),
		ecs.Value(components.Collider{HalfWidth: 4, HalfHeight: 8}), ecs.Value(components.Solid{}), ecs.Value(Jumper{}))
	addSystems(g.World, g.Schedule, func() { g.restarts++ })
	ok(t, g.enter("@", "#"))
	g.play(10)
	return g
}

func (g *game) enter(rows ...string) error {
	return enter(g.World, g.hero, ecs.NewSpawner1[components.Position](g.coins), rows...)
}

// play taps the actions in the first of the ticks.
func (g *game) play(ticks int, taps ...components.Actions) {
	in := &ecs.Resource[components.Inputs](g.World)[0]
	for _, action := range taps {
		in.Pressed |= action
	}
	for range ticks {
		g.Schedule.Tick()
		*in = in.Next()
	}
}

func (g *game) at() *components.Position {
	return ecs.NewAccessor[components.Position](g.World).Get(g.hero)
}

func (g *game) rising() bool { return ecs.NewAccessor[components.Velocity](g.World).Get(g.hero).Y < 0 }

func TestAHeroWhoStopsGoesOnFacingTheSameWay(t *testing.T) {
	g := emptyGame()
	g.hero = g.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{}), ecs.Value(components.Sprite{}))
	g.Add("run", run(g.World, g.hero))
	g.Add("movement", systems.NewMovement(g.World))
	for _, x := range []int8{127, -127, -127, 0} {
		ecs.Resource[components.Inputs](g.World)[0].Axes[0] = x
		g.play(1)
	}
	equal(t, "x", math.Round(float64(g.at().X)), -2)
	equal(t, "it faces left", ecs.NewAccessor[components.Sprite](g.World).Get(g.hero).FlipX, true)
}

func TestAJumpRisesAboutEightyUnitsAndCannotBeRepeatedInTheAir(t *testing.T) {
	g, top := platformer(t), float32(8)
	for range 30 {
		g.play(1, Jump)
		top = min(top, g.at().Y)
	}
	equal(t, "about 80 units", math.Abs(float64(8-top-80)) < 4, true)
	g.play(60)
	equal(t, "where it lands", *g.at(), components.Position{X: 8, Y: 8})
}

func TestAJumpMayBeALittleEarlyOrLate(t *testing.T) {
	for height, want := range map[float32]bool{4: true, 40: false} {
		g := platformer(t)
		g.at().Y -= height
		ecs.NewAccessor[components.Gravity](g.World).Set(g.hero, components.Gravity{Y: 1000})
		ecs.NewAccessor[Jumper](g.World).Set(g.hero, Jumper{})
		g.play(2)
		g.play(22, Jump)
		equal(t, "it jumped on landing", g.rising(), want)
	}
	for late, want := range map[int]bool{5: true, 6: false} {
		g := platformer(t)
		g.at().X = 100
		g.play(late)
		g.play(1, Jump)
		equal(t, "it jumped after the ledge", g.rising(), want)
	}
}

// guarded returns a game with an enemy at 40, 27, on a floor from 16 to 80 that has a wall at its left end.
func guarded(t *testing.T, speed float32, hurt func(ecs.Entity)) (g *game, enemy ecs.Entity) {
	g = emptyGame()
	g.coins = newPool(t, g.World)
	body := func(more ...ecs.ComponentValue) ecs.Entity {
		return g.Spawn(append(more, ecs.Value(components.Position{X: 40, Y: 27}), ecs.Value(components.Velocity{}),
			ecs.Value(components.Gravity{Y: 1000}), ecs.Value(components.Solid{}), ecs.Value(components.Sprite{}))...)
	}
	g.hero = body(ecs.Value(components.Collider{HalfWidth: 4, HalfHeight: 8, Layer: 4, Mask: 1 | 2}))
	enemy = body(ecs.Value(components.Collider{HalfWidth: 7, HalfHeight: 5, Layer: 2, Mask: 1}), ecs.Value(Patrol{Speed: speed}))
	ok(t, g.enter("@.....", "#.....", "#####."))
	collisions := systems.NewCollisions(g.World, 8)
	g.Add("patrol", patrol(g.World, collisions))
	g.Add("movement", systems.NewMovement(g.World))
	g.Add("collisions", collisions)
	g.Add("touches", systems.NewTouches(g.World, collisions))
	g.Add("stomp", stomp(g.World, hurt))
	g.Add("solids", systems.NewSolids(g.World, collisions))
	return g, enemy
}

func TestAPatrolTurnsAtAWallAndAtADrop(t *testing.T) {
	g, enemy := guarded(t, 60, nil)
	positions, sprites := ecs.NewAccessor[components.Position](g.World), ecs.NewAccessor[components.Sprite](g.World)
	ecstest.NoAllocs(t, g.Schedule, 120)
	left, right := float32(40), float32(40)
	for range 300 {
		before := positions.Get(enemy).X
		g.play(1)
		x := positions.Get(enemy).X
		left, right = min(left, x), max(right, x)
		equal(t, "it faces left", sprites.Get(enemy).FlipX, x < before)
	}
	equal(t, "it goes from end to end", left < 27 && right > 69 && right < 72, true)
	ecstest.Deterministic(t, g.World, g.Schedule, 120)
}

func TestAFallOnAnyPartOfAnEnemyStompsItAndWalkingIntoItHurts(t *testing.T) {
	hurts := 0
	for x := float32(30); x <= 50; x += 5 {
		for height := float32(20); height < 200; height += 17 {
			g, enemy := guarded(t, 0, func(ecs.Entity) { hurts++ })
			*g.at() = components.Position{X: x, Y: 27 - height}
			for tick := 0; tick < 60 && g.Alive(enemy); tick++ {
				g.play(1)
			}
			equal(t, "the enemy is dead and the hero rebounds", !g.Alive(enemy) && g.rising() && hurts == 0, true)
		}
	}
	g, enemy := guarded(t, 60, func(ecs.Entity) { hurts++ })
	*g.at() = components.Position{X: 64, Y: 24}
	g.play(15)
	equal(t, "the hero is hurt and the enemy lives", hurts > 0 && g.Alive(enemy), true)
}

func TestAPauseStopsTheGameAndDropsItsKeys(t *testing.T) {
	g := platformer(t)
	g.play(2, Pause, Jump)
	g.play(2, Pause)
	equal(t, "it jumped", g.rising(), false)

	g.play(5, Jump)
	before := *g.at()
	g.play(30, Pause)
	equal(t, "its place during the pause", *g.at(), before)
	g.play(1, Choose)
	equal(t, "it goes on", g.at().Y < before.Y && g.restarts == 0, true)

	g.play(1, Down, Choose) // the menu is closed
	g.play(1, Pause, Down, Choose)
	equal(t, "restarts", g.restarts, 1)
	equal(t, "open", ecs.Resource[Menu](g.World).Open, false)
}

func TestAMenuCanSaveAndLoadWhileItReadsKeys(t *testing.T) {
	g := emptyGame()
	g.hero = g.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{X: 60}))
	action := g.SaveFile
	addSystems(g.World, g.Schedule, func() { ok(t, action("game.save")) })
	g.play(10, Pause, Down, Choose)
	after := g.Checksum()
	g.play(50)
	action = g.LoadFile
	g.play(10, Pause, Down, Choose)
	equal(t, "the state ten ticks later", g.Checksum(), after)
}

func TestTheCameraTrailsTheHeroWithinTheLevel(t *testing.T) {
	g := emptyGame()
	g.hero = g.Spawn(ecs.Value(components.Position{X: 1000}))
	addCamera(g.World, g.Schedule, g.hero, components.Rect{MaxX: 2000, MaxY: 1000})
	camera := ecs.Resource[components.Camera](g.World)
	g.play(1)
	g.at().X += 120
	g.play(6)
	equal(t, "after a tenth of a second", math.Round(float64(camera.X)), 1050-320)
	g.play(120)
	g.Despawn(g.hero)
	g.play(1)
	equal(t, "in the end", math.Round(float64(camera.X)), 1100-320)
}

func TestEnteringALevelUnloadsTheLastAndKeepsTheHero(t *testing.T) {
	g := platformer(t)
	ok(t, g.enter("@ooo", "####"))
	g.play(1, Jump)
	ok(t, g.enter("o.@", "...", "###"))
	equal(t, "the hero goes on rising", g.rising(), false)
	equal(t, "coins", g.coins.Stats().Live, 1)
	equal(t, "the hero, the root and the coin", g.Len(), 3)
	g.play(60)
	equal(t, "where the hero lands", *g.at(), components.Position{X: 40, Y: 24})
	ok(t, g.coins.Configure(pools.Config{Max: 1}))
	equal(t, "too many coins fail", g.enter("oo") != nil, true)
}

func TestAFreezeLastsItsTicksAndAllocatesNothing(t *testing.T) {
	g := emptyGame()
	prefab := ecs.Prefab{ecs.Value(components.Position{}), ecs.Value(components.Velocity{X: 60}), ecs.Spare[Frozen]()}
	enemies, err := ecs.NewPool(g.World, "enemy", prefab, pools.Config{Warm: 1, Max: 1})
	ok(t, err)
	addFreezing(g.World, g.Schedule)
	g.hero, _ = enemies.Spawn()
	frozen := ecs.NewAccessor[Frozen](g.World)
	equal(t, "allocations", ecstest.Allocs(func() { frozen.Set(g.hero, Frozen{Ticks: 60}) }), 0)
	ecstest.NoAllocs(t, g.Schedule, 60)
	equal(t, "x while frozen", g.at().X, 0)
	g.play(1)
	equal(t, "it moves a tick later", g.at().X > 0, true)
}

func TestANoiseAtTheLeftOfTheScreenIsHeardOnTheLeft(t *testing.T) {
	clip, err := sound.NewClip(48000, 1, slices.Repeat([]float32{0.5}, 4800))
	ok(t, err)
	mixer, err := sound.NewMixer(pools.Config{Max: 4})
	ok(t, err)
	w := ecs.NewWorld()
	system := playNoises(w, mixer, clip)
	ecs.Resource[components.Camera](w).X = 1000
	equal(t, "allocations", ecstest.Allocs(func() {
		ecs.EventsOf[Noise](w).Send(Noise{At: components.Position{X: 1000}})
		system(ecs.Tick{})
	}), 0)
	out := make([]float32, 2000)
	mixer.Mix(out)
	equal(t, "left and right", [2]float32(out[1998:]), [2]float32{0.5, 0})
}

func TestTheDataFileMakesAPoolForEachTable(t *testing.T) {
	w := ecs.NewWorld()
	bats, err := readMonsters(w, strings.NewReader(pageTOML))
	ok(t, err)
	for pool, points := range map[*ecs.Pool]int{bats: 10, w.PoolNamed("giant-bat"): 50} {
		e, _ := pool.Spawn()
		equal(t, "health", ecs.NewAccessor[Health](w).Get(e).Points, points)
		equal(t, "speed", ecs.NewAccessor[components.Velocity](w).Get(e).X, 40)
		equal(t, "Max", pool.Config().Max, 100)
	}
	_, err = readMonsters(ecs.NewWorld(), strings.NewReader(""))
	equal(t, "a file with no bat fails", err != nil, true)
}
