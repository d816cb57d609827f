package components_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func corners(xy ...float32) (points []components.Vec) {
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, components.Vec{X: pair[0], Y: pair[1]})
	}
	return points
}

func TestAPolygonIsConvexEitherWayRound(t *testing.T) {
	for _, points := range [][]components.Vec{
		corners(0, 0, 4, 0, 0, 3), corners(1, 0, 2, 0, 3, 1, 3, 2, 2, 3, 1, 3, 0, 2, 0, 1),
		corners(0, 0, 0.1, 0.3, 0.3, 0.9, 0, 1), corners(-3e38, 0, 3e38, 0, 0, 3e38), corners(0, 0, 1e-30, 0, 0, 1e-30),
	} {
		for range 2 {
			slices.Reverse(points)
			if p, err := components.NewPolygon(points...); err != nil || !slices.Equal(p.Points[:p.Count], points) {
				t.Errorf("%v: got %v, %v", points, p, err)
			}
		}
	}
}

func TestWhatIsNoPolygonIsRefusedWithTheCause(t *testing.T) {
	for _, c := range []struct {
		cause  string
		points []components.Vec
	}{
		{"not 0", nil}, {"not 2", corners(0, 0, 1, 1)}, {"not 9", make([]components.Vec, 9)},
		{"finite", corners(0, 0, 1, 0, 0, float32(math.NaN()))}, {"finite", corners(0, 0, float32(math.Inf(1)), 0, 0, 1)},
		{"one line", corners(0, 0, 1, 1, 2, 2)}, {"one line", corners(1, 1, 1, 1, 2, 5)},
		{"convex", corners(0, 0, 4, 0, 1, 1, 0, 4)}, {"convex", corners(0, 0, 4, 4, 4, 0, 0, 4)},
		{"convex", corners(0, -10, 6, 8, -10, -3, 10, -3, -6, 8)}, // a star, which turns one way only
	} {
		if p, err := components.NewPolygon(c.points...); err == nil || !strings.Contains(err.Error(), c.cause) || p != (components.Polygon{}) {
			t.Errorf("%v: got %v, %v, want %q", c.points, p, err, c.cause)
		}
	}
}

func TestACopyOfWallsSharesNoShapes(t *testing.T) {
	src := components.Walls{Filled: []bool{true}, ShapeOf: []uint16{1}, Shapes: []components.CellShape{{OneWay: true, Polygons: []components.Polygon{{Count: 3}}}}}
	var dst components.Walls
	dst.CopyFrom(&src)
	if n := testing.AllocsPerRun(1, func() { dst.CopyFrom(&src) }); n != 0 {
		t.Errorf("a second copy allocates %v times", n)
	}
	src.ShapeOf[0], src.Shapes[0].OneWay, src.Shapes[0].Polygons[0].Count = 0, false, 0
	if dst.ShapeOf[0] != 1 || !dst.Shapes[0].OneWay || dst.Shapes[0].Polygons[0].Count != 3 {
		t.Errorf("the copy is %+v", dst)
	}
}
