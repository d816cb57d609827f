package space

// Cell is what fills those cells of Walls that are not plain blocks.
type Cell struct {
	// Hulls are measured from the cell's top left corner. If Whole is set, there are none.
	Hulls         []Hull
	Whole, OneWay bool
}

var block = Cell{Whole: true}

// SetShapes gives each filled cell the shape before its number in shapeOf, if there is one.
func (w *Walls) SetShapes(shapeOf []uint16, shapes []Cell) {
	w.shapeOf, w.shapes, w.overhang = shapeOf, shapes, Vec{}
	for _, c := range shapes {
		for i := range c.Hulls {
			b := c.Hulls[i].Bounds()
			w.overhang = Vec{max(w.overhang.X, -b.Min.X, b.Max.X-w.Cell.X), max(w.overhang.Y, -b.Min.Y, b.Max.Y-w.Cell.Y)}
		}
	}
}

// WithoutOneWay returns the walls with their one-way cells empty.
func (w *Walls) WithoutOneWay() Walls {
	rest := *w
	rest.noOneWay = true
	return rest
}

// fill returns what fills a cell, which must be filled.
func (w *Walls) fill(s spot) *Cell {
	if i := s[1]*w.Columns + s[0]; i < len(w.shapeOf) && uint(w.shapeOf[i])-1 < uint(len(w.shapes)) {
		return &w.shapes[w.shapeOf[i]-1]
	}
	return &block
}

// pieces returns what fills a filled cell, and how many convex pieces that has.
func (w *Walls) pieces(s spot) (*Cell, int) {
	c := w.fill(s)
	if c.OneWay && w.noOneWay {
		return c, 0
	}
	return c, len(c.Hulls) + Bit(c.Whole)
}

func (w *Walls) piece(s spot, c *Cell, i int) Shape {
	if c.Whole {
		return w.shape(s)
	}
	return Shape{At: w.corner(s), Half: w.Cell.Add(w.overhang), Hull: &c.Hulls[i]}
}

// eachPiece visits the pieces of the cells that could reach into an area.
func (w *Walls) eachPiece(area Box, visit func(at spot, piece Shape, oneWay bool)) {
	w.eachFilled(area, func(at spot) bool {
		c, n := w.pieces(at)
		for i := range n {
			visit(at, w.piece(at, c, i), c.OneWay)
		}
		return true
	})
}

// covered reports whether a normal of a piece points into a neighbour that lies
// against that side. The side is then a seam, and no part of the surface.
func (w *Walls) covered(s spot, piece Shape, normal Vec) bool {
	for axis := range 2 {
		next := s
		if next[axis] += int(sign(normal.axis(axis))); normal.axis(axis) == 0 || !w.filled(next) {
			continue
		}
		// A ledge is no cover for a block, but it is for the next ledge in its row.
		if c := w.fill(next); !c.Whole || c.OneWay && (axis == 1 || !w.fill(s).OneWay) {
			continue
		}
		if piece.Hull == nil {
			return true
		}
		if b := piece.Hull.Bounds(); normal.axis(axis) == -1 && b.Min.axis(axis) == 0 || normal.axis(axis) == 1 && b.Max.axis(axis) == w.Cell.axis(axis) {
			return true
		}
	}
	return false
}

// underSlope reports whether a normal of a block points into a part-filled neighbour, which may lie against that side.
func (w *Walls) underSlope(s spot, normal Vec) bool {
	next := spot{s[0] + int(normal.X), s[1] + int(normal.Y)}
	return w.filled(next) && !w.fill(next).Whole
}

// blocks reports whether a box is in a piece that is not one-way.
func (w *Walls) blocks(box Shape) (in bool) {
	if len(w.shapes) == 0 {
		return w.AnyIn(box.Bounds())
	}
	w.eachPiece(box.Bounds(), func(_ spot, piece Shape, oneWay bool) { in = in || !oneWay && box.Touches(piece) })
	return in
}
