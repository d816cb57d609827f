package shooter

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// quietShooter has no waves and no autopilot.
func quietShooter() *Game {
	g := New(1)
	g.Manual, g.NextWave = true, 1<<30
	return g
}

func TestShotsKillScoreAndAreRecycled(t *testing.T) {
	g := quietShooter()
	enemy, _ := g.launch.Spawn(position{X: 300, Y: scene.Height / 2}, velocity{}, sprite{}, emitter{}, armour{Hits: 3, Points: 100})
	scenetest.Play(g, 30)
	scenetest.Equal(t, "shots before the key", g.shots.Stats().Hits, 0)
	scenetest.Hold(g, scene.Act, scene.Click{})
	scenetest.Play(g, 20)
	scenetest.Equal(t, "the enemy is alive", g.World.Alive(enemy), false)
	scenetest.Equal(t, "score", g.Score, 100)
	scenetest.Equal(t, "popups", g.popups.pool.Stats().Live, 1)
	scenetest.Hold(g, 0, scene.Click{})
	scenetest.Play(g, 90)
	scenetest.Equal(t, "shots left", g.shots.Stats().Live, 0)
	scenetest.Equal(t, "popups left", g.popups.pool.Stats().Live, 0)
}

func TestLosesLivesEndsAndRestarts(t *testing.T) {
	g := quietShooter()
	hit := func() {
		ecs.NewSpawner1[position](g.orbs).Spawn(*g.positions.Get(g.Ship))
		scenetest.Play(g, 1)
		g.orbs.Clear()
	}
	for lives := startLives - 1; lives > 0; lives-- {
		hit()
		hit()
		scenetest.Equal(t, "lives after a hit, and one on the shield", g.Lives, lives)
		scenetest.Play(g, shieldTicks)
	}
	hit()
	scenetest.Play(g, 300)
	scenetest.Equal(t, "the game is over", g.Ending.Over && !g.World.Alive(g.Ship), true)
	scenetest.Tap(g, scene.Act)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "lives after a restart", g.Lives, startLives)
	scenetest.Equal(t, "there is a ship", g.World.Alive(g.Ship), true)
}

func TestBossCarriesItsTurretsAndTakesThemWithIt(t *testing.T) {
	g := quietShooter()
	g.sendBoss()
	scenetest.Play(g, 100)
	turrets := slices.Collect(g.World.Children(g.Boss))
	scenetest.Equal(t, "turrets", len(turrets), 4)
	boss, turret := *g.positions.Get(g.Boss), *g.positions.Get(turrets[1])
	dx, dy := turret.X-boss.X, turret.Y-boss.Y
	scenetest.Equal(t, "squared distance from the boss", int(dx*dx+dy*dy+0.5), 14*14+52*52)
	for range bossHits {
		g.damage(g.Boss)
	}
	scenetest.Equal(t, "idle turrets", g.turrets.Stats().Idle, 4)
	scenetest.Equal(t, "lives", g.Lives, startLives+1)
}

func TestTheShipFliesToAHeldMouseFiresAndStopsThere(t *testing.T) {
	g := quietShooter()
	scenetest.Hold(g, scene.Point, scene.At(400, 100))
	scenetest.Play(g, 120)
	at := vec(*g.positions.Get(g.Ship))
	scenetest.Equal(t, "it is at the mouse", at.Sub(vec{X: 400, Y: 100}).Length() <= 4, true)
	scenetest.Equal(t, "velocity", *g.velocities.Get(g.Ship), velocity{})
	scenetest.Equal(t, "it fires", g.shots.Stats().Live > 0, true)
}

func TestAFingerSteersByItsStickWhereverItIs(t *testing.T) {
	g := quietShooter()
	g.Take = func(int) components.Input {
		return components.Input{Held: scene.Point | scene.Finger, Axes: [4]int8{64, -127}, PointerX: 10, PointerY: 900}
	}
	scenetest.Play(g, 1)
	scenetest.Equal(t, "velocity", *g.velocities.Get(g.Ship), velocity{X: shipSpeed * (float32(64) / 127), Y: -shipSpeed})
}

func TestAClickRestartsALostGame(t *testing.T) {
	g := quietShooter()
	for range startLives {
		g.loseLife()
	}
	scenetest.Hold(g, scene.Point, scene.At(400, 100)) // with no ship to steer
	scenetest.Play(g, 60)
	scenetest.Equal(t, "a pointer that was down already restarts", !g.Ending.Over, false)
	scenetest.Hold(g, 0, scene.At(400, 100))
	scenetest.Hold(g, scene.Point, scene.At(400, 100))
	scenetest.Play(g, 1)
	scenetest.Equal(t, "lives", g.Lives, startLives)
}

func TestPopupsAreGoneAfterAJumpInTime(t *testing.T) {
	g := quietShooter()
	for range 2 * maxPopups { // some are evicted
		g.popups.show(position{}, 100)
	}
	g.Jumped()
	scenetest.Equal(t, "popups", g.popups.pool.Stats().Live+len(g.popups.refs), 0)
}
