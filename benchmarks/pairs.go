package main

import (
	"fmt"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

// pairRow is what the runs found for one pair.
type pairRow struct {
	work.Pair
	micros, ratio span
	each          span // nanoseconds for an entity, if the work counts them
}

// pairTable holds the comparisons that have no side on another ECS.
type pairTable []*pairRow

func newPairTable(o options) (t pairTable) {
	for _, p := range work.Pairs() {
		if o.only.MatchString(p.Name) {
			t = append(t, &pairRow{Pair: p})
		}
	}
	return t
}

func (t pairTable) run(o options) error {
	if len(t) > 0 {
		printHead("Other comparisons, µs for each round", 2, "Work", "Against", "Time", "Its time", "Ratio", "ns an entity", "Allocations a round")
	}
	micros := func(t timing) string { return fmt.Sprintf("%.1f ±%.0f%%", t.median/1e3, 100*t.spread) }
	for _, p := range t {
		timings := measure(o.samples, p.Work.Trial, p.Base.Trial)
		ours, base := timings[0], timings[1]
		p.micros, p.ratio = append(p.micros, ours.median/1e3), append(p.ratio, ours.over(base))
		var each span
		if ours.entities > 0 {
			each = span{ours.median / float64(ours.entities)}
		}
		p.each = append(p.each, each...)
		printRow(p.Name, p.Against, micros(ours), micros(base), figure(ours.over(base)), each.String(), fmt.Sprint(ours.allocs))
	}
	return nil
}

func (t pairTable) summarize(options) error {
	if len(t) > 0 {
		printHead("Other comparisons", 2, "Work", "Against", "Time ÷ its time", "µs a round", "ns an entity")
	}
	for _, p := range t {
		printRow(p.Name, p.Against, p.ratio.String(), p.micros.String(), p.each.String())
	}
	return nil
}
