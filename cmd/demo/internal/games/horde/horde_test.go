package horde

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

// room has its start at the left of a wall, which is open at the bottom.
var room = []string{
	"#########",
	"#...#...#",
	"#...#...#",
	"#...#...#",
	"#.......#",
	"#########",
}

// writeMap keeps the tileset above the map's own folder.
func writeMap(t *testing.T, class string, rows ...string) string {
	dir := t.TempDir()
	scene.Check(os.CopyFS(dir, levelFiles))
	cells := strings.NewReplacer("#", "5,", ".", "1,").Replace(strings.Join(rows, ""))
	file := filepath.Join(dir, "room.tmx")
	scene.Check(os.WriteFile(file, []byte(`<map orientation="orthogonal" width="9" height="6" tilewidth="48" tileheight="48">
<tileset firstgid="1" source="../`+filepath.Base(dir)+`/levels/tiles.tsx"/>
<layer width="9" height="6"><data encoding="csv">`+strings.TrimSuffix(cells, ",")+`</data></layer>
<objectgroup><object id="1" type="`+class+`" x="72" y="72"><point/></object></objectgroup></map>`), 0o666))
	return file
}

// quietHorde is an empty room, and a hero who neither moves nor fires.
func quietHorde(t *testing.T) *Game {
	g := scene.Must(New(0, 5, Files{Level: writeMap(t, "start", room...)}))
	g.Manual, g.Size = true, 0
	g.World.DespawnAll(g.chasers)
	g.Schedule.Remove("weapons")
	return g
}

func TestMonstersFindTheirWayRoundAWallAndBite(t *testing.T) {
	g := quietHorde(t)
	g.raise(g.World.PoolNamed("ghoul"), vec{X: 300, Y: 72})
	scenetest.Play(g, 150)
	scenetest.Equal(t, "health before it arrives", g.healths.Get(g.Hero).Points, heroHealth)
	scenetest.Play(g, 400)
	scenetest.Equal(t, "it has bitten", g.healths.Get(g.Hero).Points < heroHealth, true)
	g.healths.Get(g.Hero).Points = 1
	scenetest.Play(g, 200)
	scenetest.Equal(t, "the game is over", g.Menu.Kind, overMenu)
	scenetest.Tap(g, scene.Act)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "health in the next game", g.healths.Get(g.Hero).Points, heroHealth)
}

func TestWallsStopBoltsAndTheLaserButNotMissiles(t *testing.T) {
	g := quietHorde(t)
	near, hidden := g.raise(g.World.PoolNamed("brute"), vec{X: 150, Y: 72}), g.raise(g.World.PoolNamed("brute"), vec{X: 270, Y: 72})
	hurt := func(e ecs.Entity) bool { return g.healths.Get(e).Points < g.healths.Get(e).Full }
	g.shootBolts(g.at(g.Hero), 0)
	scenetest.Play(g, 15)
	scenetest.Equal(t, "bolts hurt the near one", hurt(near), true)
	g.sweepLaser(g.at(g.Hero))
	scenetest.Equal(t, "the laser lights the near one", g.burns.Has(near), true)
	scenetest.Equal(t, "the hidden one is hurt", hurt(hidden), false)

	missile, _ := g.launch.Spawn(position(g.at(g.Hero)), velocity{})
	g.hunting.Link(missile, near, hunts{})
	g.World.Despawn(near)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "the missile's next target", g.hunting.Target(missile), hidden)
	scenetest.Play(g, 60)
	scenetest.Equal(t, "the missile has burst on it", hurt(hidden) && !g.World.Alive(missile), true)
}

func TestBurnAndSlowWearOffAndBarsFollowARewind(t *testing.T) {
	g := quietHorde(t)
	cold, hot := g.raise(g.World.PoolNamed("brute"), vec{X: 360, Y: 216}), g.raise(g.World.PoolNamed("brute"), vec{X: 310, Y: 216})
	var before ecs.Snapshot
	scene.Check(g.World.Snapshot(&before))
	g.slows.Set(cold, slow{Ticks: 60})
	g.burns.Set(hot, burn{Ticks: 60})
	scenetest.Play(g, 60)
	scenetest.Equal(t, "the slowed one went half as far", 360-g.at(cold).X < (310-g.at(hot).X)/2, true)
	scenetest.Equal(t, "either lasts", g.slows.Has(cold) || g.burns.Has(hot), false)
	scenetest.Equal(t, "the burnt one's bar", g.bars.update()[hot.Index()], healthBar{hot, 56.0 / 60})
	scenetest.Equal(t, "the other's", g.bars.update()[cold.Index()], healthBar{})
	scene.Check(g.World.Restore(&before))
	scenetest.Equal(t, "the bar after a rewind", g.bars.update()[hot.Index()], healthBar{})
}

func TestMenusStopTheGame(t *testing.T) {
	g := quietHorde(t)
	e := g.raise(g.World.PoolNamed("bat"), vec{X: 300, Y: 72})
	scenetest.Play(g, 10)
	scenetest.Tap(g, scene.Pause)
	at := g.at(e)
	scenetest.Play(g, 30)
	scenetest.Equal(t, "place during a pause", g.at(e), at)
	scenetest.Tap(g, scene.Act)
	scenetest.Play(g, 2)
	scenetest.Equal(t, "it moves again, and the press was no dash", g.at(e) != at && g.Dash == 0, true)

	g.Shards = g.shardsToRank() - 1
	g.drop.Spawn(position(g.at(g.Hero)), pickup{shardLoot}, sprite{})
	scenetest.Play(g, 2)
	scenetest.Hold(g, scene.Down, scene.Click{})
	scenetest.Play(g, 20)
	scenetest.Tap(g, scene.Act)
	want := g.Powers
	want[g.Menu.Offers[1]]++
	scenetest.Play(g, 1)
	scenetest.Equal(t, "powers after choosing the second", g.Powers, want)
}

func TestMenusTakeAClickThatBeginsAndEndsOnOneCard(t *testing.T) {
	g := quietHorde(t)
	card := func(i int) scene.Click { return scene.At(scene.Width/2, float32(cardTop+i*cardStep+cardHeight/2)) }
	// A touch screen steers and presses with the same finger.
	drag := func(from, to scene.Click) {
		var pointer components.Actions
		if from.Happened {
			pointer = scene.Point | scene.Act
		}
		scenetest.Hold(g, scene.Finger|pointer, from)
		scenetest.Play(g, 1)
		scenetest.Hold(g, scene.Finger|scene.Down|pointer&scene.Point, from)
		scenetest.Play(g, 2)
		if scenetest.Hold(g, scene.Act, to); !from.Happened { // the finger was down before the menu opened
			g.Take = func(int) components.Input {
				g.Take = g.Devices.Take
				in := g.Take(0)
				in.Released |= scene.Point
				return in
			}
		}
		scenetest.Hold(g, 0, to)
		scenetest.Play(g, 1)
	}
	g.Shards = g.shardsToRank()
	scenetest.Play(g, 1)
	drag(card(0), card(0))
	scenetest.Equal(t, "the menu after a click that was meant for the fight", g.Menu.Kind, rankMenu)
	scenetest.Play(g, 20)
	for _, miss := range [][2]scene.Click{{{}, card(0)}, {card(0), card(1)}, {scene.At(5, 5), scene.At(5, 5)}, {card(3), card(3)}} {
		drag(miss[0], miss[1])
		scenetest.Equal(t, "the menu after a miss", g.Menu.Kind, rankMenu)
	}
	want := g.Powers
	want[g.Menu.Offers[2]]++
	drag(card(2), card(2))
	scenetest.Equal(t, "powers after a click on the third", g.Powers, want)

	for _, c := range []struct{ menu, card, stage int }{{pauseMenu, 0, 1}, {pauseMenu, 1, 0}, {overMenu, 0, 0}} {
		g.enterStage(1)
		g.openMenu(c.menu)
		scenetest.Play(g, 30)
		drag(card(c.card), card(c.card))
		scenetest.Equal(t, "the menu, the stage and the dash", [3]int{g.Menu.Kind, g.Stage, g.Dash}, [3]int{noMenu, c.stage, 0})
	}
	scenetest.Equal(t, "the cards leave room for the runner's bar", card(offers-1).Y+cardHeight/2 < scene.Height-24, true)
}

func TestClosesInFasterOnAHeroWithFewHuntersAndInLaterStages(t *testing.T) {
	g := quietHorde(t)
	calm := g.shamble()
	g.Hunters = 600
	pressed := g.shamble()
	g.Stage = 3
	scenetest.Equal(t, "it holds back, but never stops", 0 < pressed && pressed < calm && pressed < g.shamble(), true)
}

func TestPathsOnALargeMapReachOnlySoFarAndMoveWithTheGoal(t *testing.T) {
	var f flowField
	field := ground{Walls: components.Walls{Columns: 600, CellWidth: 1, CellHeight: 1, Filled: make([]bool, 600*600)}}
	for _, goal := range []float32{0, 599} {
		f.leadTo(vec{X: goal, Y: goal}, field)
		way, _ := f.from(position{X: 300, Y: goal})
		_, far := f.from(position{X: 599 - goal, Y: 599 - goal})
		scenetest.Equal(t, "the way, and the path from the far corner", [2]float32{way.X, far}, [2]float32{vec{X: goal - 300}.Unit().X, 0})
	}
}

func TestThePortalLeadsToTheNextLevelWithNoAllocationAndRewinds(t *testing.T) {
	g := scene.Must(New(0, 200, Files{}))
	g.Manual, g.Clock = true, wardenTick-1
	scenetest.Play(g, 1)
	*g.positions.Get(g.Warden) = position(g.at(g.Hero))
	g.wound(g.Warden, 1e6, vec{})
	var before ecs.Snapshot
	scene.Check(g.World.Snapshot(&before))
	inPlay := func() (root ecs.Entity) {
		for e := range ecs.NewQuery2[position, components.Walls](g.World).All() {
			scenetest.Equal(t, "a second grid of walls is enabled", root.IsZero(), true)
			root = g.World.Parent(e)
		}
		return root
	}
	scenetest.Equal(t, "allocations", ecstest.Allocs(func() { scenetest.Play(g, 5) }), 0)
	scenetest.Equal(t, "the level", inPlay(), g.Levels[1].Root)
	scene.Check(g.World.Restore(&before))
	scenetest.Equal(t, "the level after a rewind", inPlay(), g.Levels[0].Root)
	ecstest.Deterministic(t, g.World, g.Schedule, 20)
}

func TestSoundsChangeNothing(t *testing.T) {
	heard, loud := map[noise.Effect]bool{}, scene.Must(New(1, 150, Files{}))
	loud.play = func(e noise.Effect, _, _ float32) { heard[e] = true }
	scenetest.Equal(t, "checksum", scenetest.Play(loud, 600).World.Checksum(), scenetest.Play(scene.Must(New(1, 150, Files{})), 600).World.Checksum())
	scenetest.Equal(t, "shots and kills are heard", heard[noise.Bolt] && heard[noise.Kill], true)
	scenetest.Equal(t, "clips", len(scene.Must(noise.Clips())), int(noise.Flag)+1)
}

func TestPlaysAMapWithNoWallsOrStartAndRefusesOneThatItCannot(t *testing.T) {
	g := scene.Must(New(0, 20, Files{Level: writeMap(t, "", strings.Repeat(".", 54))}))
	scenetest.Equal(t, "it scores", scenetest.Play(g, 300).Points() > 0, true)
	for want, file := range map[string]string{
		"no open ground": writeMap(t, "start", strings.Repeat("#", 54)),
		`class "ghoul"`:  writeMap(t, "ghoul", room...),
	} {
		_, err := New(0, 0, Files{Level: file})
		scenetest.Equal(t, want, err != nil && strings.Contains(err.Error(), want), true)
	}
}

func TestThePointerSteersTheHeroButNotAMenusCursor(t *testing.T) {
	g := scene.Must(New(0, 1, Files{}))
	scenetest.Play(g, 1)
	from := g.at(g.Hero)
	scenetest.Hold(g, scene.Point, scene.At(scene.Width/2, scene.Height))
	scenetest.Play(g, 10)
	scenetest.Equal(t, "the hero went down", g.at(g.Hero).Y > from.Y+10, true)
	scenetest.Tap(g, scene.Pause)
	scenetest.Play(g, 1)
	scenetest.Hold(g, scene.Point|scene.Finger|scene.Down, scene.At(scene.Width/2, scene.Height))
	scenetest.Play(g, 1)
	scenetest.Equal(t, "cursor", g.Menu.Cursor, 0)
}
