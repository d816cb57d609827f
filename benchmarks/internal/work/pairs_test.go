package work

import (
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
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

func TestTheHandWrittenGridFindsTheSameContacts(t *testing.T) {
	for name, s := range map[string]scatter{"sparse": sparse, "dense": dense} {
		ours, grid := contacts(2000, s)(), handGrid(2000, s)()
		grid.Run()
		if n := ecstest.Allocs(ours.Run); n != 0 || ours.Sum() != grid.Sum() || grid.Sum() == 0 {
			t.Errorf("%s: %d allocations and a sum of %d, want 0 and %d", name, n, ours.Sum(), grid.Sum())
		}
	}
}

func TestOurCrowdIsCrushedNoMoreThanChipmunks(t *testing.T) {
	if ours, theirs := respawnCrowd(500)().Sum(), chipmunkCrowd(500)().Sum(); ours*100 < theirs*97 || theirs == 0 {
		t.Errorf("our crowd reaches %d, and Chipmunk's %d", ours, theirs)
	}
}

func TestTheHandWrittenGridFindsTheSameNeighbours(t *testing.T) {
	ours, grid := neighbours(2000)(), handNeighbours(2000)()
	grid.Run()
	if n := ecstest.Allocs(ours.Run); n != 0 || ours.Sum() != grid.Sum() || grid.Sum() < 10*2000 {
		t.Errorf("%d allocations and a sum of %d, want 0 and %d", n, ours.Sum(), grid.Sum())
	}
}

func TestTheHandWrittenSolverPacksACrowdAsOursDoes(t *testing.T) {
	if ours, theirs := respawnCrowd(500)().Sum(), handCrowd(500)().Sum(); ours*100 < theirs*97 || theirs*100 < ours*90 {
		t.Errorf("our crowd reaches %d, and the hand-written one %d", ours, theirs)
	}
}

func TestMostCharactersAreOnTheGroundAndNoneAllocates(t *testing.T) {
	trial := characters(100)()
	if n := ecstest.Allocs(trial.Run); n != 0 || trial.Sum() < 70 || trial.Sum() == 100 {
		t.Errorf("%d allocations, and %d of 100 on the ground", n, trial.Sum())
	}
}

func TestACrowdOf5000OverlapsByUnderATenthOfAWidth(t *testing.T) {
	_, collisions := packedCrowd(5000)
	collisions.Update(ecs.Tick{Dt: dt}) // to see them as the step left them
	deepest := float32(0)
	for overlap := range collisions.Overlaps() {
		deepest = max(deepest, overlap.Depth)
	}
	if deepest == 0 || deepest >= 2*circleRadius/10.0 {
		t.Errorf("circles %d wide overlap by %v", 2*circleRadius, deepest)
	}
}
