package runner

import (
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestJumpsLandsCrashesAndRestarts(t *testing.T) {
	g := New(1)
	scenetest.Tap(g, scene.Act)
	scenetest.Play(g, 20)
	scenetest.Equal(t, "it would clear two crates", g.positions.Get(g.Player).Y < standY-110, true)
	scenetest.Play(g, 30)
	scenetest.Equal(t, "height after one jump", g.positions.Get(g.Player).Y, standY)
	scenetest.Play(g, 200)
	scenetest.Equal(t, "a crate ended the game", g.Ending.Over, true)
	scenetest.Tap(g, scene.Act)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "speed after a restart", g.Speed, startSpeed)
}

func TestSpeedsUpCollectsAndRecyclesAtTheLeftEdge(t *testing.T) {
	g := New(1)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "the course is off to the right", len(g.collisions.AppendWithin(nil, scene.Screen, coinLayer|crateLayer)), 0)
	recycled := 0
	g.crates.OnDespawn(func(e ecs.Entity) {
		scenetest.Equal(t, "a crate is past the left edge", g.positions.Get(e).X < -22, true)
		recycled++
	})
	scenetest.Play(g, 1799)
	scenetest.Equal(t, "speed", int(g.Speed+0.5), startSpeed+30*speedUp)
	scenetest.Equal(t, "it collected coins and passed crates", g.Coins > 100 && recycled > 20, true)
}

func TestATapShorterThanATickJumps(t *testing.T) {
	g := New(1)
	scenetest.Drag(g, scene.At(1, 900), scene.At(1, 900))
	scenetest.Play(g, 20)
	scenetest.Equal(t, "it is in the air", g.positions.Get(g.Player).Y < standY-110, true)
}

func oldRunner() *Game {
	g := New(1)
	scene.Check(g.Load("testdata/runner.v1"))
	return g
}

func TestTheRunnerOfAnOldSaveStandsJumpsAndScores(t *testing.T) {
	g := oldRunner()
	scenetest.Equal(t, "the save has gravity", g.gravities.Has(g.Player), false)
	scenetest.Equal(t, "the saved colliders hold the player", len(g.collisions.AppendWithin(nil, scene.Screen, playerLayer)), 1)
	scenetest.Equal(t, "allocations", ecstest.Allocs(func() { scenetest.Play(g, 1) }), 0)

	player, coins := g.Player, g.Coins
	g.Manual, g.NextStretch = true, 1e9
	g.crates.Clear()
	for range 2 {
		scenetest.Play(g, 60)
		scenetest.Equal(t, "height at rest", g.positions.Get(player).Y, standY)
		scenetest.Equal(t, "it stands on the floor", g.World.PoolOf(g.gravities.Get(player).Ground), g.floors)
		scenetest.Tap(g, scene.Act)
		scenetest.Play(g, 20)
		scenetest.Equal(t, "it would clear two crates", g.positions.Get(player).Y < standY-110, true)
	}
	scenetest.Play(g, 60)
	g.Manual, g.NextStretch = false, 0
	scenetest.Play(g, 1200)
	scenetest.Equal(t, "the same runner goes on collecting", g.World.Alive(player) && g.Coins > coins+50, true)
}

func TestAnOldSaveOfAGameThatIsOverRestartsOnAFloor(t *testing.T) {
	g := oldRunner()
	g.World.Despawn(g.Player)
	g.Speed, g.Ending.Over = 0, true
	scenetest.Play(g, 150)
	scenetest.Equal(t, "height after the restart", g.positions.Get(g.Player).Y, standY)
	scenetest.Equal(t, "solids", ecs.NewQuery1[components.Solid](g.World).Count(), 2)
}
