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
	allocs  uint64    // in one round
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
func measure(samples int, setups ...func() work.Trial) []timing {
	times, out := make([][]float64, len(setups)), make([]timing, len(setups))
	trials, rounds := make([]work.Trial, len(setups)), make([]int, len(setups))
	for sample := range samples {
		if sample%samplesPerSetup == 0 {
			clear(trials)
			for i, setup := range setups {
				trials[i] = setup()
				trials[i].Round() // past any first growth
			}
			runtime.GC()
			for i, trial := range trials {
				for start := time.Now(); sample == 0 && time.Since(start) < sampleTime; rounds[i]++ {
					trial.Round()
				}
			}
		}
		for i, trial := range trials {
			times[i] = append(times[i], float64(timeRounds(trial, rounds[i]))/float64(rounds[i]))
		}
	}
	for i, t := range times {
		out[i].allocs = countAllocs(trials[i])
		out[i].samples = slices.Clone(t)
		slices.Sort(t)
		out[i].median = quantile(t, 0.5)
		out[i].spread = (quantile(t, 0.75) - quantile(t, 0.25)) / 2 / out[i].median
	}
	return out
}

// timeRounds leaves out the time that preparation takes.
func timeRounds(trial work.Trial, rounds int) (total time.Duration) {
	if trial.Prepare == nil {
		start := time.Now()
		for range rounds {
			trial.Run()
		}
		return time.Since(start)
	}
	for range rounds {
		trial.Prepare()
		start := time.Now()
		trial.Run()
		total += time.Since(start)
	}
	return total
}

func countAllocs(trial work.Trial) uint64 {
	if trial.Prepare != nil {
		trial.Prepare()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	trial.Run()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

func quantile(sorted []float64, q float64) float64 { return sorted[int(q*float64(len(sorted)-1)+0.5)] }
