package tiled

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
)

// pose takes points from a thing's own axes to those of what it is in.
type pose struct{ origin, x, y components.Vec }

func movedTo(origin components.Vec) pose {
	return pose{origin, components.Vec{X: 1}, components.Vec{Y: 1}}
}

func (p pose) along(v components.Vec) components.Vec { return p.x.Scale(v.X).Add(p.y.Scale(v.Y)) }

func (p pose) place(v components.Vec) components.Vec {
	return p.origin.Add(p.x.Scale(v.X)).Add(p.y.Scale(v.Y))
}

// of returns the pose that does inner, and then p.
func (p pose) of(inner pose) pose {
	return pose{p.place(inner.origin), p.along(inner.x), p.along(inner.y)}
}

func (p pose) scaled(by components.Vec) pose { return pose{p.origin, p.x.Scale(by.X), p.y.Scale(by.Y)} }

// turned is exact for right angles, so that what is level stays level.
func (p pose) turned(degrees float32) pose {
	sin, cos := components.Sincos(degrees * (math.Pi / 180))
	if quarters := float64(degrees) / 90; quarters == math.Floor(quarters) {
		sin, cos = float32(math.Round(float64(sin))), float32(math.Round(float64(cos)))
	}
	return p.of(pose{x: components.Vec{X: cos, Y: sin}, y: components.Vec{X: -sin, Y: cos}})
}

// flipped mirrors by the horizontal and vertical flips of a cell.
func (p pose) flipped(flips components.Cell) pose {
	if flips&components.CellFlipX != 0 {
		p.x = components.Vec{}.Sub(p.x)
	}
	if flips&components.CellFlipY != 0 {
		p.y = components.Vec{}.Sub(p.y)
	}
	return p
}

// upright reports whether a box stays a box with its sides along the axes.
func (p pose) upright() bool { return p.x.Y == 0 && p.y.X == 0 || p.x.X == 0 && p.y.Y == 0 }

func (p pose) polygon(shape components.Polygon) components.Polygon {
	for i, v := range corners(&shape) {
		shape.Points[i] = p.place(v)
	}
	return shape
}
