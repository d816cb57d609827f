package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

// testSize is enough to make the growing workloads grow.
const testSize = 1500

func TestEveryWorkloadHasItsOwnNameAndBothMainSides(t *testing.T) {
	seen := map[string]bool{}
	for _, w := range work.All() {
		if seen[w.Name] || w.Sides[work.Respawn] == nil || w.Sides[work.Ark] == nil {
			t.Errorf("%s is repeated or lacks a side", w.Name)
		}
		seen[w.Name] = true
	}
}

func TestASpanReadsAsARange(t *testing.T) {
	for want, s := range map[string]span{"–": nil, "2.00": {2.001, 1.999}, "0.05–17.6": {3, 17.62, 0.05}, "10.0–100": {9.999, 99.99}} {
		if got := s.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryRoundIsPrepared(t *testing.T) {
	prepared, ran := 0, 0
	measure(2, func() work.Trial { return work.Trial{Prepare: func() { prepared++ }, Run: func() { ran++ }} })
	if prepared != ran || ran == 0 {
		t.Errorf("%d preparations for %d rounds", prepared, ran)
	}
}

func TestEverySideComputesTheSame(t *testing.T) {
	for _, w := range work.All() {
		var first uint64
		for _, side := range w.SidesAt(work.MainSize) {
			trial := w.Sides[side](testSize)
			for range 5 {
				trial.Round()
			}
			sum := trial.Sum()
			if side == work.Respawn {
				first = sum
			}
			if sum != first || sum == 0 {
				t.Errorf("%s: %s computed %x, and Respawn %x", w.Name, side, sum, first)
			}
		}
	}
	var sums []uint64
	for _, side := range slices.Concat(frameSides, memoryTables[0].sides) {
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
		trial := w.Sides[work.Respawn](testSize)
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
