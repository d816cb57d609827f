package scene

import (
	"math/rand/v2"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// ground is a level's grid of walls, and where its top left corner lies.
type ground struct {
	components.Walls
	corner vec
}

// point returns a place in a cell, given as shares of the cell's width and height.
func (g *ground) point(cell int, x, y float32) vec {
	x, y = float32(cell%g.Columns)+float32(x), float32(cell/g.Columns)+float32(y)
	return g.corner.Add(vec{X: float32(x * g.CellWidth), Y: float32(y * g.CellHeight)})
}

func (g *ground) blocks(at vec) bool {
	x, y := (at.X-g.corner.X)/g.CellWidth, (at.Y-g.corner.Y)/g.CellHeight
	return x >= 0 && x < float32(g.Columns) && y >= 0 && y < float32(len(g.Filled)/g.Columns) && g.Filled[int(y)*g.Columns+int(x)]
}

// openNear returns the middle of the open cell that is nearest to a point.
func (g *ground) openNear(at vec) (best vec, ok bool) {
	for i, filled := range g.Filled {
		if p := g.point(i, 0.5, 0.5); !filled && (!ok || p.Sub(at).Length() < best.Sub(at).Length()) {
			best, ok = p, true
		}
	}
	return best, ok
}

// flowField gives every cell of a grid the way round the walls to one goal. It
// follows from the walls and the goal alone, so it can stay outside the world.
type flowField struct {
	ground
	rows, goal int
	cells      []flowCell
	reached    []int32 // the cells that have a path, nearest first
}

type flowCell struct {
	way   vec   // zero where the goal is next door, or has no path
	steps int32 // counting from 1 at the goal; 0 is no path
}

func (f *flowField) reserve(cells int) {
	f.Filled, f.cells, f.reached = slices.Grow(f.Filled[:0], cells), slices.Grow(f.cells[:0], cells), slices.Grow(f.reached[:0], cells)
}

// cellAt returns the cell that holds a point, or else the nearest.
func (f *flowField) cellAt(at vec) int {
	x, y := (at.X-f.corner.X)/f.CellWidth, (at.Y-f.corner.Y)/f.CellHeight
	return int(min(max(y, 0), float32(f.rows-1)))*f.Columns + int(min(max(x, 0), float32(f.Columns-1)))
}

// from returns which way to go from a point, and about how long the path is.
func (f *flowField) from(at vec) (way vec, path float32) {
	c := &f.cells[f.cellAt(at)]
	return c.way, float32(c.steps) * f.CellWidth * 0.8
}

// somewhere returns a random point that has a path to the goal.
func (f *flowField) somewhere(random *rand.Rand) vec {
	return f.point(int(f.reached[random.IntN(len(f.reached))]), random.Float32(), random.Float32())
}

func (f *flowField) open(x, y int) bool {
	return x >= 0 && x < f.Columns && y >= 0 && y < f.rows && !f.Filled[y*f.Columns+x]
}

// leadTo searches outwards from the goal, unless that and the walls are as before.
func (f *flowField) leadTo(goal vec, g ground) {
	same := f.Columns == g.Columns && slices.Equal(f.Filled, g.Filled)
	f.CopyFrom(&g.Walls)
	f.corner, f.rows = g.corner, len(g.Filled)/g.Columns
	if same && f.goal == f.cellAt(goal) {
		return
	}
	f.goal, f.cells = f.cellAt(goal), slices.Grow(f.cells[:0], len(g.Filled))[:len(g.Filled)]
	clear(f.cells)
	f.cells[f.goal].steps, f.reached = 1, append(f.reached[:0], int32(f.goal))
	for next := 0; next < len(f.reached); next++ {
		i := int(f.reached[next])
		x, y, here := i%f.Columns, i/f.Columns, &f.cells[i]
		var downhill, last vec
		for _, d := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if !f.open(x+d[0], y+d[1]) {
				continue
			}
			j := i + d[1]*f.Columns + d[0]
			if there := &f.cells[j]; there.steps == 0 {
				there.steps, f.reached = here.steps+1, append(f.reached, int32(j))
			} else if there.steps < here.steps {
				last = vec{X: float32(d[0]), Y: float32(d[1])}
				downhill = vec{X: downhill.X + last.X, Y: downhill.Y + last.Y}
			}
		}
		if downhill == (vec{}) || !f.open(x+int(downhill.X), y+int(downhill.Y)) {
			downhill = last // two ways are as short, with a wall between them
		} else if downhill.X != 0 && downhill.Y != 0 {
			// Both ways lead there, so head straight for the goal if that lies between them.
			straight := vec{X: float32(f.goal%f.Columns - x), Y: float32(f.goal/f.Columns - y)}
			if straight.X*downhill.X > 0 && straight.Y*downhill.Y > 0 {
				downhill = straight
			}
		}
		if here.steps > 2 {
			here.way = downhill.Unit()
		}
	}
}
