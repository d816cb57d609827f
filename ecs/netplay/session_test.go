package netplay_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
	"github.com/respawn-ecs/respawn/pools"
)

func TestPlayersOnOneCouchEachHaveTheirInput(t *testing.T) {
	g, bangs := newGame(), 0
	s := must(netplay.Start[pads](g.world, g.schedule, func(player int) pad { return pad{Fire: player == 1} }, netplay.Config{Players: 2}))
	netplay.OnConfirmed(s, func(bang) { bangs++ })
	alpha := must(s.Advance(10*step + step/2))
	sum, known := s.Checksum(10)
	if g.score.Shots != [8]int{1: 10} || g.score.Visits != [8]int{10, 10} || bangs != 10 || alpha < 0.49 || alpha > 0.51 || !known || sum != g.world.Checksum() {
		t.Errorf("%+v, %d effects, alpha %v, %+v", g.score, bangs, alpha, s.Status())
	}
}

func TestASyncTestFindsStateOutsideTheWorld(t *testing.T) {
	for _, leaks := range []bool{false, true} {
		g, outside, bangs := newGame(), uint64(0), 0
		g.meddle = func(tick uint64) {
			if leaks && tick >= 20 {
				outside++
				g.score.Mix += outside
			}
		}
		s := must(netplay.Start[pads](g.world, g.schedule, func(int) pad { return pad{Fire: true} }, netplay.Config{SyncTest: 8}))
		netplay.OnPredicted(s, func(bang) { bangs++ })
		var err error
		for range 60 {
			_, err = s.Advance(step)
		}
		d, found := errors.AsType[*netplay.DesyncError](err)
		if found != leaks || found && (d.Tick != 20 || !strings.Contains(err.Error(), "score")) || !leaks && (s.Status().Rollback != 8 || bangs != 60) {
			t.Errorf("leaks %v: got %v, %d effects, %+v", leaks, err, bangs, s.Status())
		}
	}
}

func startWith[I any](c netplay.Config) error {
	w := ecs.NewWorld()
	_, err := netplay.Start[[8]I](w, ecs.NewSchedule(w, step), func(int) (in I) { return in }, c)
	return err
}

func TestABadInputTypeOrConfigIsAnError(t *testing.T) {
	conn, _, _ := link.New(link.Quality{}, 0)
	for want, err := range map[string]error{
		"in Aim, float32 is not":          startWith[struct{ Aim float32 }](netplay.Config{}),
		"int is not":                      startWith[int](netplay.Config{}),
		"its field hidden is not":         startWith[struct{ hidden bool }](netplay.Config{}),
		"it has 33 bytes":                 startWith[[33]byte](netplay.Config{}),
		"Players is 9":                    startWith[pad](netplay.Config{Players: 9}),
		"Delay is -1":                     startWith[pad](netplay.Config{Delay: -1}),
		"a spectator needs a Conn":        startWith[pad](netplay.Config{Spectate: true}),
		"a SyncTest needs no Conn":        startWith[pad](netplay.Config{SyncTest: 1, Conn: conn}),
		"the length of About is 257, but": startWith[pad](netplay.Config{About: strings.Repeat("a", 257)}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPeerOfAnotherGameIsRefusedAsItJoins(t *testing.T) {
	for want, change := range map[string]func(*game, *netplay.Config){
		`or version: "", not "2.0"`: func(_ *game, c *netplay.Config) { c.Name = "2.0" },
		"for 2 players, not 3":      func(_ *game, c *netplay.Config) { c.Players = 3 },
		"other systems":             func(g *game, _ *netplay.Config) { g.schedule.Add("cheat", ecs.SystemFunc(func(ecs.Tick) {})) },
		"pools":                     func(g *game, _ *netplay.Config) { _ = g.shots.Tune(pools.Config{Max: 300}) },
		"prefabs": func(g *game, _ *netplay.Config) {
			_ = g.shots.SetPrefab(ecs.Prefab{ecs.Value(place{}), ecs.Value(shot{41})})
		},
		"entities or resources": func(g *game, _ *netplay.Config) { g.score.Mix = 1 },
		"a step of":             func(g *game, _ *netplay.Config) { g.schedule = ecs.NewSchedule(g.world, 2*step) },
	} {
		m, g, c := newMatch(t, 1), newGame(), netplay.Config{}
		first := m.join(trip(0, 0), c)
		m.run(time.Second)
		change(g, &c)
		odd := m.enter("", g, trip(100*ms, 0.25), c)
		m.run(3 * time.Second)
		if !errors.Is(odd.err, netplay.ErrRefused) || !strings.Contains(odd.err.Error(), want) || first.Status().Waiting != 1 {
			t.Errorf("got %v, want %q; %+v", odd.err, want, first.Status())
		}
		warmer := newGame()
		_ = warmer.shots.Tune(pools.Config{Warm: 10, Max: 200})
		second := m.enter("", warmer, trip(50*ms, 0), netplay.Config{})
		m.run(3 * time.Second)
		m.mustAgree(first, second)
	}
}

func TestAPeerWithAnotherInputTypeIsRefused(t *testing.T) {
	m, g := newMatch(t, 1), newGame()
	m.join(trip(0, 0), netplay.Config{})
	m.run(time.Second)
	ours, theirs, l := link.New(link.Quality{}, 0)
	m.relay.Add("", theirs)
	s := must(netplay.Start[[8]uint32](g.world, g.schedule, func(int) uint32 { return 0 }, netplay.Config{Conn: ours}))
	var err error
	for range 10 {
		_, err = s.Advance(step)
		l.Advance(step)
		m.run(step)
	}
	if !errors.Is(err, netplay.ErrRefused) || !strings.Contains(err.Error(), "another input type") {
		t.Errorf("got %v", err)
	}
}

func TestASessionSaysWhenItsRelayIsGone(t *testing.T) {
	m := newMatch(t, 1)
	m.fill(2, trip(50*ms, 0), netplay.Config{})
	m.run(3 * time.Second)
	cut := m.peers[1]
	cut.link.Set(link.Quality{Loss: 1})
	if m.run(9 * time.Second); cut.err != nil || cut.Status().Stalls == 0 || cut.Status().Tick-cut.Status().Confirmed > 50 {
		t.Errorf("got %v, %+v", cut.err, cut.Status())
	}
	if m.run(2 * time.Second); !errors.Is(cut.err, netplay.ErrDisconnected) {
		t.Errorf("got %v", cut.err)
	}
	m.mustAgree(m.peers[0])
}

type unsaveable struct{ hidden int }

func TestALatecomerHearsWhyAMatchCannotBeSaved(t *testing.T) {
	m, odd := newMatch(t, 1), func() *game {
		g := newGame()
		ecs.Resource[unsaveable](g.world).hidden = 1
		return g
	}
	host := m.enter("", odd(), trip(50*ms, 0), netplay.Config{Quorum: 1})
	m.run(8 * time.Second)
	late := m.enter("", odd(), trip(50*ms, 0), netplay.Config{})
	if m.run(3 * time.Second); host.err != nil || late.err == nil || !strings.Contains(late.err.Error(), "hidden") {
		t.Errorf("got %v and %v", host.err, late.err)
	}
}
