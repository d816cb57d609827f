package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomWalls(r *rand.Rand, at, cell Vec) *Walls {
	w := &Walls{At: at, Cell: cell, Columns: []int{1, 5, 9, 14, math.MaxInt}[r.IntN(5)], Filled: make([]bool, 1+r.IntN(120))}
	for i, density := 0, r.Float64(); i < len(w.Filled); i++ {
		w.Filled[i] = r.Float64() < density
	}
	return w
}

func (w *Walls) everyCell(visit func(Shape)) {
	for i, filled := range w.Filled {
		if filled {
			visit(w.shape(spot{i % w.Columns, i / w.Columns}))
		}
	}
}

func TestASweepThroughWallsMeetsWhatTestingEveryCellDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for round := range 20_000 {
		unit := []float64{1, 1, float64(float32(0.1)), 0x1p-140, 0x1p100}[round%5]
		f := func(low, high int) float64 { return unit * float64(low+r.IntN(high-low+1)) }
		w := randomWalls(r, Vec{f(-9, 9), f(-9, 9)}, Vec{f(1, 6), f(1, 6)})
		s := Shape{At: Vec{f(-20, 60), f(-20, 60)}, Half: Vec{f(0, 4), f(0, 4)}.Scale(float64(r.IntN(2))), Radius: f(0, 4) * float64(r.IntN(2))}
		path := Vec{f(-9, 9), f(-9, 9)}.Scale([]float64{0.25, 1, 8, 0x1p60}[r.IntN(4)])
		want := math.Inf(1)
		w.everyCell(func(cell Shape) {
			if m, met := s.Sweep(path, cell); met {
				want = min(want, m.Fraction)
			}
		})
		if m, met := w.Sweep(s, path); met != (want <= 1) || met && math.Abs(m.Fraction-want)*path.Length() > 1e-6*unit {
			t.Fatalf("round %d: %+v along %v meets %+v at %+v (%v), want %v", round, s, path, *w, m, met, want)
		}
	}
}

func TestAShapeEscapesToAPlaceNearbyThatIsClear(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	const slack = 1e-3
	for round := range 2000 {
		w := randomWalls(r, Vec{}, Vec{1 + 9*r.Float64(), 1 + 9*r.Float64()})
		s := Shape{At: Vec{40 * r.Float64(), 40 * r.Float64()}, Half: Vec{9 * r.Float64(), 9 * r.Float64()}.Scale(float64(r.IntN(2))), Radius: float64(r.IntN(3))}
		if !w.AnyIn(s.Bounds()) {
			continue
		}
		s.At = w.Escape(s, slack)
		w.everyCell(func(cell Shape) {
			if _, gap := s.Separation(cell); gap < -2*slack {
				t.Fatalf("round %d: %+v is %v into %+v", round, s, -gap, *w)
			}
		})
	}
	column := Walls{Cell: Vec{10, 10}, Columns: 1, Filled: []bool{true, true, true, true}}
	if to := column.Escape(Shape{At: Vec{9, 35}}, slack); to.Sub(Vec{10, 35}).Length() > 2*slack {
		t.Errorf("a point beside the right face escapes to %v", to)
	}
}

func TestWhatLandsOnASeamMeetsTheFloor(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 20_000 {
		f := func(most float32) float64 { return float64(most * r.Float32()) }
		w := Walls{At: Vec{f(1000), f(1000)}, Cell: Vec{1 + f(9), 1 + f(9)}, Columns: 40, Filled: slices.Repeat([]bool{true}, 80)}
		s := Shape{Half: Vec{f(4), f(4)}.Scale(float64(r.IntN(2))), Radius: f(4) * float64(r.IntN(2))}
		path := Vec{f(40) - 20, 0.1 + f(20)}
		// Its middle, or a corner, comes down on the seam half-way along the path.
		s.At = w.corner(spot{20, 0}).Sub(Vec{s.Half.X * float64(r.IntN(3)-1), s.Reach().Y}).Sub(path.Scale(0.5))
		if m, met := w.Sweep(s, path); !met || m.Normal.Sub(Vec{Y: -1}).Length() > 1e-5 || math.Abs(m.Fraction-0.5) > 1e-9 {
			t.Fatalf("%+v along %v meets cells of %v at %+v (%v)", s, path, w.Cell, m, met)
		}
	}
}

func TestAnyInFindsWhatVisitingTheCellsDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	edges := []float64{math.Inf(-1), -1e300, -9, -4, -0.5, 0, 1, 4, 7.5, 8, 20, 36, 55, 480, 1e300, math.Inf(1), math.NaN()}
	edge := func() float64 { return edges[r.IntN(len(edges))] }
	for range 20_000 {
		w, area, want := randomWalls(r, Vec{-4, 0}, Vec{4, 4}), Box{Vec{edge(), edge()}, Vec{edge(), edge()}}, false
		w.eachFilled(area, func(spot) bool { want = true; return false })
		if got := w.AnyIn(area); got != want {
			t.Fatalf("%v in %+v: got %v", area, w, got)
		}
	}
}
