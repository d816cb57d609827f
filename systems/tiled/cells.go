package tiled

import (
	"image"
	"math"

	"github.com/respawn-ecs/respawn/components"
)

// cells is the map's grid. Those of its Cells that are blocked are not 0.
type cells struct {
	components.TileLayer
	corner components.Position
	box    image.Rectangle
}

func newCells(l layout, box image.Rectangle) cells {
	tiles, corner := l.layer(box)
	tiles.Cells = make([]components.Cell, box.Dx()*box.Dy())
	return cells{tiles, components.Position(corner), box}
}

func (c *cells) point(cell int) image.Point {
	return image.Pt(cell%max(c.Columns, 1), cell/max(c.Columns, 1))
}

// centre takes any cell, in the map or not.
func (l layout) centre(cell image.Point) components.Vec {
	tiles, corner := l.layer(image.Rectangle{Min: cell, Max: cell.Add(image.Pt(1, 1))})
	tiles.Cells = []components.Cell{0}
	return components.Vec(tiles.CellCentre(components.Position(corner), 0))
}

// CellAt returns the column and row, as Tiled numbers them, of the cell that holds p.
// Outside the map it returns false with a cell on that edge.
func (l *Level) CellAt(p components.Position) (cell image.Point, inside bool) {
	i, inside := l.cells.CellAt(l.cells.corner, p)
	return l.cells.point(i).Add(l.cells.box.Min), inside
}

// CellCentre returns the middle of the cell in a column and row.
func (l *Level) CellCentre(cell image.Point) components.Position {
	return components.Position(l.layout.centre(cell))
}

// Blocked reports whether a cell is outside the map, or had a wall when it was loaded: the
// middle of a solid tile, or a part of a collision shape or of a solid object.
// What is one-way or comes from a pool does not count.
func (l *Level) Blocked(cell image.Point) bool {
	c := &l.cells
	return !cell.In(c.box) || c.Cells[(cell.Y-c.box.Min.Y)*c.Columns+cell.X-c.box.Min.X] != 0
}

// Walls returns a new grid over Bounds, for finding paths and open ground. A cell
// is filled if its middle is in one that is [Level.Blocked]. Those of an orthogonal map
// are the map's own. Any other's are a quarter as wide and half as high as the map's.
func (l *Level) Walls() components.Walls {
	c := &l.cells
	all := components.Walls{Columns: c.Columns, CellWidth: c.CellWidth, CellHeight: c.CellHeight}
	if c.Layout == components.Orthogonal {
		all.Filled = make([]bool, len(c.Cells))
		for i, blocked := range c.Cells {
			all.Filled[i] = blocked != 0
		}
		return all
	}
	count := func(length, step float32) float64 { return math.Ceil(float64(length) / float64(step)) }
	width, height := l.Bounds.MaxX-l.Bounds.MinX, l.Bounds.MaxY-l.Bounds.MinY
	step := components.Vec{X: c.CellWidth / 4, Y: c.CellHeight / 2}
	for count(width, step.X)*count(height, step.Y) > 16*maxCells { // a long, thin isometric map is mostly outside
		step = step.Scale(2)
	}
	all.Columns, all.CellWidth, all.CellHeight = int(count(width, step.X)), step.X, step.Y
	all.Filled = make([]bool, all.Columns*int(count(height, step.Y)))
	for i := range all.Filled {
		cell, inside := c.CellAt(c.corner, all.CellCentre(c.corner, i))
		all.Filled[i] = !inside || c.Cells[cell] != 0
	}
	return all
}

func (r *reader) blockTiles(m *element, s *solidCells) {
	c := &r.level.cells
	for i, f := range s.fills {
		if f.firm == noShape {
			continue
		}
		centre := r.layout.centre(s.box.Min.Add(image.Pt(i%s.box.Dx(), i/s.box.Dx()))).Add(s.offset)
		if f.firm == wholeCell {
			if cell, inside := c.CellAt(c.corner, components.Position(centre)); inside {
				c.Cells[cell] = 1
			}
			continue
		}
		for _, p := range r.shapes[f.firm] {
			if !r.block(m, movedTo(centre.Sub(r.layout.size.Scale(0.5))).polygon(p)) {
				return
			}
		}
	}
}

// block marks the cells that a piece reaches into, and reports whether all is still well.
// It overlooks the rim of each, since shapes are drawn by hand, but always marks the one with the piece's middle.
func (r *reader) block(at *element, p components.Polygon) bool {
	const inner = 7.0 / 8
	c := &r.level.cells
	low, high := boxAround(corners(&p))
	if cell, inside := c.CellAt(c.corner, components.Position(low.Add(high).Scale(0.5))); inside {
		c.Cells[cell] = 1
	}
	var near image.Rectangle
	for _, v := range [...]components.Vec{low, high, {X: low.X, Y: high.Y}, {X: high.X, Y: low.Y}} {
		cell, _ := c.CellAt(c.corner, components.Position(v))
		near = near.Union(image.Rect(0, 0, 1, 1).Add(c.point(cell)))
	}
	if c.Layout >= components.StaggerOddRows {
		near = near.Inset(-1)
	}
	if near = near.Intersect(image.Rectangle{Max: c.box.Size()}); !r.work(at, 2*near.Dx()*near.Dy()) {
		return false
	}
	outline := c.CellOutline()
	for y := near.Min.Y; y < near.Max.Y; y++ {
		for cell := y*c.Columns + near.Min.X; cell < y*c.Columns+near.Max.X; cell++ {
			if c.Cells[cell] != 0 {
				continue
			}
			shape := movedTo(components.Vec(c.CellCentre(c.corner, cell))).scaled(components.Vec{X: inner, Y: inner}).polygon(outline)
			if overlap(corners(&shape), corners(&p)) {
				c.Cells[cell] = 1
			}
		}
	}
	return true
}
