package match3

import (
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
)

// stagedMatch3 has a board at rest where only swapping cells 58 and 59, on the
// bottom row, makes a line of three zeros.
func stagedMatch3() *Game {
	g := New(1)
	g.Manual = true
	for c := range cell(len(g.Kinds)) {
		g.Kinds[c] = uint16(1 + (c.column()+2*c.row())%5)
	}
	g.Kinds[56], g.Kinds[57], g.Kinds[59] = 0, 0, 0
	scenetest.Play(g, 60)
	return g
}

func (c cell) click() scene.Click { return scene.At(c.centre().X, c.centre().Y) }

func TestSwapThatMatchesNothingGoesBack(t *testing.T) {
	g := stagedMatch3()
	before := g.Gems
	scenetest.Drag(g, cell(0).click(), cell(1).click())
	scenetest.Play(g, 2)
	scenetest.Equal(t, "it is tried", g.Gems[0], before[1])
	scenetest.Play(g, 30)
	scenetest.Equal(t, "the board", g.Gems, before)
	for _, c := range []cell{7, 8} { // neighbours by number, but not on the board
		scenetest.Drag(g, c.click(), c.click())
		scenetest.Play(g, 1)
	}
	scenetest.Equal(t, "the board after two far clicks", g.Gems, before)
	scenetest.Equal(t, "score", g.Score, 0)
}

func TestMatchRecyclesFallsRefillsAndCascades(t *testing.T) {
	g := stagedMatch3()
	g.Kinds[49], g.Kinds[50] = g.Kinds[58], g.Kinds[58] // these fall beside the gem swapped out
	before := g.Gems
	for _, c := range []cell{58, 59} {
		scenetest.Drag(g, c.click(), c.click())
		scenetest.Play(g, 1)
	}
	for i := 0; i < 30 && g.Score == 0; i++ {
		scenetest.Play(g, 1)
	}
	scenetest.Equal(t, "score", g.Score, 3*gemPoints)
	scenetest.Equal(t, "a matched gem is alive", g.World.Alive(before[56]), false)
	scenetest.Equal(t, "the gem above fell", g.Gems[56], before[48])
	scenetest.Equal(t, "a new gem waits above the board", g.positions.Get(g.Gems[0]).Y < boardTop, true)
	scenetest.Equal(t, "gems", g.gems.Stats().Live, 64)
	scenetest.Play(g, 300)
	scenetest.Equal(t, "the cascade scored double", g.Cascade >= 2 && g.Score >= 9*gemPoints, true)
	scenetest.Equal(t, "matches at rest", g.Kinds.matches(), 0)
}

func TestDealsAgainWhenNoMoveIsLeft(t *testing.T) {
	g := stagedMatch3()
	g.Kinds[56], g.Kinds[57], g.Kinds[59], g.Still = 5, 1, 3, 0
	scenetest.Equal(t, "moves", g.Kinds.countMoves(), 0)
	scenetest.Play(g, 1)
	scenetest.Equal(t, "there is a move", g.Kinds.countMoves() > 0, true)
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
		scenetest.Drag(g, c.from.click(), scene.At(at.X+c.dx, at.Y+c.dy))
		scenetest.Play(g, 2)
		scenetest.Equal(t, "the gem that was dragged", g.Gems[c.with], before[c.from])
	}
}

func TestKeysAloneSwapGems(t *testing.T) {
	g := stagedMatch3()
	tap := func(action components.Actions, times int) {
		for range times {
			scenetest.Tap(g, action)
			scenetest.Play(g, 2)
		}
	}
	tap(scene.Down, 2*boardSide)
	tap(scene.Right, 2)
	scenetest.Equal(t, "the cursor stops at the edge", g.Cursor, 58)
	tap(scene.Act, 2)
	scenetest.Equal(t, "a second press puts the gem down", g.Selected, noCell)
	tap(scene.Act, 1)
	tap(scene.Right|scene.Finger, 1)
	scenetest.Equal(t, "a finger's stick leaves the cursor", g.Cursor, 58)
	tap(scene.Right, 1)
	scenetest.Play(g, 10)
	scenetest.Equal(t, "score", g.Score, 3*gemPoints)
}
