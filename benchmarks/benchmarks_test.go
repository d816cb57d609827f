package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestEverySideComputesTheSame(t *testing.T) {
	for _, w := range work.All() {
		if err := w.Check(1000); err != nil {
			t.Error(err)
		}
	}
	var sums []uint64
	for _, side := range frameSides {
		trial := side.setup(1000)
		for range 150 {
			trial.Run()
		}
		if sums = append(sums, trial.Sum()); trial.Sum() != sums[0] {
			t.Errorf("%s differs after 150 ticks", side.name)
		}
	}
}

func TestNoWorkloadAllocatesOnRespawn(t *testing.T) {
	for _, w := range work.All() {
		run := w.Sides[0](1000).Run
		if strings.HasPrefix(w.Name, "Add") {
			run() // the table that it adds into has a high-water mark
		}
		if n := ecstest.Allocs(run); n != 0 {
			t.Errorf("%s: %d allocations", w.Name, n)
		}
	}
}

func bench(b *testing.B, name string, setup work.Setup) {
	b.Run(strings.NewReplacer(", ", "-", ",", "").Replace(name), func(b *testing.B) {
		run := setup()
		run()
		b.ReportAllocs()
		for b.Loop() {
			run()
		}
	})
}

func BenchmarkWork(b *testing.B) {
	for _, w := range work.All() {
		for _, n := range work.Sizes {
			for i, side := range w.Sides {
				bench(b, fmt.Sprintf("%s/n=%d/side=%s", w.Name, n, work.Sides[i]), func() func() { return side(n).Run })
			}
		}
	}
}

func BenchmarkPair(b *testing.B) {
	for _, p := range work.Pairs() {
		bench(b, p.Name+"/"+p.Against+"/side=work", p.Work)
		bench(b, p.Name+"/"+p.Against+"/side=base", p.Base)
	}
}
