package links

import (
	"math/rand/v2"
	"testing"
)

func chainOf(n uint32) *Tree {
	t := new(Tree)
	t.Fit(int(n) + 1)
	t.Start()
	for id := uint32(2); id <= n; id++ {
		t.Attach(id, id-1)
	}
	return t
}

func TestWithinAgreesWithAPlainClimbInDeepTrees(t *testing.T) {
	const n = 1000
	tree, random := chainOf(n), rand.New(rand.NewPCG(1, 2))
	start := tree.Blank()
	tree.Snapshot(start, n+1)
	for step := range 20_000 {
		child, parent := 1+random.Uint32N(n), 1+random.Uint32N(n)
		above := parent
		for above != 0 && above != child {
			above = tree.Parent(above)
		}
		if got := tree.Within(parent, child); got != (above != 0) {
			t.Fatalf("step %d: Within(%d, %d) is %v", step, parent, child, got)
		}
		switch {
		case step%200 == 199:
			tree.Restore(start, n+1)
		case step%50 == 49:
			tree.Drop(child, 0)
		case above == 0 && step%4 == 0:
			tree.Detach(child)
			tree.Attach(child, parent)
		}
	}
}

func TestReparentingAChainTakesFewTurnsForEachEntity(t *testing.T) {
	const n = 20_000
	tree := chainOf(n)
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(n - 1) {
		child := uint32(i + 2)
		if tree.Detach(child); tree.Within(child-1, child) {
			t.Fatalf("%d is above the parent that it had", child)
		}
		tree.Attach(child, child-1)
	}
	if each := tree.paths.turns / n; each == 0 || each > 100 {
		t.Errorf("%d turns for each", each)
	}
}
