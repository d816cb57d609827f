package scene

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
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
	check(os.CopyFS(dir, levelFiles))
	cells := strings.NewReplacer("#", "5,", ".", "1,").Replace(strings.Join(rows, ""))
	file := filepath.Join(dir, "room.tmx")
	check(os.WriteFile(file, []byte(`<map orientation="orthogonal" width="9" height="6" tilewidth="48" tileheight="48">
<tileset firstgid="1" source="../`+filepath.Base(dir)+`/levels/tiles.tsx"/>
<layer width="9" height="6"><data encoding="csv">`+strings.TrimSuffix(cells, ",")+`</data></layer>
<objectgroup><object id="1" type="`+class+`" x="72" y="72"><point/></object></objectgroup></map>`), 0o666))
	return file
}

// quietHorde is an empty room, and a hero who neither moves nor fires.
func quietHorde(t *testing.T) *horde {
	g := must(newHorde(Options{Entities: 5, Level: writeMap(t, "start", room...)}))
	g.Input.Manual, g.Size = true, 0
	g.World.DespawnAll(g.chasers)
	g.Schedule.Remove("weapons")
	return g
}

func TestHordeMonstersFindTheirWayRoundAWallAndBite(t *testing.T) {
	g := quietHorde(t)
	g.raise(g.World.PoolNamed("ghoul"), vec{X: 300, Y: 72})
	g.play(150)
	equal(t, "health before it arrives", g.healths.Get(g.Hero).Points, heroHealth)
	g.play(400)
	equal(t, "it has bitten", g.healths.Get(g.Hero).Points < heroHealth, true)
	g.healths.Get(g.Hero).Points = 1
	g.play(200)
	equal(t, "the game is over", g.Menu.Kind, overMenu)
	g.Input.Pressed = true
	g.play(1)
	equal(t, "health in the next game", g.healths.Get(g.Hero).Points, heroHealth)
}

func TestHordeWallsStopBoltsAndTheLaserButNotMissiles(t *testing.T) {
	g := quietHorde(t)
	near, hidden := g.raise(g.World.PoolNamed("brute"), vec{X: 150, Y: 72}), g.raise(g.World.PoolNamed("brute"), vec{X: 270, Y: 72})
	hurt := func(e ecs.Entity) bool { return g.healths.Get(e).Points < g.healths.Get(e).Full }
	g.shootBolts(g.at(g.Hero), 0)
	g.play(15)
	equal(t, "bolts hurt the near one", hurt(near), true)
	g.sweepLaser(g.at(g.Hero))
	equal(t, "the laser lights the near one", g.burns.Has(near), true)
	equal(t, "the hidden one is hurt", hurt(hidden), false)

	missile, _ := g.launch.Spawn(position(g.at(g.Hero)), velocity{})
	g.hunting.Link(missile, near, hunts{})
	g.World.Despawn(near)
	g.play(1)
	equal(t, "the missile's next target", g.hunting.Target(missile), hidden)
	g.play(60)
	equal(t, "the missile has burst on it", hurt(hidden) && !g.World.Alive(missile), true)
}

func TestHordeBurnAndSlowWearOffAndBarsFollowARewind(t *testing.T) {
	g := quietHorde(t)
	cold, hot := g.raise(g.World.PoolNamed("brute"), vec{X: 360, Y: 216}), g.raise(g.World.PoolNamed("brute"), vec{X: 310, Y: 216})
	var before ecs.Snapshot
	check(g.World.Snapshot(&before))
	g.slows.Set(cold, slow{Ticks: 60})
	g.burns.Set(hot, burn{Ticks: 60})
	g.play(60)
	equal(t, "the slowed one went half as far", 360-g.at(cold).X < (310-g.at(hot).X)/2, true)
	equal(t, "either lasts", g.slows.Has(cold) || g.burns.Has(hot), false)
	equal(t, "the burnt one's bar", g.bars.update()[hot.Index()], healthBar{hot, 56.0 / 60})
	equal(t, "the other's", g.bars.update()[cold.Index()], healthBar{})
	check(g.World.Restore(&before))
	equal(t, "the bar after a rewind", g.bars.update()[hot.Index()], healthBar{})
}

func TestHordeMenusStopTheGame(t *testing.T) {
	g := quietHorde(t)
	e := g.raise(g.World.PoolNamed("bat"), vec{X: 300, Y: 72})
	g.play(10).Input.Pause = true
	at := g.at(e)
	g.play(30)
	equal(t, "place during a pause", g.at(e), at)
	g.Input.Pressed = true
	g.play(2)
	equal(t, "it moves again, and the press was no dash", g.at(e) != at && g.Dash == 0, true)

	g.Shards = g.shardsToRank() - 1
	g.drop.Spawn(position(g.at(g.Hero)), pickup{shardLoot}, sprite{})
	g.play(2).Input.Y = 1
	g.play(20).Input.Pressed = true
	want := g.Powers
	want[g.Menu.Offers[1]]++
	g.play(1)
	equal(t, "powers after choosing the second", g.Powers, want)
}

func TestHordeMenusTakeAClickThatBeginsAndEndsOnOneCard(t *testing.T) {
	g := quietHorde(t)
	card := func(i int) Click { return Click{true, Width / 2, float32(cardTop + i*cardStep + cardHeight/2)} }
	// A touch screen steers and presses with the same finger.
	drag := func(from, to Click) {
		g.Input.Grab, g.Input.Pressed = from, from.Happened
		g.play(1).Input.Y = 1
		g.play(2).Input.Drop, g.Input.Y, g.Input.Pressed = to, 0, true
		g.play(1)
	}
	g.Shards = g.shardsToRank()
	g.play(1)
	drag(card(0), card(0))
	equal(t, "the menu after a click that was meant for the fight", g.Menu.Kind, rankMenu)
	g.play(20)
	for _, miss := range [][2]Click{{{}, card(0)}, {card(0), card(1)}, {{true, 5, 5}, {true, 5, 5}}, {card(3), card(3)}} {
		drag(miss[0], miss[1])
		equal(t, "the menu after a miss", g.Menu.Kind, rankMenu)
	}
	want := g.Powers
	want[g.Menu.Offers[2]]++
	drag(card(2), card(2))
	equal(t, "powers after a click on the third", g.Powers, want)

	for _, c := range []struct{ menu, card, stage int }{{pauseMenu, 0, 1}, {pauseMenu, 1, 0}, {overMenu, 0, 0}} {
		g.enterStage(1)
		g.openMenu(c.menu)
		g.play(30)
		drag(card(c.card), card(c.card))
		equal(t, "the menu, the stage and the dash", [3]int{g.Menu.Kind, g.Stage, g.Dash}, [3]int{noMenu, c.stage, 0})
	}
	equal(t, "the cards leave room for the runner's bar", card(offers-1).Y+cardHeight/2 < Height-24, true)
}

func TestHordeClosesInFasterOnAHeroWithFewHuntersAndInLaterStages(t *testing.T) {
	g := quietHorde(t)
	calm := g.shamble()
	g.Hunters = 600
	pressed := g.shamble()
	g.Stage = 3
	equal(t, "it holds back, but never stops", 0 < pressed && pressed < calm && pressed < g.shamble(), true)
}

func TestHordePathsOnALargeMapReachOnlySoFarAndMoveWithTheGoal(t *testing.T) {
	var f flowField
	field := ground{Walls: components.Walls{Columns: 600, CellWidth: 1, CellHeight: 1, Filled: make([]bool, 600*600)}}
	for _, goal := range []float32{0, 599} {
		f.leadTo(vec{X: goal, Y: goal}, field)
		way, _ := f.from(position{X: 300, Y: goal})
		_, far := f.from(position{X: 599 - goal, Y: 599 - goal})
		equal(t, "the way, and the path from the far corner", [2]float32{way.X, far}, [2]float32{vec{X: goal - 300}.Unit().X, 0})
	}
}

func TestHordeThePortalLeadsToTheNextLevelWithNoAllocationAndRewinds(t *testing.T) {
	g := must(newHorde(Options{Entities: 200}))
	g.Input.Manual, g.Clock = true, wardenTick-1
	g.play(1)
	*g.positions.Get(g.Warden) = position(g.at(g.Hero))
	g.wound(g.Warden, 1e6, vec{})
	var before ecs.Snapshot
	check(g.World.Snapshot(&before))
	inPlay := func() (root ecs.Entity) {
		for e := range ecs.NewQuery2[position, components.Walls](g.World).All() {
			equal(t, "a second grid of walls is enabled", root.IsZero(), true)
			root = g.World.Parent(e)
		}
		return root
	}
	equal(t, "allocations", ecstest.Allocs(func() { g.play(5) }), 0)
	equal(t, "the level", inPlay(), g.Levels[1].Root)
	check(g.World.Restore(&before))
	equal(t, "the level after a rewind", inPlay(), g.Levels[0].Root)
	ecstest.Deterministic(t, g.World, g.Schedule, 20)
}

func TestHordeSoundsChangeNothing(t *testing.T) {
	heard, loud := map[noise.Effect]bool{}, New("horde", sized("horde", small))
	loud.Play = func(e noise.Effect, _, _ float32) { heard[e] = true }
	equal(t, "checksum", loud.play(600).World.Checksum(), New("horde", sized("horde", small)).play(600).World.Checksum())
	equal(t, "shots and kills are heard", heard[noise.Bolt] && heard[noise.Kill], true)
	equal(t, "clips", len(must(noise.Clips())), int(noise.Warden)+1)
}

func TestHordePlaysAMapWithNoWallsOrStartAndRefusesOneThatItCannot(t *testing.T) {
	g := must(newHorde(Options{Entities: 20, Level: writeMap(t, "", strings.Repeat(".", 54))}))
	equal(t, "it scores", g.play(300).Points() > 0, true)
	for want, file := range map[string]string{
		"no open ground": writeMap(t, "start", strings.Repeat("#", 54)),
		`class "ghoul"`:  writeMap(t, "ghoul", room...),
	} {
		_, err := Open("horde", Options{Level: file})
		equal(t, want, err != nil && strings.Contains(err.Error(), want), true)
	}
}
