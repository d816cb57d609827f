package tiled

import (
	"image"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// solidCells is the walls of one tile layer.
type solidCells struct {
	offset components.Vec
	box    image.Rectangle
	filled []bool
}

// Walls returns a new grid of all the map's cells, for finding paths and open
// ground. Its corner is the top left of Bounds. A cell is filled if it holds the
// middle of a solid tile, of any layer, as the map was loaded.
func (l *Level) Walls() components.Walls {
	all := components.Walls{Columns: l.grid.Dx(), CellWidth: float32(l.cell.X), CellHeight: float32(l.cell.Y), Filled: make([]bool, l.grid.Dx()*l.grid.Dy())}
	corner := components.Position{X: l.Bounds.MinX, Y: l.Bounds.MinY}
	for _, s := range l.solids {
		layer := components.Walls{Columns: s.box.Dx(), CellWidth: all.CellWidth, CellHeight: all.CellHeight, Filled: s.filled}
		from := components.Position(s.offset.Add(times(vec(s.box.Min), vec(l.cell))))
		for i, filled := range s.filled {
			if !filled {
				continue
			}
			if cell, inside := all.CellAt(corner, layer.CellCentre(from, i)); inside {
				all.Filled[cell] = true
			}
		}
	}
	return all
}

// planWalls joins the layers that have one offset into one grid, since a solid
// could catch on a seam between two, and each grid costs every collider a test.
func (r *reader) planWalls(m *element) {
	for rest := r.solids; len(rest) > 0; {
		offset := rest[0].offset
		var joined []solidCells
		var box image.Rectangle
		rest = slices.DeleteFunc(rest, func(s solidCells) bool {
			if s.offset == offset {
				joined, box = append(joined, s), box.Union(s.box)
			}
			return s.offset == offset
		})
		if !r.spend(m, &r.wallCount, box.Size(), maxCells, "cells in its grids of walls") {
			return
		}
		walls := components.Walls{Columns: box.Dx(), CellWidth: float32(r.cell.X), CellHeight: float32(r.cell.Y), Filled: make([]bool, box.Dx()*box.Dy())}
		for _, s := range joined {
			from := s.box.Min.Sub(box.Min)
			for i, filled := range s.filled {
				if filled {
					walls.Filled[(from.Y+i/s.box.Dx())*walls.Columns+from.X+i%s.box.Dx()] = true
				}
			}
		}
		r.walls = append(r.walls, ecs.Prefab{position(offset.Add(r.corner(box.Min))), ecs.Value(walls)})
	}
}
