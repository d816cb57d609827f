package work

import (
	"runtime"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// firstRows is Ark's default capacity. With fewer entities, the pools and Ark
// do not grow.
const firstRows = 1024

// growing returns the workloads that outgrow a new world in every round.
func growing() []Workload {
	return []Workload{
		{Name: "Grow from 1,024, singly", Allocates: InEveryRound, Sides: sides{
			afresh(func(n int) cycle { return smallOurs().singles(n) }),
			afresh(func(n int) cycle { return smallArks().singles(n) }),
		}},
		{Name: "Grow from 1,024, in a batch", Allocates: InEveryRound, Sides: sides{
			afresh(func(n int) cycle { return smallOurs().batch(n) }),
			afresh(func(n int) cycle { return smallArks().batchOfTwos(n) }),
		}},
		{Name: "World.Spawn, fresh world", Allocates: InEveryRound, Sides: sides{afresh(ourUnpooled), afresh(arkUnpooled)}},
	}
}

// afresh times the first half of a cycle, on a new one in each round. Making
// the world is not timed.
func afresh(side func(n int) cycle) func(int) Trial {
	return func(n int) Trial {
		var c cycle
		return Trial{Prepare: func() { c = side(n) }, Run: func() { c.do() }, Sum: func() uint64 { return c.sum() }}
	}
}

func smallOurs() ours { return newOurs(prefabOf(2), pools.Config{Warm: firstRows}) }

// smallArks has its table already, as a warm pool has.
func smallArks() arks {
	w := newArks(firstRows)
	w.RemoveEntity(w.fill(2, 1)[0])
	return w
}

func ourUnpooled(n int) cycle {
	w := ours{World: ecs.NewWorld()}
	return cycle{sum: w.sum, do: func() {
		for i := range n {
			at, v := launch(i)
			w.Spawn(ecs.Value(at), ecs.Value(v))
		}
	}}
}

func arkUnpooled(n int) cycle {
	w := newArks()
	m := ark.NewMap2[place, drift](w.World)
	return cycle{sum: w.sum, do: func() {
		for i := range n {
			at, v := launch(i)
			m.NewEntity(&at, &v)
		}
	}}
}

// SmallTables is how many tables [RespawnSmallTables] and [ArkSmallTables] fill.
const SmallTables = 1000

// mixOf returns the first of 11 components, and those others that the bits of
// the i-th entity's table pick. It reuses mix, since garbage would count as resident.
func mixOf[T any](mix, all []T, i int) []T {
	mix = append(mix[:0], all[0])
	for bit, c := range all[1:] {
		if i%SmallTables>>bit&1 != 0 {
			mix = append(mix, c)
		}
	}
	return mix
}

// RespawnSmallTables shares n entities among many tables. A round does nothing.
func RespawnSmallTables(n int) Trial {
	w, all := ours{World: ecs.NewWorld()}, prefabOf(11)
	var mix ecs.Prefab
	for i := range n {
		mix = mixOf(mix, all, i)
		w.Spawn(mix...)
	}
	return Trial{Run: func() { runtime.KeepAlive(w) }}
}

// ArkSmallTables is [RespawnSmallTables] for Ark, with its default capacity or another.
func ArkSmallTables(capacity ...int) func(int) Trial {
	return func(n int) Trial {
		w := newArks(capacity...)
		all := w.ids(11)
		var ids []ark.ID
		for i := range n {
			ids = mixOf(ids, all, i)
			e := w.Unsafe().NewEntity(ids...)
			for _, id := range ids {
				*(*place)(w.Unsafe().Get(e, id)) = origin // all have the same layout
			}
		}
		return Trial{Run: func() { runtime.KeepAlive(w) }}
	}
}
