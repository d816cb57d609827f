package arena

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
)

// autopilot closes in, circles and fires. Online it runs on one machine alone,
// so it changes nothing and rolls no dice: its luck is the fighter's Whim.
func (g *Game) autopilot(seat int) (in components.Input) {
	if !g.standing(seat) {
		return in
	}
	f, at := g.Fighters[seat], g.at(seat)
	toRival, inSight := g.rival(seat)
	way := toRival.Unit().Rotate(f.Whim)
	switch home := centre.Sub(at); {
	case home.Length() > g.ring()-60:
		way = home.Unit()
	case inSight && toRival.Length() < 170:
		way = way.Scale(-1)
	}
	for _, swerve := range [...]float32{0, 0.8, -0.8, 1.6, -1.6, 2.4} {
		ahead := way.Rotate(swerve)
		if side := (vec{X: -ahead.Y, Y: ahead.X}).Scale(13); open(at.Add(side), ahead.Scale(44)) && open(at.Sub(side), ahead.Scale(44)) {
			way = ahead
			break
		}
	}
	if inSight {
		in.Held |= scene.Act
	}
	if inSight && f.Whim > 1.3 {
		in.Held |= dash
	}
	return in.WithStick(0, way)
}
