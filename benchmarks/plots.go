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
	"gonum.org/v1/plot/vg/draw"
)

var palette = []color.Color{color.RGBA{0, 114, 178, 255}, color.RGBA{230, 159, 0, 255}, color.RGBA{110, 110, 110, 255}}

// plotRatios draws the main size on a logarithmic scale, so that a loss is as
// long as the same win: a bar for the median run, and a line for the range.
func plotRatios(o options, t sideTable) error {
	if o.plots == "" {
		return nil
	}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Respawn against Ark, %s entities", grouped(o.sizes[o.mainSize()]))
	p.X.Label.Text = "Ark's time ÷ Respawn's; right of 1, Respawn is faster"
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{235}, color.Gray{210}
	p.Add(grid)
	var names []string
	var labels plotter.XYLabels
	for _, row := range slices.Backward(t) {
		ratios, y := row.ratios[o.mainSize()], float64(len(names))
		low, mid, high := math.Log2(slices.Min(ratios)), math.Log2(ratios.median()), math.Log2(slices.Max(ratios))
		shade := palette[0]
		if mid < 0 {
			shade = palette[1]
		}
		p.Add(stroke(0, mid, y, 9, shade), stroke(low, high, y, 1, color.Black))
		names = append(names, row.Name)
		labels.XYs, labels.Labels = append(labels.XYs, plotter.XY{X: max(0, high), Y: y}), append(labels.Labels, ratios.String())
	}
	figures, err := plotter.NewLabels(labels)
	if err != nil {
		return err
	}
	figures.Offset = vg.Point{X: 4, Y: -3}
	p.Add(figures)
	p.NominalY(names...)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = min(-1, math.Floor(p.X.Min)), math.Ceil(p.X.Max+0.5), -0.6, float64(len(names))-0.4
	var ticks plot.ConstantTicks
	for x := p.X.Min; x <= p.X.Max; x++ {
		label := fmt.Sprint(math.Exp2(math.Abs(x)))
		if x < 0 {
			label = "1/" + label
		}
		ticks = append(ticks, plot.Tick{Value: x, Label: label})
	}
	p.X.Tick.Marker = ticks
	return p.Save(9*vg.Inch, vg.Inch+vg.Length(14*len(names)), filepath.Join(o.plots, "ratios.png"))
}

// stroke is a level line.
func stroke(from, to, y float64, width vg.Length, shade color.Color) *plotter.Line {
	return &plotter.Line{XYs: plotter.XYs{{X: from, Y: y}, {X: to, Y: y}}, LineStyle: draw.LineStyle{Color: shade, Width: width}}
}

// plotFrames draws the last run.
func plotFrames(o options, t frameTable) error {
	if o.plots == "" {
		return nil
	}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("Tick times, %d bullets, %d ticks from a cold start", frameBullets, frameTicks)
	p.X.Label.Text, p.Y.Label.Text = "percentile", "µs"
	p.X.Tick.Marker = plot.ConstantTicks{{Value: math.Log10(2), Label: "50"}, {Value: 1, Label: "90"}, {Value: 2, Label: "99"}, {Value: 3, Label: "99.9"}, {Value: 4, Label: "max"}}
	p.Legend.Top, p.Legend.Left = true, true
	p.Add(plotter.NewGrid())
	for side, row := range t {
		times := row.sorted
		points := make(plotter.XYs, len(times))
		for i, micros := range times {
			points[i] = plotter.XY{X: math.Log10(float64(len(times)) / float64(len(times)-i)), Y: micros}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = palette[side], 2
		p.Add(line)
		p.Legend.Add(row.name, line)
	}
	p.Y.Min = 0
	return p.Save(8*vg.Inch, 4*vg.Inch, filepath.Join(o.plots, "frames.png"))
}
