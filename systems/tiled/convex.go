package tiled

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

const maxCorners = len(components.Polygon{}.Points)

func polygonOf(points ...components.Vec) (p components.Polygon) {
	p.Count = uint8(copy(p.Points[:], points))
	return p
}

func corners(p *components.Polygon) []components.Vec { return p.Points[:p.Count] }

// turn is positive if the way from a through b to c bends clockwise.
func turn(a, b, c components.Vec) float64 {
	u, v := b.Sub(a), c.Sub(a)
	return float64(float64(u.X)*float64(v.Y)) - float64(float64(u.Y)*float64(v.X))
}

// boxAround needs at least one point.
func boxAround(points []components.Vec) (low, high components.Vec) {
	low, high = points[0], points[0]
	for _, v := range points {
		low, high = components.Vec{X: min(low.X, v.X), Y: min(low.Y, v.Y)}, components.Vec{X: max(high.X, v.X), Y: max(high.Y, v.Y)}
	}
	return low, high
}

// edge is a side of an outline, from left to right.
type edge struct{ from, to components.Vec }

func (e edge) at(x float32) components.Vec {
	if x == e.to.X {
		return e.to
	}
	share := (float64(x) - float64(e.from.X)) / (float64(e.to.X) - float64(e.from.X))
	return components.Vec{X: x, Y: float32(float64(e.from.Y) + float64(share*(float64(e.to.Y)-float64(e.from.Y))))}
}

// strip is a convex piece that grows to the right, along its top and its bottom.
type strip struct {
	sides [2][]components.Vec
	edges [2]edge // that the sides end on
}

// extend carries s on to x along two edges, unless it would be concave or have too many corners.
func (s *strip) extend(edges [2]edge, x float32) bool {
	var sides [2][]components.Vec
	for i, outwards := range [2]float64{1, -1} {
		side, next := s.sides[i], edges[i].at(x)
		switch bend := outwards * turn(side[len(side)-2], side[len(side)-1], next); {
		case edges[i] == s.edges[i] || bend == 0:
			side = side[:len(side)-1]
		case bend < 0:
			return false
		}
		sides[i] = append(slices.Clip(side), next)
	}
	if len(sides[0])+len(sides[1]) > maxCorners {
		return false
	}
	s.sides, s.edges = sides, edges
	return true
}

// convexPieces cuts an outline along upright lines, so that a floor has no slanted
// seams. Where the outline crosses itself, it is filled by the even-odd rule, as in Tiled.
func (r *reader) convexPieces(at *element, outline []components.Vec) (pieces []components.Polygon) {
	if whole, err := components.NewPolygon(outline...); err == nil {
		return append(pieces, whole)
	}
	edges, cuts := r.edgesAndCuts(at, outline)
	var active []edge
	var strips []*strip
	ends := map[edge]*strip{} // by the upright side that each ends in
	for i := 1; i < len(cuts); i++ {
		left, right := cuts[i-1], cuts[i]
		for active = slices.DeleteFunc(active, func(e edge) bool { return e.to.X <= left }); len(edges) > 0 && edges[0].from.X <= left; edges = edges[1:] {
			active = append(active, edges[0])
		}
		if !r.work(at, 64*len(active)) {
			return nil
		}
		level := func(e edge) float64 { return float64(e.at(left).Y) + float64(e.at(right).Y) }
		slices.SortStableFunc(active, func(a, b edge) int { return cmp.Compare(level(a), level(b)) })
		for pair := range slices.Chunk(active, 2) {
			top, bottom := pair[0], pair[1]
			start := edge{top.at(left), bottom.at(left)}
			s := ends[start]
			if delete(ends, start); s == nil || start.from == start.to || !s.extend([2]edge(pair), right) {
				s = &strip{[2][]components.Vec{{start.from, top.at(right)}, {start.to, bottom.at(right)}}, [2]edge(pair)}
				strips = append(strips, s)
				r.countPieces(at, 1)
			}
			ends[edge{top.at(right), bottom.at(right)}] = s
		}
	}
	for _, s := range strips {
		slices.Reverse(s.sides[1])
		if p := around(slices.Concat(s.sides[0], s.sides[1])); p.Count > 2 {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// edgesAndCuts returns the edges that are not upright, from the left, and each X where one ends or two cross.
func (r *reader) edgesAndCuts(at *element, outline []components.Vec) (edges []edge, cuts []float32) {
	for i, a := range outline {
		if b := outline[(i+1)%len(outline)]; a.X < b.X {
			edges = append(edges, edge{a, b})
		} else if a.X > b.X {
			edges = append(edges, edge{b, a})
		}
		cuts = append(cuts, a.X)
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.from.X, b.from.X) })
	for i, a := range edges {
		for _, b := range edges[i+1:] {
			left, right := b.from.X, min(a.to.X, b.to.X)
			if left >= right {
				break
			}
			if !r.work(at, 16) {
				return nil, nil
			}
			if before, after := a.at(left).Y-b.at(left).Y, a.at(right).Y-b.at(right).Y; min(before, after) < 0 && max(before, after) > 0 {
				cuts = append(cuts, left+float32((right-left)*(before/(before-after))))
			}
		}
	}
	slices.Sort(cuts)
	return edges, slices.Compact(cuts)
}

// around returns the least convex shape around some points, clockwise. If that has
// too many corners, it keeps those that add the most to its area.
func around(points []components.Vec) components.Polygon {
	order := func(a, b components.Vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }
	hull := []components.Vec{slices.MinFunc(points, order), slices.MaxFunc(points, order)}
	for len(hull) < maxCorners {
		var best components.Vec
		after, most := -1, 0.0
		for i, a := range hull {
			for _, p := range points {
				if gain := -turn(a, hull[(i+1)%len(hull)], p); gain > most {
					best, after, most = p, i, gain
				}
			}
		}
		if after < 0 {
			break
		}
		hull = slices.Insert(hull, after+1, best)
	}
	return polygonOf(hull...)
}

// overlap reports whether two convex shapes have some area in common.
func overlap(a, b []components.Vec) bool { return !parts(a, b) && !parts(b, a) }

// parts reports whether an edge of a has all of b on its outer side.
func parts(a, b []components.Vec) bool {
	var inwards float64
	for i := 2; i < len(a); i++ {
		inwards += turn(a[0], a[i-1], a[i])
	}
	for i, from := range a {
		to := a[(i+1)%len(a)]
		if from != to && !slices.ContainsFunc(b, func(p components.Vec) bool { return inwards*turn(from, to, p) > 0 }) {
			return true
		}
	}
	return false
}
