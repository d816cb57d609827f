package scene

import "github.com/respawn-ecs/respawn/cmd/demo/internal/noise"

// cue plays a sound, from the side of the screen on which it happened.
func (g *horde) cue(effect noise.Effect, at vec) {
	if g.Play != nil {
		away := at.Sub(g.at(g.Hero))
		g.Play(effect, 1-away.Length()/Width, away.X/Width)
	}
}
