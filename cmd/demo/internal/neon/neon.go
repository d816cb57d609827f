// Package neon is the look that the games share: colours, sparks, the sky and text.
package neon

import (
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/render"
)

// The colours.
var (
	White  = RGB(0xf0f4ff)
	Grey   = RGB(0x8890b8)
	Cyan   = RGB(0x38d8ff)
	Pink   = RGB(0xff3d8e)
	Amber  = RGB(0xffae2e)
	Gold   = RGB(0xffe14a)
	Green  = RGB(0x45ec8e)
	Violet = RGB(0xa066ff)
)

// RGB returns the colour that is written 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// SparkImage is a glow that fades in eight frames.
var SparkImage = components.ImageNamed("spark")

// Sparks is a pool of particles. When there are too many the oldest give way,
// since they have faded most.
type Sparks struct {
	*ecs.Spawner3[components.Position, components.Velocity, components.Sprite]
	game *scene.Base
}

// NewSparks adds the pool to a game.
func NewSparks(game *scene.Base, size int) Sparks {
	const life = 0.6
	pool := game.Pool("particle", size, pools.EvictOldest, ecs.Value(components.Position{}), ecs.Value(components.Velocity{}), ecs.Value(components.Sprite{}),
		ecs.Value(components.Lifetime{Remaining: life}), ecs.Value(components.Animation{Count: 8, Rate: 8 / life, Once: true}))
	return Sparks{ecs.NewSpawner3[components.Position, components.Velocity, components.Sprite](pool), game}
}

// Burst throws n sparks in all directions.
func (s Sparks) Burst(at components.Position, n int, speed float32, tint color.NRGBA) {
	for range n {
		look := components.Sprite{Image: SparkImage, Tint: tint, Scale: s.game.Between(0.7, 1.8), Layer: 5}
		s.Spawn(at, scene.Heading(s.game.Between(0, 2*math.Pi), speed*s.game.Between(0.1, 1)), look)
	}
}

// Sky paints a dark backdrop with two clouds of colour.
func Sky(left, right color.NRGBA) func(*render.Canvas) {
	haze := components.ImageNamed("haze")
	left.A, right.A = 70, 70
	return func(c *render.Canvas) {
		c.Rect(0, 0, scene.Width, scene.Height, RGB(0x070818))
		c.Sprite(scene.Width*0.2, scene.Height*0.85, 0, components.Sprite{Image: haze, Scale: 3.5, Tint: left})
		c.Sprite(scene.Width*0.8, scene.Height*0.2, 0, components.Sprite{Image: haze, Scale: 4, Tint: right})
	}
}
