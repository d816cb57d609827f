// Package playtime tells the level loader and the renderer how long a world's animations
// have played. That is the time for which its Animation system has run, so tiles stop
// with the sprites. In a world that has no such system, it is all of its ticks.
package playtime

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Clock is a local resource, since which systems a world has is no part of its state.
type Clock struct {
	_ struct{} `ecs:"local"`
	// Played is in the Animation system's saved state, or nil if there is no such system.
	Played *components.Moment
}

// Now returns the present moment of the clock's world.
func (c *Clock) Now(w *ecs.World) components.Moment {
	now := components.Moment{Tick: w.Tick()}
	if c.Played != nil {
		now.Seconds = c.Played.Seconds
	}
	return now
}

// Since returns the seconds played since a moment, given those in a tick.
func (c *Clock) Since(w *ecs.World, start components.Moment, step float64) float64 {
	if c.Played != nil {
		return max(c.Played.Seconds-start.Seconds, 0)
	}
	return float64(float64(w.Tick()-min(start.Tick, w.Tick())) * step)
}
