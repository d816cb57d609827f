// Command benchmarks runs the same work on Respawn, Ark, plain Arche and
// hand-written slices, in turn, and prints the results as Markdown.
//
//	go run ./benchmarks -plots docs/images
//
// Each workload is also an ordinary benchmark: go test -bench . ./benchmarks
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

type options struct {
	only    *regexp.Regexp
	sizes   []int
	samples int
	plots   string
}

func main() {
	o := options{only: regexp.MustCompile(""), sizes: work.Sizes}
	flag.Func("only", "run only the rows that match this `regexp`; the last two sections are \"Frame times\" and \"Memory\"", func(s string) (err error) {
		o.only, err = regexp.Compile(s)
		return err
	})
	flag.Func("sizes", "entity `counts`, with commas (default 1000,16000,100000,1000000)", func(s string) error {
		o.sizes = nil
		for field := range strings.SplitSeq(s, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < 60 || n > 5_000_000 {
				return fmt.Errorf("%q is not a count from 60 to 5000000", field)
			}
			o.sizes = append(o.sizes, n)
		}
		return nil
	})
	flag.IntVar(&o.samples, "samples", 15, "timings for each figure")
	flag.StringVar(&o.plots, "plots", "", "write the plots to this `folder`")
	resident := flag.String("resident", "", "print only the resident bytes for each entity of this `side`; the memory section runs it")
	flag.Parse()
	o.samples = max(1, o.samples)
	var err error
	if *resident != "" {
		err = printResident(*resident)
	} else {
		err = run(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if o.plots != "" {
		if err := os.MkdirAll(o.plots, 0o755); err != nil {
			return err
		}
	}
	fmt.Printf("%s, %s/%s, %d processors. Medians of %d timings; ± is half the interquartile range.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), o.samples)
	for _, section := range []func(options) error{compareSides, comparePairs, frameTimes, memory} {
		if err := section(o); err != nil {
			return err
		}
	}
	return nil
}

func compareSides(o options) error {
	workloads := slices.DeleteFunc(work.All(), func(w work.Workload) bool { return !o.only.MatchString(w.Name) })
	if len(workloads) == 0 {
		return nil
	}
	ratios := make([][]float64, len(o.sizes))
	for s, n := range o.sizes {
		fmt.Printf("\n### %d entities, ns for each operation\n\n| Work | Respawn | Ark | Arche | Donburi | Volt | Slices | Ark ÷ Respawn | Allocations a round |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n", n)
		for _, w := range workloads {
			sides := w.SidesAt(n)
			if err := w.Check(n, sides); err != nil {
				return err
			}
			var setups []func() work.Trial
			for _, side := range sides {
				setups = append(setups, func() work.Trial { return w.Sides[side](n) })
			}
			timings := measure(o.samples, setups...)
			var allocs []string
			cells := slices.Repeat([]string{"–"}, int(work.SideCount))
			for i, t := range timings {
				cells[sides[i]] = fmt.Sprintf("%.2f ±%.0f%%", t.median/float64(w.Operations(n)), 100*t.spread)
				allocs = append(allocs, strconv.FormatUint(t.allocs, 10))
			}
			ratios[s] = append(ratios[s], timings[1].over(timings[0]))
			fmt.Printf("| %s | %s | %.2f | %s |\n", w.Name, strings.Join(cells, " | "), timings[1].over(timings[0]), strings.Join(allocs, " / "))
		}
	}
	fmt.Print("\n### Ark ÷ Respawn\n\n| Work |")
	for _, n := range o.sizes {
		fmt.Printf(" %d |", n)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("--:|", len(o.sizes)))
	for i, w := range workloads {
		fmt.Printf("| %s |", w.Name)
		for s := range o.sizes {
			fmt.Printf(" %.2f |", ratios[s][i])
		}
		fmt.Println()
	}
	return plotRatios(o, workloads, ratios)
}

func comparePairs(o options) error {
	pairs := slices.DeleteFunc(work.Pairs(), func(p work.Pair) bool { return !o.only.MatchString(p.Name) })
	if len(pairs) > 0 {
		fmt.Print("\n### Other comparisons, µs for each round\n\n| Work | Time | Against | Its time | Ratio | Allocations a round |\n|---|--:|---|--:|--:|--:|\n")
	}
	for _, p := range pairs {
		t := measure(o.samples, p.Work.Trial, p.Base.Trial)
		fmt.Printf("| %s | %.1f ±%.0f%% | %s | %.1f ±%.0f%% | %.2f | %d |\n",
			p.Name, t[0].median/1e3, 100*t[0].spread, p.Against, t[1].median/1e3, 100*t[1].spread, t[0].over(t[1]), t[0].allocs)
	}
	return nil
}
