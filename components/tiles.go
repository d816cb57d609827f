package components

import "image/color"

// TileLayer draws a grid of pictures, whose top left corner is its entity's
// Position. Only the cells on screen cost anything.
type TileLayer struct {
	_                     struct{}
	Columns               int
	CellWidth, CellHeight float32
	// Cells goes row by row, which is also the order of drawing.
	Cells []Cell
	// Tiles is what the cells choose from.
	Tiles []Tile
	// Tint, Layer, Hidden and Filled are as for a [Sprite]. The tile layers of one
	// Layer are drawn under its sprites, by their Order, lowest first.
	Tint   color.NRGBA
	Layer  int8
	Hidden bool
	Filled bool `cbor:",omitempty" ecs:"filled"`
	Order  int32
}

// Cell is 0 if it is empty, or else 1 plus an index in [TileLayer].Tiles, with any of the flips.
type Cell uint32

// The flips of a cell. The diagonal one swaps X and Y, and comes before the others.
const (
	CellFlipX Cell = 1 << (31 - iota)
	CellFlipY
	CellFlipDiagonal
)

// Tile is a picture in a cell. Their bottom left corners meet, so a large one reaches up and to the right.
type Tile struct {
	_     struct{}
	Image Image
	Frame uint16
	// OffsetX and OffsetY move the picture.
	OffsetX, OffsetY float32
	// A tile with a Count is animated. It shows the Count tiles after it in the list
	// in its place, each for its own Seconds, round and round.
	Count   uint16
	Seconds float32
}

// CopyFrom makes l equal to src, in l's own memory.
func (l *TileLayer) CopyFrom(src *TileLayer) {
	cells, tiles := append(l.Cells[:0], src.Cells...), append(l.Tiles[:0], src.Tiles...)
	*l = *src
	l.Cells, l.Tiles = cells, tiles
}

// CellAt is like [Walls.CellAt], and returns an index in Cells.
func (l *TileLayer) CellAt(corner, p Position) (cell int, inside bool) {
	return cellAt(Vec(p).Sub(Vec(corner)), l.CellWidth, l.CellHeight, l.Columns, len(l.Cells))
}

// cellAt finds the cell at an offset from the corner of a grid of count cells, whose last row may be short.
func cellAt(offset Vec, width, height float32, columns, count int) (cell int, inside bool) {
	if columns < 1 || count < 1 || !(width > 0 && height > 0) {
		return 0, false
	}
	column, across := stepAt(offset.X, width, min(columns, count))
	row, down := stepAt(offset.Y, height, (count-1)/columns+1)
	cell = row*columns + column
	return min(cell, count-1), across && down && cell < count
}

// stepAt does that along one axis. It converts only a number that is in range,
// since processors differ on the rest.
func stepAt(offset, size float32, count int) (step int, inside bool) {
	switch n := float64(offset) / float64(size); {
	case n >= float64(count):
		return count - 1, false
	case n >= 0:
		return int(n), true
	}
	return 0, false
}
