package ecs_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// newLinkedGame uses the state that format 2 added: spares, links and disabled
// entities. The fixture's log depends on every step of it.
func newLinkedGame(t testing.TB) *game {
	w := ecs.NewWorld()
	g := &game{World: w, schedule: ecs.NewSchedule(w, time.Second)}
	g.sparks = newPool(t, w, "spark", ecs.Prefab{ecs.Value(Health{}), ecs.Spare[Label](), ecs.Spare[Frozen]()}, pools.Config{Warm: 4, Max: 14, Overflow: pools.EvictOldest})
	likes, trails, needs := ecs.RelationOf[Likes](w), ecs.RelationOf[Trail](w, ecs.Exclusive()), ecs.RelationOf[Needs](w, ecs.DespawnWithTarget())
	labels, frozen, odd := ecs.NewAccessor[Label](w), ecs.NewAccessor[Frozen](w), ecs.NewAccessor[Odd](w)
	q, dice := ecs.NewQuery1[Health](w), rand.New(&ecs.Resource[Dice](w).State)
	g.schedule.Add("play", ecs.SystemFunc(func(tick ecs.Tick) {
		g.sparks.Spawn()
		all := slices.Collect(w.Entities())
		fmt.Fprintln(&g.log, tick.N, visited(q.All()))
		for _, e := range all {
			fmt.Fprint(&g.log, e, w.Enabled(e), " ", componentsText(w, e), visited(likes.Sources(e)), visited(needs.Targets(e)), trails.Get(e, trails.Target(e)))
			for target, like := range likes.Targets(e) {
				fmt.Fprint(&g.log, " ", target, *like)
			}
			fmt.Fprintln(&g.log)
		}
		for e, row := range q.All() {
			row.Get().Points++
			other, n := all[dice.Uint64()%uint64(len(all))], int(dice.Uint64()%100)
			likes.Link(e, other, Likes{n})
			[]func(){
				func() { w.Clone(e) },
				func() { w.SetEnabled(other, !w.Enabled(other)) },
				func() { labels.Set(e, Label{fmt.Sprint(n)}) },
				func() { _ = frozen.Remove(e) || frozen.Set(e, Frozen{}) },
				func() { odd.Set(other, Odd{E: int32(n)}) },
				func() { trails.Link(e, other, Trail{Points: []int{n, 1}}) },
				func() { needs.Link(e, other, Needs{}) },
				func() { likes.Unlink(e, likes.Target(e)) },
			}[n%8]()
		}
	}))
	return g
}

func TestTheFutureOfLinksAndDisabledEntitiesRepeats(t *testing.T) {
	g, snapshot := newLinkedGame(t), new(ecs.Snapshot)
	for range 10 {
		ok(t, g.Snapshot(snapshot))
		file, want := saved(t, g.World), g.play(15)
		fresh := newLinkedGame(t)
		ok(t, load(fresh.World, file))
		equal(t, "saved again", bytes.Equal(saved(t, fresh.World), file), true)
		equal(t, "after a load", fresh.play(15), want)
		g.Shrink()
		ok(t, g.Restore(snapshot))
		equal(t, "after a restore", g.play(15), want)
		ok(t, g.CheckInvariants())
	}
}

// The fixture is kept for good: it is the linked game after 41 ticks, and its log is the next ten.
func TestAVersion2SaveOpens(t *testing.T) {
	g := newLinkedGame(t)
	ok(t, g.LoadFile("testdata/game.v2"))
	ok(t, g.CheckInvariants())
	equal(t, "some are disabled", ecs.NewQuery0(g.World).Count() < g.Len(), true)
	want, err := os.ReadFile("testdata/game.v2.log")
	ok(t, err)
	equal(t, "the future", g.play(10), string(want))
}

// newPausedGame adds the state that format 3 did: a second schedule, a reader that has
// stopped, a tree that is switched off, and a save from inside a tick, which goes to file.
func newPausedGame(t testing.TB, file io.Writer) (g *game, play func(ticks int) string) {
	g = newLinkedGame(t)
	events, slow := ecs.EventsOf[Odd](g.World), ecs.NewSchedule(g.World, time.Second)
	stopped, level := events.NewReader("stopped"), newPool(t, g.World, "level", moving, pools.Config{})
	root, _ := level.Spawn()
	trap, _ := level.Spawn()
	ok(t, g.SetParent(trap, root))
	slow.Add("save", ecs.SystemFunc(func(tick ecs.Tick) {
		events.Send(Odd{E: int32(tick.N)})
		if g.SetTreeEnabled(root, tick.N%7 > 3); tick.N == 1403 {
			ok(t, g.Save(file))
		}
	}))
	slow.Add("report", ecs.Every(2, ecs.SystemFunc(func(tick ecs.Tick) {
		fmt.Fprintln(&g.log, "slow", tick.N, stopped.Missed(), g.Enabled(trap))
	})))
	return g, func(ticks int) string {
		for g.log.Reset(); ticks > 0; ticks-- {
			g.schedule.Tick()
			slow.Tick()
		}
		return g.log.String()
	}
}

// The fixture is kept for good: it is the paused game in tick 1403, and its log is the next ten of each schedule.
func TestAVersion3SaveOpens(t *testing.T) {
	g, play := newPausedGame(t, io.Discard)
	ok(t, g.LoadFile("testdata/game.v3"))
	ok(t, g.CheckInvariants())
	want, err := os.ReadFile("testdata/game.v3.log")
	ok(t, err)
	finished, future, _ := strings.Cut(play(10), "\n")
	equal(t, "the rest of that tick comes first", strings.HasPrefix(finished, "slow 1403 "), true)
	equal(t, "the future", future, string(want))
}
