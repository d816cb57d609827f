package horde

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/systems/sound"
)

// UseMixer turns the sounds on.
func (g *Game) UseMixer(mixer *sound.Mixer) bool {
	clips := scene.Must(noise.Clips())
	g.play = func(effect noise.Effect, volume, pan float32) { mixer.Play(clips[effect], volume, pan) }
	return true
}

// cue plays a sound, from the side of the screen on which it happened.
func (g *Game) cue(effect noise.Effect, at vec) {
	if g.play != nil {
		away := at.Sub(g.at(g.Hero))
		g.play(effect, 1-away.Length()/scene.Width, away.X/scene.Width)
	}
}
