package horde

import (
	"math/rand/v2"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// On a larger map than this, only the cells nearest to the hero have a path.
const searchedCells = 256 * 256

// ground is a level's grid of walls, and where its top left corner lies.
type ground struct {
	components.Walls
	corner position
}

// openNear returns the middle of the open cell that is nearest to a point.
func (g *ground) openNear(at vec) (best vec, ok bool) {
	for i, filled := range g.Filled {
		if p := vec(g.CellCentre(g.corner, i)); !filled && (!ok || p.Sub(at).Length() < best.Sub(at).Length()) {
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

// from returns which way to go from a point, and about how long the path is.
func (f *flowField) from(at position) (way vec, path float32) {
	cell, _ := f.CellAt(f.corner, at)
	return f.cells[cell].way, float32(f.cells[cell].steps) * f.CellWidth * 0.8
}

// somewhere returns a random point that has a path to the goal.
func (f *flowField) somewhere(random *rand.Rand) vec {
	middle := f.CellCentre(f.corner, int(f.reached[random.IntN(len(f.reached))]))
	x, y := float32(random.Float32())-0.5, float32(random.Float32())-0.5
	return vec(middle).Add(vec{X: x * f.CellWidth, Y: y * f.CellHeight})
}

func (f *flowField) open(x, y int) bool {
	return x >= 0 && x < f.Columns && y >= 0 && y < f.rows && !f.Filled[y*f.Columns+x]
}

// leadTo searches outwards from the goal, unless that and the walls are as before.
func (f *flowField) leadTo(goal vec, g ground) {
	cell, _ := g.CellAt(g.corner, position(goal))
	same := f.Columns == g.Columns && slices.Equal(f.Filled, g.Filled)
	f.CopyFrom(&g.Walls)
	if f.corner, f.rows = g.corner, len(g.Filled)/g.Columns; same && f.goal == cell {
		return
	}
	for _, i := range f.reached {
		f.cells[i] = flowCell{}
	}
	f.goal, f.cells = cell, slices.Grow(f.cells[:0], len(g.Filled))[:len(g.Filled)]
	f.cells[f.goal].steps, f.reached = 1, append(f.reached[:0], int32(f.goal))
	for next := 0; next < min(len(f.reached), searchedCells); next++ {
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
