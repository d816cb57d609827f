package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// shapes is the part of a lastUpdate that is about polygons and the shapes of cells.
type shapes struct {
	Polygons []bodyPolygon
	// Each grid has a stretch of ShapeOf and of Cells, and each of Cells has one of Pieces.
	ShapeOf []uint16
	Cells   []cellCopy
	Pieces  []components.Polygon

	bodyHulls, cellHulls []space.Hull `cbor:"-"`
	cells                []space.Cell `cbor:"-"`
}

type bodyPolygon struct {
	components.Polygon
	Body  int // its place in Bodies
	Angle float32
}

type cellCopy struct {
	Pieces int
	OneWay bool
}

func (s *shapes) copyFrom(src *shapes) {
	s.Polygons, s.ShapeOf = append(s.Polygons[:0], src.Polygons...), append(s.ShapeOf[:0], src.ShapeOf...)
	s.Cells, s.Pieces = append(s.Cells[:0], src.Cells...), append(s.Pieces[:0], src.Pieces...)
}

// clear also takes the hulls from the bodies, which spares every other body a write in each tick.
func (s *shapes) clear(bodies []space.Body) {
	for i := range s.Polygons {
		if b := s.Polygons[i].Body; uint(b) < uint(len(bodies)) {
			bodies[b].Hull = nil
		}
	}
	s.copyFrom(&shapes{})
}

func (s *shapes) addWalls(w *components.Walls) {
	s.ShapeOf = append(s.ShapeOf, w.ShapeOf...)
	for _, shape := range w.Shapes {
		s.Cells, s.Pieces = append(s.Cells, cellCopy{len(shape.Polygons), shape.OneWay}), append(s.Pieces, shape.Polygons...)
	}
}

// wrap makes a polygon's hull, and reports whether it has one. It turns the points
// in float64, so that a thin one keeps its area.
func wrap(h *space.Hull, p *components.Polygon, angle float32) bool {
	var points [space.MaxCorners]space.Vec
	sin, cos := components.Sincos(angle)
	for i, point := range p.Points {
		points[i] = space.Vec{X: wide(point).Dot(wide(components.Vec{X: cos, Y: -sin})), Y: wide(point).Dot(wide(components.Vec{X: sin, Y: cos}))}
	}
	return h.Wrap(points[:min(int(p.Count), len(points))])
}

// link gives each body that has a polygon its hull, and the halves of a box around
// that. One whose polygon has no area is left with a negative size, and so ignored.
func (s *shapes) link(bodies []space.Body) {
	roundedUp := func(x float64) float32 { return math.Nextafter32(float32(min(x, math.MaxFloat32)), math.MaxFloat32) }
	s.bodyHulls = space.WithRoom(s.bodyHulls[:0], len(s.Polygons))[:len(s.Polygons)]
	for i := range s.Polygons {
		p, h := &s.Polygons[i], &s.bodyHulls[i]
		if uint(p.Body) >= uint(len(bodies)) { // a save may say anything
			continue
		}
		b := &bodies[p.Body]
		if b.HalfWidth, b.HalfHeight, b.Radius, b.Hull = -1, -1, 0, nil; wrap(h, &p.Polygon, p.Angle) {
			b.HalfWidth, b.HalfHeight, b.Hull = roundedUp(h.Reach().X), roundedUp(h.Reach().Y), h
		}
	}
}

// wrapCells returns the shapes of the cells of all the grids.
func (s *shapes) wrapCells() []space.Cell {
	s.cells, s.cellHulls = s.cells[:0], space.WithRoom(s.cellHulls[:0], len(s.Pieces))
	pieces := s.Pieces
	for _, c := range s.Cells {
		own, first := take(&pieces, c.Pieces), len(s.cellHulls)
		for i := range own {
			if h := (space.Hull{}); wrap(&h, &own[i], 0) {
				s.cellHulls = append(s.cellHulls, h)
			}
		}
		s.cells = append(s.cells, space.Cell{Hulls: s.cellHulls[first:], Whole: len(own) == 0, OneWay: c.OneWay})
	}
	return s.cells
}

// take cuts up to n items off the front of a list. A save may say any n.
func take[T any](list *[]T, n int) (front []T) {
	n = max(0, min(n, len(*list)))
	front, *list = (*list)[:n], (*list)[n:]
	return front
}

// shapeReader fills in the shapes of a Collisions, and makes room for them once there are any.
type shapeReader struct {
	*Collisions
	all       *ecs.Query0
	polygons  *ecs.Accessor[components.Polygon]
	rotations *ecs.Accessor[components.Rotation]
}

func newShapeReader(c *Collisions) *shapeReader {
	w := c.world
	r := &shapeReader{
		Collisions: c, all: ecs.NewQuery0(w, ecs.With[components.Polygon]()),
		polygons: ecs.NewAccessor[components.Polygon](w), rotations: ecs.NewAccessor[components.Rotation](w),
	}
	whenExpected[components.Polygon](c, r.reservePolygons)
	c.room.follow(r.reserveCells)
	return r
}

// reservePolygons makes room for every collider to be one.
func (r *shapeReader) reservePolygons() {
	s := &r.last.Shapes
	s.Polygons, s.bodyHulls = space.WithRoom(s.Polygons, r.room.colliders), space.WithRoom(s.bodyHulls, r.room.colliders)
}

// shapeRoom is how long the lists of cells' shapes are for the walls that there are.
type shapeRoom struct{ shapeOf, cells, pieces int }

// add counts some walls in, or with a sign of -1 out.
func (r *shapeRoom) add(w *components.Walls, sign int) {
	r.shapeOf, r.cells = max(0, r.shapeOf+sign*len(w.ShapeOf)), max(0, r.cells+sign*len(w.Shapes))
	for _, shape := range w.Shapes {
		r.pieces = max(0, r.pieces+sign*len(shape.Polygons))
	}
}

func (r *shapeReader) reserveCells() {
	s, n := &r.last.Shapes, r.room.shapes
	s.ShapeOf, s.Cells, s.cells = space.WithRoom(s.ShapeOf, n.shapeOf), space.WithRoom(s.Cells, n.cells), space.WithRoom(s.cells, n.cells)
	s.Pieces, s.cellHulls = space.WithRoom(s.Pieces, n.pieces), space.WithRoom(s.cellHulls, n.pieces)
}

// notePolygons follows the noting of the bodies.
func (r *shapeReader) notePolygons() {
	if r.all.Count() == 0 {
		return
	}
	last := r.last
	for i := range last.Bodies {
		e := last.Bodies[i].Entity
		if p := r.polygons.Get(e); p != nil && p.Count > 0 {
			noted := bodyPolygon{Polygon: *p, Body: i}
			if turn := r.rotations.Get(e); turn != nil {
				noted.Angle = turn.Angle
			}
			last.Shapes.Polygons = append(last.Shapes.Polygons, noted)
		}
	}
}
