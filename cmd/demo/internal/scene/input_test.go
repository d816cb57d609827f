package scene

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestTheShipFliesToAHeldMouseFiresAndStopsThere(t *testing.T) {
	g := quietShooter()
	g.Input.Hold = Click{true, 400, 100}
	g.play(120)
	at, _ := g.shipAt()
	equal(t, "it is at the mouse", at.Sub(vec{X: 400, Y: 100}).Length() <= stopWithin, true)
	equal(t, "velocity", *g.velocities.Get(g.Ship), velocity{})
	equal(t, "it fires", g.shots.Stats().Live > 0, true)
}

func TestAFingerSteersByItsStickWhereverItIs(t *testing.T) {
	g := quietShooter()
	g.Input.Hold, g.Input.Stick = Click{true, 10, 900}, Stick{true, 0.5, -1}
	g.play(1)
	equal(t, "velocity", *g.velocities.Get(g.Ship), velocity{X: shipSpeed / 2, Y: -shipSpeed})
}

func TestAClickRestartsALostGame(t *testing.T) {
	g := quietShooter()
	for range startLives {
		g.loseLife()
	}
	g.Input.Hold = Click{true, 400, 100} // with no ship to steer
	g.play(60)
	equal(t, "a pointer that was down already restarts", !g.Ending.Over, false)
	g.Input.Grab = g.Input.Hold
	g.play(1)
	equal(t, "lives", g.Lives, startLives)
}

func TestATapShorterThanATickJumps(t *testing.T) {
	g := newRunner(small)
	g.Input = Input{Manual: true, Grab: Click{true, 1, 900}, Drop: Click{true, 1, 900}}
	g.play(20)
	equal(t, "it is in the air", g.positions.Get(g.Player).Y < standY-110, true)
}

func TestTheSwarmFollowsAPointerOnTheScreenAndAStickOffIt(t *testing.T) {
	g := newSwarm(small)
	g.Input = Input{Manual: true, Hold: Click{true, 100, 200}}
	g.play(1)
	equal(t, "centre", g.Centre, position{X: 100, Y: 200})
	below := Click{true, 500, 900}
	g.Input = Input{Manual: true, Grab: below, Hold: below, Stick: Stick{true, 1, 0}}
	g.play(2)
	equal(t, "centre", g.Centre, position{X: 110, Y: 200})
}

func TestThePointerSteersTheHeroButNotAMenusCursor(t *testing.T) {
	g := must(newHorde(Options{Entities: 1}))
	guideHorde(g).play(1)
	from := g.at(g.Hero)
	g.Input = Input{Manual: true, Hold: Click{true, Width / 2, Height}}
	g.play(10)
	equal(t, "the hero went down", g.at(g.Hero).Y > from.Y+10, true)
	g.Input = Input{Manual: true, Pause: true}
	g.play(1)
	g.Input.Hold = Click{true, Width / 2, Height}
	g.play(1)
	equal(t, "cursor", g.Menu.Cursor, 0)
}

func TestAMatch3DragSwapsWithTheNeighbourOnItsWay(t *testing.T) {
	for _, c := range []struct {
		from, with cell
		dx, dy     float32
	}{
		{27, 28, 64, 0}, {27, 28, 150, 70}, {27, 26, -2000, 0}, {27, 19, 40, -130}, {27, 35, 0, 2000},
		{27, 27, 20, 20}, {7, 7, 100, 0}, {8, 8, -100, 0}, {3, 3, 0, -100},
	} {
		g := stagedMatch3()
		before, at := g.Gems, c.from.centre()
		g.Input.Grab, g.Input.Drop = c.from.click(), Click{true, at.X + c.dx, at.Y + c.dy}
		g.play(1)
		equal(t, "the gem that was dragged", g.Gems[c.with], before[c.from])
	}
}

func TestPopupsAreGoneAfterAJumpInTime(t *testing.T) {
	g := quietShooter()
	for range 2 * maxPopups { // some are evicted
		g.popups.show(position{}, 100)
	}
	g.Jumped()
	equal(t, "popups", g.popups.pool.Stats().Live+len(g.popups.refs), 0)
}

func TestNoSceneAllocatesUnderAPointer(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := New(name, sized(name, small))
		equal(t, "allocations", ecstest.Allocs(func() {
			for tick := range 900 {
				c := cell(tick / 7 % 62)
				s.Input = Input{Manual: true, Grab: c.click(), Drop: (c + 2).click(), Hold: c.click(), Stick: Stick{tick%200 < 100, 1, -1}}
				s.play(1)
			}
		}), 0)
	})
}
