package scene

import (
	"github.com/respawn-ecs/respawn/ecs"
)

// Ending is the pause between a lost game and the next.
type Ending struct {
	Over  bool
	Ticks int
}

// PlayUntil adds a system that runs until the game is over, and one that then
// counts the pause and calls restart. Losing the player ends a game, whatever the cause.
func (b *Base) PlayUntil(e *Ending, player *ecs.Entity, name string, play ecs.SystemFunc, restart func()) {
	b.Schedule.Add(name, ecs.When(func() bool {
		e.Over = e.Over || !b.World.Alive(*player)
		return !e.Over
	}, play))
	b.Schedule.Add("ending", ecs.When(func() bool { return e.Over }, ecs.SystemFunc(func(ecs.Tick) {
		e.Ticks++
		if b.Manual && b.Inputs[0].Pressed.Has(Act|Point) && e.Ticks > 20 || !b.Manual && e.Ticks > 120 {
			restart()
		}
	})))
}
