package main

import (
	"runtime"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

const (
	sampleTime = 15 * time.Millisecond
	// Where a set-up lands in memory shifts its speed by several percent, so
	// each figure draws on a few.
	samplesPerSetup = 5
)

type timing struct {
	median  float64   // nanoseconds for a round
	spread  float64   // half the interquartile range, over the median
	allocs  uint64    // for a round, rounded down
	samples []float64 // in the order taken
}

// over is the median ratio of samples that were taken side by side.
func (t timing) over(base timing) float64 {
	ratios := make([]float64, len(t.samples))
	for i := range ratios {
		ratios[i] = t.samples[i] / base.samples[i]
	}
	slices.Sort(ratios)
	return quantile(ratios, 0.5)
}

// measure times the sides in turn, so that a drift in the machine's speed
// reaches them all alike.
func measure(samples int, setups ...work.Setup) []timing {
	times, out := make([][]float64, len(setups)), make([]timing, len(setups))
	runs, rounds := make([]func(), len(setups)), make([]int, len(setups))
	for sample := range samples {
		if sample%samplesPerSetup == 0 {
			clear(runs)
			for i, setup := range setups {
				runs[i] = setup()
				runs[i]() // past any first growth
			}
			runtime.GC()
			for i, run := range runs {
				for start := time.Now(); sample == 0 && time.Since(start) < sampleTime; rounds[i]++ {
					run()
				}
			}
		}
		for i, run := range runs {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			start := time.Now()
			for range rounds[i] {
				run()
			}
			times[i] = append(times[i], float64(time.Since(start))/float64(rounds[i]))
			runtime.ReadMemStats(&after)
			out[i].allocs = (after.Mallocs - before.Mallocs) / uint64(rounds[i])
		}
	}
	for i, t := range times {
		out[i].samples = slices.Clone(t)
		slices.Sort(t)
		out[i].median = quantile(t, 0.5)
		out[i].spread = (quantile(t, 0.75) - quantile(t, 0.25)) / 2 / out[i].median
	}
	return out
}

func quantile(sorted []float64, q float64) float64 { return sorted[int(q*float64(len(sorted)-1)+0.5)] }
