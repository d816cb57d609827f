package components

import (
	"errors"
	"fmt"
	"math"
)

// Polygon gives its entity's [Collider] a convex shape, turned by the entity's
// [Rotation]. The Collider supplies the layers, and its sizes are not used.
// The zero Polygon leaves the Collider as it is.
//
// Make one with [NewPolygon]. Points that are written in some other way, as in a
// prefab file, count as the least convex shape around them.
//
// It has one angle for the whole of a tick, so its turning is not swept.
type Polygon struct {
	_ struct{}
	// The first Count of Points are the corners, measured from Position.
	Points [8]Vec
	Count  uint8 `ecs:"max=8"`
}

// NewPolygon takes 3 to 8 points in order round a convex shape, either way.
func NewPolygon(points ...Vec) (Polygon, error) {
	var p Polygon
	if len(points) < 3 || len(points) > len(p.Points) {
		return Polygon{}, fmt.Errorf("components: a polygon has 3 to %d points, not %d", len(p.Points), len(points))
	}
	for i, point := range points {
		if point.Sub(point) != (Vec{}) {
			return Polygon{}, fmt.Errorf("components: point %d of a polygon, %v, is not finite", i, point)
		}
	}
	switch left, right := sides(points); {
	case left && right:
		return Polygon{}, errors.New("components: a polygon must be convex, with its points in order; cut a concave shape into pieces")
	case !left && !right:
		return Polygon{}, errors.New("components: the points of a polygon are all on one line")
	}
	p.Count = uint8(copy(p.Points[:], points))
	return p, nil
}

// sides reports whether any point lies to the left of an edge, and any to the
// right, by more than the rounding of a point on it.
func sides(points []Vec) (left, right bool) {
	for i, a := range points {
		b := points[(i+1)%len(points)]
		x, y := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y)
		for _, p := range points {
			cross := float64(x*(float64(p.Y)-float64(a.Y))) - float64(y*(float64(p.X)-float64(a.X)))
			rounding := float64(max(a.length(), b.length(), p.length()) * (math.Abs(x) + math.Abs(y)) * 0x1p-23)
			left, right = left || cross < -rounding, right || cross > rounding
		}
	}
	return left, right
}
