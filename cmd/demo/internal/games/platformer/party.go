package platformer

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const (
	cheerTicks = 240
	// Heroes this far apart would not both be on the screen.
	apartX, apartY = 380, 200
)

// gather runs the clock, and gives each player who has joined a hero.
func (g *Game) gather(ecs.Tick) {
	if g.Cheering == 0 {
		g.Clock++
	} else if g.Cheering++; g.Cheering > cheerTicks {
		g.restart()
	}
	if g.Inputs[1].Pressed.Has(scene.Act) {
		g.Joined = players
	}
	for player := range min(g.Joined, players) {
		if !g.World.Alive(g.Heroes[player]) {
			at := position{X: g.Checkpoint.X - float32(20*player), Y: g.Checkpoint.Y}
			g.Heroes[player], _ = g.newHero.Spawn(hero{Player: player, Facing: 1}, at,
				components.CameraTarget{Width: scene.Width, Height: scene.Height, Bounds: g.level.Bounds})
		}
	}
}

// keepUp brings a hero who is left behind to the other, once that has a footing.
func (g *Game) keepUp(leader body) {
	for e, row := range g.bodies.All() {
		b := bodyOf(e, row)
		away := components.Vec(*leader.at).Sub(components.Vec(*b.at))
		if leader.grounded() && (away.X > apartX || away.X > -apartX && away.Y < -apartY) {
			g.send(b, *leader.at)
		}
	}
}

// hurt sends a hero back to the last flag.
func (g *Game) hurt(b body) {
	g.cue(noise.Hurt)
	g.camera.Shake(4, 0.35)
	g.send(b, g.Checkpoint)
}

func (g *Game) send(b body, to position) {
	g.scatter("dust", *b.at, 12, 90)
	*b.hero, *b.at, *b.v = hero{Player: b.Player, Facing: 1, Guard: guardTicks}, to, velocity{}
	b.gravity.Ground = ecs.Entity{}
	ecs.EventsOf[components.Teleported](g.World).Send(components.Teleported{Entity: b.entity})
}
