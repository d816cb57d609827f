package tiled

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

const (
	maxPieces = 1 << 20 // convex ones, of tiles' and objects' shapes
	maxWork   = 1 << 28 // steps of cutting shapes up, and of finding the cells under them

	lineWidth = 0.125
)

// figure is the geometry of an object, in its own axes.
type figure struct {
	shape  Shape
	size   components.Vec
	points []components.Vec // of a polygon or polyline
	at     pose
}

// piece is a convex part of a shape. Until it is placed, one with two corners is a line.
type piece struct {
	components.Polygon
	oneWay bool
}

func (r *reader) work(at *element, steps int) bool {
	if r.workDone += steps; r.workDone > maxWork {
		r.workDone = maxWork
		r.pastLimit(at, maxWork, "steps of work on its collision shapes")
	}
	return r.err == nil
}

func (r *reader) countPieces(at *element, n int) bool {
	if r.pieceCount += n; r.pieceCount > maxPieces {
		r.pieceCount = maxPieces
		r.pastLimit(at, maxPieces, "convex pieces of collision shapes")
	}
	return r.err == nil
}

// outline returns the corners of f in order, or none for what only marks a place.
func (f figure) outline() []components.Vec {
	switch {
	case f.shape == Polygon || f.shape == Polyline:
		return f.points
	case f.shape == Point || f.shape == Text:
		return nil
	case f.shape != Ellipse && f.shape != Capsule || f.size.X == 0 || f.size.Y == 0:
		return []components.Vec{{}, {X: f.size.X}, f.size, {Y: f.size.Y}}
	}
	half := f.size.Scale(0.5)
	radii := components.Vec{X: abs(half.X), Y: abs(half.Y)}
	var straight components.Vec
	if f.shape == Capsule {
		radius := min(radii.X, radii.Y)
		straight, radii = radii.Sub(components.Vec{X: radius, Y: radius}), components.Vec{X: radius, Y: radius}
	}
	var points []components.Vec
	for quarter := range 4 {
		for step := range 5 {
			side := movedTo(components.Vec{}).turned(float32(90 * quarter)).along(components.Vec{X: 1, Y: 1})
			way := movedTo(components.Vec{}).turned(22.5 * float32(4*quarter+step)).x
			points = append(points, half.Add(times(side, straight)).Add(times(way, radii)))
		}
	}
	return slices.Compact(points)
}

// pieces cuts f up, in the axes of what it is in. What has no area is a line.
func (r *reader) pieces(at *element, f figure, oneWay bool) (pieces []piece) {
	points := slices.Clone(f.outline())
	for i, v := range points {
		points[i] = f.at.place(v)
	}
	if f.shape != Polyline {
		for _, p := range r.convexPieces(at, points) {
			pieces = append(pieces, piece{p, oneWay})
		}
	}
	if points = slices.Compact(points); pieces == nil && r.countPieces(at, len(points)) {
		for i := 1; i < len(points); i++ {
			pieces = append(pieces, piece{polygonOf(points[i-1], points[i]), oneWay})
		}
	}
	return pieces
}

// placed returns pieces in a pose. A line gets its width under it, or if it is
// steep to its right, so that it meets its neighbours' tops whichever way it was flipped.
func (r *reader) placed(at *element, pieces []piece, in pose) []piece {
	if !r.countPieces(at, len(pieces)) {
		return nil
	}
	pieces = slices.Clone(pieces)
	for i := range pieces {
		p := in.polygon(pieces[i].Polygon)
		if a, b := p.Points[0], p.Points[1]; p.Count == 2 {
			width := components.Vec{Y: lineWidth}
			if abs(b.Y-a.Y) > 2*abs(b.X-a.X) {
				width = components.Vec{X: lineWidth}
			}
			p = polygonOf(a, b, b.Add(width), a.Add(width))
		}
		pieces[i].Polygon = p
	}
	return pieces
}

// shapesOf returns a tile's collision shapes, from the middle of its picture.
func (r *reader) shapesOf(t *tile) []piece {
	if t.collision == nil {
		return t.shapes
	}
	group, grid := t.collision, layout{}
	t.collision = nil
	corner := vec(t.region.Size()).Scale(-0.5)
	// In an isometric tileset they lie on a cell at the bottom of the picture.
	if g := t.set.first("grid"); g != nil && g.word("orientation") == "isometric" {
		grid = layout{kind: components.Isometric, height: 1, size: components.Vec{X: float32(r.whole(g, "width", 1)), Y: float32(r.whole(g, "height", 1))}}
		corner.Y = -corner.Y - grid.size.Y
	}
	for own := range group.all("object") {
		e, base, _ := r.withTemplate(own)
		if p := r.properties(own, r.properties(base, nil)); !r.saysOpen(p) {
			t.shapes = append(t.shapes, r.pieces(own, r.figure(e, own, grid, corner), p.Bool("oneway"))...)
		}
	}
	return t.shapes
}
