package tiled

import (
	"image"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// shapeID is an index in reader.shapes.
type shapeID int32

const (
	noShape shapeID = iota
	wholeCell
)

// fill is the walls of a cell: those that stop everything, and those that are one-way.
type fill struct{ firm, ledge shapeID }

// solidCells is the walls of one tile layer.
type solidCells struct {
	style
	box   image.Rectangle
	fills []fill          // row by row, or nil if there are none
	known map[uint32]fill // by gid, with its flips
}

// putSolid notes the walls of a tile, if it has any, in a cell of its layer.
func (r *reader) putSolid(at *element, s *solidCells, cell int, t *tile, gid uint32) {
	f, known := s.known[gid]
	if !known {
		if s.known == nil {
			s.known = map[uint32]fill{}
		}
		f = r.fillOf(at, t, gid, r.solidityOf(t.properties, s.style))
		s.known[gid] = f
	}
	if f == (fill{}) {
		return
	}
	if s.fills == nil {
		s.fills = make([]fill, s.box.Dx()*s.box.Dy())
		r.solids = append(r.solids, s)
	}
	s.fills[cell] = f
}

func (r *reader) fillOf(at *element, t *tile, gid uint32, says solidity) fill {
	if says.open {
		return fill{}
	}
	pieces := r.placed(at, r.shapesOf(t), r.poseInCell(t, r.layout.flipsOf(gid)))
	if len(pieces) == 0 && says.solid {
		pieces = []piece{{Polygon: r.layout.outline()}}
	}
	var firm, ledge []components.Polygon
	for _, p := range pieces {
		if p.oneWay || says.oneWay {
			ledge = append(ledge, p.Polygon)
		} else {
			firm = append(firm, p.Polygon)
		}
	}
	return fill{r.shapeOf(firm), r.shapeOf(ledge)}
}

// poseInCell takes the middle of a tile's picture to where it is drawn, from the top left of its cell's box.
func (r *reader) poseInCell(t *tile, flips components.Cell) pose {
	pixels, box := vec(t.region.Size()), vec(r.boxOf(t))
	size, _ := t.fit(box)
	scale := components.Vec{X: size.X / pixels.X, Y: size.Y / pixels.Y}
	diagonal := flips&components.CellFlipDiagonal != 0
	if diagonal {
		box = components.Vec{X: box.Y, Y: box.X}
	}
	p := movedTo(components.Vec{X: box.X, Y: -box.Y}.Scale(0.5).Add(components.Vec{Y: r.layout.size.Y}).Add(times(t.set.offset, scale)))
	if flips&components.CellTurn60 != 0 {
		p = p.turned(60)
	}
	if flips&components.CellTurn120 != 0 {
		p = p.turned(120)
	}
	if p = p.flipped(flips); diagonal {
		p.x, p.y = p.y, p.x
	}
	return p.scaled(scale)
}

// outline returns a whole cell, from the top left of its box.
func (l layout) outline() components.Polygon {
	tiles, _ := l.layer(image.Rectangle{})
	return movedTo(l.size.Scale(0.5)).polygon(tiles.CellOutline())
}

// shapeOf adds a shape to r.shapes, unless it is nothing or the whole cell.
func (r *reader) shapeOf(polygons []components.Polygon) shapeID {
	if len(polygons) == 0 {
		return noShape
	}
	cell := r.layout.outline()
	if r.shapes == nil {
		r.shapes = [][]components.Polygon{wholeCell: {cell}}
	}
	outline := corners(&cell)
	outside := func(v components.Vec) bool {
		for i, from := range outline {
			if turn(from, outline[(i+1)%len(outline)], v) < 0 {
				return true
			}
		}
		return false
	}
	sticksOut := func(p components.Polygon) bool { return slices.ContainsFunc(corners(&p), outside) }
	covers := func(p components.Polygon) bool {
		return !slices.ContainsFunc(outline, func(v components.Vec) bool { return !slices.Contains(corners(&p), v) })
	}
	if slices.ContainsFunc(polygons, covers) && !slices.ContainsFunc(polygons, sticksOut) {
		return wholeCell
	}
	r.shapes = append(r.shapes, polygons)
	return shapeID(len(r.shapes) - 1)
}

// union returns the shape of a cell that has both a and b.
func (r *reader) union(at *element, a, b shapeID) shapeID {
	if a == noShape || b == noShape || a == b {
		return max(a, b)
	}
	both, known := r.unions[[2]shapeID{a, b}]
	if !known && r.countPieces(at, len(r.shapes[a])+len(r.shapes[b])) {
		if r.unions == nil {
			r.unions = map[[2]shapeID]shapeID{}
		}
		both = r.shapeOf(slices.Concat(r.shapes[a], r.shapes[b]))
		r.unions[[2]shapeID{a, b}] = both
	}
	return both
}
