package scene

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
)

// autopilot tries each of nine ways to steer, and takes the one that best
// avoids what is near while lining up with an enemy.
func (g *shooter) autopilot() Input {
	ship, goal := *g.positions.Get(g.Ship), position{X: 140, Y: Height / 2}
	nearest := float32(math.MaxFloat32)
	for _, row := range g.hostiles.All() {
		if at, _, _, _ := row.Get(); at.X > ship.X+120 && at.X < Width && at.X < nearest {
			nearest, goal.Y = at.X, at.Y
		}
	}
	if boss := g.positions.Get(g.Boss); boss != nil {
		goal.Y = boss.Y
	}
	const sight = 80
	around := components.Rect{MinX: ship.X - sight, MinY: ship.Y - sight, MaxX: ship.X + sight, MaxY: ship.Y + sight}
	g.nearby = g.collisions.AppendWithin(g.nearby[:0], around, bulletLayer|enemyLayer)

	best, least := Input{}, float32(math.MaxFloat32)
	for i := range 9 {
		try := Input{X: float32(i%3 - 1), Y: float32(i/3 - 1), Held: true}
		dx, dy := ship.X+try.X*8-goal.X, ship.Y+try.Y*8-goal.Y
		if cost := g.danger(ship, try) + (max(dx, -dx)+max(dy, -dy))/400; cost < least {
			best, least = try, cost
		}
	}
	return best
}

// danger adds up how close the nearby things come over the next few ticks.
func (g *shooter) danger(ship position, steer Input) (sum float32) {
	for _, e := range g.nearby {
		at, v, room := g.positions.Get(e), g.velocities.Get(e), float32(11)
		if g.armours.Has(e) {
			room = 70
		}
		for t := float32(1.0 / 60); v != nil && t < 0.15; t += 1.0 / 60 {
			dx, dy := at.X-ship.X+(v.X-steer.X*shipSpeed)*t, at.Y-ship.Y+(v.Y-steer.Y*shipSpeed)*t
			sum += max(0, 1-(dx*dx+dy*dy)/(room*room)) / (20 * t)
		}
	}
	return sum
}
