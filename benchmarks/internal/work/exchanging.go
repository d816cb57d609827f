package work

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/respawn-ecs/respawn/ecs"
)

// exchanging returns the workloads that swap one component for two, and back.
func exchanging() []Workload {
	return []Workload{{Name: "Edit: add two, remove one", Sides: sides{both(ourExchanges), both(arkExchanges)}}}
}

type smoke = pad[[7]int]

func ourExchanges(n int) cycle {
	w := newOurs(prefabOf(2), warm(n))
	do := ecs.NewEdit(w.World, ecs.Value(flame), ecs.Value(smoke(flame)), ecs.Lose[drift]())
	undo := ecs.NewEdit(w.World, ecs.Lose[fire](), ecs.Lose[smoke](), ecs.Value(heading))
	check(do.Reserve(w.pool, n))
	check(undo.Reserve(w.pool, n))
	handles := w.fill(n)
	each := func(edit *ecs.Edit) func() {
		return func() {
			for _, e := range handles {
				edit.Apply(e)
			}
		}
	}
	return cycle{sum: w.sum, do: each(do), undo: each(undo)}
}

func arkExchanges(n int) cycle {
	w, puff := newArks(n), smoke(flame)
	handles := w.fill(2, n)
	do := ark.NewExchange2[fire, smoke](w.World).Removes(ark.C[drift]())
	undo := ark.NewExchange1[drift](w.World).Removes(ark.C[fire](), ark.C[smoke]())
	return cycle{
		sum: w.sum,
		do: func() {
			for _, e := range handles {
				do.Exchange(e, &flame, &puff)
			}
		},
		undo: func() {
			for _, e := range handles {
				undo.Exchange(e, &heading)
			}
		},
	}
}
