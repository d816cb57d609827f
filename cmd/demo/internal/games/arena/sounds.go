package arena

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/systems/sound"
)

// A cue has no place in it, so it is still the same cue after a rollback has moved its fighter.
type cue struct {
	Effect noise.Effect
	Seat   int
}

// A verdict ends a round, and perhaps the match.
type verdict struct{ Match bool }

type sounds struct {
	cues     *ecs.Events[cue]
	verdicts *ecs.Events[verdict]
	play     func(effect noise.Effect, pan float32)
}

// addSounds plays a shot at once, but a fanfare only when the win is certain.
func (g *Game) addSounds() {
	g.play = func(noise.Effect, float32) {}
	g.cues = scene.Effects(g.Base, "cues", netplay.OnPredicted[cue], func(c cue) {
		var pan float32
		if g.standing(c.Seat) {
			pan = (g.at(c.Seat).X - centre.X) / scene.Width
		}
		g.play(c.Effect, pan)
	})
	g.verdicts = scene.Effects(g.Base, "verdicts", netplay.OnConfirmed[verdict], func(v verdict) {
		if v.Match {
			g.play(noise.Rank, 0)
		} else {
			g.play(noise.Flag, 0)
		}
	})
}

// UseMixer turns the sounds on.
func (g *Game) UseMixer(mixer *sound.Mixer) bool {
	clips := scene.Must(noise.Clips())
	g.play = func(effect noise.Effect, pan float32) { mixer.Play(clips[effect], 1, pan) }
	return true
}
