package tiled

import (
	"image"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// wallWork is what a reader keeps about walls.
type wallWork struct {
	solids               []*solidCells
	shapes               [][]components.Polygon // from the top left of a cell's box
	unions               map[[2]shapeID]shapeID
	pieceCount, workDone int
}

// planWalls joins the layers that have one offset into one grid, since a solid
// could catch on a seam between two, and each grid costs every collider a test.
func (r *reader) planWalls(m *element) {
	if r.err != nil {
		return
	}
	r.level.cells = newCells(r.layout, r.grid)
	for _, s := range r.solids {
		r.blockTiles(m, s)
	}
	for rest := r.solids; len(rest) > 0; {
		offset := rest[0].offset
		var joined []*solidCells
		var box image.Rectangle
		rest = slices.DeleteFunc(rest, func(s *solidCells) bool {
			if s.offset == offset {
				joined, box = append(joined, s), box.Union(s.box)
			}
			return s.offset == offset
		})
		grid := r.newWallGrid(m, offset, box)
		if grid == nil {
			return
		}
		r.fillGrid(m, grid, r.join(m, joined, box))
	}
}

// join returns the fills of a box that holds the layers.
func (r *reader) join(m *element, layers []*solidCells, box image.Rectangle) []fill {
	if len(layers) == 1 {
		return layers[0].fills
	}
	fills := make([]fill, box.Dx()*box.Dy())
	for _, s := range layers {
		from := s.box.Min.Sub(box.Min)
		for i, f := range s.fills {
			both := &fills[(from.Y+i/s.box.Dx())*box.Dx()+from.X+i%s.box.Dx()]
			*both = fill{r.union(m, both.firm, f.firm), r.union(m, both.ledge, f.ledge)}
		}
	}
	return fills
}

// fillGrid plans a grid. A cell of Walls is one-way or not, so where one has both kinds, its ledges go in a second.
func (r *reader) fillGrid(m *element, grid *wallGrid, fills []fill) {
	var ledges *wallGrid
	for i, f := range fills {
		to := grid
		if f.firm != noShape {
			r.put(m, grid, i, f.firm, false)
			if to = ledges; f.ledge == noShape || r.union(m, f.firm, f.ledge) == wholeCell && f.firm == wholeCell {
				continue
			}
		}
		if to == nil {
			ledges = r.newWallGrid(m, grid.offset, grid.box)
			to = ledges
		}
		if r.err != nil {
			return
		}
		if f.ledge != noShape {
			r.put(m, to, i, f.ledge, true)
		}
	}
	for _, g := range []*wallGrid{grid, ledges} {
		if g != nil {
			r.walls = append(r.walls, ecs.Prefab{position(g.corner), ecs.Value(g.Walls)})
		}
	}
}

// wallGrid is Walls for a box of the map's cells. Walls are rectangular, so in another layout
// their lines are as far apart as the map's, and each cell's shape reaches over its neighbours.
type wallGrid struct {
	components.Walls
	offset, corner components.Vec
	box            image.Rectangle
	layout         components.Layout
	shift          components.Vec // of every other line
	numbers        map[wallShape]uint16
}

type wallShape struct {
	id              shapeID
	oneWay, shifted bool
}

// newWallGrid returns nil after an error.
func (r *reader) newWallGrid(m *element, offset components.Vec, box image.Rectangle) *wallGrid {
	tiles, corner := r.layout.layer(box)
	g := &wallGrid{offset: offset, corner: offset.Add(corner), box: box, layout: tiles.Layout, numbers: map[wallShape]uint16{}}
	size, step := box.Size(), r.layout.size
	switch g.layout {
	case components.Orthogonal:
	case components.StaggerOddColumns, components.StaggerEvenColumns:
		step.X, g.shift.Y = (step.X+tiles.Side)/2, step.Y/2
	case components.Isometric:
		size = image.Pt((size.X+size.Y)/2, size.X+size.Y-1)
		fallthrough
	default:
		step.Y, g.shift.X = (step.Y+tiles.Side)/2, step.X/2
	}
	if !r.spend(m, &r.wallCount, size, maxCells, "cells in its grids of walls") {
		return nil
	}
	g.Walls = components.Walls{Columns: size.X, CellWidth: step.X, CellHeight: step.Y, Filled: make([]bool, size.X*size.Y)}
	return g
}

// find returns the index in Filled for a cell of the box, and whether its line is shifted.
func (g *wallGrid) find(cell int) (index int, shifted bool) {
	x, y := cell%g.box.Dx(), cell/g.box.Dx()
	switch g.layout {
	case components.Isometric:
		halves := x - y + g.box.Dy() - 1
		return (x+y)*g.Columns + halves/2, halves%2 == 1
	case components.StaggerOddRows, components.StaggerEvenRows:
		return cell, (y%2 == 1) == (g.layout == components.StaggerOddRows)
	case components.StaggerOddColumns, components.StaggerEvenColumns:
		return cell, (x%2 == 1) == (g.layout == components.StaggerOddColumns)
	}
	return cell, false
}

func (r *reader) put(m *element, g *wallGrid, cell int, id shapeID, oneWay bool) {
	index, shifted := g.find(cell)
	g.Filled[index] = true
	block := id == wholeCell && g.layout == components.Orthogonal
	if block && !oneWay {
		return
	}
	key := wallShape{id, oneWay, shifted}
	if g.numbers[key] == 0 {
		if len(g.Shapes) == math.MaxUint16 {
			r.pastLimit(m, math.MaxUint16, "different shapes of cell in a grid of walls")
		}
		if !r.countPieces(m, len(r.shapes[id])) {
			return
		}
		shape := components.CellShape{OneWay: oneWay}
		for _, p := range r.shapes[id] {
			if shifted {
				p = movedTo(g.shift).polygon(p)
			}
			if !block {
				shape.Polygons = append(shape.Polygons, p)
			}
		}
		g.Shapes = append(g.Shapes, shape)
		g.numbers[key] = uint16(len(g.Shapes))
	}
	if g.ShapeOf == nil {
		g.ShapeOf = make([]uint16, len(g.Filled))
	}
	g.ShapeOf[index] = g.numbers[key]
}
