// Package scene is what a game and the runner agree on: the screen, the player's
// input, and the [Game] that the runner plays.
package scene

import (
	"maps"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/pools/sizes"
	"github.com/respawn-ecs/respawn/systems/render"
	"github.com/respawn-ecs/respawn/systems/sound"
)

// The screen in pixels, and the tick.
const (
	Width  = 960
	Height = 600
	Step   = time.Second / 60
)

// Screen is the whole picture.
var Screen = components.Rect{MaxX: Width, MaxY: Height}

// A Game embeds a [Base], and adds Points and Show. The other methods do nothing
// unless it has its own.
type Game interface {
	Common() *Base
	// Points returns the player's score.
	Points() int
	// Show sets up the view that is to draw the game.
	Show(view *render.Game)

	// Objects returns its pools of things that are not entities.
	Objects() map[string]sizes.Pool
	// Pictures returns its own, beside those of package art.
	Pictures() []components.Picture
	// UseMixer offers it a mixer, and reports whether it has sounds to play there.
	UseMixer(*sound.Mixer) bool
	// Reload takes in the changes to a watched file, between ticks.
	Reload() (reloaded bool, err error)
	// Jumped follows a rewind or a load, for what it keeps outside its world.
	Jumped()
	// Close stops its own goroutines.
	Close()
}

type defaults struct{}

func (defaults) Objects() map[string]sizes.Pool { return nil }
func (defaults) Pictures() []components.Picture { return nil }
func (defaults) UseMixer(*sound.Mixer) bool     { return false }
func (defaults) Reload() (bool, error)          { return false, nil }
func (defaults) Jumped()                        {}
func (defaults) Close()                         {}

// Scene is any game, as the runner holds it.
type Scene struct {
	*Base
	Game
}

// Of returns the scene of a game.
func Of(g Game) *Scene { return &Scene{g.Common(), g} }

// Pools returns the entity pools and the object pools, by name.
func (s *Scene) Pools() map[string]sizes.Pool {
	all := map[string]sizes.Pool{}
	maps.Copy(all, s.Objects())
	for p := range s.World.Pools() {
		all[p.Name()] = p
	}
	return all
}

// Close stops the goroutines of the world and of the game.
func (s *Scene) Close() {
	s.World.Close()
	s.Game.Close()
}
