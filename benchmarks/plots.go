package main

import (
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/respawn-ecs/respawn/benchmarks/internal/work"
)

var palette = []color.Color{color.RGBA{0, 114, 178, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{110, 110, 110, 255}}

// plotRatios draws 16,000 entities, or else the first size.
func plotRatios(o options, workloads []work.Workload, ratios [][]float64) error {
	if o.plots == "" {
		return nil
	}
	size := max(0, slices.Index(o.sizes, 16_000))
	var names []string
	var values plotter.Values
	for i, w := range slices.Backward(workloads) {
		names, values = append(names, w.Name), append(values, ratios[size][i])
	}
	bars, err := plotter.NewBarChart(values, 12)
	if err != nil {
		return err
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, palette[0], 0
	even, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.6}, {X: 1, Y: float64(len(names)) - 0.4}})
	if err != nil {
		return err
	}
	even.Color, even.Width = palette[1], 2
	p := plot.New()
	p.Title.Text, p.X.Label.Text = fmt.Sprintf("Respawn against Ark, %d entities", o.sizes[size]), "Ark's time ÷ Respawn's; right of the line, Respawn is faster"
	p.Add(plotter.NewGrid(), bars, even)
	p.NominalY(names...)
	return p.Save(8*vg.Inch, 5*vg.Inch, filepath.Join(o.plots, "ratios.png"))
}

func plotFrames(o options, sorted [][]float64) error {
	if o.plots == "" {
		return nil
	}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Tick times, %d bullets, %d ticks from a cold start", frameBullets, frameTicks)
	p.X.Label.Text, p.Y.Label.Text = "percentile", "µs"
	p.X.Tick.Marker = plot.ConstantTicks{{Value: math.Log10(2), Label: "50"}, {Value: 1, Label: "90"}, {Value: 2, Label: "99"}, {Value: 3, Label: "99.9"}, {Value: 4, Label: "max"}}
	p.Legend.Top, p.Legend.Left = true, true
	p.Add(plotter.NewGrid())
	for side, times := range sorted {
		points := make(plotter.XYs, len(times))
		for i, t := range times {
			points[i] = plotter.XY{X: math.Log10(float64(len(times)) / float64(len(times)-i)), Y: t}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = palette[side], 2
		p.Add(line)
		p.Legend.Add(frameSides[side].name, line)
	}
	p.Y.Min = 0
	return p.Save(8*vg.Inch, 4*vg.Inch, filepath.Join(o.plots, "frames.png"))
}
