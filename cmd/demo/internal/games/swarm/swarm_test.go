package swarm

import (
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
)

func TestKeepsItsSizeAndRenewsASixtiethEachTick(t *testing.T) {
	s := scenetest.Play(New(0, 60_000), 600)
	scenetest.Equal(t, "entities", s.World.Len(), 60_000)
	scenetest.Equal(t, "respawns a tick, in hundreds", (s.Points()/600+50)/100, 10)
}

func TestTheSwarmFollowsAPointerOnTheScreenAndAStickOffIt(t *testing.T) {
	g := New(1, 3000)
	scenetest.Hold(g, scene.Point, scene.At(100, 200))
	scenetest.Play(g, 1)
	scenetest.Equal(t, "centre", g.Centre, position{X: 100, Y: 200})
	scenetest.Hold(g, scene.Point|scene.Finger|scene.Right, scene.At(500, 900))
	scenetest.Play(g, 2)
	scenetest.Equal(t, "centre", g.Centre, position{X: 110, Y: 200})
}
