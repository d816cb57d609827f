package shooter

import (
	"math"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
)

// autopilot tries each of nine ways to steer, and takes the one that best
// avoids what is near while lining up with an enemy.
func (g *Game) autopilot(int) components.Input {
	if !g.World.Alive(g.Ship) {
		return components.Input{}
	}
	ship, goal := *g.positions.Get(g.Ship), position{X: 140, Y: scene.Height / 2}
	nearest := float32(math.MaxFloat32)
	for _, row := range g.hostiles.All() {
		if at, _, _, _ := row.Get(); at.X > ship.X+120 && at.X < scene.Width && at.X < nearest {
			nearest, goal.Y = at.X, at.Y
		}
	}
	if boss := g.positions.Get(g.Boss); boss != nil {
		goal.Y = boss.Y
	}
	const sight = 80
	around := components.Rect{MinX: ship.X - sight, MinY: ship.Y - sight, MaxX: ship.X + sight, MaxY: ship.Y + sight}
	g.nearby = g.collisions.AppendWithin(g.nearby[:0], around, bulletLayer|enemyLayer)

	best, least := vec{}, float32(math.MaxFloat32)
	for i := range 9 {
		try := vec{X: float32(i%3 - 1), Y: float32(i/3 - 1)}
		d := vec(ship).Add(try.Scale(8)).Sub(vec(goal))
		if cost := g.danger(ship, try) + (max(d.X, -d.X)+max(d.Y, -d.Y))/400; cost < least {
			best, least = try, cost
		}
	}
	return components.Input{Held: scene.Act}.WithStick(0, best)
}

// danger adds up how close the nearby things come over the next few ticks.
func (g *Game) danger(ship position, steer vec) (sum float32) {
	flight := steer.Scale(shipSpeed)
	for _, e := range g.nearby {
		at, v, room := g.positions.Get(e), g.velocities.Get(e), float32(11)
		if g.armours.Has(e) {
			room = 70
		}
		for t := float32(1.0 / 60); v != nil && t < 0.15; t += 1.0 / 60 {
			d := vec(*at).Sub(vec(ship)).Add(vec(*v).Sub(flight).Scale(t))
			sum += max(0, 1-d.Dot(d)/(room*room)) / (20 * t)
		}
	}
	return sum
}
