package components

import "math"

// Vec is a direction or a distance. It converts to and from a Position or a
// Velocity, as in Position(Vec(p).Add(offset)).
//
// Its methods give the same bits on every platform, even for a NaN. Go may fuse
// a multiplication with an addition unless the product is converted, so they
// convert what they multiply, and what a caller may have multiplied.
type Vec struct{ X, Y float32 }

// Add returns v + o.
func (v Vec) Add(o Vec) Vec {
	return Vec{canonical(float32(v.X) + float32(o.X)), canonical(float32(v.Y) + float32(o.Y))}
}

// Sub returns v - o.
func (v Vec) Sub(o Vec) Vec {
	return Vec{canonical(float32(v.X) - float32(o.X)), canonical(float32(v.Y) - float32(o.Y))}
}

// Scale returns v times a factor.
func (v Vec) Scale(factor float32) Vec {
	return Vec{canonical(float32(v.X * factor)), canonical(float32(v.Y * factor))}
}

// Dot returns the dot product. That of v with itself is its length squared.
func (v Vec) Dot(o Vec) float32 { return canonical(float32(v.X*o.X) + float32(v.Y*o.Y)) }

// Length returns how long v is. It overflows only if the result does.
func (v Vec) Length() float32 { return canonical(float32(v.length())) }

func (v Vec) length() float64 {
	x, y := float64(v.X), float64(v.Y)
	return math.Sqrt(float64(x*x) + float64(y*y))
}

// Unit returns v's direction, with a length of 1. If v is zero or not finite, it
// returns the zero Vec.
func (v Vec) Unit() Vec {
	length := v.length()
	if !(length > 0 && length <= math.MaxFloat64) {
		return Vec{}
	}
	return Vec{float32(float64(v.X) / length), float32(float64(v.Y) / length)}
}

// Rotate returns v turned clockwise by an angle, so Vec{X: speed}.Rotate(angle)
// heads that way.
func (v Vec) Rotate(angle float32) Vec {
	sin, cos := Sincos(angle)
	return Vec{canonical(float32(v.X*cos) - float32(v.Y*sin)), canonical(float32(v.X*sin) + float32(v.Y*cos))}
}

// Angle returns the way that v points, from -π to π. That of the zero Vec is 0.
func (v Vec) Angle() float32 { return Atan2(v.Y, v.X) }

// nan is the only NaN that this package returns. The sign and payload of one
// that arithmetic makes differ between processors, and a checksum sees them.
var nan = math.Float32frombits(0x7fc00000)

func canonical(x float32) float32 {
	if x != x {
		return nan
	}
	return x
}
