package platformer

import (
	"slices"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/sound"
)

var white, title = neon.RGB(0xffffff), neon.NewTypeface(72)

// Points returns the score.
func (g *Game) Points() int { return g.Score }

// Clips returns the sheet's, whose names the inspector shows.
func (g *Game) Clips() []components.Clip { return g.sheet.Clips }

// Pictures returns the level's and the sheet's.
func (g *Game) Pictures() []components.Picture {
	return slices.Concat(g.sheet.Pictures, g.level.Pictures)
}

// Show adds the score to the sprites.
func (g *Game) Show(view *render.Game) { view.Over = g.paint }

func (g *Game) paint(c *render.Canvas) {
	score, notes := neon.PaintScore(c)
	score.Text("SCORE ").Int(g.Score)
	notes.Text("COINS ").Int(g.Coins).Text("   TIME ").Float(float64(g.Clock)/60, 1)
	if g.Cheering > 0 {
		title.PaintCentred(c, 130, neon.Gold, "YOU GOT THE STAR!")
	}
}

type sounds struct {
	mixer   *sound.Mixer // nil while nobody listens
	effects []*sound.Clip
	music   sound.Voice
}

// UseMixer turns the sounds on.
func (g *Game) UseMixer(mixer *sound.Mixer) bool {
	g.sounds = sounds{mixer, scene.Must(noise.Clips()), mixer.Loop(scene.Must(sound.Load(assets, "assets/tune.ogg")), 0.3, 0)}
	return true
}

// Close stops the music.
func (g *Game) Close() { g.music.Stop() }

func (g *Game) cue(effect noise.Effect) {
	if g.mixer != nil {
		g.mixer.Play(g.effects[effect], 1, 0)
	}
}
