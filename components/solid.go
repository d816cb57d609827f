package components

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// Swept makes a [Collider] count along the whole of the path that Movement took it
// in this tick. So a fast bullet cannot skip a thin target.
//
// Unless it is solid, it meets what is one-way only as it comes onto its top.
type Swept struct{}

// Solid makes a [Collider] an obstacle: the Solids system pushes it apart from the
// other solids whose layers match, and stops it at [Walls] on a layer in its Mask.
type Solid struct {
	// Mass says how hard it is to push; 0 is 1. Bounce is the share of its speed
	// that it keeps in a rebound, from 0 to 1. Of two solids, the higher counts.
	Mass, Bounce float32
	// A Fixed solid never gives way, though it may move by its Velocity. A OneWay
	// one stops only what comes from above.
	Fixed, OneWay bool
}

// Gravity adds to an entity's Velocity each second, in the Solids system.
//
// A solid can stand on walls, on a fixed solid, or on a solid that itself stands on something,
// where the surface slopes by up to about 45 degrees. The level top of a solid that walks or
// is pushed carries it too. An entity that the options of Movement leave out, as when it is
// frozen, keeps its Velocity until it moves again.
type Gravity struct {
	_    struct{}
	X, Y float32
	// Ground is what a [Solid] stood on at the end of the last update, or zero in
	// the air. While it stands on something that moves, it is carried along, and
	// its Velocity is relative to that. It keeps that thing's upward speed when it leaves.
	Ground ecs.Entity
}

// Walls is a grid whose top left corner is its entity's Position. Its filled cells
// act as one fixed solid, and a contact or hit names its entity. A change to a
// cell takes effect at the next update of Collisions.
//
// The entity needs no Collider or Solid. No crowd can push a solid into walls, and one that
// starts inside leaves by the nearest side. Outside the grid there are no walls. A grid may
// move, but is not swept, so move it slowly.
type Walls struct {
	Columns               int
	CellWidth, CellHeight float32
	// Layer is what a collider's Mask needs a bit of to meet the walls. 0 is 1, and
	// also stops every solid that has no Mask.
	Layer uint32
	// Filled goes row by row.
	Filled []bool
	// ShapeOf goes as Filled does, and may be shorter. It has 1 plus an index in
	// Shapes for a filled cell that has one of those. Any other is a plain block.
	ShapeOf []uint16    `cbor:",omitempty"`
	Shapes  []CellShape `cbor:",omitempty"`
}

// CellShape is what fills some cells of [Walls], such as a slope or a ledge.
//
// A polygon may reach out of its cell, but the further it does, the more cells every test of
// that grid has to look at.
type CellShape struct {
	_ struct{}
	// Polygons are measured from the cell's top left corner. With none, it is the whole cell.
	Polygons []Polygon
	// OneWay is as for a [Solid].
	OneWay bool
}

// CopyFrom makes w equal to src, in w's own memory.
func (w *Walls) CopyFrom(src *Walls) {
	filled, shapeOf := append(w.Filled[:0], src.Filled...), append(w.ShapeOf[:0], src.ShapeOf...)
	shapes := slices.Grow(w.Shapes[:0], len(src.Shapes))[:len(src.Shapes)]
	for i, shape := range src.Shapes {
		shape.Polygons = append(shapes[i].Polygons[:0], shape.Polygons...)
		shapes[i] = shape
	}
	*w = *src
	w.Filled, w.ShapeOf, w.Shapes = filled, shapeOf, shapes
}

// CellAt returns the index in Filled of the cell that holds p, given the grid's top
// left corner. Outside the grid it returns false with the nearest cell, or 0 if there are none.
func (w *Walls) CellAt(corner, p Position) (cell int, inside bool) {
	return cellAt(Vec(p).Sub(Vec(corner)), w.CellWidth, w.CellHeight, w.Columns, len(w.Filled))
}

// CellCentre returns the middle of a cell, given the grid's top left corner.
func (w *Walls) CellCentre(corner Position, cell int) Position {
	columns := max(w.Columns, 1)
	x, y := float32(cell%columns)+0.5, float32(cell/columns)+0.5
	return Position(Vec(corner).Add(Vec{float32(x * w.CellWidth), float32(y * w.CellHeight)}))
}
