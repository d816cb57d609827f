package tiled

import (
	"image"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestACellIsInOnePlaceWhateverBoxItsLayerHas(t *testing.T) {
	for kind := range components.StaggerEvenColumns + 1 {
		grid, cell := layout{kind: kind, size: components.Vec{X: 20, Y: 12}, side: 4, height: 5}, image.Pt(2, 3)
		centre := func(box image.Rectangle) components.Position {
			l, corner := grid.layer(box)
			l.Cells = make([]components.Cell, box.Dx()*box.Dy())
			return l.CellCentre(components.Position(corner), (cell.Y-box.Min.Y)*box.Dx()+cell.X-box.Min.X)
		}
		want := centre(image.Rect(0, 0, 4, 5))
		for _, box := range []image.Rectangle{image.Rect(-3, -16, 9, 4), image.Rect(2, 3, 3, 4), image.Rect(1, -1, 7, 9)} {
			if got := centre(box); got != want {
				t.Errorf("layout %d: in %v it is at %v, not %v", kind, box, got, want)
			}
		}
		if got := grid.project(components.Vec{X: 2.5 * 12, Y: 3.5 * 12}); kind == components.Isometric && components.Position(got) != want {
			t.Errorf("an object in its middle is at %v, not %v", got, want)
		}
	}
}
