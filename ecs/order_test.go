package ecs_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// The twin test looks for more of these.

func TestABatchIntoAFullPoolGetsWhatSingleSpawnsWould(t *testing.T) {
	full := func() (*ecs.World, *ecs.Pool, []ecs.Entity) {
		return fleet(t, 4, pools.Config{Max: 4, Overflow: pools.EvictOldest})
	}
	onceHadAParent := func(w *ecs.World, p *ecs.Pool, all []ecs.Entity) {
		w.OnParent(func(_, _, _ ecs.Entity) {})
		ok(t, w.SetParent(all[2], all[1]))
		ok(t, w.SetParent(all[2], ecs.Entity{}))
	}
	for name, differ := range map[string]func(*ecs.World, *ecs.Pool, []ecs.Entity){
		"nothing":     func(*ecs.World, *ecs.Pool, []ecs.Entity) {},
		"OnSpawn":     func(_ *ecs.World, p *ecs.Pool, _ []ecs.Entity) { p.OnSpawn(func(ecs.Entity) {}) },
		"OnDespawn":   func(_ *ecs.World, p *ecs.Pool, _ []ecs.Entity) { p.OnDespawn(func(ecs.Entity) {}) },
		"TrackLeaks":  func(_ *ecs.World, p *ecs.Pool, _ []ecs.Entity) { p.TrackLeaks(twinLeaks) },
		"a past link": onceHadAParent,
		"a load": func(w *ecs.World, p *ecs.Pool, all []ecs.Entity) {
			onceHadAParent(w, p, all)
			ok(t, load(w, saved(t, w)))
		},
		"a local link": func(w *ecs.World, _ *ecs.Pool, all []ecs.Entity) {
			ecs.Register[localLink](w, ecs.Local())
			ecs.RelationOf[localLink](w).Link(all[1], all[2], localLink{})
		},
	} {
		for _, n := range []int{3, 4, 11} {
			t.Run(fmt.Sprint(name, " ", n), func(t *testing.T) {
				singly, pool, _ := full()
				var got, want []ecs.Entity
				for i := range n {
					e, _ := ecs.NewSpawner1[Position](pool).Spawn(Position{Y: float32(i)})
					want = append(want, e)
				}
				w, p, all := full()
				differ(w, p, all)
				ecs.NewSpawner1[Position](p).SpawnBatch(n, func(born []ecs.Entity, at []Position) {
					for i, e := range born {
						at[i].Y, got = float32(len(got)), append(got, e)
					}
				})
				sameList(t, got, want...)
				sameList(t, slices.Collect(w.Entities()), slices.Collect(singly.Entities())...)
				equal(t, "Checksum", w.Checksum(), singly.Checksum())
			})
		}
	}
}

func TestAnEvictingBatchAllocatesNothing(t *testing.T) {
	_, p, _ := fleet(t, 300, pools.Config{Warm: 300, Max: 300, Overflow: pools.EvictOldest})
	s := ecs.NewSpawner1[Position](p)
	noAllocs(t, func() { s.SpawnBatch(1000, func([]ecs.Entity, []Position) {}) })
	equal(t, "evicted", p.Stats().Evicted, 1000)
}

func TestHandlesAfterAClearInALoopDoNotDependOnWarm(t *testing.T) {
	next := func(warm int) ecs.Entity {
		w, p, ships := fleet(t, 16, pools.Config{Warm: warm})
		rocks := newPool(t, w, "rock", ecs.Prefab{ecs.Value(Odd{})}, pools.Config{Warm: warm})
		ecs.NewAccessor[Health](w).Set(ships[0], Health{})
		inLoop(w, func() {
			w.Clone(ships[0]) // its table is not the pool's, which grows only if it is cold
			rocks.Spawn()
			p.Spawn()
			w.Clear()
		})
		e, _ := p.Spawn()
		return e
	}
	equal(t, "handle", next(0), next(64))
}

func TestABulkCallOnPartOfATableMovesRowsAsALoopDoes(t *testing.T) {
	w, _, ships := fleet(t, 5, pools.Config{})
	w.SetEnabled(ships[1], false)
	ecs.NewAccessor[Health](w).SetAll(ecs.NewQuery0(w), Health{})
	sameList(t, visited(ecs.NewQuery1[Health](w).All()), ships[0], ships[2], ships[3], ships[4])
}

type (
	apple struct{}
	mango struct{}
	zebra struct{}
)

// fruitOrder returns all that goes by the names of T and mango. T gets its save
// name at one of three moments, and the world is loaded from file, if there is one.
func fruitOrder[T any](t *testing.T, moment int, file []byte) (order string, save []byte) {
	w := ecs.NewWorld()
	pin := func(now int) {
		if now == moment {
			ecs.Register[T](w, ecs.SaveAs("a"))
		}
	}
	pin(0)
	ecs.Register[mango](w, ecs.SaveAs("m"))
	note := func(name string) func(ecs.Entity) { return func(ecs.Entity) { order += name } }
	ecs.NewAccessor[mango](w).OnAdd(note("+m"))
	ecs.NewAccessor[T](w).OnAdd(note("+a"))
	ecs.NewAccessor[mango](w).OnRemove(note("-m"))
	ecs.NewAccessor[T](w).OnRemove(note("-a"))
	ecs.RelationOf[mango](w).OnUnlink(func(_, _ ecs.Entity) { order += "/m" })
	ecs.RelationOf[T](w).OnUnlink(func(_, _ ecs.Entity) { order += "/a" })
	ecs.Resource[mango](w)
	ecs.Resource[T](w)
	both := newPool(t, w, "both", ecs.Prefab{ecs.Value(mango{}), ecs.Value(*new(T))}, pools.Config{})
	w.Spawn(ecs.Value(mango{}))
	w.Spawn(ecs.Value(*new(T)))
	pin(1)
	for range w.Entities() {
		pin(2)
	}
	if save = saved(t, w); file != nil {
		ok(t, load(w, file))
	}
	order = fmt.Sprint(slices.Collect(w.Entities()), reflect.TypeOf(slices.Collect(w.Resources())[0]) == reflect.TypeFor[*T]())
	e, _ := both.Spawn()
	ecs.RelationOf[mango](w).Link(e, e, mango{})
	ecs.RelationOf[T](w).Link(e, e, *new(T))
	w.Despawn(e)
	return order, save
}

func TestOrderFollowsTheSaveName(t *testing.T) {
	const want = "[2v1 1v1] true+a+m-a-m/a/m"
	before, file := fruitOrder[apple](t, 0, nil)
	equal(t, "before the rename", before, want)
	for moment := range 3 {
		after, _ := fruitOrder[zebra](t, moment, file)
		equal(t, fmt.Sprint("with SaveAs at moment ", moment), after, want)
	}
}
