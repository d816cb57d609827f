package platformer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/sound"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

const left, right, up, down, jump = scene.Left, scene.Right, scene.Up, scene.Down, scene.Act

func (g *Game) body(player int) body {
	for e, row := range g.bodies.All() {
		if e == g.Heroes[player] {
			return bodyOf(e, row)
		}
	}
	panic("that player has no hero")
}

// standing starts a game with no slimes, whose hero stands on a row of the map, in a column.
func standing(column, row float32) *Game {
	g := New(1)
	g.slimes.Clear()
	g.hold(0, 1)
	*g.body(0).at = position{X: 16*column + 8, Y: 16*row - halfHeight}
	g.hold(0, 3)
	return g
}

func (g *Game) hold(actions components.Actions, ticks int) body {
	scenetest.Hold(g, actions, scene.Click{})
	scenetest.Play(g, ticks)
	return g.body(0)
}

// holdUntil returns the ticks that it took.
func (g *Game) holdUntil(t *testing.T, actions components.Actions, done func(body) bool) int {
	t.Helper()
	for tick := 1; tick < 600; tick++ {
		if done(g.hold(actions, 1)) {
			return tick
		}
	}
	t.Fatalf("the hero got no further than %v", *g.body(0).at)
	return 0
}

func (g *Game) join() {
	g.Devices.Feed(&input.Devices{Pushes: []input.Push{{Player: 1, Actions: jump, Strength: 1}}})
	g.hold(0, 2)
}

// row returns the row of the map that a hero stands on, or -1 in the air.
func (b body) row() int {
	if !b.grounded() {
		return -1
	}
	return int(b.at.Y+halfHeight+0.5) / 16
}

func airborne(b body) bool { return !b.grounded() }

func TestTheAutopilotFinishesAndStartsAgainWithoutAllocating(t *testing.T) {
	for joined := 1; joined <= players; joined++ {
		for seed := range uint64(5) {
			g, what := New(seed), fmt.Sprintf("%d players, seed %d: ", joined, seed)
			if joined == 2 {
				g.join()
			}
			g.Manual = false
			var end state
			scenetest.Equal(t, what+"allocations", ecstest.Allocs(func() {
				for g.Cheering == 0 && g.Clock < 45*60 {
					g.Schedule.Tick()
				}
				end = *g.state
				scenetest.Play(g, cheerTicks)
			}), 0)
			scenetest.Equal(t, what+"it has the star", end.Cheering, 1)
			scenetest.Equal(t, what+"it has most coins", end.Coins > 25, true)
			scenetest.Equal(t, what+"the next score", g.Score, 0)
			scenetest.Equal(t, what+"the next coins", g.coins.Stats().Live, 42)
			scenetest.Equal(t, what+"the next heroes", g.heroes.Stats().Live, joined)
		}
	}
}

func TestAHeroStartsAndStopsWithinFiveTicks(t *testing.T) {
	g := standing(2, 20)
	scenetest.Equal(t, "running", g.hold(right, 5).v.X, runSpeed)
	scenetest.Equal(t, "stopped", g.hold(0, 5).v.X, 0)
}

func TestALongerPressJumpsHigher(t *testing.T) {
	for ticks, want := range map[int]int{1: 1, 10: 2, 30: 3} {
		g := standing(2, 20)
		floor := g.body(0).at.Y
		top := floor
		for tick := range 40 {
			held := jump
			if tick >= ticks {
				held = 0
			}
			top = min(top, g.hold(held, 1).at.Y)
		}
		scenetest.Equal(t, fmt.Sprint("whole tiles after a press of ", ticks), int(floor-top)/16, want)
	}
}

func TestAJumpMayBeALittleLate(t *testing.T) {
	for late, jumps := range map[int]bool{0: true, grace - 2: true, grace - 1: false} {
		g := standing(28, 20)
		g.holdUntil(t, right, airborne)
		g.hold(right, late)
		scenetest.Equal(t, fmt.Sprint("it jumps after ", late), g.hold(right|jump, 1).v.Y < 0, jumps)
	}
}

func TestAJumpMayBeALittleEarly(t *testing.T) {
	fall := standing(2, 14).holdUntil(t, 0, body.grounded)
	for early, jumps := range map[int]bool{1: true, grace - 1: true, grace: false} {
		g := standing(2, 14)
		g.hold(0, fall-early)
		scenetest.Equal(t, fmt.Sprint("it jumps when early by ", early), g.hold(jump, early+2).v.Y < 0, jumps)
	}
}

func TestAHeroKeepsItsFeetAndItsSpeedOverAHill(t *testing.T) {
	g := standing(8, 20)
	g.hold(right, 5)
	g.holdUntil(t, right, func(b body) bool {
		scenetest.Equal(t, "on the ground", b.grounded(), true)
		scenetest.Equal(t, "speed", b.v.X, runSpeed)
		return b.at.X > 19*16
	})
}

func TestAHeroJumpsUpThroughAPlankAndDropsBack(t *testing.T) {
	g := standing(22, 20)
	scenetest.Equal(t, "after a jump", g.hold(jump, 60).row(), 17)
	scenetest.Equal(t, "holding down", g.hold(down, 30).row(), 17)
	scenetest.Equal(t, "down and jump", g.hold(down|jump, 60).row(), 20)
}

func TestAHeroClimbsALadderBothWaysAndJumpsOff(t *testing.T) {
	g := standing(41, 20)
	hanging := g.hold(up, 30).at.Y
	scenetest.Equal(t, "it hangs", g.hold(0, 30).at.Y, hanging)
	scenetest.Equal(t, "at the top", g.hold(up, 90).row(), 13)
	scenetest.Equal(t, "at the bottom", g.hold(down, 120).row(), 20)
	scenetest.Equal(t, "it has let go", g.body(0).Climbing, false)
	g.hold(up, 30)
	b := g.hold(left|jump, 10)
	scenetest.Equal(t, "it has jumped off", !b.Climbing && b.v.Y < 0 && b.at.X < 41*16, true)
}

func TestTheLiftCarriesAHeroOverTheWater(t *testing.T) {
	g := standing(57.5, 13)
	g.holdUntil(t, 0, func(b body) bool { return b.at.X > 61*16 })
	scenetest.Equal(t, "it still stands", g.body(0).row(), 13)
}

func TestAHeroSlidesDownAWallAndKicksOff(t *testing.T) {
	g := standing(85, 11)
	b := g.hold(right, 30)
	scenetest.Equal(t, "its fall", b.Drop, slideSpeed)
	b = g.hold(right|jump, 5)
	scenetest.Equal(t, "it goes up and away, though still steered at the wall", b.v.X == -runSpeed && b.v.Y < 0, true)
}

func TestASlimeIsStompedFromAboveAndHurtsFromTheSide(t *testing.T) {
	withSlime := func(g *Game) *Game {
		e, _ := g.slimes.Spawn()
		g.positions.Set(e, position{X: 20*16 + 8, Y: 20*16 - 5})
		g.patrols.Set(e, patrol{})
		return g
	}
	g := withSlime(standing(20, 12))
	g.holdUntil(t, 0, func(b body) bool { return b.v.Y < 0 })
	scenetest.Equal(t, "points", g.Score, slimePoints)
	scenetest.Equal(t, "slimes", g.slimes.Stats().Live, 0)

	g = withSlime(standing(18, 20))
	g.holdUntil(t, right, func(b body) bool { return b.at.X < 5*16 })
	scenetest.Equal(t, "slimes", g.slimes.Stats().Live, 1)
}

func TestWaterSendsAHeroToTheLastFlag(t *testing.T) {
	g := standing(32, 20)
	g.hold(right, 20)
	g.holdUntil(t, left, func(b body) bool { return b.Guard > 0 })
	scenetest.Equal(t, "its place", g.hold(0, 30).at.X, 33*16+8)
}

func TestASecondPlayerJoinsAndIsNeverLeftOffTheScreen(t *testing.T) {
	g := standing(36, 20)
	scenetest.Equal(t, "heroes", g.heroes.Stats().Live, 1)
	g.join()
	scenetest.Equal(t, "heroes", g.heroes.Stats().Live, 2)
	// The autopilot plays the first, and the second stands idle.
	g.Take = func(player int) components.Input {
		if player == 1 {
			return components.Input{}
		}
		in := g.autopilot(0)
		in.Held |= in.Pressed
		return in
	}
	for unseen := 0; g.Cheering == 0; g.Schedule.Tick() {
		unseen++
		if x, y := g.camera.ToScreen(*g.body(1).at); x > 0 && x < scene.Width && y > 0 && y < scene.Height {
			unseen = 0
		}
		scenetest.Equal(t, "it is in sight within a second", unseen < 60 && g.Clock < 3600, true)
	}
}

func TestAWholeGameForTwoIsDeterministic(t *testing.T) {
	g := New(3)
	g.join()
	g.Manual = false
	ticks := 1700
	if testing.Short() {
		ticks = 200
	}
	ecstest.Deterministic(t, g.World, g.Schedule, ticks)
}

func TestASaveOfTwoPlaysOnInAnotherGame(t *testing.T) {
	g, other, file := New(1), New(2), filepath.Join(t.TempDir(), "save")
	g.join()
	g.Manual = false
	scenetest.Play(g, 700)
	scene.Check(g.World.SaveFile(file))
	scenetest.Play(other, 100)
	scene.Check(other.Load(file))
	scenetest.Equal(t, "checksum in the next game", scenetest.Play(other, 1500).World.Checksum(), scenetest.Play(g, 1500).World.Checksum())
}

func TestTheMusicPlaysUntilTheGameIsClosed(t *testing.T) {
	g, mixer := New(1), scene.Must(sound.NewMixer(pools.Config{Warm: 8, Max: 8}))
	out := make([]float32, 48_000)
	g.UseMixer(mixer)
	mixer.Mix(out)
	scenetest.Equal(t, "it is heard", slices.Max(out) > 0.05, true)
	g.Close()
	mixer.Mix(out)
	scenetest.Equal(t, "afterwards", slices.Max(out[len(out)/2:]), 0)
}

func TestTiledOpensTheLevelAndSavesTheSame(t *testing.T) {
	if _, err := exec.LookPath("tiled"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Tiled")
	}
	folder := t.TempDir()
	scene.Check(os.CopyFS(folder, assets))
	export := exec.Command("tiled", "--export-map", "tmx", "meadow.json", "saved.tmx")
	export.Dir, export.Env = filepath.Join(folder, "assets"), append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+folder)
	if output, err := export.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sum := func(name string) uint64 {
		w := ecs.NewWorld()
		scene.Must(tiled.Load(w, os.DirFS(export.Dir), name))
		return w.Checksum()
	}
	scenetest.Equal(t, "checksum", sum("saved.tmx"), sum("meadow.json"))
}
