package horde

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

const (
	heroHealth, heroRadius = 100, 11
	dashTicks, restTicks   = 14, 90
	biteTicks              = 45 // the hero is bitten at most once in this many
)

func newHeroes(s *scene.Base) *ecs.Pool {
	return s.Pool("hero", 1, pools.Reject,
		ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(health{heroHealth, heroHealth}), ecs.Value(components.CameraTarget{Width: scene.Width, Height: scene.Height}),
		ecs.Value(collider{Radius: heroRadius, Layer: heroBit, Mask: wallBit | monsterBit}), ecs.Value(components.Solid{Mass: 8}),
		ecs.Value(sprite{Image: components.ImageNamed("hero"), Layer: standingLayer, PivotY: 0.15}), ecs.Value(components.Animation{Count: 6, Rate: 12}))
}

func (g *Game) steerHero(ecs.Tick) {
	in := g.Inputs[0]
	g.Shield, g.Dash, g.Rest = max(0, g.Shield-1), max(0, g.Dash-1), max(0, g.Rest-1)
	way := scene.Steering(in, g.at(g.Hero).Sub(vec{X: g.camera.X, Y: g.camera.Y})).Unit()
	if way != (vec{}) {
		g.Facing = way
	}
	if in.Pressed.Has(scene.Act) && g.Rest == 0 {
		g.Dash, g.Rest, g.Shield = dashTicks, restTicks, max(g.Shield, dashTicks+10)
		g.cue(noise.Dash, g.at(g.Hero))
	}
	goal := way.Scale(float32(150 + 18*g.Powers[bootsPower]))
	if g.Dash > 0 {
		goal = g.Facing.Scale(640)
		g.sparks.Burst(position(g.at(g.Hero)), 3, 60, neon.Cyan)
	}
	ease(g.velocities.Get(g.Hero), goal, 0.35)

	// A level need not have a wall round it.
	at, edge := g.positions.Get(g.Hero), g.level().Bounds
	at.X, at.Y = min(max(at.X, edge.MinX), edge.MaxX), min(max(at.Y, edge.MinY), edge.MaxY)
	look := g.sprites.Get(g.Hero)
	if look.FlipX, look.Tint = g.Facing.X < 0, neon.White; g.Shield/4%2 == 1 {
		look.Tint = neon.Pink
	}
}

// bite is the hero's contact with something, which may be a wall.
func (g *Game) bite(by ecs.Entity) {
	m := g.natures.Get(by)
	if m == nil || g.Shield > 0 || g.Menu.Kind == overMenu {
		return
	}
	h, at := g.healths.Get(g.Hero), g.at(g.Hero)
	h.Points, g.Shield = max(0, h.Points-int(m.Bite)-2*g.Stage), biteTicks
	g.sparks.Burst(position(at), 12, 160, neon.Pink)
	g.cue(noise.Hurt, at)
	for _, e := range g.around(at, 70) { // room to get away
		g.wound(e, 0, g.at(e).Sub(at).Unit().Scale(300))
	}
	if h.Points == 0 {
		g.openMenu(overMenu)
		g.sprites.Get(g.Hero).Hidden, *g.velocities.Get(g.Hero), g.Beam = true, velocity{}, beam{}
		g.sparks.Burst(position(at), 300, 420, neon.White)
		g.cue(noise.Blast, at)
	}
}
