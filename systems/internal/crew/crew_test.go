package crew

import (
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

type tally []int

func (t *tally) count(from, to int) {
	for i := from; i < to; i++ {
		(*t)[i]++
	}
}

func TestEachRoundRunsOnceAndNothingIsAllocated(t *testing.T) {
	for _, colliders := range []int{0, 10_000} {
		w := ecs.NewWorld(ecs.WithWorkers(3))
		defer w.Close()
		for range colliders {
			w.Spawn(ecs.Value(components.Collider{}))
		}
		for _, c := range []*Crew[tally]{nil, New[tally](w)} {
			for _, n := range []int{0, 1, 4*Share + 1, 9 * Share} {
				rounds := make(tally, n)
				allocs := ecstest.Allocs(func() { c.Each(&rounds, n, (*tally).count) })
				if allocs != 0 || !slices.Equal(rounds, slices.Repeat(tally{1}, n)) {
					t.Errorf("%d colliders, %d rounds: %d allocations, or a round did not run once", colliders, n, allocs)
				}
			}
		}
	}
}
