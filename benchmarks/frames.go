package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

const frameTicks, frameBullets = 10_000, 100_000

// tickSide is one way to run a whole tick of bullets.
type tickSide struct {
	name  string
	setup func(int) work.Trial
}

var frameSides = []tickSide{{"Respawn", work.RespawnTick}, {"Ark", work.ArkTick}, {"Heap objects", work.HeapTick}}

// frameTimes times every tick from the first, with no warm-up.
func frameTimes(o options) error {
	if !o.only.MatchString("Frame times") {
		return nil
	}
	fmt.Printf("\n### Frame times in µs, %d bullets, %d ticks\n\n| Side | p50 | p99 | p99.9 | Max | GC cycles | Allocations |\n|---|--:|--:|--:|--:|--:|--:|\n", frameBullets, frameTicks)
	var all [][]float64
	var sum uint64
	for i, side := range frameSides {
		times := make([]float64, frameTicks)
		debug.FreeOSMemory()
		trial := side.setup(frameBullets)
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for tick := range times {
			start := time.Now()
			trial.Run()
			times[tick] = float64(time.Since(start)) / 1e3
		}
		runtime.ReadMemStats(&after)
		if i > 0 && trial.Sum() != sum {
			return fmt.Errorf("frame times: %s computed another result", side.name)
		}
		sum = trial.Sum()
		slices.Sort(times)
		all = append(all, times)
		fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %d | %d |\n", side.name,
			quantile(times, 0.5), quantile(times, 0.99), quantile(times, 0.999), quantile(times, 1), after.NumGC-before.NumGC, after.Mallocs-before.Mallocs)
	}
	return plotFrames(o, all)
}
