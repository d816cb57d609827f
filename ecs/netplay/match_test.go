package netplay_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
)

const ms = time.Millisecond

var matches = flag.Int("matches", 14, "how many random matches to play")

func TestPeersAgreeWithOneMachineWhateverTheNetworkDoes(t *testing.T) {
	for seed := range *matches {
		if testing.Short() && seed > 2 {
			break
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m, players := newMatch(t, uint64(seed)), 2+seed%7
			join := func(c netplay.Config) *peer {
				c.Players, c.Delay = players, m.dice.IntN(4)
				p := m.join(link.Quality{
					Delay: time.Duration(20+m.dice.IntN(131)) * ms, Jitter: time.Duration(m.dice.IntN(30)) * ms, Loss: m.dice.Float64() / 4, Repeat: m.dice.Float64() / 5,
				}, c)
				p.speed, p.frame = 0.98+0.04*m.dice.Float64(), time.Second/time.Duration([]int{30, 60, 144}[m.dice.IntN(3)])
				return p
			}
			seated := make([]*peer, players)
			for i := range seated {
				seated[i] = join(netplay.Config{Key: fmt.Sprint(i)})
			}
			m.run(4 * time.Second)
			for range 6 {
				i := 1 + m.dice.IntN(players-1)
				p := seated[i]
				switch pause := time.Duration(m.dice.IntN(3000)) * ms; m.dice.IntN(4) {
				case 0:
					p.frozen = true
					m.run(pause)
					p.frozen = false
				case 1:
					p.quit()
					m.run(pause)
					seated[i] = join(netplay.Config{Key: fmt.Sprint(i)})
				case 2: // it crashes, and comes back while its connection lingers
					p.gone = true
					m.run(pause)
					seated[i] = join(netplay.Config{Key: fmt.Sprint(i)})
				default:
					join(netplay.Config{Spectate: true})
				}
				m.run(7 * time.Second)
			}
			m.mustAgree(m.peers...)
			for i, p := range seated {
				s := p.Status()
				if !seated[0].ticks[seated[0].Status().Confirmed-1].seats.Present[s.Seat] || s.Rollbacks == 0 || p.changed == 0 {
					t.Errorf("player %d is absent, or no rollback changed its game: %+v", i, s)
				}
			}
		})
	}
}

func (m *match) fill(players int, q link.Quality, c netplay.Config) {
	for c.Players = max(c.Players, players); len(m.peers) < players; {
		m.join(q, c)
	}
}

func TestEachPressCountsOnceAndEachEffectPlaysOnce(t *testing.T) {
	m := newMatch(t, 1)
	m.fill(3, trip(200*ms, 0.1), netplay.Config{})
	p, predicted, confirmed := m.peers[0], map[bang]int{}, map[bang]int{}
	netplay.OnPredicted(p.Session, func(b bang) { predicted[b]++ })
	netplay.OnConfirmed(p.Session, func(b bang) { confirmed[b]++ })
	m.run(20 * time.Second)
	m.mustAgree(m.peers...)
	for _, other := range m.peers {
		seat, shots := other.Status().Seat, 0
		for _, tick := range p.ticks[:p.Status().Confirmed] {
			if tick.pads[seat].Fire {
				if shots++; predicted[bang{seat, shots}] != 1 || confirmed[bang{seat, shots}] != 1 {
					t.Fatalf("shot %d of seat %d played %d and %d times", shots, seat, predicted[bang{seat, shots}], confirmed[bang{seat, shots}])
				}
			}
		}
		if shots < 20 || confirmed[bang{seat, shots + 1}] != 0 || other.score.Shots[seat] != other.presses {
			t.Errorf("seat %d: %d shots confirmed, and %d for %d presses", seat, shots, other.score.Shots[seat], other.presses)
		}
	}
}

func TestThoseWhoStayAgreeOnTheLastTickOfOneWhoQuits(t *testing.T) {
	m := newMatch(t, 2)
	three := netplay.Config{Players: 3}
	near, far, quitter := m.join(trip(10*ms, 0), three), m.join(trip(300*ms, 0.25), three), m.join(trip(100*ms, 0), three)
	quitter.restless = true
	m.run(5 * time.Second)
	quitter.quit()
	m.run(5 * time.Second)
	m.mustAgree(near, far, quitter)
	if a, b := near.spells(quitter.Status().Seat), far.spells(quitter.Status().Seat); len(a) != 2 || !slices.Equal(a, b) {
		t.Errorf("it came and went in ticks %v and %v", a, b)
	}
}

func TestAWrongGuessOfEveryFirstInputIsNoDesync(t *testing.T) {
	m := newMatch(t, 3)
	m.fill(4, trip(300*ms, 0), netplay.Config{})
	m.run(6 * time.Second)
	m.mustAgree(m.peers...)
	for _, p := range m.peers {
		if s := p.Status(); p.ticks[0].pads[s.Seat] == (pad{}) || s.Rollback < 17 || s.RoundTrip < 290*ms || s.RoundTrip > 330*ms {
			t.Errorf("its first input was %v: %+v", p.ticks[0].pads, s)
		}
	}
}

// smooth runs the match, and requires that every frame of the peers has from 0 to 2 ticks, and none waits.
func (m *match) smooth(d time.Duration, peers ...*peer) {
	m.t.Helper()
	before := make([]netplay.Status, len(peers))
	for end, first := m.clock+d, true; m.clock < end; first = false {
		m.run(4 * ms)
		for i, p := range peers {
			s := p.Status()
			if !first && (s.Tick-before[i].Tick > 2 || s.Stalls > before[i].Stalls) {
				m.t.Fatalf("at %v, peer %d went from %+v to %+v", m.clock, i, before[i], s)
			}
			before[i] = s
		}
	}
}

func TestOneBadLinkOrFrozenPeerHoldsNobodyUp(t *testing.T) {
	m := newMatch(t, 4)
	bad := m.join(trip(100*ms, 0.25), netplay.Config{Players: 4})
	m.fill(4, trip(20*ms, 0), netplay.Config{})
	m.run(3 * time.Second)
	m.smooth(20*time.Second, m.peers...)
	bad.frozen = true
	m.smooth(15*time.Second, m.peers[1:]...)
	bad.frozen = false
	m.smooth(5*time.Second, m.peers[1:]...)
	m.mustAgree(m.peers...)
	if spells := m.peers[1].spells(bad.Status().Seat); len(spells) != 3 {
		t.Errorf("it came and went in ticks %v", spells)
	}
}

func TestClocksThatDifferAreEasedTogether(t *testing.T) {
	m := newMatch(t, 5)
	m.fill(2, link.Quality{Delay: 50 * ms, Jitter: 10 * ms, Loss: 0.05}, netplay.Config{})
	m.peers[0].speed, m.peers[1].speed = 0.98, 1.02
	m.run(3 * time.Second)
	m.smooth(time.Minute, m.peers...)
	if a, b := m.peers[0].Status(), m.peers[1].Status(); max(a.Tick-b.Tick, b.Tick-a.Tick) > 3 {
		t.Errorf("%+v\n%+v", a, b)
	}
}

func TestDelayMakesRollbacksShallower(t *testing.T) {
	m := newMatch(t, 6)
	hasty, patient := m.join(trip(100*ms, 0), netplay.Config{}), m.join(trip(100*ms, 0), netplay.Config{Delay: 4})
	hasty.restless, patient.restless = true, true
	m.run(5 * time.Second)
	m.mustAgree(hasty, patient)
	if a, b := hasty.Status().Rollback, patient.Status().Rollback; a-b < 3 || a-b > 5 {
		t.Errorf("they roll back %d and %d ticks", a, b)
	}
}

func TestAPlayerSendsAndReceivesUnderEightKilobytesASecond(t *testing.T) {
	for _, q := range []link.Quality{trip(20*ms, 0), trip(100*ms, 0.05), trip(300*ms, 0.05)} {
		m := newMatch(t, 7)
		m.fill(4, q, netplay.Config{})
		for _, p := range m.peers {
			p.restless = true
		}
		m.run(5 * time.Second)
		before := m.peers[0].Status()
		m.run(20 * time.Second)
		after := m.peers[0].Status()
		up, down := (after.Sent-before.Sent)/20, int64(float64(after.Received-before.Received)/20/(1-q.Loss))
		if t.Logf("%+v: %d bytes up, %d down, %d stalls", q, up, down, after.Stalls); up >= 8000 || down >= 8000 || after.Stalls > before.Stalls {
			t.Fail()
		}
	}
}

func TestASessionAndARelayAllocateNothingInAFrame(t *testing.T) {
	m := newMatch(t, 8)
	m.fill(4, trip(100*ms, 0.05), netplay.Config{})
	m.join(trip(100*ms, 0.05), netplay.Config{Spectate: true})
	heard := 0
	for _, p := range m.peers {
		p.sums = nil
		netplay.OnPredicted(p.Session, func(bang) { heard++ })
		netplay.OnConfirmed(p.Session, func(bang) { heard++ })
	}
	for _, q := range []link.Quality{{Delay: 50 * ms, Repeat: 1}, {Loss: 1}, trip(100*ms, 0.05)} { // so that the links have their room
		for _, p := range m.peers {
			p.link.Set(q)
		}
		m.run(time.Second)
	}
	if n := ecstest.Allocs(func() { m.run(20 * time.Second) }); n != 0 || heard == 0 || m.peers[0].changed == 0 {
		t.Errorf("%d allocations, with %d effects", n, heard)
	}
}

type ballast struct{ Words []uint64 }

func TestALatecomerLoadsALargeMatchThroughABadLink(t *testing.T) {
	m, heavy := newMatch(t, 9), func() *game {
		g := newGame()
		ecs.Resource[ballast](g.world)
		return g
	}
	first := heavy()
	first.meddle = func(tick uint64) {
		for i := 0; tick == 400 && i < 40000; i++ {
			b := ecs.Resource[ballast](first.world)
			b.Words = append(b.Words, uint64(i)*0x9e3779b97f4a7c15)
		}
	}
	host := m.enter("", first, trip(100*ms, 0.1), netplay.Config{Quorum: 1})
	m.run(8 * time.Second)
	late, stale := m.enter("", heavy(), trip(300*ms, 0.25), netplay.Config{}), 0
	netplay.OnConfirmed(late.Session, func(b bang) {
		if b.Player == 0 && b.Shot < host.score.Shots[0]-10 {
			stale++
		}
	})
	m.smooth(15*time.Second, host)
	tick := min(host.Status().Confirmed, late.Status().Confirmed)
	if _, fromStart := late.sums[1]; late.err != nil || fromStart || len(host.spells(1)) != 1 || late.sums[tick] != host.sums[tick] || stale > 0 {
		t.Errorf("error %v, spells %v, %d stale effects: %+v", late.err, host.spells(1), stale, late.Status())
	}
}

func TestASecondMatchAndOneFromASaveAreAsGoodAsTheFirst(t *testing.T) {
	m := newMatch(t, 10)
	m.fill(2, trip(100*ms, 0.1), netplay.Config{})
	m.run(4 * time.Second)
	var save bytes.Buffer
	old := m.peers[0]
	if err := old.world.Save(&save); err != nil {
		t.Fatal(err)
	}
	m.peers[0].quit()
	m.peers[1].quit()
	if m.run(2 * time.Minute); m.relay.Stats() != (netplay.RelayStats{}) {
		t.Fatalf("%+v", m.relay.Stats())
	}
	m.peers = nil
	m.fill(2, trip(100*ms, 0.1), netplay.Config{})
	loaded := newGame()
	if err := loaded.world.Load(&save); err != nil {
		t.Fatal(err)
	}
	checkpoint := loaded.world.Checksum()
	fresh := m.enter("other", newGame(), trip(100*ms, 0.1), netplay.Config{})
	m.run(time.Second)
	host := m.enter("other", loaded, trip(100*ms, 0.1), netplay.Config{})
	m.run(8 * time.Second)
	m.mustAgree(m.peers[:2]...)
	start, _ := fresh.Checksum(0)
	if fresh.err != nil || host.err != nil || start != checkpoint || fresh.sums[300] != host.sums[300] || fresh.sums[300] == 0 || fresh.changed == 0 {
		t.Errorf("errors %v and %v: %+v", fresh.err, host.err, fresh.Status())
	}
}

func TestADesyncNamesTheTickAndTheType(t *testing.T) {
	for want, meddle := range map[string]func(*game){
		"netplay_test.score": func(g *game) { g.score.Mix++ },
		"the order of entities": func(g *game) {
			ecs.NewAccessor[shot](g.world).Sort(ecs.NewQuery0(g.world), func(a, b *shot) int { return int(a.Left - b.Left) })
		},
	} {
		for players := 2; players <= 3; players++ {
			m := newMatch(t, 11)
			m.fill(players, trip(150*ms, 0.2), netplay.Config{})
			for _, p := range m.peers {
				p.restless = true
			}
			odd := m.peers[0]
			odd.meddle = func(tick uint64) {
				if tick == 203 {
					meddle(odd.game)
				}
			}
			m.run(15 * time.Second)
			for _, p := range m.peers[:4-players] {
				if d, ok := errors.AsType[*netplay.DesyncError](p.err); !ok || d.Tick != 203 || len(d.Parts) != 1 || !strings.HasSuffix(d.Parts[0], want) {
					t.Errorf("of %d players, got %v, want %s", players, p.err, want)
				}
			}
			if players == 3 {
				m.mustAgree(m.peers[1:]...)
			}
		}
	}
}
