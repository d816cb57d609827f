package components_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func laidOut(layout components.Layout, side float32) *components.TileLayer {
	return &components.TileLayer{Columns: 4, CellWidth: 20, CellHeight: 12, Cells: make([]components.Cell, 12), Layout: layout, Side: side}
}

func TestEachLayoutHasItsCentres(t *testing.T) {
	for layout, want := range map[components.Layout][3]components.Position{ // of cells 0, 1 and 4
		components.Orthogonal:         {{X: 10, Y: 6}, {X: 30, Y: 6}, {X: 10, Y: 18}},
		components.Isometric:          {{X: 30, Y: 6}, {X: 40, Y: 12}, {X: 20, Y: 12}},
		components.StaggerOddRows:     {{X: 10, Y: 6}, {X: 30, Y: 6}, {X: 20, Y: 14}},
		components.StaggerEvenRows:    {{X: 20, Y: 6}, {X: 40, Y: 6}, {X: 10, Y: 14}},
		components.StaggerOddColumns:  {{X: 10, Y: 6}, {X: 22, Y: 12}, {X: 10, Y: 18}},
		components.StaggerEvenColumns: {{X: 10, Y: 12}, {X: 22, Y: 6}, {X: 10, Y: 24}},
	} {
		for i, cell := range []int{0, 1, 4} {
			if got := laidOut(layout, 4).CellCentre(components.Position{}, cell); got != want[i] {
				t.Errorf("layout %d has cell %d at %v, not %v", layout, cell, got, want[i])
			}
		}
	}
}

func TestAPointIsInTheCellWhoseOutlineHoldsIt(t *testing.T) {
	random, corner := rand.New(rand.NewPCG(1, 2)), components.Position{X: -7, Y: 30}
	holds := func(outline components.Polygon, p components.Vec) bool {
		for i, a := range outline.Points[:outline.Count] {
			if edge := outline.Points[(i+1)%int(outline.Count)].Sub(a); p.Sub(a).Dot(components.Vec{X: -edge.Y, Y: edge.X}) < 0 {
				return false
			}
		}
		return true
	}
	for layout := range components.StaggerEvenColumns + 1 {
		for _, side := range []float32{0, 5, 99} {
			l := laidOut(layout, side)
			for range 2000 {
				p, want := components.Position{X: random.Float32()*120 - 20, Y: random.Float32()*70 + 20}, -1
				for cell := range l.Cells {
					if holds(l.CellOutline(), components.Vec(p).Sub(components.Vec(l.CellCentre(corner, cell)))) {
						want = cell
					}
				}
				if cell, inside := l.CellAt(corner, p); inside != (want >= 0) || inside && cell != want || cell < 0 || cell >= len(l.Cells) {
					t.Fatalf("layout %d, side %v: %v gives %d, %v, and is in %d", layout, side, p, cell, inside, want)
				}
			}
			for _, far := range []float32{float32(math.NaN()), float32(math.Inf(1)), -1e38} {
				if cell, inside := l.CellAt(corner, components.Position{X: far, Y: far}); inside || cell < 0 || cell >= len(l.Cells) {
					t.Errorf("layout %d: %v gives %d, %v", layout, far, cell, inside)
				}
			}
			if n := testing.AllocsPerRun(5, func() { l.CellAt(corner, l.CellCentre(corner, int(l.CellOutline().Count))) }); n != 0 {
				t.Errorf("layout %d allocates %v times", layout, n)
			}
		}
	}
}
