package netplay_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
	"github.com/respawn-ecs/respawn/pools"
)

const step = time.Second / 60

// pad is 4 bytes of input. Fire is a press, which must never be repeated.
type pad struct {
	X, Y  int8
	Fire  bool
	Spare uint8
}

func (p pad) Next() pad { p.Fire = false; return p }

type (
	pads  [netplay.MaxPlayers]pad
	place struct{ X, Y int32 }
	shot  struct{ Left int32 }
	score struct {
		Shots, Visits [netplay.MaxPlayers]int
		Mix           uint64
	}
	bang struct{ Player, Shot int }
)

// played is the input of one tick, as the game saw it.
type played struct {
	pads  pads
	seats netplay.Seats
}

// game is a small one in which every input changes all the later checksums.
type game struct {
	world    *ecs.World
	schedule *ecs.Schedule
	shots    *ecs.Pool
	score    *score
	// ticks has the last playing of each, and changed counts those that came out differently.
	ticks   []played
	mixes   []uint64
	changed int
	meddle  func(tick uint64)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newGame() *game {
	w := ecs.NewWorld()
	g := &game{world: w, schedule: ecs.NewSchedule(w, step), score: ecs.Resource[score](w), ticks: make([]played, 1<<13), mixes: make([]uint64, 1<<13)}
	g.shots = must(ecs.NewPool(w, "shot", ecs.Prefab{ecs.Value(place{}), ecs.Value(shot{Left: 40})}, pools.Config{Warm: 200, Max: 200}))
	inputs, seats, bangs := ecs.Resource[pads](w), ecs.Resource[netplay.Seats](w), ecs.EventsOf[bang](w)
	spawner, flying := ecs.NewSpawner1[place](g.shots), ecs.NewQuery2[place, shot](w)
	bangs.Reserve(16)
	g.schedule.Add("play", ecs.SystemFunc(func(t ecs.Tick) {
		for e, row := range flying.All() {
			at, s := row.Get()
			if at.X, s.Left = at.X+at.Y, s.Left-1; s.Left == 0 {
				w.Despawn(e)
			}
		}
		for i, in := range inputs {
			if g.score.Mix = g.score.Mix*31 + uint64(uint8(in.X)) + uint64(uint8(in.Y))<<8 + uint64(in.Spare)<<16; seats.Present[i] {
				g.score.Visits[i]++
			}
			if in.Fire {
				g.score.Shots[i]++
				spawner.Spawn(place{int32(in.X), int32(in.Y)})
				bangs.Send(bang{i, g.score.Shots[i]})
			}
		}
		if g.meddle != nil {
			g.meddle(t.N)
		}
		if before := g.mixes[t.N]; before != 0 && before != g.score.Mix {
			g.changed++
		}
		g.ticks[t.N], g.mixes[t.N] = played{*inputs, *seats}, g.score.Mix
	}))
	return g
}

// match is a relay and some peers, in simulated time.
type match struct {
	t     testing.TB
	relay *netplay.Relay
	dice  *rand.Rand
	peers []*peer
	clock time.Duration
	wrap  func(ours, theirs netplay.Conn) (netplay.Conn, netplay.Conn)
}

type peer struct {
	*game
	*netplay.Session
	link *link.Link
	// Its clock runs at speed, and it has a frame in every frame of that.
	speed        float64
	frame, owed  time.Duration
	frozen, gone bool
	restless     bool // its input changes in every tick
	pad          pad
	presses      int
	frames       int
	err          error
	sums         map[int]uint64 // by the ticks confirmed
	noted        int
}

func newMatch(t testing.TB, seed uint64) *match {
	return &match{t: t, relay: netplay.NewRelay(netplay.RelayConfig{AnyCode: true}), dice: rand.New(rand.NewPCG(seed, 1))}
}

func trip(d time.Duration, loss float64) link.Quality { return link.Quality{Delay: d / 2, Loss: loss} }

func (m *match) join(q link.Quality, c netplay.Config) *peer { return m.enter("", newGame(), q, c) }

func (m *match) enter(room string, g *game, q link.Quality, c netplay.Config) *peer {
	ours, theirs, l := link.New(q, m.dice.Uint64())
	if m.wrap != nil {
		ours, theirs = m.wrap(ours, theirs)
	}
	m.relay.Add(room, theirs)
	p := &peer{game: g, link: l, speed: 1, frame: step, owed: time.Duration(m.dice.Int64N(int64(step))), sums: map[int]uint64{}}
	c.Conn = ours
	p.Session = must(netplay.Start[pads](g.world, g.schedule, func(int) pad {
		if p.pad = p.pad.Next(); p.restless || p.pad == (pad{}) || m.dice.IntN(8) == 0 {
			p.pad = pad{int8(1 + m.dice.IntN(100)), int8(m.dice.Int()), m.dice.IntN(3) == 0, uint8(m.dice.Int())}
		}
		if p.pad.Fire {
			p.presses++
		}
		return p.pad
	}, c))
	m.peers = append(m.peers, p)
	return p
}

func (m *match) run(d time.Duration) {
	const slice = 4 * time.Millisecond
	for end := m.clock + d; m.clock < end; m.clock += slice {
		m.relay.Update(slice)
		for _, p := range m.peers {
			p.link.Advance(slice)
			if p.owed += time.Duration(float64(slice) * p.speed); p.owed >= p.frame && !p.frozen && !p.gone {
				elapsed := p.owed - p.owed%p.frame
				_, p.err = p.Advance(elapsed)
				p.owed, p.frames, p.gone = p.owed-elapsed, p.frames+1, p.err != nil
				p.noteSums()
			}
		}
	}
}

func (p *peer) noteSums() {
	for confirmed := p.Status().Confirmed; p.sums != nil && p.noted < confirmed; p.noted++ {
		if sum, known := p.Checksum(p.noted + 1); known {
			p.sums[p.noted+1] = sum
		}
	}
}

func (p *peer) quit() {
	if p.gone = true; p.Close() != nil {
		panic("it did not close")
	}
}

// mustAgree plays the first peer's confirmed input on one machine, with no session, and
// requires the same checksum of each tick that any of the peers confirmed.
func (m *match) mustAgree(peers ...*peer) {
	m.t.Helper()
	alone, first := newGame(), peers[0]
	inputs, seats, compared := ecs.Resource[pads](alone.world), ecs.Resource[netplay.Seats](alone.world), make([]int, len(peers))
	for tick := range first.Status().Confirmed {
		*inputs, *seats = first.ticks[tick].pads, first.ticks[tick].seats
		alone.schedule.Tick()
		for i, p := range peers {
			if sum, known := p.sums[tick+1]; known {
				if compared[i]++; sum != alone.world.Checksum() {
					m.t.Fatalf("peer %d differs from one machine in tick %d", i, tick)
				}
			}
		}
	}
	for i, p := range peers {
		if s := p.Status(); p.err != nil || compared[i] < 30 || !p.gone && s.Confirmed < first.Status().Confirmed-60 {
			m.t.Fatalf("peer %d: %d ticks compared, error %v, %+v", i, compared[i], p.err, s)
		}
	}
}

// spells returns the ticks in which a seat came and went, as p confirmed them.
func (p *peer) spells(seat int) (changes []int) {
	present := false
	for tick, t := range p.ticks[:p.Status().Confirmed] {
		if t.seats.Present[seat] != present {
			changes, present = append(changes, tick), !present
		}
	}
	return changes
}
