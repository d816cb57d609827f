package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

func TestEverySideComputesTheSame(t *testing.T) {
	for _, w := range work.All() {
		if err := w.Check(1500, w.SidesAt(1500)); err != nil {
			t.Error(err)
		}
	}
	var sums []uint64
	for _, side := range slices.Concat(frameSides, memorySides) {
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
		if w.Allocates == work.InEveryRound {
			continue
		}
		trial := w.Sides[work.Respawn](1500)
		if w.Allocates == work.InFirstRound {
			trial.Round()
		}
		for round := range 3 {
			if n := ecstest.Allocs(trial.Round); n != 0 {
				t.Errorf("%s: %d allocations in round %d", w.Name, n, round)
			}
		}
	}
}

func bench(b *testing.B, name string, setup func() work.Trial) {
	b.Run(strings.NewReplacer(", ", "-", ": ", "-", ",", "").Replace(name), func(b *testing.B) {
		trial := setup()
		trial.Round()
		b.ReportAllocs()
		for b.Loop() {
			if trial.Prepare != nil {
				b.StopTimer()
				trial.Prepare()
				b.StartTimer()
			}
			trial.Run()
		}
	})
}

func BenchmarkWork(b *testing.B) {
	for _, w := range work.All() {
		for _, n := range work.Sizes {
			for _, side := range w.SidesAt(n) {
				bench(b, fmt.Sprintf("%s/n=%d/side=%s", w.Name, n, side), func() work.Trial { return w.Sides[side](n) })
			}
		}
	}
}

func BenchmarkPair(b *testing.B) {
	for _, p := range work.Pairs() {
		bench(b, p.Name+"/"+p.Against+"/side=work", p.Work.Trial)
		bench(b, p.Name+"/"+p.Against+"/side=base", p.Base.Trial)
	}
}
