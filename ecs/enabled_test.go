package ecs_test

import (
	"bytes"
	"slices"
	"testing"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

// expectEnabled checks what every kind of loop over Position sees, and the invariants.
func expectEnabled(t *testing.T, w *ecs.World, want ...ecs.Entity) {
	t.Helper()
	q := ecs.NewQuery1[Position](w)
	var chunks, parallel []ecs.Entity
	q.Chunks(func(e []ecs.Entity, _ []Position) { chunks = append(chunks, e...) })
	q.ParallelChunks(func(e []ecs.Entity, _ []Position) { parallel = append(parallel, e...) })
	for _, got := range [][]ecs.Entity{visited(q.All()), chunks, parallel} {
		sameSet(t, got, want...)
	}
	equal(t, "Count", q.Count(), len(want))
	ok(t, w.CheckInvariants())
}

func TestADisabledEntityIsHiddenFromQueriesAndNothingElse(t *testing.T) {
	w, p, e := fleet(t, 3, pools.Config{})
	likes := ecs.RelationOf[Likes](w)
	likes.Link(e[0], e[1], Likes{})
	ok(t, w.SetParent(e[1], e[0]))
	ok(t, w.SetParent(e[2], e[1]))
	equal(t, "SetEnabled, twice", [2]bool{w.SetEnabled(e[1], false), w.SetEnabled(e[1], false)}, [2]bool{true, true})
	ecs.NewAccessor[Health](w).Set(e[1], Health{})
	w.Shrink()
	w.Arche(func(*arche.World) {})
	expectEnabled(t, w, e[0], e[2])
	sameSet(t, visited(ecs.NewQuery1[Position](w, ecs.IncludeDisabled()).All()), e...)
	equal(t, "state", [4]any{w.Alive(e[1]), w.Enabled(e[1]), w.PoolOf(e[1]), p.Stats().Live}, [4]any{true, false, p, 3})
	equal(t, "value", ecs.NewAccessor[Position](w).Get(e[1]).X, 1)
	sameList(t, slices.AppendSeq(visited(likes.Targets(e[0])), w.Children(e[0])), e[1], e[1])
	w.SetEnabled(e[1], true)
	expectEnabled(t, w, e...)
	w.Despawn(e[2])
	equal(t, "the dead", w.SetEnabled(e[2], true) || w.Enabled(e[2]) || w.Enabled(ecs.Entity{}), false)
}

func TestEveryDeathReachesTheDisabledAndTheirHeirsAreEnabled(t *testing.T) {
	for name, kill := range map[string]func(w *ecs.World, p *ecs.Pool, e []ecs.Entity){
		"Despawn":     func(w *ecs.World, _ *ecs.Pool, e []ecs.Entity) { w.Despawn(e[1]); w.Despawn(e[0]) },
		"eviction":    func(_ *ecs.World, p *ecs.Pool, _ []ecs.Entity) { p.Spawn(); p.Spawn() },
		"pool Clear":  func(_ *ecs.World, p *ecs.Pool, _ []ecs.Entity) { p.Clear() },
		"world Clear": func(w *ecs.World, _ *ecs.Pool, _ []ecs.Entity) { w.Clear() },
		"a parent":    func(w *ecs.World, _ *ecs.Pool, e []ecs.Entity) { ok(t, w.SetParent(e[0], e[1])); w.Despawn(e[1]) },
		"DespawnAll": func(w *ecs.World, _ *ecs.Pool, _ []ecs.Entity) {
			w.DespawnAll(ecs.NewQuery1[Velocity](w, ecs.IncludeDisabled()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			for variant := range 4 {
				w, p, e := fleet(t, 2, pools.Config{Warm: 2, Max: 2, Overflow: pools.EvictOldest})
				w.SetEnabled(e[0], false)
				w.SetEnabled(e[1], false)
				if variant&1 != 0 {
					p.OnDespawn(func(dying ecs.Entity) { equal(t, "SetEnabled on the dying", w.SetEnabled(dying, true), false) })
				}
				replace := func() {
					kill(w, p, e)
					equal(t, "alive", w.Alive(e[0]) || w.Alive(e[1]), false)
					e[0], _ = p.Spawn()
					e[1], _ = p.Spawn()
				}
				if variant&2 == 0 {
					replace()
				} else {
					for range w.Components(w.Spawn(ecs.Value(Health{}))) {
						replace()
					}
				}
				expectEnabled(t, w, e...)
			}
		})
	}
}

func TestInALoopQueriesSeeTheLastSwitchAfterItEnds(t *testing.T) {
	w, p, e := fleet(t, 4, pools.Config{})
	w.SetEnabled(e[3], false)
	q := ecs.NewQuery1[Position](w)
	var late ecs.Entity
	panics(t, func() {
		w.Guard(func() {
			inLoop(w, func() {
				w.SetEnabled(e[0], false)
				w.SetEnabled(e[0], true)
				w.SetEnabled(e[1], false)
				ecs.NewAccessor[Health](w).Set(e[1], Health{})
				w.SetEnabled(e[3], true)
				late, _ = p.Spawn()
				w.SetEnabled(late, false)
				equal(t, "Enabled", [3]bool{w.Enabled(e[1]), w.Enabled(e[3]), w.Enabled(late)}, [3]bool{1: true})
				sameList(t, visited(q.All()), e[:3]...)
				panic("cut short")
			})
		})
	}, "cut short")
	expectEnabled(t, w, e[0], e[2], e[3])
}

func TestBulkCallsSkipTheDisabledOrLeaveThemSo(t *testing.T) {
	w, _, e := fleet(t, 3, pools.Config{})
	health, some, all := ecs.NewAccessor[Health](w), ecs.NewQuery0(w), ecs.NewQuery0(w, ecs.IncludeDisabled())
	w.SetEnabled(e[1], false)
	for _, step := range []struct {
		call func()
		want [2]bool
	}{
		{func() { health.SetAll(some, Health{}) }, [2]bool{true, false}},
		{func() { health.SetAll(all, Health{}) }, [2]bool{true, true}},
		{func() { health.RemoveAll(some) }, [2]bool{false, true}},
		{func() { health.RemoveAll(all) }, [2]bool{}},
	} {
		step.call()
		equal(t, "Has", [2]bool{health.Has(e[0]), health.Has(e[1])}, step.want)
		expectEnabled(t, w, e[0], e[2])
	}
	w.DespawnAll(some)
	sameList(t, slices.Collect(w.Entities()), e[1])
}

func TestSnapshotsAndSavesKeepWhoIsDisabled(t *testing.T) {
	w, _, e := fleet(t, 9, pools.Config{})
	var before, after ecs.Snapshot
	ok(t, w.Snapshot(&before))
	w.SetEnabled(e[8], false)
	ok(t, w.Snapshot(&after))
	file := saved(t, w)
	ok(t, w.Restore(&before))
	expectEnabled(t, w, e...)
	w.Shrink()
	ok(t, w.Restore(&after))
	expectEnabled(t, w, e[:8]...)
	fresh, _, _ := fleet(t, 0, pools.Config{})
	ok(t, load(fresh, file))
	for _, length := range []int{1, 3} {
		fails(t, load(fresh, ecs.Rewrite(file, func(s *savefile.World) { s.Tables[0].Disabled.Bytes = make([]byte, length) })), "corrupt", "disabled")
	}
	expectEnabled(t, fresh, e[:8]...)
	equal(t, "saved again", bytes.Equal(saved(t, fresh), file), true)
}

func TestWithDisablingNoSwitchAllocates(t *testing.T) {
	w, p, e := fleet(t, 100, pools.Config{Warm: 100, Max: 100, Overflow: pools.EvictOldest}, ecs.WithDisabling())
	q, frozen := ecs.NewQuery1[Position](w, ecs.IncludeDisabled()), ecs.NewAccessor[Frozen](w)
	w.Shrink()
	ok(t, frozen.Reserve(p, 1))
	noAllocs(t, func() {
		w.SetEnabled(e[0], false)
		frozen.Set(e[0], Frozen{})
		for each := range q.All() {
			w.SetEnabled(each, !w.Enabled(each))
		}
		for range q.All() {
			for range 100 {
				heir, _ := p.Spawn()
				w.SetEnabled(heir, false)
			}
		}
	})
	expectEnabled(t, w)
}

func TestSetTreeEnabledReachesEveryDescendantAndNoOtherRelative(t *testing.T) {
	w, p, e := fleet(t, 6, pools.Config{}, ecs.WithDisabling())
	equal(t, "with no hierarchy", w.SetTreeEnabled(e[0], false), true)
	expectEnabled(t, w, e[1:]...)
	w.SetEnabled(e[0], true)
	for child, parent := range []int{1: 0, 2: 1, 3: 2, 4: 1, 5: 0} {
		if child > 0 {
			ok(t, w.SetParent(e[child], e[parent]))
		}
	}
	equal(t, "allocations", ecstest.Allocs(func() { w.SetTreeEnabled(e[1], false) }), 0)
	expectEnabled(t, w, e[0], e[5])

	var late ecs.Entity
	for range w.Children(e[2]) {
		late, _ = p.Spawn()
		ok(t, w.SetParent(late, e[3]))
		w.SetTreeEnabled(e[1], true)
		w.SetTreeEnabled(e[2], false)
	}
	expectEnabled(t, w, e[0], e[1], e[4], e[5])
	w.Despawn(e[2])
	equal(t, "the dead", w.SetTreeEnabled(late, true) || w.SetTreeEnabled(ecs.Entity{}, true), false)
}
