package scene

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	heroHealth, heroRadius = 100, 11
	dashTicks, restTicks   = 14, 90
	biteTicks              = 24 // the hero is bitten at most once in this many
)

func newHeroes(s *Scene) *ecs.Pool {
	return s.pool("hero", 1, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(health{heroHealth, heroHealth}), ecs.Value(components.CameraTarget{Width: Width, Height: Height}),
		ecs.Value(collider{Radius: heroRadius, Layer: heroBit, Mask: wallBit | monsterBit}), ecs.Value(components.Solid{Mass: 8}),
		ecs.Value(sprite{Image: image("hero"), Layer: standingLayer, PivotY: 0.15}), ecs.Value(components.Animation{Count: 6, Rate: 12}))
}

func (g *horde) steerHero(ecs.Tick) {
	in := g.input
	if !in.Manual {
		in = g.autopilot()
	}
	g.Shield, g.Dash, g.Rest = max(0, g.Shield-1), max(0, g.Dash-1), max(0, g.Rest-1)
	way := vec{X: in.X, Y: in.Y}.Unit()
	if way != (vec{}) {
		g.Facing = way
	}
	if in.Pressed && g.Rest == 0 {
		g.Dash, g.Rest, g.Shield = dashTicks, restTicks, max(g.Shield, dashTicks+10)
		g.cue(noise.Dash, g.at(g.Hero))
	}
	goal := way.Scale(float32(150 + 18*g.Powers[bootsPower]))
	if g.Dash > 0 {
		goal = g.Facing.Scale(640)
		g.sparks.burst(position(g.at(g.Hero)), 3, 60, cyan)
	}
	ease(g.velocities.Get(g.Hero), goal, 0.35)

	// A level need not have a wall round it.
	at, edge := g.positions.Get(g.Hero), g.level().Bounds
	at.X, at.Y = min(max(at.X, edge.MinX), edge.MaxX), min(max(at.Y, edge.MinY), edge.MaxY)
	look := g.sprites.Get(g.Hero)
	if look.FlipX, look.Tint = g.Facing.X < 0, white; g.Shield/4%2 == 1 {
		look.Tint = pink
	}
}

// bite is the hero's contact with something, which may be a wall.
func (g *horde) bite(by ecs.Entity) {
	m := g.kinds.Get(by)
	if m == nil || g.Shield > 0 || g.Ending.Over {
		return
	}
	h, at := g.healths.Get(g.Hero), g.at(g.Hero)
	h.Points, g.Shield = max(0, h.Points-breeds[m.Breed].bite-2*g.Stage), biteTicks
	g.Ending.Over = h.Points == 0
	g.sparks.burst(position(at), 12, 160, pink)
	g.cue(noise.Hurt, at)
	if g.Ending.Over {
		g.sprites.Get(g.Hero).Hidden, *g.velocities.Get(g.Hero), g.Beam = true, velocity{}, beam{}
		g.sparks.burst(position(at), 300, 420, white)
		g.cue(noise.Blast, at)
	}
}

// clear reports whether a circle could go from one point to another without meeting a wall.
func (g *horde) clear(from, to vec, radius float32) bool {
	_, blocked := g.collisions.Cast(position(from), position(to), radius, wallBit)
	return !blocked
}

// autopilot is pushed by monsters and pulled by pickups, and takes the open
// direction that agrees best with the sum.
func (g *horde) autopilot() Input {
	at, wish, biting := g.at(g.Hero), g.Facing.Scale(0.25), 0
	for _, e := range g.around(at, 110) {
		away := at.Sub(g.at(e))
		gap := max(away.Length(), 10)
		if wish = wish.Add(away.Scale(1500 / (gap * gap * gap))); gap < 32 {
			biting++
		}
	}
	lure, best := vec{}, float32(0)
	for _, row := range g.lying.All() {
		there, _, p := row.Get()
		way := vec(*there).Sub(at)
		if worth := loot[p.Kind].lure / (way.Length() + 20); worth > best && g.clear(at, vec(*there), 0) {
			lure, best = way.Unit(), worth
		}
	}
	wish = wish.Add(lure.Scale(0.6))
	in, best := Input{Pressed: biting > 1}, float32(-math.MaxFloat32)
	for i := range 16 {
		way := vec(heading(float32(i)*math.Pi/8, 1))
		if score := way.Dot(wish); score > best && g.clear(at, at.Add(way.Scale(36)), heroRadius-3) {
			in.X, in.Y, best = way.X, way.Y, score
		}
	}
	return in
}
