package platformer

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// How a hero moves, in pixels and seconds. A tile is 16 pixels.
const (
	halfWidth, halfHeight            = 5, 7
	runSpeed, climbSpeed             = 120, 70
	jumpSpeed, bounceSpeed           = 325, 280
	fallSpeed, slideSpeed            = 340, 55
	riseGravity, fallGravity         = 1000, 1500
	cutGravity                       = 3000   // on the way up, once the button is let go
	groundGrip, airGrip      float32 = 24, 15 // the most that speed changes in a tick
)

// For how many ticks things last.
const (
	grace      = 6 // a jump may be pressed this early, or this late after leaving a ledge or a wall
	kickTicks  = 9 // no steering after a wall jump
	guardTicks = 90
)

type hero struct {
	Player              int     `ecs:"min=0,max=1"`
	Facing, WallSide    float32 // -1 is left, and 1 is right
	Press, Ground, Wall int     // the ticks for which each still counts towards a jump
	Kick, Guard         int     // ticks left
	Drop                float32 // its downward speed before this tick's collisions
	Climbing            bool
}

// A wish is what is asked of a hero in one tick.
type wish struct {
	X, Y       float32
	Jump, Rise bool // the button was pressed; it is held
}

// A body is the components of one hero.
type body struct {
	*hero
	entity  ecs.Entity
	at      *position
	v       *velocity
	gravity *components.Gravity
	touch   *components.Character
	look    *sprite
}

func bodyOf(e ecs.Entity, row ecs.Row6[hero, position, velocity, components.Gravity, components.Character, sprite]) body {
	b := body{entity: e}
	b.hero, b.at, b.v, b.gravity, b.touch, b.look = row.Get()
	return b
}

func (b body) grounded() bool { return !b.gravity.Ground.IsZero() }

// feet returns a point some way ahead of the soles, and below them.
func (b body) feet(ahead, below float32) position {
	return position{X: b.at.X + float32(ahead*b.Facing), Y: b.at.Y + halfHeight + below}
}

// side returns the side on which it touches a wall, or 0.
func (b body) side() float32 {
	switch {
	case !b.touch.Left.IsZero():
		return -1
	case !b.touch.Right.IsZero():
		return 1
	}
	return 0
}

var heroClips = [players]struct{ idle, run, jump, fall, slide, climb, hang string }{
	{"fox idle", "fox run", "fox jump", "fox fall", "fox slide", "fox climb", "fox hang"},
	{"wolf idle", "wolf run", "wolf jump", "wolf fall", "wolf slide", "wolf climb", "wolf hang"},
}

func (g *Game) moveHeroes(t ecs.Tick) {
	for e, row := range g.bodies.All() {
		b := bodyOf(e, row)
		g.keepUp(b)
		in := g.wishOf(b)
		if b.grounded() && b.Drop > 200 {
			g.scatter("dust", b.feet(0, -1), 5, 50)
		}
		g.climb(b, in)
		if !b.Climbing {
			run(b, in)
		}
		g.jump(b, in)
		g.fight(b)
		b.Drop, b.Guard = b.v.Y, max(b.Guard-1, 0)
		g.pose(b, in, t.N)
		if _, sunk := g.tiles.Find(*b.at, "water"); sunk {
			g.hurt(b)
		}
	}
}

func (g *Game) wishOf(b body) wish {
	if g.Cheering > 0 {
		return wish{Jump: b.grounded(), Rise: g.Cheering%60 < 30}
	}
	in := g.Inputs[b.Player%players]
	x, y := g.camera.ToScreen(*b.at)
	way := scene.Steering(in, components.Vec{X: x, Y: y})
	if g.Joined == 1 { // a lone player may use either set of keys
		way = way.Add(g.Inputs[1].Stick(0))
	}
	// A stick that is tilted to a corner still runs at full speed.
	return wish{max(-1, min(1.5*way.X, 1)), way.Y, in.Pressed.Has(scene.Act), in.Held.Has(scene.Act)}
}

func (g *Game) climb(b body, in wish) {
	up, down := in.Y < -0.5, in.Y > 0.5
	reach := float32(-0.5)
	if down { // so it finds a ladder that it stands on, and lets go at the bottom
		reach = 1
	}
	ladder, found := g.tiles.Find(b.feet(0, reach), "ladder")
	b.Climbing = found && (b.Climbing || (up || down) && b.v.Y >= 0)
	if b.touch.DropThrough = b.Climbing && down; !b.Climbing {
		return
	}
	b.gravity.Y, *b.v = 0, velocity{X: climbSpeed * in.X}
	if up || down {
		*b.v = velocity{X: 12 * (ladder.Centre.X - b.at.X), Y: climbSpeed * sign(in.Y)}
	}
}

func run(b body, in wish) {
	if b.Kick = max(b.Kick-1, 0); b.Kick == 0 {
		grip := airGrip
		if b.grounded() {
			grip = groundGrip
		}
		b.v.X += max(-grip, min(float32(runSpeed*in.X)-b.v.X, grip))
		if in.X != 0 {
			b.Facing = sign(in.X)
		}
	}
	switch {
	case b.v.Y >= 0:
		b.gravity.Y = fallGravity
	case in.Rise:
		b.gravity.Y = riseGravity
	default:
		b.gravity.Y = cutGravity
	}
	if b.v.Y = min(b.v.Y, fallSpeed); b.side()*in.X > 0 {
		b.v.Y = min(b.v.Y, slideSpeed)
	}
}

func (g *Game) jump(b body, in wish) {
	b.Press, b.Ground, b.Wall = max(b.Press-1, 0), max(b.Ground-1, 0), max(b.Wall-1, 0)
	if in.Jump {
		b.Press = grace
	}
	if b.grounded() || b.Climbing {
		b.Ground = grace
	} else if b.side() != 0 {
		b.Wall, b.WallSide = grace, b.side()
	}
	switch _, onPlank := g.tiles.Find(b.feet(0, 1), "plank"); {
	case b.Press == 0 || b.Ground+b.Wall == 0:
		return
	case in.Y > 0.5 && onPlank:
		b.touch.DropThrough, b.Press, b.Ground = true, 0, 0
		return
	case b.Ground == 0:
		b.Facing, b.v.X, b.Kick = -b.WallSide, -b.WallSide*runSpeed, kickTicks
	}
	b.v.Y, b.gravity.Y = -jumpSpeed, riseGravity
	b.Press, b.Ground, b.Wall, b.Climbing = 0, 0, 0, false
	g.scatter("dust", b.feet(0, -1), 3, 30)
	g.cue(noise.Jump)
}

// pose picks the hero's clip, and raises dust from its feet.
func (g *Game) pose(b body, in wish, tick uint64) {
	clips := &heroClips[b.Player%players]
	clip := clips.fall
	switch {
	case b.Climbing && b.v.Y == 0:
		clip = clips.hang
	case b.Climbing:
		clip = clips.climb
	case b.v.Y < 0:
		clip = clips.jump
	case b.grounded() && in.X == 0:
		clip = clips.idle
	case b.grounded():
		clip = clips.run
	case b.side()*in.X > 0:
		clip = clips.slide
	}
	g.clips.Play(b.entity, clip)
	b.look.FlipX, b.look.Flash = b.Facing < 0, white
	b.look.Flash.A = uint8(b.Guard % 15 * 16)
	if (clip == clips.run || clip == clips.slide) && tick%9 == 0 {
		g.scatter("dust", b.feet(0, -1), 1, 10)
	}
}

func sign(x float32) float32 {
	if x < 0 {
		return -1
	}
	return 1
}
