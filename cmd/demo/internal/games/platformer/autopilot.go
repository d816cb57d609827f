package platformer

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
)

// autopilot works the controls of a player who has a hero. It holds every jump to its full height.
func (g *Game) autopilot(player int) (in components.Input) {
	for e, row := range g.bodies.All() {
		if b := bodyOf(e, row); b.Player == player {
			plan := g.plan(b)
			in = components.Input{Held: scene.Act}.WithStick(0, components.Vec{X: plan.X, Y: plan.Y})
			if plan.Jump {
				in.Pressed = scene.Act
			}
		}
	}
	return in
}

// plan knows no route. It heads right and deals with what it sees, so it can take over anywhere.
func (g *Game) plan(b body) wish {
	floor := func(ahead float32) bool { return g.sees(b.feet(ahead, -20), b.feet(ahead, 120), 0, wallBit) }
	in := wish{X: b.Facing}
	switch _, ladder := g.tiles.Find(b.feet(0, -0.5), "ladder"); {
	case ladder:
		return wish{Y: -1}
	case !b.grounded():
		in.Jump = b.side() != 0 && b.v.Y > -60 && g.sees(*b.at, b.feet(-64, -halfHeight), 0, wallBit) // between two walls
		if b.v.Y > 0 && (floor(-2) && !floor(14) || g.sees(b.feet(0, 0), b.feet(0, 48), 4, slimeBit)) {
			in.X = 0 // come down here
		}
	case b.Facing < 0:
		in.X = 1
	case !floor(4):
		if in.Jump = floor(52) && floor(64); !in.Jump {
			in.X = 0 // wait for the lift
		}
	default:
		in.Jump = b.side() > 0 || g.sees(*b.at, b.feet(46, -halfHeight), 10, slimeBit) ||
			floor(64) && g.sees(b.feet(20, -44), b.feet(20, -60), 2, prizeBit)
	}
	return in
}

func (g *Game) sees(from, to position, radius float32, layers uint32) bool {
	_, hit := g.collisions.Cast(from, to, radius, layers)
	return hit
}
