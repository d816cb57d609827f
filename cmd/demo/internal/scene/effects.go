package scene

import (
	"image/color"
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/render"
)

var (
	white, grey = rgb(0xf0f4ff), rgb(0x8890b8)
	cyan, pink  = rgb(0x38d8ff), rgb(0xff3d8e)
	amber, gold = rgb(0xffae2e), rgb(0xffe14a)
	green       = rgb(0x45ec8e)
	violet      = rgb(0xa066ff)

	hazeImage, sparkImage = image("haze"), image("spark")
)

// particles throws sparks. When there are too many the oldest give way, since
// they have faded most.
type particles struct {
	scene   *Scene
	spawner *ecs.Spawner3[position, velocity, sprite]
}

func newParticles(s *Scene, size int) particles {
	const life = 0.6
	return particles{s, ecs.NewSpawner3[position, velocity, sprite](s.pool("particle", size, pools.EvictOldest,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(sprite{}),
		ecs.Value(lifetime{Remaining: life}), ecs.Value(components.Animation{Count: 8, Rate: 8 / life, Once: true})))}
}

func (p particles) burst(at position, n int, speed float32, tint color.NRGBA) {
	s := p.scene
	for range n {
		look := sprite{Image: sparkImage, Tint: tint, Scale: s.between(0.7, 1.8), Layer: 5}
		p.spawner.Spawn(at, heading(s.between(0, 2*math.Pi), speed*s.between(0.1, 1)), look)
	}
}

// trail leaves exhaust behind something that faces right.
func (p particles) trail(at position, tint color.NRGBA) {
	s := p.scene
	for range 3 {
		look := sprite{Image: sparkImage, Tint: tint, Scale: s.between(0.3, 0.7)}
		p.spawner.Spawn(position{X: at.X - 26, Y: at.Y}, heading(math.Pi+s.between(-0.2, 0.2), s.between(60, 220)), look)
	}
}

func heading(angle, speed float32) velocity {
	sin, cos := components.Sincos(angle)
	return velocity(vec{X: cos, Y: sin}.Scale(speed))
}

// sky paints a dark backdrop with two clouds of colour.
func sky(left, right color.NRGBA) func(*render.Canvas) {
	left.A, right.A = 70, 70
	return func(c *render.Canvas) {
		c.Rect(0, 0, Width, Height, rgb(0x070818))
		c.Sprite(Width*0.2, Height*0.85, 0, sprite{Image: hazeImage, Scale: 3.5, Tint: left})
		c.Sprite(Width*0.8, Height*0.2, 0, sprite{Image: hazeImage, Scale: 4, Tint: right})
	}
}

// ending is the pause between a lost game and the next.
type ending struct {
	Over  bool
	Ticks int
}

// playUntil adds a system that runs until the game is over, and one that then
// counts the pause and calls restart. Losing the player ends a game, whatever the cause.
func (s *Scene) playUntil(e *ending, player *ecs.Entity, name string, play ecs.SystemFunc, restart func()) {
	s.Schedule.Add(name, ecs.When(func() bool {
		e.Over = e.Over || !s.World.Alive(*player)
		return !e.Over
	}, play))
	s.Schedule.Add("ending", ecs.When(func() bool { return e.Over }, ecs.SystemFunc(func(ecs.Tick) {
		e.Ticks++
		if in := s.input; in.Manual && (in.Pressed || in.Grab.Happened) && e.Ticks > 20 || !in.Manual && e.Ticks > 120 {
			restart()
		}
	})))
}

func (e *ending) paint(c *render.Canvas) {
	if e.Over {
		c.Rect(0, Height/2-90, Width, 180, color.NRGBA{R: 5, G: 6, B: 16, A: 235})
		titleFace.paintCentred(c, Height/2-76, white, "GAME OVER")
		noteFace.paintCentred(c, Height/2+28, gold, "Tap, click or press Space to play again")
	}
}
