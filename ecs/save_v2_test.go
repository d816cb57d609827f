package ecs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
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
