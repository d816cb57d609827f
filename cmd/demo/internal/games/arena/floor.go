package arena

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// plan has a # for a wall, an o for a barrel, and each seat's number where it starts.
var plan = [...]string{
	"################################",
	"#..............................#",
	"#..............................#",
	"#..0.......o........o.......2..#",
	"#..............##..............#",
	"#......##..............##......#",
	"#......#................#......#",
	"#..............................#",
	"###........#...o....#........###",
	"###........#....o...#........###",
	"#..............................#",
	"#......#................#......#",
	"#......##..............##......#",
	"#..............##..............#",
	"#..3.......o........o.......1..#",
	"#..............................#",
	"#..............................#",
	"################################",
}

const (
	cell = 30
	top  = scene.Height - cell*float32(len(plan)) // the scores are above it
)

var centre = vec{X: scene.Width / 2, Y: (top + scene.Height) / 2}

func buildWalls(w *ecs.World) {
	walls := components.Walls{Columns: len(plan[0]), CellWidth: cell, CellHeight: cell, Layer: wallBit}
	for _, line := range plan {
		for _, mark := range line {
			walls.Filled = append(walls.Filled, mark == '#')
		}
	}
	w.Spawn(ecs.Value(position{Y: top}), ecs.Value(walls))
}

func middleOf(column, row int) position {
	return position{X: float32(column*cell + cell/2), Y: top + float32(row*cell+cell/2)}
}

func isWall(column, row int) bool {
	return row < 0 || row >= len(plan) || column < 0 || column >= len(plan[row]) || plan[row][column] == '#'
}

// open reports whether no wall lies along a way.
func open(from, way vec) bool {
	steps := 1 + min(int(way.Length()/10), scene.Width)
	for step := range steps {
		at := from.Add(way.Scale(float32(step+1) / float32(steps)))
		if isWall(int(at.X/cell), int((at.Y-top)/cell)) {
			return false
		}
	}
	return true
}
