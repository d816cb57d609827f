package main

import (
	"math"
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
	median   float64   // nanoseconds for a round
	spread   float64   // half the interquartile range, over the median
	allocs   uint64    // in one round
	sum      uint64    // after the first round
	entities int       // see [work.Trial]
	samples  []float64 // in the order taken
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
				if sample == 0 && trials[i].Sum != nil {
					out[i].sum = trials[i].Sum()
				}
			}
			runtime.GC()
		}
		for i, trial := range trials {
			if sample == 0 {
				rounds[i], out[i].allocs = calibrate(trial)
				out[i].entities = trial.Entities
			}
			times[i] = append(times[i], float64(timeRounds(trial, rounds[i]))/float64(rounds[i]))
			if out[i].allocs > 0 {
				runtime.GC() // or the next side would pay for this one's garbage
			}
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

// calibrate returns how many rounds make a sample, and the allocations of one.
func calibrate(trial work.Trial) (rounds int, allocs uint64) {
	start := time.Now()
	allocs = countAllocs(trial)
	for rounds = 1; time.Since(start) < sampleTime; rounds++ {
		trial.Round()
	}
	return rounds, allocs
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

// quantile interpolates, so that the median of an even count favours neither side.
func quantile(sorted []float64, q float64) float64 {
	whole, part := math.Modf(q * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}
