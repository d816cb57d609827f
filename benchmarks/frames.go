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

var frameQuantiles = [...]float64{0.5, 0.99, 0.999, 1}

// frameRow is what the runs found for one side.
type frameRow struct {
	tickSide
	micros         [len(frameQuantiles)]span
	cycles, allocs []int
	sorted         []float64 // the ticks of the last run
}

// frameTable times every tick from the first, with no warm-up.
type frameTable []*frameRow

func newFrameTable(o options) (t frameTable) {
	if o.only.MatchString("Frame times") {
		for _, side := range frameSides {
			t = append(t, &frameRow{tickSide: side})
		}
	}
	return t
}

func (t frameTable) run(options) error {
	var first uint64
	for i, row := range t {
		if sum := row.run(); i == 0 {
			first = sum
		} else if sum != first {
			return fmt.Errorf("frame times: %s computed another result", row.name)
		}
	}
	return nil
}

func (r *frameRow) run() (sum uint64) {
	times := make([]float64, frameTicks)
	debug.FreeOSMemory()
	trial := r.setup(frameBullets)
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for tick := range times {
		start := time.Now()
		trial.Run()
		times[tick] = float64(time.Since(start)) / 1e3
	}
	runtime.ReadMemStats(&after)
	slices.Sort(times)
	r.sorted = times
	for i, q := range frameQuantiles {
		r.micros[i] = append(r.micros[i], quantile(times, q))
	}
	r.cycles, r.allocs = append(r.cycles, int(after.NumGC-before.NumGC)), append(r.allocs, int(after.Mallocs-before.Mallocs))
	return trial.Sum()
}

func (t frameTable) summarize(o options) error {
	if len(t) == 0 {
		return nil
	}
	printHead(fmt.Sprintf("Frame times in µs, %s bullets, %s ticks", grouped(frameBullets), grouped(frameTicks)), 1,
		"Side", "p50", "p99", "p99.9", "Max", "GC cycles, at most", "Allocations, at most")
	for _, row := range t {
		printRow(slices.Concat([]string{row.name}, texts(row.micros[:]), []string{grouped(slices.Max(row.cycles)), grouped(slices.Max(row.allocs))})...)
	}
	return plotFrames(o, t)
}
