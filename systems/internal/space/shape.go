// Package space is the geometry of collisions: shapes, grids of walls, and an
// index that finds the shapes near each other. It knows entities only as labels,
// and nothing of worlds, components or events.
//
// It works in float64, where no sum or product of float32 overflows. Every product
// goes through a conversion, which stops a processor from fusing it with a sum, so
// the results have the same bits everywhere.
package space

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y float64 }

// Add returns v + o.
func (v Vec) Add(o Vec) Vec { return Vec{v.X + o.X, v.Y + o.Y} }

// Sub returns v - o.
func (v Vec) Sub(o Vec) Vec { return Vec{v.X - o.X, v.Y - o.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Dot returns the dot product.
func (v Vec) Dot(o Vec) float64 { return float64(v.X*o.X) + float64(v.Y*o.Y) }

// Length returns the length.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Abs returns v with no signs.
func (v Vec) Abs() Vec { return Vec{math.Abs(v.X), math.Abs(v.Y)} }

// Finite reports whether v has no NaN and no infinity.
func (v Vec) Finite() bool { return (v.X-v.X)+(v.Y-v.Y) == 0 }

// Box is a region with sides along the axes.
type Box struct{ Min, Max Vec }

// Grown returns b with each side moved outwards.
func (b Box) Grown(by Vec) Box { return Box{b.Min.Sub(by), b.Max.Add(by)} }

// With returns the least box around b and a point.
func (b Box) With(p Vec) Box {
	return Box{Vec{lesser(b.Min.X, p.X), lesser(b.Min.Y, p.Y)}, Vec{greater(b.Max.X, p.X), greater(b.Max.Y, p.Y)}}
}

// Along returns the region that b covers as it moves.
func (b Box) Along(path Vec) Box {
	return Box{b.Min.Add(Vec{lesser(path.X, 0), lesser(path.Y, 0)}), b.Max.Add(Vec{greater(path.X, 0), greater(path.Y, 0)})}
}

func (b Box) overlaps(o Box) bool {
	return b.Min.X <= o.Max.X && b.Max.X >= o.Min.X && b.Min.Y <= o.Max.Y && b.Max.Y >= o.Min.Y
}

// Within reports whether the gap between two boxes is at most distance.
func (b Box) Within(o Box, distance float64) bool {
	gap := Vec{greater(greater(b.Min.X-o.Max.X, o.Min.X-b.Max.X), 0), greater(greater(b.Min.Y-o.Max.Y, o.Min.Y-b.Max.Y), 0)}
	return gap.Dot(gap) <= float64(distance*distance)
}

// clip returns when a point that moves along a path is in b, in lengths of the
// path. That is never if enter is above leave. face is the side that it enters by.
func (b Box) clip(from, path Vec) (enter, leave float64, face Vec) {
	enterX, leaveX := slab(from.X, path.X, b.Min.X, b.Max.X)
	enterY, leaveY := slab(from.Y, path.Y, b.Min.Y, b.Max.Y)
	if enterX > enterY {
		return enterX, lesser(leaveX, leaveY), Vec{X: sign(-path.X)}
	}
	return enterY, lesser(leaveX, leaveY), Vec{Y: sign(-path.Y)}
}

func slab(from, path, low, high float64) (enter, leave float64) {
	switch {
	case path > 0:
		return (low - from) / path, (high - from) / path
	case path < 0:
		return (high - from) / path, (low - from) / path
	case from < low || from > high:
		return math.Inf(1), math.Inf(-1)
	}
	return math.Inf(-1), math.Inf(1)
}

// Shape is a box that is widened by a radius: a circle, a box, or a box with round corners.
type Shape struct {
	At, Half Vec
	Radius   float64
	// Hull, if there is one, takes the place of the box, and lies within it. A
	// negative radius then moves its edges inwards.
	Hull *Hull
}

// Shrunk returns s with its surface moved inwards, by no more than its reach.
func (s Shape) Shrunk(by float64) Shape {
	if s.Hull != nil {
		s.Radius -= by
		return s
	}
	cut := max(0, by-s.Radius)
	return Shape{At: s.At, Half: s.Half.Sub(Vec{cut, cut}), Radius: max(0, s.Radius-by)}
}

// Core returns the box that the radius widens.
func (s Shape) Core() Box { return Box{s.At.Sub(s.Half), s.At.Add(s.Half)} }

// Reach returns how far s extends from its centre along each axis.
func (s Shape) Reach() Vec { return s.Half.Add(Vec{s.Radius, s.Radius}) }

// Bounds returns the least box around s.
func (s Shape) Bounds() Box { return Box{s.At, s.At}.Grown(s.Reach()) }

// Touches reports whether two shapes overlap or touch.
func (s Shape) Touches(o Shape) bool {
	near := s.Core().Within(o.Core(), s.Radius+o.Radius)
	if !near || s.Hull == nil && o.Hull == nil {
		return near
	}
	_, gap := s.hullSeparation(o)
	return gap <= 0
}

// Near reports whether s is within a distance of a box, which may have no end.
func (s Shape) Near(b Box, distance float64) bool {
	near := b.Within(s.Core(), distance+s.Radius)
	if !near || s.Hull == nil {
		return near
	}
	// What lies far past s is cut off, so that the box has a centre.
	around := s.Core().Grown(s.Half.Add(Vec{distance, distance}))
	b = Box{Vec{greater(b.Min.X, around.Min.X), greater(b.Min.Y, around.Min.Y)}, Vec{lesser(b.Max.X, around.Max.X), lesser(b.Max.Y, around.Max.Y)}}
	_, gap := s.hullSeparation(Shape{At: b.Min.Add(b.Max).Scale(0.5), Half: b.Max.Sub(b.Min).Scale(0.5)})
	return gap <= distance
}

// Separation returns the gap between two shapes, which is negative if they
// overlap, and the direction in which s gets away from o the quickest.
func (s Shape) Separation(o Shape) (normal Vec, gap float64) {
	if s.Hull != nil || o.Hull != nil {
		return s.hullSeparation(o)
	}
	return s.boxSeparation(o)
}

func (s Shape) boxSeparation(o Shape) (normal Vec, gap float64) {
	d := s.At.Sub(o.At)
	apart, radius := d.Abs().Sub(s.Half.Add(o.Half)), s.Radius+o.Radius
	switch {
	case apart.X > 0 && apart.Y > 0:
		length := apart.Length()
		return Vec{sign(d.X) * apart.X / length, sign(d.Y) * apart.Y / length}, length - radius
	case apart.X > apart.Y:
		return Vec{X: sign(d.X)}, apart.X - radius
	}
	return Vec{Y: sign(d.Y)}, apart.Y - radius
}

// Meeting is where a moving shape first touches another.
type Meeting struct {
	// Fraction is how far along its path, from 0 to 1.
	Fraction float64
	// Normal points out of the other shape.
	Normal Vec
	// Depth is how far they overlap, which is 0 unless they do from the start.
	Depth float64
}

// Sweep moves s along a path, and returns where it first touches o, if it does.
func (s Shape) Sweep(path Vec, o Shape) (Meeting, bool) {
	if s.Hull != nil || o.Hull != nil {
		return s.hullSweep(path, o)
	}
	if s.Core().Within(o.Core(), s.Radius+o.Radius) {
		normal, gap := s.boxSeparation(o)
		return Meeting{Normal: normal, Depth: greater(-gap, 0)}, true
	}
	// It is a point now, and o has the size of both.
	from, both := s.At.Sub(o.At), Shape{Half: s.Half.Add(o.Half), Radius: s.Radius + o.Radius}
	enter, leave, face := both.Bounds().clip(from, path)
	if enter = greater(enter, 0); !(enter <= lesser(leave, 1)) || path == (Vec{}) {
		return Meeting{}, false
	}
	at := from.Add(path.Scale(enter))
	if apart := at.Abs().Sub(both.Half); both.Radius == 0 || apart.X <= 0 || apart.Y <= 0 {
		return Meeting{Fraction: enter, Normal: face}, true
	}
	// It is beside a corner, and can reach the shape only through that corner's circle.
	m, met := enterCircle(at.Sub(Vec{float64(sign(at.X) * both.Half.X), float64(sign(at.Y) * both.Half.Y)}), path, both.Radius)
	m.Fraction += enter
	return m, met && m.Fraction <= 1
}

// enterCircle returns where a point meets a circle round the origin, which may be past the end of its path.
func enterCircle(at, path Vec, radius float64) (Meeting, bool) {
	length := path.Length()
	heading := Vec{path.X / length, path.Y / length}
	ahead := -at.Dot(heading)
	nearest := at.Add(heading.Scale(ahead))
	inside := float64(radius*radius) - nearest.Dot(nearest)
	if inside < 0 || ahead < 0 {
		return Meeting{}, false
	}
	distance := greater(ahead-math.Sqrt(inside), 0)
	normal, _ := Shape{At: at.Add(heading.Scale(distance))}.boxSeparation(Shape{})
	return Meeting{Fraction: distance / length, Normal: normal}, true
}

// sign takes 0 to be negative, which is up.
func sign(x float64) float64 {
	if x > 0 {
		return 1
	}
	return -1
}

// lesser and greater skip what min and max do for NaN and signed zeros.
func lesser[T float32 | float64](a, b T) T {
	if b < a {
		return b
	}
	return a
}

func greater[T float32 | float64](a, b T) T {
	if b > a {
		return b
	}
	return a
}
