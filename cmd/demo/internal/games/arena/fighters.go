package arena

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const (
	fullHealth                        = 10
	walkSpeed, dashSpeed, slugSpeed   = 190, 620, 480
	reloadTicks, dashTicks, restTicks = 16, 10, 70
)

type fighter struct {
	Entity             ecs.Entity
	Health             int
	Reload, Dash, Rest int     // ticks left
	Whim               float32 // the autopilot's angle of approach
}

// A slug bounces off one wall, and bursts on anything else.
type slug struct {
	Seat    int `ecs:"min=0,max=3"`
	Bounced bool
}

type barrel struct{}

var slugImage = components.ImageNamed("slug")

func (g *Game) standing(seat int) bool { return g.World.Alive(g.Fighters[seat].Entity) }

// at returns the place of a fighter who is standing.
func (g *Game) at(seat int) vec { return vec(*g.positions.Get(g.Fighters[seat].Entity)) }

// rival returns the way to the nearest other fighter, and prefers one in sight.
func (g *Game) rival(seat int) (way vec, inSight bool) {
	for other := range seats {
		if other == seat || !g.standing(other) {
			continue
		}
		to := g.at(other).Sub(g.at(seat))
		seen := open(g.at(seat), to)
		if way == (vec{}) || seen && !inSight || seen == inSight && to.Length() < way.Length() {
			way, inSight = to, seen
		}
	}
	return way, inSight
}

// moveFighters leaves the empty seats to the autopilot, so players may come and go.
func (g *Game) moveFighters(ecs.Tick) {
	for seat := range seats {
		if !g.standing(seat) || g.Clock < readyTicks {
			continue
		}
		if (g.Clock+10*seat)%40 == 0 {
			g.Fighters[seat].Whim = g.Between(-1.9, 1.9)
		}
		in := g.Inputs[seat]
		if !g.Seats.Present[seat] {
			in = g.autopilot(seat)
		}
		g.move(seat, in)
		g.shoot(seat, in)
		if g.Clock%20 == 0 && g.at(seat).Sub(centre).Length() > g.ring() {
			g.hurt(seat)
		}
	}
}

func (g *Game) move(seat int, in components.Input) {
	f := &g.Fighters[seat]
	v, way := g.velocities.Get(f.Entity), scene.Steering(in, g.at(seat))
	f.Dash, f.Rest = max(0, f.Dash-1), max(0, f.Rest-1)
	if way.Length() > 1 {
		way = way.Unit()
	}
	if in.Held.Has(dash) && f.Rest == 0 && way != (vec{}) {
		f.Dash, f.Rest, *v = dashTicks, restTicks, velocity(way.Unit().Scale(dashSpeed))
		g.cues.Send(cue{noise.Dash, seat})
	}
	if f.Dash > 0 {
		g.sparks.Burst(position(g.at(seat)), 3, 50, colours[seat])
	} else {
		*v = velocity(vec(*v).Scale(0.8).Add(way.Scale(0.2 * walkSpeed)))
	}
	look := g.sprites.Get(f.Entity)
	look.Flash.A -= min(look.Flash.A, 32)
}

// shoot turns the gun to a rival by itself, so that one thumb is enough.
func (g *Game) shoot(seat int, in components.Input) {
	f := &g.Fighters[seat]
	turn := g.rotations.Get(f.Entity)
	if way, _ := g.rival(seat); way != (vec{}) {
		off := float32(math.Remainder(float64(way.Angle()-turn.Angle), 2*math.Pi))
		turn.Angle = scene.Phase(float64(turn.Angle + min(max(off, -0.15), 0.15)))
	}
	if f.Reload = max(0, f.Reload-1); f.Reload > 0 || !in.Held.Has(scene.Act|scene.Point|scene.Finger) {
		return
	}
	f.Reload = reloadTicks
	g.newSlug.Spawn(slug{Seat: seat}, position(g.at(seat).Add(vec{X: 10}.Rotate(turn.Angle))), scene.Heading(turn.Angle, slugSpeed),
		collider{Radius: 4, Layer: slugBit, Mask: wallBit | barrelBit | fighterBits&^(firstFighterBit<<seat)},
		sprite{Image: slugImage, Tint: colours[seat], Layer: 1})
	g.cues.Send(cue{noise.Bolt, seat})
}

// drift slows the barrels, and gives the slugs their trails.
func (g *Game) drift(ecs.Tick) {
	for _, row := range g.rolling.All() {
		_, v := row.Get()
		*v = velocity(vec(*v).Scale(0.96))
	}
	for _, row := range g.flying.All() {
		_, at, v, look := row.Get()
		g.sparks.Spawn(*at, velocity(vec(*v).Scale(0.1)), sprite{Image: neon.SparkImage, Tint: look.Tint, Scale: 0.8})
	}
}

// hits reads the touches that have begun. Those with a slug have it as A.
func (g *Game) hits(ecs.Tick) {
	for touch := range g.contacts.All() {
		s := g.slugs.Get(touch.A)
		if s == nil || !g.World.Alive(touch.B) {
			continue
		}
		g.sparks.Burst(*g.positions.Get(touch.A), 5, 140, colours[s.Seat])
		if v := g.velocities.Get(touch.B); v != nil {
			*v = velocity(vec(*v).Add(vec(*g.velocities.Get(touch.A)).Scale(0.4)))
		} else if !s.Bounced {
			s.Bounced = true
			continue
		}
		by := s.Seat
		g.World.Despawn(touch.A)
		for seat, f := range g.Fighters {
			if f.Entity == touch.B && f.Dash == 0 {
				g.Scores[by] += g.hurt(seat)
			}
		}
	}
}

// hurt returns the points that the blow is worth.
func (g *Game) hurt(seat int) int {
	if g.Cheering > 0 {
		return 0
	}
	f := &g.Fighters[seat]
	if f.Health--; f.Health > 0 {
		g.sprites.Get(f.Entity).Flash = neon.White
		g.cues.Send(cue{noise.Kill, seat})
		return 10
	}
	g.sparks.Burst(position(g.at(seat)), 120, 340, colours[seat])
	g.World.Despawn(f.Entity)
	g.cues.Send(cue{noise.Blast, seat})
	return 100
}
