package scene

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
)

// quietShooter has no waves and no autopilot.
func quietShooter() *shooter {
	g := newShooter(small)
	g.Input.Manual, g.NextWave = true, 1<<30
	return g
}

func TestShooterShotsKillScoreAndAreRecycled(t *testing.T) {
	g := quietShooter()
	enemy, _ := g.launch.Spawn(position{X: 300, Y: Height / 2}, velocity{}, sprite{}, emitter{}, armour{Hits: 3, Points: 100})
	g.play(30)
	equal(t, "shots before the key", g.shots.Stats().Hits, 0)
	g.Input.Held = true
	g.play(20)
	equal(t, "the enemy is alive", g.World.Alive(enemy), false)
	equal(t, "score", g.Score, 100)
	equal(t, "popups", g.popups.pool.Stats().Live, 1)
	g.Input.Held = false
	g.play(90)
	equal(t, "shots left", g.shots.Stats().Live, 0)
	equal(t, "popups left", g.popups.pool.Stats().Live, 0)
}

func TestShooterLosesLivesEndsAndRestarts(t *testing.T) {
	g := quietShooter()
	hit := func() {
		ecs.NewSpawner1[position](g.orbs).Spawn(*g.positions.Get(g.Ship))
		g.play(1)
		g.orbs.Clear()
	}
	for lives := startLives - 1; lives > 0; lives-- {
		hit()
		hit()
		equal(t, "lives after a hit, and one on the shield", g.Lives, lives)
		g.play(shieldTicks)
	}
	hit()
	g.play(300)
	equal(t, "the game is over", g.Ending.Over && !g.World.Alive(g.Ship), true)
	g.Input.Pressed = true
	g.play(1)
	equal(t, "lives after a restart", g.Lives, startLives)
	equal(t, "there is a ship", g.World.Alive(g.Ship), true)
}

func TestShooterBossCarriesItsTurretsAndTakesThemWithIt(t *testing.T) {
	g := quietShooter()
	g.sendBoss()
	g.play(100)
	turrets := slices.Collect(g.World.Children(g.Boss))
	equal(t, "turrets", len(turrets), 4)
	boss, turret := *g.positions.Get(g.Boss), *g.positions.Get(turrets[1])
	dx, dy := turret.X-boss.X, turret.Y-boss.Y
	equal(t, "squared distance from the boss", int(dx*dx+dy*dy+0.5), 14*14+52*52)
	for range bossHits {
		g.damage(g.Boss)
	}
	equal(t, "idle turrets", g.turrets.Stats().Idle, 4)
	equal(t, "lives", g.Lives, startLives+1)
}

// stagedMatch3 has a board at rest where only swapping cells 58 and 59, on the
// bottom row, makes a line of three zeros.
func stagedMatch3() *match3 {
	g := newMatch3(small)
	g.Input.Manual = true
	for c := range cell(len(g.Kinds)) {
		g.Kinds[c] = uint16(1 + (c.column()+2*c.row())%5)
	}
	g.Kinds[56], g.Kinds[57], g.Kinds[59] = 0, 0, 0
	g.play(60)
	return g
}

func (c cell) click() Click { return Click{true, c.centre().X, c.centre().Y} }

func TestMatch3SwapThatMatchesNothingGoesBack(t *testing.T) {
	g := stagedMatch3()
	before := g.Gems
	g.Input.Grab, g.Input.Drop = cell(0).click(), cell(1).click()
	g.play(2)
	equal(t, "it is tried", g.Gems[0], before[1])
	g.play(30)
	equal(t, "the board", g.Gems, before)
	for _, c := range []cell{7, 8} { // neighbours by number, but not on the board
		g.Input.Grab = c.click()
		g.play(1)
	}
	equal(t, "the board after two far clicks", g.Gems, before)
	equal(t, "score", g.Score, 0)
}

func TestMatch3MatchRecyclesFallsRefillsAndCascades(t *testing.T) {
	g := stagedMatch3()
	g.Kinds[49], g.Kinds[50] = g.Kinds[58], g.Kinds[58] // these fall beside the gem swapped out
	before := g.Gems
	for _, c := range []cell{58, 59} {
		g.Input.Grab = c.click()
		g.play(1)
	}
	for i := 0; i < 30 && g.Score == 0; i++ {
		g.play(1)
	}
	equal(t, "score", g.Score, 3*gemPoints)
	equal(t, "a matched gem is alive", g.World.Alive(before[56]), false)
	equal(t, "the gem above fell", g.Gems[56], before[48])
	equal(t, "a new gem waits above the board", g.positions.Get(g.Gems[0]).Y < boardTop, true)
	equal(t, "gems", g.gems.Stats().Live, 64)
	g.play(300)
	equal(t, "the cascade scored double", g.Cascade >= 2 && g.Score >= 9*gemPoints, true)
	equal(t, "matches at rest", g.Kinds.matches(), 0)
}

func TestMatch3DealsAgainWhenNoMoveIsLeft(t *testing.T) {
	g := stagedMatch3()
	g.Kinds[56], g.Kinds[57], g.Kinds[59], g.Still = 5, 1, 3, 0
	equal(t, "moves", g.Kinds.countMoves(), 0)
	g.play(1)
	equal(t, "there is a move", g.Kinds.countMoves() > 0, true)
}

func TestRunnerJumpsLandsCrashesAndRestarts(t *testing.T) {
	g := newRunner(small)
	g.Input.Manual, g.Input.Pressed = true, true
	g.play(20)
	equal(t, "it would clear two crates", g.positions.Get(g.Player).Y < standY-110, true)
	g.play(30)
	equal(t, "height after one jump", g.positions.Get(g.Player).Y, standY)
	g.play(200)
	equal(t, "a crate ended the game", g.Ending.Over, true)
	g.Input.Pressed = true
	g.play(1)
	equal(t, "speed after a restart", g.Speed, startSpeed)
}

func TestRunnerSpeedsUpCollectsAndRecyclesAtTheLeftEdge(t *testing.T) {
	g := newRunner(small)
	g.play(1)
	equal(t, "the course is off to the right", len(g.collisions.AppendWithin(nil, screen, prizeLayer|enemyLayer)), 0)
	recycled := 0
	g.crates.OnDespawn(func(e ecs.Entity) {
		equal(t, "a crate is past the left edge", g.positions.Get(e).X < -22, true)
		recycled++
	})
	g.play(1799)
	equal(t, "speed", int(g.Speed+0.5), startSpeed+30*speedUp)
	equal(t, "it collected coins and passed crates", g.Coins > 100 && recycled > 20, true)
}

func TestSwarmKeepsItsSizeAndRenewsASixtiethEachTick(t *testing.T) {
	s := New("swarm", Options{Entities: 60_000}).play(600)
	equal(t, "entities", s.World.Len(), 60_000)
	equal(t, "respawns a tick, in hundreds", (s.Points()/600+50)/100, 10)
}
