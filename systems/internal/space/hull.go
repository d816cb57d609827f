package space

import "math"

// MaxCorners is the most that a Hull has.
const MaxCorners = 8

// Hull is a convex polygon. Its points go clockwise from the leftmost of the top
// ones, and each normal is that of the edge after its point.
type Hull struct {
	points, normals [MaxCorners]Vec
	count           int
	bottom          int // the rightmost of the bottom points
	thinnest        float64
}

func (v Vec) cross(o Vec) float64 { return float64(v.X*o.Y) - float64(v.Y*o.X) }

// above orders points by Y, and then by X.
func (v Vec) above(o Vec) bool { return v.Y < o.Y || v.Y == o.Y && v.X < o.X }

// Wrap makes h the least convex polygon around up to MaxCorners points, and reports
// whether they are finite and have an area.
func (h *Hull) Wrap(points []Vec) bool {
	if h.count, h.bottom = 0, 0; len(points) == 0 {
		return false
	}
	top := points[0]
	for _, p := range points {
		if !p.Finite() {
			return false
		}
		if p.above(top) {
			top = p
		}
	}
	for at := top; h.count == 0 || at != top; h.count++ {
		next := at
		for _, p := range points {
			edge, other := next.Sub(at), p.Sub(at)
			if turn := edge.cross(other); turn < 0 || turn == 0 && other.Dot(other) > edge.Dot(edge) {
				next = p
			}
		}
		if h.count == MaxCorners || next == at {
			return false
		}
		edge := next.Sub(at)
		h.points[h.count], h.normals[h.count] = at, Vec{edge.Y / edge.Length(), -edge.X / edge.Length()}
		if h.points[h.bottom].above(at) {
			h.bottom = h.count
		}
		at = next
	}
	h.thinnest = math.Inf(1)
	for i, normal := range h.normals[:h.count] {
		width := 0.0
		for _, p := range h.points[:h.count] {
			width = greater(width, h.points[i].Sub(p).Dot(normal))
		}
		h.thinnest = lesser(h.thinnest, width/2)
	}
	return h.count >= 3
}

// Thinnest returns half of h's least width.
func (h *Hull) Thinnest() float64 { return h.thinnest }

// Bounds returns the least box around h.
func (h *Hull) Bounds() Box {
	b := Box{h.points[0], h.points[0]}
	for _, p := range h.points[:h.count] {
		b = Box{Vec{lesser(b.Min.X, p.X), lesser(b.Min.Y, p.Y)}, Vec{greater(b.Max.X, p.X), greater(b.Max.Y, p.Y)}}
	}
	return b
}

// Reach returns how far h extends from the origin along each axis.
func (h *Hull) Reach() Vec {
	b := h.Bounds()
	return Vec{greater(-b.Min.X, b.Max.X), greater(-b.Min.Y, b.Max.Y)}
}

// hull returns the polygon that s's radius widens, which for a box it puts in spare.
func (s Shape) hull(spare *Hull) *Hull {
	if s.Hull != nil {
		return s.Hull
	}
	x, y := s.Half.X, s.Half.Y
	*(*[4]Vec)(spare.points[:]), *(*[4]Vec)(spare.normals[:]) = [4]Vec{{-x, -y}, {x, -y}, {x, y}, {-x, y}}, [4]Vec{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}
	spare.count, spare.bottom = 4, 2
	return spare
}

// outline is the places, measured from a shape, at which another would touch it but
// for their radii: their Minkowski difference. It turns a question about two shapes
// into one about a point. The first point is repeated after the last.
type outline struct {
	points  [2*MaxCorners + 1]Vec
	normals [2 * MaxCorners]Vec
	count   int
}

// trace makes the outline for s round o, one of which has a Hull, by merging their edges in order of angle.
func (l *outline) trace(s, o Shape) {
	var box Hull
	a, b := o.hull(&box), s.hull(&box)
	l.points[0] = a.points[0].Sub(b.points[b.bottom])
	for i, j, atA, atB := 0, 0, 0, b.bottom; i < a.count || j < b.count; {
		normal, other := a.normals[atA], Vec{}.Sub(b.normals[atB])
		turn := normal.cross(other)
		takeA := j == b.count || i < a.count && turn >= 0
		if i == a.count || j < b.count && turn <= 0 {
			if j, atB, normal = j+1, atB+1, other; atB == b.count {
				atB = 0
			}
		}
		if takeA {
			if i, atA = i+1, atA+1; atA == a.count {
				atA = 0
			}
		}
		if end := a.points[atA].Sub(b.points[atB]); end != l.points[l.count] { // the box of a circle has edges of no length
			l.normals[l.count], l.points[l.count+1] = normal, end
			l.count++
		}
	}
}

// height returns how far a point is outside the line of an edge.
func (l *outline) height(edge int, p Vec) float64 { return p.Sub(l.points[edge]).Dot(l.normals[edge]) }

// beyond returns the end of an edge that a point lies past, if it is not beside the edge.
func (l *outline) beyond(edge int, p Vec) (end Vec, past bool) {
	if end = l.points[edge]; l.normals[edge].cross(p.Sub(end)) < 0 {
		return end, true
	}
	end = l.points[edge+1]
	return end, l.normals[edge].cross(p.Sub(end)) > 0
}

// separation is Shape.Separation for a point.
func (l *outline) separation(p Vec) (normal Vec, gap float64) {
	normal, gap = Vec{Y: -1}, math.Inf(-1)
	outside := false
	for i, n := range l.normals[:l.count] {
		height := l.height(i, p)
		if height <= 0 {
			if !outside && height > gap {
				normal, gap = n, height
			}
			continue
		}
		if end, past := l.beyond(i, p); past {
			n, height = Shape{At: p.Sub(end)}.boxSeparation(Shape{})
		}
		if !outside || height < gap {
			normal, gap, outside = n, height, true
		}
	}
	return normal, gap
}

// sweep is Shape.Sweep for a point, and the outline widened by a radius.
func (l *outline) sweep(from, path Vec, radius float64) (first Meeting, met bool) {
	if normal, gap := l.separation(from); gap <= radius {
		return Meeting{Normal: normal, Depth: radius - gap}, true
	}
	leave := 1.0
	for i, n := range l.normals[:l.count] {
		switch height, closing := l.height(i, from)-radius, -path.Dot(n); {
		case closing > 0 && height/closing >= first.Fraction:
			first, met = Meeting{Fraction: height / closing, Normal: n}, true
		case closing < 0:
			leave = lesser(leave, height/closing)
		case closing == 0 && height > 0:
			return Meeting{}, false
		}
	}
	if first.Fraction > leave || path == (Vec{}) {
		return Meeting{}, false
	}
	if radius <= 0 {
		return first, met
	}
	// That was with sharp corners. With round ones, it meets the side of an edge or the circle at an end.
	met = false
	for i, n := range l.normals[:l.count] {
		m, hit := enterCircle(from.Sub(l.points[i]), path, radius)
		if height, closing := l.height(i, from)-radius, -path.Dot(n); closing > 0 && height >= 0 {
			if _, past := l.beyond(i, from.Add(path.Scale(height/closing))); !past {
				m, hit = Meeting{Fraction: height / closing, Normal: n}, true
			}
		}
		if hit && m.Fraction <= 1 && (!met || m.Fraction < first.Fraction) {
			first, met = m, true
		}
	}
	return first, met
}

func (s Shape) hullSeparation(o Shape) (normal Vec, gap float64) {
	var l outline
	l.trace(s, o)
	normal, gap = l.separation(s.At.Sub(o.At))
	return normal, gap - (s.Radius + o.Radius)
}

func (s Shape) hullSweep(path Vec, o Shape) (Meeting, bool) {
	var l outline
	l.trace(s, o)
	return l.sweep(s.At.Sub(o.At), path, s.Radius+o.Radius)
}

// hullsMeetAtCorner does not count the end of a slope, which bears as the rest of it does.
func (s Shape) hullsMeetAtCorner(o Shape, within float64) bool {
	var l outline
	l.trace(s, o)
	p, edges := s.At.Sub(o.At), 0
	normal, _ := l.separation(p)
	for i, n := range l.normals[:l.count] {
		if n == normal && n.X != 0 && n.Y != 0 {
			return false
		}
		// Edges that are all but in line count as one.
		edges += Bit(l.height(i, p) >= -within && n.Dot(normal) < 1-0x1p-20)
	}
	return edges > 0
}
