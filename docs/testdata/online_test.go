package page

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/ecs/netplay/link"
	"github.com/respawn-ecs/respawn/ecs/netplay/websocket"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
)

const step = time.Second / 60

func TestARecordedDuelIsWatched(t *testing.T) {
	var file bytes.Buffer
	w := ecs.NewWorld()
	s := ecs.NewSchedule(w, step)
	setUp(w, s)
	fire := func(int) components.Input { return components.Input{Pressed: Fire} }
	session, err := netplay.Start[components.Inputs](w, s, fire, netplay.Config{Name: "duel 1.0", Record: &file})
	ok(t, err)
	_, err = session.Advance(10 * step)
	ok(t, err)
	ok(t, session.Close())
	w = ecs.NewWorld()
	session, err = watch(&file, w, ecs.NewSchedule(w, step))
	ok(t, err)
	ok(t, session.Seek(7))
	if scores := *ecs.Resource[Scores](w); scores != (Scores{7, 0}) {
		t.Errorf("got %v", scores)
	}
}

func TestTheDuelGoesOnline(t *testing.T) {
	relay := netplay.NewRelay(netplay.RelayConfig{AnyCode: true})
	server := httptest.NewServer(websocket.Handler(relay))
	defer server.Close()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	go relay.Run(ctx)
	var (
		games    [2]*render.Game
		controls [2]*input.Controls
		sessions [2]*netplay.Session
		scores   [2]*Scores
		heard    [2]Scores
		err      error
	)
	for i := range games {
		w := ecs.NewWorld()
		s := ecs.NewSchedule(w, step)
		setUp(w, s)
		games[i], scores[i] = render.NewGame(w, s, nil, 64, 64), ecs.Resource[Scores](w)
		controls[i], err = input.New(input.Config{Players: 1, Actions: []input.Action{{Bit: Fire, Name: "fire", All: "Space"}}})
		ok(t, err)
		sessions[i], err = goOnline("ws"+strings.TrimPrefix(server.URL, "http")+"/duel", w, s, games[i], controls[i])
		ok(t, err)
		defer sessions[i].Close()
		addSounds(sessions[i], func(player int) { heard[i][player]++ })
	}
	for before := time.Now(); min(scores[0][0], scores[0][1], scores[1][0], scores[1][1]) == 0; time.Sleep(step) {
		ok(t, ctx.Err())
		elapsed := time.Since(before)
		before = before.Add(elapsed)
		for i, game := range games {
			var devices input.Devices
			if sessions[i].Status().Tick/30%2 == 1 {
				devices.Pushes = []input.Push{{Actions: Fire, Strength: 1}}
			}
			controls[i].Feed(&devices)
			_, err = game.Advance(elapsed)
			ok(t, err)
		}
	}
	equal(t, "both heard both", min(heard[0][0], heard[0][1], heard[1][0], heard[1][1]) > 0, true)
}

// playMatch plays two games against each other for long enough that a difference would be found.
func playMatch(seed uint64, games ...game) error {
	relay, dice := netplay.NewRelay(netplay.RelayConfig{AnyCode: true}), rand.New(rand.NewPCG(seed, 1))
	var sessions [2]*netplay.Session
	var links [2]*link.Link
	for i, setUp := range games {
		w := ecs.NewWorld()
		s := ecs.NewSchedule(w, step)
		setUp(w, s)
		ours, theirs, l := link.New(link.Quality{Delay: 30 * time.Millisecond, Loss: float64(seed%3) / 10}, dice.Uint64())
		relay.Add("", theirs)
		session, err := netplay.Start[components.Inputs](w, s, func(int) components.Input {
			return components.Input{Held: components.Actions(dice.IntN(2))}
		}, netplay.Config{Conn: ours})
		if err != nil {
			return err
		}
		sessions[i], links[i] = session, l
	}
	for range 300 {
		relay.Update(step)
		for i, session := range sessions {
			links[i].Advance(step)
			if _, err := session.Advance(step); err != nil {
				return err
			}
		}
	}
	if s := sessions[0].Status(); s.Confirmed < 200 || s.Rollbacks < 20 {
		return fmt.Errorf("little happened: %+v", s)
	}
	return nil
}

type (
	Health struct{ Points int }
	Tally  struct{ Ticks, Sum int }
)

type (
	Burning  struct{}
	Likes    struct{}
	Blast    struct{ Force int }
	Selected struct{} // local
	Hovered  struct{} // local, and a spare
)

// brawl is a game in which any difference in handles, order or events soon has an effect.
type brawl struct {
	*ecs.World
	pools  [3]*ecs.Pool
	blasts *ecs.Reader[Blast]
	anchor ecs.Entity // likes itself
}

// newBrawl calls extra at the start of each tick.
func newBrawl(w *ecs.World, s *ecs.Schedule, seed uint64, c pools.Config, extra func(b *brawl, tick uint64)) {
	ecs.Register[Selected](w, ecs.Local())
	ecs.Register[Hovered](w, ecs.Local())
	b := &brawl{World: w, blasts: ecs.EventsOf[Blast](w).NewReader("brawl")}
	for i, overflow := range []pools.Overflow{pools.Reject, pools.EvictOldest, pools.Grow} {
		c.Max, c.Overflow = 24, overflow
		var err error
		if b.pools[i], err = ecs.NewPool(w, fmt.Sprint(i), ecs.Prefab{ecs.Value(Health{}), ecs.Spare[Hovered]()}, c); err != nil {
			panic(err)
		}
	}
	b.anchor = w.Spawn()
	ecs.RelationOf[Likes](w).Link(b.anchor, b.anchor, Likes{})
	source := ecs.Resource[rand.PCG](w)
	source.Seed(seed, 0)
	dice, inputs, tally := rand.New(source), ecs.Resource[components.Inputs](w), ecs.Resource[Tally](w)
	all, burning := ecs.NewQuery1[Health](w), ecs.NewAccessor[Burning](w)
	s.Add("brawl", ecs.SystemFunc(func(t ecs.Tick) {
		if extra != nil {
			extra(b, t.N)
		}
		for blast := range b.blasts.All() {
			tally.Sum += blast.Force
		}
		for player, input := range inputs {
			if input.Held.Has(Fire) {
				b.pools[player].Spawn()
			}
		}
		for _, p := range b.pools {
			p.Spawn()
		}
		for e, row := range all.All() {
			row.Get().Points += dice.IntN(9)
			switch roll := dice.IntN(16); {
			case roll < 2 || t.N%20 == 19 && roll < 14: // now and then most die, which gives Shrink work
				w.Despawn(e)
			case roll < 5:
				b.pools[roll-2].Spawn()
			case roll < 7 && !burning.Remove(e):
				burning.Set(e, Burning{})
			}
		}
		ecs.EventsOf[Blast](w).Send(Blast{1 + dice.IntN(9)})
	}))
}

// first and last are of the entities with Health. They are zero if there is none.
func (b *brawl) first() ecs.Entity {
	for e := range ecs.NewQuery1[Health](b.World).All() {
		return e
	}
	return ecs.Entity{}
}

func (b *brawl) last() (e ecs.Entity) {
	for e = range ecs.NewQuery1[Health](b.World).All() {
	}
	return e
}

type game = func(*ecs.World, *ecs.Schedule)

func brawlWith(seed uint64, c pools.Config, extra func(*brawl, uint64)) game {
	return func(w *ecs.World, s *ecs.Schedule) { newBrawl(w, s, seed, c, extra) }
}

func (b *brawl) configure(set func(*ecs.Pool, pools.Config) error, edit func(*pools.Config)) {
	for _, p := range b.pools {
		c := p.Config()
		edit(&c)
		if err := set(p, c); err != nil {
			panic(err)
		}
	}
}

func TestTheCallsThatPeersMustMakeAlike(t *testing.T) {
	lower := func(c *pools.Config) { c.Max, c.Warm = 8, 0 }
	for name, call := range map[string]func(*brawl){
		"Spawn":      func(b *brawl) { b.Spawn(ecs.Value(Selected{})) },
		"brief life": func(b *brawl) { b.Despawn(b.Spawn(ecs.Value(Selected{}))) },
		"Clone":      func(b *brawl) { b.pools[0].Clear(); b.Clone(b.first()) },
		"Despawn":    func(b *brawl) { b.Despawn(b.first()) },
		"Clear":      func(b *brawl) { b.Clear() },
		"write":      func(b *brawl) { ecs.Resource[Tally](b.World).Ticks++ },
		"Set":        func(b *brawl) { b.SetValue(b.first(), ecs.Value(Health{-1})) },
		"Remove":     func(b *brawl) { ecs.NewAccessor[Health](b.World).Remove(b.first()) },
		"SetEnabled": func(b *brawl) { b.SetEnabled(b.first(), false) },
		"SetParent":  func(b *brawl) { _ = b.SetParent(b.first(), b.last()) },
		"Link":       func(b *brawl) { ecs.RelationOf[Likes](b.World).Link(b.first(), b.last(), Likes{}) },
		"Shrink":     func(b *brawl) { b.Shrink() },
		"Configure":  func(b *brawl) { b.configure((*ecs.Pool).Configure, lower) },
		"Tune":       func(b *brawl) { b.configure((*ecs.Pool).Tune, lower) },
		"local Set":  func(b *brawl) { b.SetValue(b.first(), ecs.Value(Selected{})) },
		"Unlink":     func(b *brawl) { ecs.RelationOf[Likes](b.World).Unlink(b.anchor, b.anchor) },
		"Send":       func(b *brawl) { ecs.EventsOf[Blast](b.World).Send(Blast{1}) },
		"Skip":       func(b *brawl) { b.blasts.Skip() },
	} {
		extra := func(b *brawl, tick uint64) {
			if tick%10 == 0 && tick > 0 {
				call(b)
			}
		}
		for seed := range uint64(2) {
			with := brawlWith(seed, pools.Config{}, extra)
			if err := playMatch(seed, with, brawlWith(seed, pools.Config{}, nil)); !strings.Contains(fmt.Sprint(err), "gave another result") {
				t.Errorf("%s by one peer, seed %d: got %v", name, seed, err)
			}
			if err := playMatch(seed, with, brawlWith(seed, pools.Config{Warm: 24}, extra)); err != nil {
				t.Errorf("%s by both peers, seed %d: %v", name, seed, err)
			}
		}
	}
}

func TestWhatPeersMayDoDifferently(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2)) // not rolled back, so a replay makes other calls too
	for name, call := range map[string]func(*brawl){
		"Warm":    func(b *brawl) { b.configure((*ecs.Pool).Configure, func(c *pools.Config) { c.Warm = dice.IntN(25) }) },
		"MaxIdle": func(b *brawl) { b.configure((*ecs.Pool).Tune, func(c *pools.Config) { c.MaxIdle = dice.IntN(4) }) },
		"WarmUp":  func(b *brawl) { b.pools[dice.IntN(3)].WarmUp(dice.IntN(24)) },
		"Trim":    func(b *brawl) { b.pools[dice.IntN(3)].Trim(dice.IntN(3)) },
		"Reserve": func(b *brawl) {
			ok(t, ecs.NewAccessor[Burning](b.World).Reserve(b.pools[dice.IntN(3)], dice.IntN(99)))
			ok(t, ecs.NewAccessor[Selected](b.World).Reserve(b.pools[0], 9))
			ecs.EventsOf[Blast](b.World).Reserve(dice.IntN(99))
			ecs.RelationOf[Likes](b.World).Reserve(dice.IntN(99))
		},
		"readers": func(b *brawl) { ecs.EventsOf[Blast](b.World).NewReader(fmt.Sprint(dice.Uint64())) },
		"watchers and queries": func(b *brawl) {
			for range ecs.NewWatcher[Health](b.World, ecs.Without[Likes]()).Changes() {
			}
		},
		"local state": func(b *brawl) {
			ecs.Resource[components.Camera](b.World).X++
			ecs.NewAccessor[Hovered](b.World).Set(b.first(), Hovered{})
			ecs.NewAccessor[Hovered](b.World).Remove(b.last())
			ecs.RelationOf[Selected](b.World).Link(b.first(), b.last(), Selected{})
			ecs.EventsOf[Selected](b.World).Send(Selected{})
		},
		"Snapshot, Save and Checksum": func(b *brawl) {
			ok(t, b.Snapshot(new(ecs.Snapshot)))
			ok(t, b.Save(io.Discard))
			b.Checksum()
		},
	} {
		for seed := range uint64(6) {
			shrink := func(b *brawl, tick uint64) {
				if tick%20 == 0 && seed%2 == 0 {
					b.Shrink()
				}
			}
			free := brawlWith(seed, pools.Config{}, func(b *brawl, tick uint64) {
				if shrink(b, tick); dice.IntN(4) == 0 {
					call(b)
				}
				for range b.Entities() { // and inside a loop, where some calls are put off
					if dice.IntN(4) == 0 && name != "Reserve" && !strings.Contains(name, "Snapshot") { // those fail in a loop
						call(b)
					}
					break
				}
			})
			if err := playMatch(seed, free, brawlWith(seed, pools.Config{Warm: int(seed)}, shrink)); err != nil {
				t.Errorf("%s, seed %d: %v", name, seed, err)
			}
		}
	}
}
