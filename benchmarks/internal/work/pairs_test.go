package work

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestPreparedPairsDoTheirWorkWithoutAllocating(t *testing.T) {
	for name, c := range map[string]struct {
		work Prepared
		sum  uint64
	}{
		"chain":         {cascade(inChain, 1000), 0},
		"ring":          {cascade(inRing, 1000), 0},
		"star":          {cascade(inStar, 1000), 0},
		"quiet watcher": {watching(1000, 0), 0},
		"busy watcher":  {watching(1000, 10), 30}, // changed, gone and new
	} {
		trial := c.work()
		for round := range 3 {
			if n := ecstest.Allocs(trial.Round); n != 0 || trial.Sum() != c.sum {
				t.Errorf("%s, round %d: %d allocations and a sum of %d, want 0 and %d", name, round, n, trial.Sum(), c.sum)
			}
		}
	}
}
