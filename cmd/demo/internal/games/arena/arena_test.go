package arena

import (
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
)

// duel returns a round that has begun, in which nobody acts until the test writes their input.
func duel(first, second position) *Game {
	g := New(1)
	g.Schedule.Remove("input")
	g.barrels.Clear()
	g.Clock, g.Seats.Present[0], g.Seats.Present[1] = readyTicks, true, true
	for seat, at := range []position{first, second} {
		*g.positions.Get(g.Fighters[seat].Entity), *g.rotations.Get(g.Fighters[seat].Entity) = at, rotation{}
		g.World.Despawn(g.Fighters[seat+2].Entity)
	}
	return g
}

func fireOnce(g *Game) {
	g.Inputs[0].Held = scene.Act
	scenetest.Play(g, 1)
	g.Inputs[0].Held = 0
}

func TestASlugHurtsAndPushesItsTargetAndScores(t *testing.T) {
	g := duel(middleOf(3, 2), middleOf(10, 2))
	fireOnce(g)
	scenetest.Play(g, 60)
	scenetest.Equal(t, "healths", [2]int{g.Fighters[0].Health, g.Fighters[1].Health}, [2]int{fullHealth, fullHealth - 1})
	scenetest.Equal(t, "scores", g.Scores, [seats]int{10})
	scenetest.Equal(t, "it is pushed", g.at(1).X > middleOf(10, 2).X+5, true)
	scenetest.Equal(t, "slugs", g.flying.Count(), 0)
}

func TestASlugBouncesOffOneWallAndBurstsOnTheNext(t *testing.T) {
	g := duel(middleOf(8, 8), middleOf(14, 8))
	fireOnce(g)
	scenetest.Play(g, 20)
	scenetest.Equal(t, "slugs", g.flying.Count(), 1)
	for _, row := range g.flying.All() {
		_, _, v, _ := row.Get()
		scenetest.Equal(t, "its velocity", *v, velocity{X: -slugSpeed})
	}
	scenetest.Play(g, 30)
	scenetest.Equal(t, "slugs after the second wall", g.flying.Count(), 0)
	scenetest.Equal(t, "healths", g.Fighters[0].Health+g.Fighters[1].Health, 2*fullHealth)
}

func TestADashPassesThroughASlugButNotAWall(t *testing.T) {
	g := duel(middleOf(3, 2), middleOf(7, 2))
	fireOnce(g)
	g.Inputs[1] = components.Input{Held: dash}.WithStick(0, vec{X: -1})
	scenetest.Play(g, dashTicks)
	scenetest.Equal(t, "the slug is spent", g.flying.Count(), 0)
	scenetest.Equal(t, "health", g.Fighters[1].Health, fullHealth)
	g.Inputs[1] = g.Inputs[1].WithStick(0, vec{Y: -1})
	scenetest.Play(g, 2*restTicks)
	scenetest.Equal(t, "it is against the wall", int(g.at(1).Y+0.5), int(top)+cell+16)
}

func TestTheAutopilotPlaysASeatOnlyWhileItIsEmpty(t *testing.T) {
	g := duel(middleOf(3, 2), middleOf(28, 15))
	scenetest.Play(g, 30)
	scenetest.Equal(t, "with its player", g.at(1), vec(middleOf(28, 15)))
	g.Seats.Present[1] = false
	scenetest.Play(g, 30)
	scenetest.Equal(t, "it moves without", g.at(1).Sub(vec(middleOf(28, 15))).Length() > 30, true)
}

func TestTheRingEndsARoundInWhichNobodyActs(t *testing.T) {
	g := duel(middleOf(3, 2), middleOf(15, 10))
	scenetest.Play(g, 1200)
	scenetest.Equal(t, "wins", g.Wins, [seats]int{1: 1})
	scenetest.Equal(t, "round", g.Round, 2)
}

func TestTheAutopilotFinishesMatchesAndChangesNothingItself(t *testing.T) {
	g, silent := New(3), New(3)
	heard := map[noise.Effect]int{}
	g.play = func(effect noise.Effect, _ float32) { heard[effect]++ }
	for range 9000 {
		g.autopilot(0)
		g.Schedule.Tick()
	}
	scenetest.Equal(t, "checksum", g.World.Checksum(), scenetest.Play(silent, 9000).World.Checksum())
	for _, effect := range []noise.Effect{noise.Bolt, noise.Kill, noise.Blast, noise.Dash, noise.Flag, noise.Rank} {
		scenetest.Equal(t, "it is heard", heard[effect] > 0, true)
	}
}
