// Command benchmarks runs the same work on Respawn, Ark, plain Arche, Donburi,
// Volt and hand-written slices, in turn, and prints the results as Markdown.
//
//	go run -C benchmarks . -runs 3 -samples 10 -plots ../docs/images
//
// Each workload is also an ordinary benchmark: go test -C benchmarks -bench .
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
	"time"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

type options struct {
	only    *regexp.Regexp
	sizes   []int
	samples int
	runs    int
	plots   string
}

// mainSize returns the index of [work.MainSize], or else of the first size.
func (o options) mainSize() int { return max(0, slices.Index(o.sizes, work.MainSize)) }

// section is a part of the report. It prints each run as it goes, and then a
// summary of them all.
type section interface {
	run(options) error
	summarize(options) error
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
	flag.IntVar(&o.runs, "runs", 1, "times to repeat the whole measurement; the summary gives the range over them")
	flag.StringVar(&o.plots, "plots", "", "write the plots to this `folder`")
	resident := flag.String("resident", "", "print only the resident and heap bytes for each entity of this `side`; the memory section runs it")
	flag.Parse()
	o.samples, o.runs = max(1, o.samples), max(1, o.runs)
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
	sections := []section{newSideTable(o), newPairTable(o), newFrameTable(o)}
	for i := range o.runs {
		fmt.Printf("\n## Run %d of %d\n", i+1, o.runs)
		start := time.Now()
		for _, s := range sections {
			if err := s.run(o); err != nil {
				return err
			}
		}
		fmt.Printf("\nThe run took %s.\n", time.Since(start).Round(time.Second))
	}
	fmt.Println("\n## Summary\n\nA range is from the lowest run to the highest.")
	for _, s := range sections {
		if err := s.summarize(o); err != nil {
			return err
		}
	}
	return memory(o) // once, since it hardly varies
}
