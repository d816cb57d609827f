package page

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type Tally struct{ Ticks, Sum int }

// game adds its input, which is outside the world, to a sum in every tick.
type game struct {
	Rollback
	tally *Tally
	input int
}

func play(t *testing.T, ticks int) *game {
	w := ecs.NewWorld()
	g := &game{Rollback: Rollback{World: w, Schedule: ecs.NewSchedule(w, time.Second/60)}, tally: ecs.Resource[Tally](w)}
	g.Schedule.Add("tally", ecs.SystemFunc(func(ecs.Tick) { *g.tally = Tally{g.tally.Ticks + 1, g.tally.Sum + g.input} }))
	for range ticks {
		ok(t, g.Tick())
	}
	return g
}

func TestReplayRunsTheLastTicksAgainOrChangesNothing(t *testing.T) {
	for played := range 20 {
		for _, earlier := range []int{0, 1, 3, 8, 9, -1} {
			for _, n := range []int{math.MinInt, -1, 0, 1, 2, 3, 4, 7, 8, 9, 16, math.MaxInt} {
				g, what := play(t, played), fmt.Sprintf("%d ticks, Replay(%d), Replay(%d)", played, earlier, n)
				_ = g.Replay(earlier)
				g.input = 1
				want, valid := Tally{Ticks: played}, 0 <= n && n <= min(played, 8)
				if valid {
					want.Sum = n
				}
				equal(t, what+" succeeds", g.Replay(n) == nil, valid)
				equal(t, what, *g.tally, want)

				ok(t, g.Tick())
				g.input = 0
				ok(t, g.Replay(min(played+1, 8)))
				equal(t, what+", a tick and a full replay", g.tally.Ticks, played+1)
			}
		}
	}
}

func TestAReplayThatCannotRestoreChangesNothing(t *testing.T) {
	g := play(t, 10)
	g.World.Spawn(ecs.Value(Health{}))
	for range ecs.NewQuery1[Health](g.World).All() {
		equal(t, "it fails in a loop", g.Replay(3) != nil, true)
	}
	g.input = 1
	ok(t, g.Replay(8))
	equal(t, "the next replay", *g.tally, Tally{10, 8})
}

func TestTheDiceAndTheRegisteredTypesSurviveASave(t *testing.T) {
	old, w := ecs.NewWorld(), ecs.NewWorld()
	registerTypes(old)
	registerTypes(w)
	oldDice, dice := newDice(old, 1), newDice(w, 2)
	e := old.Spawn(ecs.Value(Health{7}), ecs.Value(Sound{func() {}}))
	var save bytes.Buffer
	ok(t, old.Save(&save))
	ok(t, w.Load(&save))
	equal(t, "the next roll", dice.Uint64(), oldDice.Uint64())
	equal(t, "health", *ecs.NewAccessor[Health](w).Get(e), Health{7})
}

func TestARollbackLeavesTheCameraAlone(t *testing.T) {
	g := play(t, 3)
	camera, before := newCamera(g.World), g.World.Checksum()
	camera.X = 5
	ok(t, g.Replay(3))
	equal(t, "camera", camera.X, 5)
	equal(t, "checksum", g.World.Checksum(), before)
}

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
	dice, inputs, tally := newDice(w, seed), ecs.Resource[Inputs](w), ecs.Resource[Tally](w)
	all, burning := ecs.NewQuery1[Health](w), ecs.NewAccessor[Burning](w)
	s.Add("brawl", ecs.SystemFunc(func(t ecs.Tick) {
		if extra != nil {
			extra(b, t.N)
		}
		for blast := range b.blasts.All() {
			tally.Sum += blast.Force
		}
		for player, input := range inputs {
			if input.Fire {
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
				ecs.EventsOf[Effect](w).Send(Effect{int(t.N)<<16 | int(e.Index())})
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

type setUp = func(*ecs.World, *ecs.Schedule)

func brawlWith(seed uint64, c pools.Config, extra func(*brawl, uint64)) setUp {
	return func(w *ecs.World, s *ecs.Schedule) { newBrawl(w, s, seed, c, extra) }
}

func TestTheGamesAreDeterministic(t *testing.T) {
	checkGame(t, duel)
	checkGame(t, brawlWith(1, pools.Config{}, nil))
}

// match is two peers and the effects that each has played.
type match struct {
	peers  [2]*Peer
	played [2][]Effect
}

// playMatch plays until both peers have confirmed some ticks, on links that depend on the seed.
func playMatch(seed uint64, ticks int, games ...setUp) (*match, error) {
	m, dice := new(match), rand.New(rand.NewPCG(seed, 1))
	var links [2]*Link
	for i := range links {
		m.peers[i] = NewPeer(i, games[i], func(e Effect) { m.played[i] = append(m.played[i], e) })
		links[i] = &Link{Dice: dice, Loss: float64(seed%4) / 5, Late: float64(seed%5) / 5}
	}
	for frame := 0; min(m.peers[0].confirmed, m.peers[1].confirmed) < ticks; frame++ {
		if frame > 100*ticks {
			return m, fmt.Errorf("the peers are stuck")
		}
		if err := playFrame(m.peers, links, Inputs{{dice.IntN(3) == 0}, {dice.IntN(3) == 0}}); err != nil {
			return m, err
		}
	}
	return m, nil
}

func TestPeersAgreeWithAStraightRunAndPlayEachEffectOnce(t *testing.T) {
	replayed := 0
	for seed := range uint64(60) {
		for _, game := range []setUp{duel, brawlWith(seed, pools.Config{}, nil)} {
			counted := func(w *ecs.World, s *ecs.Schedule) {
				game(w, s)
				s.Add("count", ecs.SystemFunc(func(ecs.Tick) { replayed++ }))
			}
			m, err := playMatch(seed, 80, counted, counted)
			ok(t, err)
			for i, p := range m.peers {
				replayed -= p.now
				w := ecs.NewWorld() // with no Peer and no rollback
				ecs.Register[Effect](w, ecs.Local())
				s, reader := ecs.NewSchedule(w, time.Second/60), ecs.EventsOf[Effect](w).NewReader("test")
				game(w, s)
				for tick := range p.confirmed {
					*ecs.Resource[Inputs](w) = Inputs{m.peers[0].known[0][tick], m.peers[1].known[1][tick]}
					s.TickFunc(func(string) {
						equal(t, fmt.Sprintf("seed %d, peer %d, tick %d agrees", seed, i, tick), maps.Equal(p.records[tick].sums, checksums(w)), true)
					})
				}
				want := slices.Collect(reader.All())
				equal(t, fmt.Sprintf("seed %d, peer %d played the effects", seed, i), len(want) > 0 && slices.Equal(m.played[i], want), true)
			}
		}
	}
	equal(t, "many ticks were replayed", replayed > 10_000, true)
}

func TestADesyncIsNamedByType(t *testing.T) {
	for seed := range uint64(40) {
		games := []setUp{duel, duel}
		games[seed/20] = func(w *ecs.World, s *ecs.Schedule) {
			duel(w, s)
			s.Add("bug", ecs.SystemFunc(func(t ecs.Tick) {
				for _, row := range ecs.NewQuery1[Health](w).All() {
					if t.N == 30 {
						row.Get().Points++
					}
				}
			}))
		}
		_, err := playMatch(seed, 120, games...)
		var tick int
		var name string
		if _, scan := fmt.Sscanf(fmt.Sprint(err), "by tick %d the peers differ in [%q]", &tick, &name); scan != nil || tick < 30 || !strings.HasSuffix(name, "page.Health") {
			t.Fatalf("seed %d: got %v", seed, err)
		}
	}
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
		for seed := range uint64(5) {
			with := brawlWith(seed, pools.Config{}, extra)
			if _, err := playMatch(seed, 90, with, brawlWith(seed, pools.Config{}, nil)); !strings.Contains(fmt.Sprint(err), "differ") {
				t.Errorf("%s by one peer, seed %d: got %v", name, seed, err)
			}
			if _, err := playMatch(seed, 90, with, brawlWith(seed, pools.Config{Warm: 24}, extra)); err != nil {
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
			newCamera(b.World).X++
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
		for seed := range uint64(20) {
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
			if _, err := playMatch(seed, 90, free, brawlWith(seed, pools.Config{Warm: int(seed)}, shrink)); err != nil {
				t.Errorf("%s, seed %d: %v", name, seed, err)
			}
		}
	}
}

func TestWhatShowsOnlyWhenItHasAnEffect(t *testing.T) {
	var sums [2]uint64
	for i := range sums {
		w := ecs.NewWorld()
		p, err := ecs.NewPool(w, "ship", ecs.Prefab{ecs.Value(Health{})}, pools.Config{})
		ok(t, err)
		var e [4]ecs.Entity
		for j := range e {
			e[j], _ = p.Spawn()
		}
		w.Despawn(e[i]) // so the rows and the free IDs are in another order
		w.Despawn(e[1-i])
		ecs.EventsOf[Blast](w).NewReader("test")
		ecs.EventsOf[Blast](w).Send(Blast{i})
		sums[i] = w.Checksum()
	}
	equal(t, "checksum", sums[0], sums[1])
}

func TestARollbackUndoesAShrinkBetweenTicks(t *testing.T) {
	next := func(shrink bool, replay int) ecs.Entity {
		g := play(t, 0)
		a, b := g.World.Spawn(), g.World.Spawn()
		g.World.Despawn(a)
		g.World.Despawn(b)
		if ok(t, g.Tick()); shrink {
			g.World.Shrink()
		}
		ok(t, g.Tick())
		ok(t, g.Replay(replay))
		return g.World.Spawn()
	}
	equal(t, "Shrink changes the next handle", next(true, 0) != next(false, 0), true)
	equal(t, "the next handle after a rollback", next(true, 2), next(false, 0))
}

func TestASavedGameResumes(t *testing.T) {
	old := ecs.NewWorld()
	registerTypes(old)
	e := old.Spawn(ecs.Value(Health{7}))
	ok(t, saveGame(old))
	w, err := resumeGame(registerTypes)
	ok(t, err)
	equal(t, "health", *ecs.NewAccessor[Health](w).Get(e), Health{7})
}
