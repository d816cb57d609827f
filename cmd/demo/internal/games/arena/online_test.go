package arena

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
)

var badLink = link.Quality{Delay: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}

// table is three players and a spectator, who is last, on bad links in simulated time.
type table struct {
	relay *netplay.Relay
	games [4]*Game
	links [4]*link.Link
}

func newTable() *table {
	t := &table{relay: netplay.NewRelay(netplay.RelayConfig{AnyCode: true})}
	scene.Check(t.relay.Open("", 3, ""))
	for i := range t.games {
		near, far, l := link.New(badLink, uint64(i))
		t.relay.Add("", far)
		t.games[i], t.links[i] = New(1), l
		scene.Check(t.games[i].Connect(netplay.Config{Conn: near, Spectate: i == 3}))
	}
	return t
}

func (t *table) play(frames int) {
	for range frames {
		t.relay.Update(scene.Step)
		for i, g := range t.games {
			t.links[i].Advance(scene.Step)
			scene.Must(g.Net.Advance(scene.Step))
		}
	}
}

func TestAFrameOnlineAllocatesNothing(t *testing.T) {
	match := newTable()
	match.play(120)
	// The links keep their packets' memory, so a slow spell gives them all that they will need.
	for _, delay := range []time.Duration{150 * time.Millisecond, badLink.Delay} {
		for _, l := range match.links {
			l.Set(link.Quality{Delay: delay, Jitter: badLink.Jitter, Loss: badLink.Loss})
		}
		match.play(20)
	}
	before := match.games[0].Net.Status().Rollbacks
	scenetest.Equal(t, "allocations", ecstest.Allocs(func() { match.play(1200) }), 0)
	scenetest.Equal(t, "it rolled back", match.games[0].Net.Status().Rollbacks > before+300, true)
}

func TestPeersAgreeAndRollbacksDoNotRepeatTheSounds(t *testing.T) {
	match := newTable()
	var heard [4][noise.Flag + 1]int
	for i, g := range match.games {
		g.play = func(effect noise.Effect, _ float32) { heard[i][effect]++ }
	}
	match.play(1500)
	truth := heard[3] // a spectator never guesses
	want, known := match.games[3].Net.Checksum(1400)
	scenetest.Equal(t, "a round was won", known && truth[noise.Flag] > 0, true)
	for i, g := range match.games[:3] {
		got, _ := g.Net.Checksum(1400)
		scenetest.Equal(t, "checksum", got, want)
		scenetest.Equal(t, "fanfares", heard[i][noise.Flag], truth[noise.Flag])
		shots := heard[i][noise.Bolt] // a few were guessed, and never fired
		scenetest.Equal(t, "about as many shots as were fired", shots >= truth[noise.Bolt] && shots < truth[noise.Bolt]*3/2, true)
	}
}
