package main

import (
	"fmt"
	"slices"
	"strings"
)

// span is one figure from each run.
type span []float64

// String gives the lowest and the highest, or one figure if they read the same.
func (s span) String() string {
	if len(s) == 0 {
		return "–"
	}
	low, high := figure(slices.Min(s)), figure(slices.Max(s))
	if low == high {
		return low
	}
	return low + "–" + high
}

func (s span) median() float64 { return quantile(slices.Sorted(slices.Values(s)), 0.5) }

func figure(v float64) string {
	switch {
	case v == 0 || v >= 99.95:
		return fmt.Sprintf("%.0f", v)
	case v >= 9.995:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

// grouped writes a count with commas.
func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// printHead starts a Markdown table whose first columns hold text, and the
// rest figures.
func printHead(title string, text int, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Printf("|%s%s\n", strings.Repeat("---|", text), strings.Repeat("--:|", len(columns)-text))
}

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

func texts[T fmt.Stringer](values []T) (cells []string) {
	for _, v := range values {
		cells = append(cells, v.String())
	}
	return cells
}
