package components

import "math"

// Layout is how the cells of a [TileLayer] lie. In each, the layer's corner is
// the top left of the box around them all.
type Layout uint8

// The layouts.
const (
	Orthogonal Layout = iota
	// Isometric has diamonds. The first is at the top, and rows run down to the right.
	Isometric
	// The staggered layouts move every other row right, or column down, by half a cell.
	// The first is number 0, and so even.
	StaggerOddRows
	StaggerEvenRows
	StaggerOddColumns
	StaggerEvenColumns
)

// CellAt returns the index in Cells of the cell that holds p, given the layer's corner.
// Outside the grid it returns false with a cell on that edge, or 0 if there are none.
func (l *TileLayer) CellAt(corner, p Position) (cell int, inside bool) {
	offset := Vec(p).Sub(Vec(corner))
	if l.Layout != Isometric && !l.staggered() {
		return cellAt(offset, l.CellWidth, l.CellHeight, l.Columns, len(l.Cells))
	}
	if l.Columns < 1 || len(l.Cells) < 1 || !(l.CellWidth > 0 && l.CellHeight > 0) {
		return 0, false
	}
	if l.Layout == Isometric {
		x, y := float64(offset.X)/float64(l.CellWidth)-float64(float64(l.rows())/2), float64(offset.Y)/float64(l.CellHeight)
		return nearestCell(y+x, y-x, l.Columns, len(l.Cells))
	}
	s := l.stagger()
	x, y := s.swap(float64(offset.X), float64(offset.Y))
	line := math.Floor(y / s.step)
	along := x/s.width - s.shift(line)
	// The top corners of a cell's box belong to the line before.
	if aside := math.Abs(along - math.Floor(along) - 0.5); y-float64(line*s.step) < float64(aside*(s.height-s.side)) {
		line--
		along = x/s.width - s.shift(line)
	}
	column, row := s.swap(along, line)
	return nearestCell(column, row, l.Columns, len(l.Cells))
}

// CellCentre returns the middle of a cell, given the layer's corner.
func (l *TileLayer) CellCentre(corner Position, cell int) Position {
	columns := max(l.Columns, 1)
	column, row := float64(cell%columns), float64(cell/columns)
	width, height := float64(l.CellWidth), float64(l.CellHeight)
	x, y := (column+0.5)*width, (row+0.5)*height
	if l.Layout == Isometric {
		x, y = (column-row+float64(l.rows()))*width/2, (column+row+1)*height/2
	} else if l.staggered() {
		s := l.stagger()
		along, line := s.swap(column, row)
		x, y = s.swap((along+s.shift(line)+0.5)*s.width, float64(line*s.step)+float64(s.height/2))
	}
	return Position(Vec(corner).Add(Vec{float32(x), float32(y)}))
}

// CellOutline returns the shape of every cell, clockwise, measured from its centre.
func (l *TileLayer) CellOutline() Polygon {
	half := Vec{l.CellWidth, l.CellHeight}.Scale(0.5)
	x, y, side := half.X, half.Y, canonical(float32(l.stagger().side/2))
	switch {
	case l.Layout != Isometric && !l.staggered():
		return Polygon{Points: [8]Vec{{-x, -y}, {x, -y}, {x, y}, {-x, y}}, Count: 4}
	case l.Layout == Isometric || side == 0:
		return Polygon{Points: [8]Vec{{0, -y}, {x, 0}, {0, y}, {-x, 0}}, Count: 4}
	case l.Layout >= StaggerOddColumns:
		return Polygon{Points: [8]Vec{{-side, -y}, {side, -y}, {x, 0}, {side, y}, {-side, y}, {-x, 0}}, Count: 6}
	}
	return Polygon{Points: [8]Vec{{0, -y}, {x, -side}, {x, side}, {0, y}, {-x, side}, {-x, -side}}, Count: 6}
}

func (l *TileLayer) rows() int { return (len(l.Cells)-1)/max(l.Columns, 1) + 1 }

func (l *TileLayer) staggered() bool {
	return l.Layout >= StaggerOddRows && l.Layout <= StaggerEvenColumns
}

// stagger is a staggered layout, mirrored if need be so that its lines are rows.
type stagger struct {
	width, height, side float64
	step                float64 // from one line to the next
	columns, even       bool
}

func (l *TileLayer) stagger() stagger {
	s := stagger{columns: l.Layout >= StaggerOddColumns, even: l.Layout == StaggerEvenRows || l.Layout == StaggerEvenColumns}
	s.width, s.height = s.swap(float64(l.CellWidth), float64(l.CellHeight))
	if l.Side > 0 {
		s.side = min(float64(l.Side), s.height)
	}
	s.step = float64((s.height + s.side) / 2)
	return s
}

func (s *stagger) swap(x, y float64) (float64, float64) {
	if s.columns {
		return y, x
	}
	return x, y
}

// shift returns how far a line is moved along itself, in cells.
func (s *stagger) shift(line float64) float64 {
	if (math.Floor(line/2) == line/2) == s.even {
		return 0.5
	}
	return 0
}

// cellAt finds the cell at an offset from the corner of an orthogonal grid.
func cellAt(offset Vec, width, height float32, columns, count int) (cell int, inside bool) {
	if columns < 1 || count < 1 || !(width > 0 && height > 0) {
		return 0, false
	}
	return nearestCell(float64(offset.X)/float64(width), float64(offset.Y)/float64(height), columns, count)
}

// nearestCell takes a place in cells, in a grid of count of them whose last row may be short.
func nearestCell(x, y float64, columns, count int) (cell int, inside bool) {
	column, across := nearestStep(x, min(columns, count))
	row, down := nearestStep(y, (count-1)/columns+1)
	cell = row*columns + column
	return min(cell, count-1), across && down && cell < count
}

// nearestStep does that along one axis. It converts only a number that is in range,
// since processors differ on the rest.
func nearestStep(n float64, count int) (step int, inside bool) {
	switch {
	case n >= float64(count):
		return count - 1, false
	case n >= 0:
		return int(n), true
	}
	return 0, false
}
