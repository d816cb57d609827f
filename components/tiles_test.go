package components_test

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestAPointIsInItsCellOrNearestToOne(t *testing.T) {
	corner := components.Position{X: -10, Y: 100}
	walls := components.Walls{Columns: 3, CellWidth: 10, CellHeight: 4, Filled: make([]bool, 8)} // the last row is short
	tiles := components.TileLayer{Columns: 3, CellWidth: 10, CellHeight: 4, Cells: make([]components.Cell, 8)}
	for _, c := range []struct {
		x, y   float32
		cell   int
		inside bool
	}{
		{-10, 100, 0, true}, {0, 104, 4, true}, {19.9, 107.9, 5, true},
		{-10.5, 104, 3, false}, {20, 100, 2, false}, {0, 99, 1, false}, {-5, 112, 6, false}, {15, 110, 7, false},
		{1e38, -1e38, 2, false}, {float32(math.NaN()), float32(math.Inf(1)), 6, false},
	} {
		p := components.Position{X: c.x, Y: c.y}
		if cell, inside := walls.CellAt(corner, p); cell != c.cell || inside != c.inside {
			t.Errorf("%+v: walls give %d, %v", c, cell, inside)
		}
		if cell, inside := tiles.CellAt(corner, p); cell != c.cell || inside != c.inside {
			t.Errorf("%+v: tiles give %d, %v", c, cell, inside)
		}
	}
	if got := walls.CellCentre(corner, 5); got != (components.Position{X: 15, Y: 106}) {
		t.Errorf("the middle of cell 5 is %v", got)
	}
	if cell, inside := new(components.Walls).CellAt(corner, corner); cell != 0 || inside {
		t.Errorf("a grid with no cells gives %d, %v", cell, inside)
	}
}
