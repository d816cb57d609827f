package components

import "image/color"

// TileLayer draws a grid of pictures, whose top left corner is its entity's
// Position. Only the cells on screen cost anything.
//
// A cell that names no tile is left empty. Animated tiles run while the Animation system does,
// or in every tick if the world has none, and rewind with the world.
type TileLayer struct {
	_                     struct{}
	Columns               int
	CellWidth, CellHeight float32
	// Cells goes row by row.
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
	// Layout arranges the cells, each in a box of CellWidth by CellHeight. In a staggered
	// one they are hexagons whose two straight sides are Side long, or with 0, diamonds.
	Layout Layout  `cbor:",omitempty"`
	Side   float32 `cbor:",omitempty"`
	// Cells are drawn from the top of the screen down and from left to right, unless
	// these reverse that. It shows where pictures overlap.
	BottomUp, RightToLeft bool `cbor:",omitempty"`
	// Start is when those of its animations that rest begin to play. Those that loop keep in step in all layers.
	Start Moment `cbor:",omitempty"`
}

// Cell is 0 if it is empty, or else 1 plus an index in [TileLayer].Tiles, with any of the flips and turns.
type Cell uint32

// The flips of a cell. The diagonal one swaps X and Y, and comes before the others.
// The turns are for the hexagons of a staggered layout. They are clockwise about the
// picture's centre, come after the flips, and add up.
const (
	CellFlipX Cell = 1 << (31 - iota)
	CellFlipY
	CellFlipDiagonal
	CellTurn120
	CellTurn60
)

// Tile is a picture in a cell. Their bottom left corners meet, so a large one reaches up and to the right.
type Tile struct {
	_     struct{}
	Image Image
	Frame uint16
	// OffsetX and OffsetY move the picture.
	OffsetX, OffsetY float32
	// A tile with a Count is animated. It shows the Count tiles after it in the list
	// in its place, each for its own Seconds, round and round, or until it rests on one with none.
	Count   uint16
	Seconds float32
}

// CopyFrom makes l equal to src, in l's own memory.
func (l *TileLayer) CopyFrom(src *TileLayer) {
	cells, tiles := append(l.Cells[:0], src.Cells...), append(l.Tiles[:0], src.Tiles...)
	*l = *src
	l.Cells, l.Tiles = cells, tiles
}
