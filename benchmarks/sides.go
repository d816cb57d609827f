package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

// sideRow is what the runs found for one workload.
type sideRow struct {
	work.Workload
	ratios []span               // Ark's time over Respawn's, by size
	times  [work.SideCount]span // nanoseconds for an operation, at the main size
}

// sideTable compares Respawn with its peers.
type sideTable []*sideRow

func newSideTable(o options) (t sideTable) {
	for _, w := range work.All() {
		if o.only.MatchString(w.Name) {
			t = append(t, &sideRow{Workload: w, ratios: make([]span, len(o.sizes))})
		}
	}
	return t
}

func sideNames() (names []string) {
	for side := range work.SideCount {
		names = append(names, side.String())
	}
	return names
}

func (t sideTable) run(o options) error {
	if len(t) == 0 {
		return nil
	}
	for size, n := range o.sizes {
		printHead(grouped(n)+" entities, ns for each operation", 1,
			slices.Concat([]string{"Work"}, sideNames(), []string{"Ark ÷ Respawn", "Allocations a round"})...)
		for _, row := range t {
			if err := row.run(o, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *sideRow) run(o options, size int) error {
	n := o.sizes[size]
	sides := r.SidesAt(n)
	var setups []func() work.Trial
	for _, side := range sides {
		setups = append(setups, func() work.Trial { return r.Sides[side](n) })
	}
	timings := measure(o.samples, setups...)
	cells, allocs := slices.Repeat([]string{"–"}, int(work.SideCount)), []string{}
	for i, t := range timings {
		if t.sum != timings[0].sum || t.sum == 0 {
			return fmt.Errorf("%s at %d entities: %s computed %x, and Respawn %x", r.Name, n, sides[i], t.sum, timings[0].sum)
		}
		each := t.median / float64(r.Operations(n))
		if size == o.mainSize() {
			r.times[sides[i]] = append(r.times[sides[i]], each)
		}
		cells[sides[i]] = fmt.Sprintf("%.2f ±%.0f%%", each, 100*t.spread)
		allocs = append(allocs, strconv.FormatUint(t.allocs, 10))
	}
	ratio := timings[work.Ark].over(timings[work.Respawn])
	r.ratios[size] = append(r.ratios[size], ratio)
	printRow(slices.Concat([]string{r.Name}, cells, []string{figure(ratio), strings.Join(allocs, " / ")})...)
	return nil
}

func (t sideTable) summarize(o options) error {
	if len(t) == 0 {
		return nil
	}
	columns := []string{"Work"}
	for _, n := range o.sizes {
		columns = append(columns, grouped(n))
	}
	printHead("Ark ÷ Respawn", 1, columns...)
	for _, row := range t {
		printRow(append([]string{row.Name}, texts(row.ratios)...)...)
	}
	printHead("Nanoseconds for each operation, "+grouped(o.sizes[o.mainSize()])+" entities", 1, append([]string{"Work"}, sideNames()...)...)
	for _, row := range t {
		printRow(append([]string{row.Name}, texts(row.times[:])...)...)
	}
	return plotRatios(o, t)
}
