package netplay_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/internal/wire"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
)

func mustBeRefused(t *testing.T, p *peer, why string) {
	t.Helper()
	if !errors.Is(p.err, netplay.ErrRefused) || !strings.Contains(p.err.Error(), why) {
		t.Errorf("got %v, want %q", p.err, why)
	}
}

func TestByDefaultARoomNeedsACodeWhichIsNotLogged(t *testing.T) {
	var log bytes.Buffer
	m, code, q := newMatch(t, 1), netplay.NewCode(), trip(50*ms, 0)
	m.relay = netplay.NewRelay(netplay.RelayConfig{Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	a, b := m.enter(code, newGame(), q, netplay.Config{}), m.enter(" "+strings.ToLower(code)+"\r\n", newGame(), q, netplay.Config{})
	for _, name := range []string{"", "lobby", code[:25], code + "!", code + code + code} {
		p := m.enter(name, newGame(), q, netplay.Config{})
		m.run(time.Second)
		mustBeRefused(t, p, "needs a code")
	}
	if m.mustAgree(a, b); !strings.Contains(log.String(), "match began") || strings.Contains(strings.ToUpper(log.String()), code[:8]) {
		t.Errorf("the log is\n%s", &log)
	}
}

func TestARelayKeepsToItsLimitsAndLetsMatchesEndAsItDrains(t *testing.T) {
	m, q := newMatch(t, 1), trip(50*ms, 0)
	m.relay = netplay.NewRelay(netplay.RelayConfig{AnyCode: true, MaxRooms: 1})
	m.fill(2, q, netplay.Config{})
	refused := func(room string, c netplay.Config, why string) {
		t.Helper()
		m.run(time.Second / 2)
		p := m.enter(room, newGame(), q, c)
		m.run(time.Second / 2)
		mustBeRefused(t, p, why)
	}
	refused("", netplay.Config{}, "the room is full")
	refused("second", netplay.Config{}, "all the rooms that it can")
	refused("second", netplay.Config{Spectate: true}, "no such room")
	var watcher *peer
	for range 32 {
		watcher = m.join(q, netplay.Config{Spectate: true})
	}
	refused("", netplay.Config{Spectate: true}, "32 spectators")
	m.relay.Drain()
	refused("second", netplay.Config{}, "shutting down")
	m.mustAgree(m.peers[0], m.peers[1], watcher)
	m.peers[0].quit()
	m.peers[1].quit()
	m.run(3 * time.Second)
	if mustBeRefused(t, watcher, "the match has ended"); m.relay.Stats() != (netplay.RelayStats{Draining: true}) {
		t.Errorf("%+v", m.relay.Stats())
	}
}

func TestAnOpenedRoomWaitsAndSaysWhatItIsAbout(t *testing.T) {
	m := newMatch(t, 1)
	if err := m.relay.Open("here", 3, "caves 7"); err != nil || m.relay.Open("HERE", 2, "") == nil || m.relay.Open("there", 9, "") == nil {
		t.Fatal(err)
	}
	early := m.enter("here", newGame(), trip(0, 0), netplay.Config{Name: "another"})
	m.run(time.Second)
	early.quit()
	m.run(2 * time.Minute)
	for room, want := range map[string]string{"here": "caves 7", "there": ""} {
		ours, theirs, l := link.New(trip(20*ms, 0.25), 1)
		m.relay.Add(room, theirs)
		players, about, err := netplay.Ask(context.Background(), &tap{Conn: ours, waiting: func() { l.Advance(20 * ms); m.run(20 * ms) }})
		if about != want || want != "" && players != 3 || errors.Is(err, netplay.ErrRefused) != (want == "") {
			t.Errorf("%s: %d, %q, %v", room, players, about, err)
		}
	}
	for range 3 {
		m.enter("here", newGame(), trip(20*ms, 0), netplay.Config{})
	}
	m.run(3 * time.Second)
	m.mustAgree(m.peers[1:]...)
}

// tap lets a test see and add to what passes through a Conn.
type tap struct {
	netplay.Conn
	waiting func()
	seen    func(packet []byte)
	extra   [][]byte // to be received
}

func (c *tap) Receive(buffer []byte) (n int, err error) {
	if len(c.extra) > 0 {
		n, c.extra = copy(buffer, c.extra[0]), c.extra[1:]
		return n, nil
	}
	if n, err = c.Conn.Receive(buffer); n == 0 && c.waiting != nil {
		c.waiting()
	} else if n > 0 && c.seen != nil {
		c.seen(bytes.Clone(buffer[:n]))
	}
	return n, err
}

// tapped is a match of three that has begun. Packets can be added to those that the last
// player and the relay get from each other.
func tapped(t testing.TB, seen func([]byte)) (m *match, atPlayer, atRelay *tap) {
	m, atPlayer, atRelay = newMatch(t, 1), &tap{seen: seen}, &tap{seen: seen}
	m.fill(2, trip(20*ms, 0), netplay.Config{Players: 3})
	m.run(100 * ms)
	m.wrap = func(ours, theirs netplay.Conn) (netplay.Conn, netplay.Conn) {
		atPlayer.Conn, atRelay.Conn = ours, theirs
		return atPlayer, atRelay
	}
	m.join(trip(20*ms, 0), netplay.Config{})
	m.wrap = nil
	m.run(time.Second)
	return m, atPlayer, atRelay
}

// mustBeUnharmed is for the first two players of a tapped match.
func (m *match) mustBeUnharmed() {
	m.t.Helper()
	m.mustAgree(m.peers[:2]...)
	for _, p := range m.peers[:2] {
		if s := p.Status(); s.Stalls > 0 || p.score.Shots[s.Seat] != p.presses {
			m.t.Fatalf("%d shots for %d presses: %+v", p.score.Shots[s.Seat], p.presses, s)
		}
	}
}

func TestNobodyCanSendAnothersInputOrHarmThemByAFlood(t *testing.T) {
	m, _, atRelay := tapped(t, nil)
	fire := wire.NewLog(1, 4)
	copy(fire.At(0), []byte{wire.Given, 1, 1, 1, 1})
	for range 100 {
		var c wire.Coder
		c.Write(&wire.Up{Seats: 3, Gaps: 7})
		for seat := range 3 {
			now := m.peers[0].Status().Tick
			c.WriteRun(seat, now, now+40, fire)
		}
		for range 200 {
			atRelay.extra = append(atRelay.extra, c.Packet())
		}
		m.run(40 * ms)
	}
	if m.mustBeUnharmed(); m.peers[0].score.Shots[2] < 50 || len(atRelay.extra) < 15000 {
		t.Errorf("its own seat fired %d times, and %d packets are unread", m.peers[0].score.Shots[2], len(atRelay.extra))
	}
}

func TestABadPacketEndsOnlyItsSendersPart(t *testing.T) {
	m, _, atRelay := tapped(t, nil)
	atRelay.extra = [][]byte{[]byte("GET / HTTP/1.1")}
	m.run(2 * time.Second)
	mustBeRefused(t, m.peers[2], "malformed")
	m.mustBeUnharmed()
}

func TestAnotherVersionIsToldSo(t *testing.T) {
	m := newMatch(t, 1)
	m.wrap = func(ours, theirs netplay.Conn) (netplay.Conn, netplay.Conn) {
		return ours, &tap{Conn: theirs, extra: [][]byte{{byte(wire.KindHello), 2, 0xff}}}
	}
	p := m.join(trip(20*ms, 0), netplay.Config{})
	m.run(time.Second)
	mustBeRefused(t, p, "version 1 of the protocol, and this game version 2")
}

func FuzzPackets(f *testing.F) {
	kinds := map[byte][]byte{}
	m, _, _ := tapped(f, func(packet []byte) { kinds[packet[0]] = packet })
	m.run(time.Second / 4)
	for _, message := range []wire.Message{&wire.Want{File: wire.File{ID: 1}, Count: 2}, &wire.Part{Size: 1, Data: []byte{1}}, &wire.Refusal{Why: "\x1b[2J"}, &wire.Bye{}} {
		var c wire.Coder
		c.Write(message)
		kinds[byte(message.Kind())] = c.Packet()
	}
	for kind := range byte(16) {
		f.Add(kinds[kind], kinds[byte(wire.KindUp)], true)
		f.Add(kinds[kind], kinds[byte(wire.KindDown)], false)
	}
	f.Fuzz(func(t *testing.T, first, second []byte, toRelay bool) {
		m, to, atRelay := tapped(t, nil)
		if toRelay {
			to = atRelay
			_, stranger, _ := link.New(link.Quality{}, 0)
			m.relay.Add("another room", &tap{Conn: stranger, extra: [][]byte{first, second}})
		}
		to.extra = [][]byte{first, second}
		m.run(2500 * ms)
		if m.mustBeUnharmed(); m.peers[2].err != nil && strings.Contains(m.peers[2].err.Error(), "\x1b") {
			t.Fatalf("%q", m.peers[2].err)
		}
	})
}
