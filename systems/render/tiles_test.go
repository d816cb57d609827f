package render

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func inView(c [4]float32) bool { return c[2] > 0 && c[0] < 400 && c[3] > 0 && c[1] < 400 }

// seen returns the corners of the quads that are on screen.
func seen(quads []quad) (all [][4]float32) {
	for _, q := range quads {
		if inView(corners(q)) {
			all = append(all, corners(q))
		}
	}
	return all
}

func TestEachLayoutDrawsTheCellsInViewAtTheirCentresAndInOrder(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(3, 4))
	e := s.world.Spawn(ecs.Value(position{}))
	for trial := range 120 {
		l := tileGrid{
			Columns: 1 + random.IntN(70), CellWidth: 20, CellHeight: 12, Layout: components.Layout(trial % 6), Side: float32(random.IntN(3) * 4),
			Cells: slices.Repeat([]cell{1}, 1+random.IntN(4000)), Tiles: []tile{{Image: walk, OffsetX: -3}}, BottomUp: trial/6&1 != 0, RightToLeft: trial/6&2 != 0,
		}
		camera := components.Camera{X: float32(random.IntN(800) - 200), Y: float32(random.IntN(600) - 200)}
		*ecs.Resource[components.Camera](s.world) = camera
		s.world.SetValue(e, ecs.Value(l))
		var want [][4]float32
		for i := range l.Cells {
			x, y := camera.ToScreen(l.CellCentre(position{}, i))
			if c := [4]float32{x - 13, y - 14, x - 3, y + 6}; inView(c) {
				want = append(want, c)
			}
		}
		sign := map[bool]int{false: 1, true: -1}
		slices.SortFunc(want, func(a, b [4]float32) int {
			return cmp.Or(sign[l.BottomUp]*cmp.Compare(a[1], b[1]), sign[l.RightToLeft]*cmp.Compare(a[0], b[0]))
		})
		quads := s.frame(t, 0)
		if got := seen(quads); !slices.Equal(got, want) || len(quads) > len(want)+400 {
			t.Fatalf("trial %d, %v: drew %d, with %d in view, and want %d in order", trial, l.Layout, len(quads), len(got), len(want))
		}
	}
}

func TestAHexagonTurnsAboutItsPicturesCentreAfterItsFlips(t *testing.T) {
	for turns, sixths := range map[cell]float32{components.CellTurn60: 1, components.CellTurn120: 2, cellTurns: 3} {
		s, l := newStudio(t), filled(1, tile{Image: walk})
		l.Layout, l.Cells[0] = components.StaggerOddRows, 1|components.CellFlipX|turns
		s.world.Spawn(ecs.Value(position{X: 100, Y: 102}), ecs.Value(l))
		q, want := s.frame(t, 0)[0], components.Vec{X: -5, Y: -10}.Rotate(sixths*math.Pi/3)
		near(t, "X", q[0].DstX, 105+want.X)
		near(t, "Y", q[0].DstY, 100+want.Y)
		near(t, "flipped", q[0].SrcX-q[1].SrcX, 10)
	}
}

func TestAnAnimationRestsOnATileThatTakesNoTime(t *testing.T) {
	s := newStudio(t)
	s.world.Spawn(ecs.Value(position{}), ecs.Value(filled(1, tile{Count: 3}, tile{Seconds: 0.1}, tile{OffsetX: 1}, tile{Seconds: 0.1, OffsetX: 2})))
	for tick := 1; tick < 60; tick++ {
		near(t, "the tile shown", s.frame(t, step)[0][0].DstX, float32(min(tick/10, 1)))
	}
}
