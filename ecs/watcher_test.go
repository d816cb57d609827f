package ecs_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// reports lists a watcher's changes, each as "old>new".
func reports[T any](w *ecs.Watcher[T]) (list []string) {
	text := func(v *T) string {
		if v == nil {
			return ""
		}
		return fmt.Sprint(*v)
	}
	for _, c := range w.Changes() {
		list = append(list, text(c.Old)+">"+text(c.New))
	}
	return list
}

// watched is a fleet, with a watcher that has reported all of it.
func watched(t *testing.T, n int, options ...ecs.QueryOption) (*ecs.World, *ecs.Pool, []ecs.Entity, *ecs.Watcher[Position]) {
	w, p, e := fleet(t, n, pools.Config{Warm: n, Max: n, Overflow: pools.EvictOldest})
	watcher := ecs.NewWatcher[Position](w, options...)
	sameList(t, visited(watcher.Changes()), e...)
	return w, p, e, watcher
}

func TestAWatcherSeesAnyWriteThatChangesTheBits(t *testing.T) {
	w, _, e, watcher := watched(t, 4)
	positions := ecs.NewAccessor[Position](w)
	positions.Get(e[0]).Y = float32(math.Copysign(0, -1))
	positions.Set(e[1], Position{X: 1})
	ecs.NewQuery1[Position](w).Chunks(func(_ []ecs.Entity, at []Position) { at[3].Y = float32(math.NaN()) })
	sameList(t, reports(watcher), "{0 0}>{0 -0}", "{3 0}>{3 NaN}")
	sameList(t, reports(watcher))
}

func TestAWatcherIgnoresMovedRowsAndWhatCameAndWent(t *testing.T) {
	w, _, e, watcher := watched(t, 3)
	ecs.NewAccessor[Health](w).Set(e[0], Health{})
	w.Despawn(w.Spawn(moving...))
	w.SetEnabled(e[1], false)
	w.SetEnabled(e[1], true)
	w.Shrink()
	sameList(t, reports(watcher))
	ecs.NewAccessor[Health](w).Set(e[1], Health{})
	ecs.NewAccessor[Position](w).Get(e[1]).Y = 1
	sameList(t, reports(watcher), "{1 0}>{1 1}")
}

func TestAllThatHaveGoneComeBeforeAnyThatAreNew(t *testing.T) {
	w, p, e, watcher := watched(t, 5, ecs.Without[Frozen]())
	all := ecs.NewWatcher[Position](w, ecs.IncludeDisabled())
	reports(all)
	heir, _ := p.Spawn()
	w.SetEnabled(e[1], false)
	ecs.NewAccessor[Frozen](w).Set(e[2], Frozen{})
	ecs.NewAccessor[Position](w).Remove(e[3])
	got := visited(watcher.Changes())
	sameSet(t, got[:4], e[:4]...)
	sameList(t, got[4:], heir)
	sameSet(t, visited(all.Changes()), e[0], e[3], heir)
	w.Clear()
	p.Trim(0)
	w.Shrink()
	sameSet(t, visited(watcher.Changes()), e[4], heir)
}

func TestAWatcherOfATagOrSpareSeesItComeAndGo(t *testing.T) {
	for _, prefab := range []ecs.Prefab{moving, {ecs.Spare[Frozen]()}} {
		w := ecs.NewWorld()
		e, _ := newPool(t, w, "ice", prefab, pools.Config{}).Spawn()
		watcher, frozen := ecs.NewWatcher[Frozen](w), ecs.NewAccessor[Frozen](w)
		sameList(t, reports(watcher))
		frozen.Set(e, Frozen{})
		sameList(t, reports(watcher), ">{}")
		frozen.Remove(e)
		sameList(t, reports(watcher), "{}>")
	}
}

func TestAWatcherFollowsTheBuffersOfATypeWithCopyFrom(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(ecs.Value(Trail{Points: []int{1}, Seen: map[int]bool{1: true}}))
	watcher, trails := ecs.NewWatcher[Trail](w), ecs.NewAccessor[Trail](w)
	reports(watcher)
	trails.Get(e).Points[0] = 2
	sameList(t, reports(watcher), "{[1] map[1:true]}>{[2] map[1:true]}")
	ecs.NewAccessor[Frozen](w).Set(e, Frozen{})
	sameList(t, reports(watcher))
	trails.Get(e).Seen[1] = false
	sameList(t, reports(watcher), "{[2] map[1:true]}>{[2] map[1:false]}")
}

func TestWhatABreakOrPanicLeavesComesAtTheNextCall(t *testing.T) {
	w, p, e, watcher := watched(t, 4)
	heir, _ := p.Spawn()
	w.Despawn(e[1])
	ecs.NewAccessor[Position](w).Get(e[2]).Y = 1
	var got []ecs.Entity
	panics(t, func() {
		for changed := range watcher.Changes() {
			got = append(got, changed)
			equal(t, "it is a loop", errors.Is(w.Snapshot(new(ecs.Snapshot)), ecs.ErrInLoop), true)
			reports(watcher)
		}
	}, "already in a loop")
	for range 5 {
		for changed := range watcher.Changes() {
			got = append(got, changed)
			break
		}
	}
	sameSet(t, got, e[0], e[1], e[2], heir)
}

func TestAWatcherInALoopOrHookSeesWhatAQueryWould(t *testing.T) {
	w, p, e, watcher := watched(t, 3)
	inLoop(w, func() {
		p.Spawn()
		w.SetEnabled(e[1], false)
		sameList(t, reports(watcher), "{0 0}>")
	})
	sameList(t, reports(watcher), "{1 0}>", ">{0 0}")
	var inHook []string
	p.OnDespawn(func(ecs.Entity) { inHook = reports(watcher) })
	w.Despawn(e[2])
	sameList(t, append(inHook, reports(watcher)...), "{2 0}>")
}

func TestAfterARestoreOrLoadAWatcherReportsJustWhatDiffers(t *testing.T) {
	w, _, e, watcher := watched(t, 3)
	var snapshot ecs.Snapshot
	ok(t, w.Snapshot(&snapshot))
	file := saved(t, w)
	for _, back := range []func() error{func() error { return w.Restore(&snapshot) }, func() error { return load(w, file) }} {
		ecs.NewAccessor[Velocity](w).Get(e[0]).X++
		ok(t, back())
		sameList(t, reports(watcher))
		w.Despawn(e[0])
		ecs.NewAccessor[Position](w).Get(e[1]).Y = 1
		w.Spawn(ecs.Value(Position{X: 7}))
		reports(watcher)
		ok(t, back())
		sameList(t, reports(watcher), "{7 0}>", ">{0 0}", "{1 1}>{1 0}")
	}
}

func TestAWatcherOfAWarmPoolAllocatesNothing(t *testing.T) {
	w, p, _ := fleet(t, 0, pools.Config{Warm: 500, Max: 500, Overflow: pools.EvictOldest})
	watcher, count := ecs.NewWatcher[Position](w), 0
	noAllocs(t, func() {
		for range 3 {
			for range 500 {
				p.Spawn()
			}
			for range watcher.Changes() {
				count++
			}
		}
	})
	equal(t, "changes", count, 2500)
}

func TestAWatcherOfAWarmPoolHasBuffersAsLargeAsThePrefabs(t *testing.T) {
	w := ecs.NewWorld()
	p := newPool(t, w, "comet", ecs.Prefab{ecs.Value(Trail{Points: []int{1, 2}})}, pools.Config{Warm: 100, Max: 100})
	watcher, s, reports := ecs.NewWatcher[Trail](w), ecs.NewSpawner1[Trail](p), 0
	noAllocs(t, func() {
		for range 2 {
			p.Clear()
			s.SpawnBatch(100, nil)
			for range watcher.Changes() {
				reports++
			}
		}
	})
	equal(t, "reports", reports, 300)
}
