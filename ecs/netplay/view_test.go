package netplay_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
)

type secondView struct{ Cameras [1]components.Camera }

// filmed is a game whose ticks move a camera right by 1, and that has a second.
func filmed(zoom float32) (g *game, first, second *components.Camera) {
	g = newGame()
	first, second = ecs.Resource[components.Camera](g.world), &ecs.Resource[secondView](g.world).Cameras[0]
	first.Zoom, g.meddle = zoom, func(uint64) { first.X++ }
	return g, first, second
}

func TestARollbackKeepsWhatThePlayerDidToACamera(t *testing.T) {
	g, first, second := filmed(1)
	s := must(netplay.Start[pads](g.world, g.schedule, func(int) pad { return pad{} }, netplay.Config{SyncTest: 4}))
	for range 60 {
		first.Zoom, first.X, second.Y = first.Zoom+1, first.X+10, second.Y+1
		must(s.Advance(step / 2))
	}
	if first.Zoom != 61 || first.X != 600+float32(s.Status().Tick) || second.Y != 60 || s.Status().Rollbacks < 20 {
		t.Errorf("%+v and %+v: %+v", first, second, s.Status())
	}
}

func TestALatecomerAndAReplayKeepTheirOwnZoom(t *testing.T) {
	var file bytes.Buffer
	m, q := newMatch(t, 1), trip(50*ms, 0)
	g, hosts, _ := filmed(3)
	host := m.enter("", g, q, netplay.Config{Quorum: 1})
	m.run(8 * time.Second)
	g, theirs, _ := filmed(2)
	late := m.enter("", g, q, netplay.Config{Record: &file})
	m.run(3 * time.Second)
	if hosts.Zoom != 3 || theirs.Zoom != 2 || int(theirs.X) != late.Status().Tick || int(hosts.X) != host.Status().Tick {
		t.Errorf("%+v and %+v", hosts, theirs)
	}
	late.quit()
	g, viewers, _ := filmed(1)
	r := must(netplay.ReadRecording(&file))
	replay := must(netplay.Replay[pads](g.world, g.schedule, r, ""))
	for i, tick := range []int{r.End, r.First + 5} {
		if err := replay.Seek(tick); err != nil || viewers.Zoom != float32(1+i) || int(viewers.X) != tick || r.First == 0 {
			t.Errorf("at tick %d: %+v, %v", tick, viewers, err)
		}
		viewers.Zoom++
	}
}
