package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
)

// The swings in a second along each axis. Their ratio is far from a simple one, so the path
// looks random, and both are under half of 30 ticks a second.
const swingsAcross, swingsDown = 10.7, 13.9

// steady takes the last tick's shake out of a camera. If the game has moved it since, that move stays.
func steady(c *components.Camera) {
	m := &c.Motion
	back := func(at, steady, offset float32) float32 {
		if at == steady+offset {
			return steady
		}
		return at - offset
	}
	if m.OffsetX != 0 || m.OffsetY != 0 {
		c.X, c.Y = back(c.X, m.SteadyX, m.OffsetX), back(c.Y, m.SteadyY, m.OffsetY)
	}
}

// shake moves a steady camera by this tick's shake, which depends only on the camera's own state.
func shake(c *components.Camera, target components.CameraTarget, dt float64) {
	m := &c.Motion
	left := float64(m.Left) - dt
	if !(left > 0 && m.Left > 0) {
		*m = components.CameraMotion{Following: m.Following}
		return
	}
	m.Strength, m.Left, m.Age = float32(float64(m.Strength)*left/float64(m.Left)), float32(left), float32(math.Mod(float64(m.Age)+dt, 10))
	swing := func(swings float64, start, pixels, low, high float32) float32 {
		sin, _ := components.Sincos(float32(float64(m.Age) * swings * (2 * math.Pi)))
		offset := float32(sin * m.Strength)
		// At the edge of the bounds it swings inwards.
		if out := float64(start + offset); viewStart(out, float64(pixels)/zoomOf(c), low, high) != out {
			if in := float64(start - offset); viewStart(in, float64(pixels)/zoomOf(c), low, high) == in {
				return -offset
			}
		}
		return offset
	}
	m.SteadyX, m.OffsetX = c.X, swing(swingsAcross, c.X, target.Width, target.Bounds.MinX, target.Bounds.MaxX)
	m.SteadyY, m.OffsetY = c.Y, swing(swingsDown, c.Y, target.Height, target.Bounds.MinY, target.Bounds.MaxY)
	c.X, c.Y = c.X+m.OffsetX, c.Y+m.OffsetY
}
