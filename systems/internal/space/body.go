package space

import "github.com/respawn-ecs/respawn/ecs"

// Body is a collider at one moment. Saves hold its fields by name.
type Body struct {
	Entity                              ecs.Entity
	X, Y, HalfWidth, HalfHeight, Radius float32
	Layer, Mask                         uint32
	// DX and DY are the path that led to X and Y, for a swept or solid body.
	DX, DY float32 `cbor:",omitempty"`
	// A Swept body is tested along its path, and others only at its end.
	Swept, Solid bool `cbor:",omitempty"`
	// A OneWay body is met by casts and bullets only from above.
	OneWay bool `cbor:",omitempty"`
	// A Mover is a solid that gives way, and whose path has been followed past the obstacles.
	Mover bool `cbor:",omitempty"`
	// Hull is as for a Shape. Whoever keeps bodies as state links it again.
	Hull *Hull `cbor:"-"`
}

// Shape returns the body at the end of its path.
func (b *Body) Shape() Shape {
	return Shape{Vec{float64(b.X), float64(b.Y)}, Vec{float64(b.HalfWidth), float64(b.HalfHeight)}, float64(b.Radius), b.Hull}
}

// Valid reports whether every measure is finite, and no size negative.
func (b *Body) Valid() bool {
	sum := (float64(b.X) + float64(b.Y)) + (float64(b.DX) + float64(b.DY)) + (float64(b.HalfWidth) + float64(b.HalfHeight) + float64(b.Radius))
	return sum-sum == 0 && b.HalfWidth >= 0 && b.HalfHeight >= 0 && b.Radius >= 0
}

// Bounds returns the least box around the body at the end of its path.
func (b *Body) Bounds() Box {
	x, y, reachX, reachY := float64(b.X), float64(b.Y), float64(b.HalfWidth)+float64(b.Radius), float64(b.HalfHeight)+float64(b.Radius)
	return Box{Vec{x - reachX, y - reachY}, Vec{x + reachX, y + reachY}}
}

// Thinnest returns half of the body's least width.
func (b *Body) Thinnest() float64 {
	if b.Hull != nil {
		return b.Hull.thinnest
	}
	return float64(min(b.HalfWidth, b.HalfHeight)) + float64(b.Radius)
}

// Matches reports whether either body's mask has a bit of the other's layer.
func (b *Body) Matches(o *Body) bool { return (b.Mask&o.Layer)|(o.Mask&b.Layer) != 0 }

// Start returns the shape and the path by which the body is tested.
func (b *Body) Start() (s Shape, path Vec) {
	if s = b.Shape(); b.Swept {
		path = Vec{float64(b.DX), float64(b.DY)}
		s.At = s.At.Sub(path)
	}
	return s, path
}

// Meet returns where b first touches o as both follow their paths.
func (b *Body) Meet(o *Body) (Meeting, bool) {
	s, path := b.Start()
	other, otherPath := o.Start()
	m, met := s.Sweep(path.Sub(otherPath), other)
	if !met && b.Shape().Touches(o.Shape()) { // by no more than a rounding
		m.Normal, _ = b.Shape().Separation(o.Shape())
		m.Fraction, met = 1, true
	}
	if met && o.OneWay && b.bullet() {
		met = m.Lands(s, path.Sub(otherPath))
	}
	if met && b.OneWay && o.bullet() {
		met = Meeting{Normal: m.Normal.Scale(-1), Depth: m.Depth}.Lands(other, otherPath.Sub(path))
	}
	return m, met
}

// bullet reports whether b passes through what is one-way with no contact, unless it lands on that.
func (b *Body) bullet() bool { return b.Swept && !b.Solid }
