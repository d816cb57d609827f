package netplay_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
)

func TestAPlayerWhoFreezesMissesNoConfirmedEffect(t *testing.T) {
	m, heard := newMatch(t, 1), 0
	m.fill(2, trip(100*ms, 0), netplay.Config{})
	p := m.peers[0]
	netplay.OnConfirmed(p.Session, func(bang) { heard++ })
	m.run(3 * time.Second)
	p.frozen = true
	m.run(5 * time.Second)
	p.frozen = false
	m.run(3 * time.Second)
	shots := 0
	for _, tick := range p.ticks[:p.Status().Confirmed] {
		for _, in := range tick.pads {
			if in.Fire {
				shots++
			}
		}
	}
	if m.mustAgree(m.peers...); heard != shots {
		t.Errorf("it heard %d of %d", heard, shots)
	}
}

func TestAMatchBeginsThoughThePlayerWithASaveHasLeft(t *testing.T) {
	m, loaded := newMatch(t, 1), newGame()
	loaded.schedule.Tick()
	first := m.join(trip(200*ms, 0), netplay.Config{})
	m.run(time.Second)
	fickle := m.enter("", loaded, trip(200*ms, 0), netplay.Config{})
	m.run(50 * ms)
	fickle.quit()
	m.run(time.Second)
	second := m.join(trip(200*ms, 0), netplay.Config{})
	m.run(4 * time.Second)
	m.mustAgree(first, second)
}

func TestAWitnessIsNotRefusedBecauseItsGameGainsAType(t *testing.T) {
	type rare struct{}
	for when := uint64(300); when < 340; when += 4 {
		m := newMatch(t, 1)
		m.fill(3, trip(300*ms, 0), netplay.Config{})
		for i, p := range m.peers {
			p.meddle = func(tick uint64) {
				if tick == 203 && i == 0 {
					p.score.Mix++
				} else if tick == when {
					ecs.EventsOf[rare](p.world).Send(rare{})
				}
			}
		}
		m.run(8 * time.Second)
		if m.peers[1].err != nil || m.peers[2].err != nil {
			t.Fatalf("in tick %d: %v, %v", when, m.peers[1].err, m.peers[2].err)
		}
	}
}

func TestSpectatorsWhoNeverLoadKeepNobodyOut(t *testing.T) {
	m, long := newMatch(t, 1), func() *game {
		g := newGame()
		g.ticks, g.mixes = make([]played, 1<<14), make([]uint64, 1<<14)
		return g
	}
	host := m.enter("", long(), trip(20*ms, 0), netplay.Config{Quorum: 1})
	m.run(6 * time.Second)
	for range 3 {
		stuck := m.join(trip(20*ms, 0), netplay.Config{Spectate: true})
		m.run(20 * ms)
		stuck.gone = true
		m.run(50 * time.Second)
	}
	late := m.enter("", long(), trip(20*ms, 0), netplay.Config{})
	m.run(8 * time.Second)
	if tick := late.Status().Confirmed - 10; late.err != nil || tick < host.Status().Confirmed-60 || late.sums[tick] != host.sums[tick] {
		t.Errorf("got %v, %+v", late.err, late.Status())
	}
}

// meter counts the bytes that are sent.
type meter struct {
	netplay.Conn
	bytes int
}

func (c *meter) Send(packet []byte) error {
	c.bytes += len(packet)
	return c.Conn.Send(packet)
}

func TestARelayDoesNotFloodAFrozenPlayer(t *testing.T) {
	m, toLast := newMatch(t, 1), new(meter)
	m.wrap = func(ours, theirs netplay.Conn) (netplay.Conn, netplay.Conn) {
		toLast = &meter{Conn: theirs}
		return ours, toLast
	}
	m.fill(4, trip(50*ms, 0), netplay.Config{})
	for _, p := range m.peers {
		p.restless = true
	}
	m.run(3 * time.Second)
	m.peers[3].frozen = true
	m.run(5 * time.Second)
	toLast.bytes = 0
	if m.run(10 * time.Second); toLast.bytes/10 >= 8000 {
		t.Errorf("it was sent %d bytes a second", toLast.bytes/10)
	}
	m.peers[3].frozen = false
	m.run(4 * time.Second)
	m.mustAgree(m.peers...)
}

func TestAPlayerCanJoinAgainWithTheSameWorld(t *testing.T) {
	m, heard := newMatch(t, 1), 0
	m.fill(2, trip(100*ms, 0), netplay.Config{})
	host, p := m.peers[0], m.peers[1]
	netplay.OnPredicted(p.Session, func(bang) {})
	m.run(3 * time.Second)
	p.quit()
	m.run(time.Second)
	again := m.enter("", p.game, trip(100*ms, 0), netplay.Config{})
	netplay.OnPredicted(again.Session, func(bang) { heard++ })
	m.run(5 * time.Second)
	if m.mustAgree(host, again); heard == 0 {
		t.Error("it heard nothing")
	}
}

func TestAnEffectMayCloseItsSession(t *testing.T) {
	g, file := newGame(), new(bytes.Buffer)
	s := must(netplay.Start[pads](g.world, g.schedule, func(int) pad { return pad{Fire: true} }, netplay.Config{Record: file}))
	netplay.OnConfirmed(s, func(bang) { must(0, s.Close()) })
	if _, err := s.Advance(5 * step); err == nil || must(netplay.ReadRecording(file)).End != s.Status().Confirmed {
		t.Errorf("got %v, %+v", err, s.Status())
	}
}

func TestARelayLimitsWhatItRepeatsForAPeerThatNeverHasIt(t *testing.T) {
	m, toDeaf, n := newMatch(t, 1), new(meter), byte(0)
	fromDeaf := &tap{Conn: toDeaf}
	for i := range 9 {
		ours, theirs, l := link.New(trip(20*ms, 0), 1)
		if i == 8 {
			m.run(time.Second)
			toDeaf.Conn, theirs = theirs, fromDeaf
		}
		m.relay.Add("", theirs)
		w := ecs.NewWorld()
		s := must(netplay.Start[[8][32]byte](w, ecs.NewSchedule(w, step), func(int) [32]byte { n++; return [32]byte{n} }, netplay.Config{Conn: ours, Players: 8, Spectate: i == 8}))
		m.peers = append(m.peers, &peer{Session: s, link: l, speed: 1, frame: step})
	}
	m.run(100 * ms)
	m.peers[8].gone = true
	var up wire.Coder
	up.Write(&wire.Up{Seats: 8})
	for tenth := range 60 {
		if fromDeaf.extra = append(fromDeaf.extra, up.Packet()); tenth == 50 {
			toDeaf.bytes = 0
		}
		m.run(100 * ms)
	}
	if s := m.peers[0].Status(); toDeaf.bytes < 100*netplay.MaxPacket || toDeaf.bytes > 1100*netplay.MaxPacket || s.Stalls > 0 || s.Confirmed < 300 {
		t.Errorf("it was sent %d bytes in a second; a player has %+v", toDeaf.bytes, s)
	}
}

func TestASpectatorWhoComesFirstDecidesNothing(t *testing.T) {
	m, q := newMatch(t, 1), trip(20*ms, 0)
	if err := m.relay.Open("", 2, ""); err != nil {
		t.Fatal(err)
	}
	odd := m.join(q, netplay.Config{Spectate: true, Name: "another", Quorum: 1})
	m.run(time.Second)
	m.join(q, netplay.Config{})
	m.join(q, netplay.Config{})
	m.run(3 * time.Second)
	mustBeRefused(t, odd, "another game")
	m.mustAgree(m.peers[1:]...)
}

func TestOnePlayerCannotOutvoteTwoWhoAreLate(t *testing.T) {
	m := newMatch(t, 1)
	m.fill(3, trip(20*ms, 0), netplay.Config{})
	odd := m.peers[2]
	odd.meddle = func(tick uint64) { odd.score.Mix += tick / 200 }
	m.run(3 * time.Second)
	m.peers[0].frozen, m.peers[1].frozen = true, true
	m.run(4 * time.Second)
	m.peers[0].frozen, m.peers[1].frozen = false, false
	m.run(6 * time.Second)
	if m.mustAgree(m.peers[:2]...); odd.err == nil {
		t.Error("the odd one plays on")
	}
}

func TestAVerySlowLinkShowsItsRoundTrip(t *testing.T) {
	m := newMatch(t, 1)
	m.fill(2, trip(2500*ms, 0), netplay.Config{})
	if m.run(9 * time.Second); !m.peers[0].Status().Playing || m.peers[0].Status().RoundTrip < 2400*ms {
		t.Errorf("%+v", m.peers[0].Status())
	}
}

func TestASpectatorSeesTheLastTickOfTheLastPlayer(t *testing.T) {
	m := newMatch(t, 1)
	m.fill(2, trip(20*ms, 0), netplay.Config{})
	m.run(time.Second)
	watcher := m.join(trip(300*ms, 0.1), netplay.Config{Spectate: true})
	m.run(3 * time.Second)
	m.peers[0].quit()
	m.peers[1].quit()
	m.run(200 * ms)
	next := []*peer{m.join(trip(20*ms, 0), netplay.Config{}), m.join(trip(20*ms, 0), netplay.Config{})}
	m.run(4 * time.Second)
	if mustBeRefused(t, watcher, "the match has ended"); watcher.Status().Confirmed < m.peers[0].Status().Tick || len(watcher.spells(0)) != 2 {
		t.Errorf("it saw %+v of %+v", watcher.Status(), m.peers[0].Status())
	}
	m.mustAgree(next...)
}
