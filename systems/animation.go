package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Animation sets each animated Sprite's Frame.
type Animation struct {
	query *ecs.Query2[components.Animation, components.Sprite]
}

// NewAnimation returns the system.
func NewAnimation(w *ecs.World) *Animation {
	return &Animation{ecs.NewQuery2[components.Animation, components.Sprite](w)}
}

// Update advances every animation by one tick.
func (s *Animation) Update(t ecs.Tick) {
	for _, row := range s.query.All() {
		a, sprite := row.Get()
		if a.Count == 0 || !(a.Rate > 0) {
			continue
		}
		a.Elapsed += float32(t.Dt)
		if length := float32(a.Count) / a.Rate; a.Once {
			a.Elapsed = min(a.Elapsed, length)
		} else if a.Elapsed >= length {
			a.Elapsed = float32(math.Mod(float64(a.Elapsed), float64(length)))
		}
		sprite.Frame = a.First
		if frame := a.Elapsed * a.Rate; frame > 0 {
			sprite.Frame += uint16(min(frame, float32(a.Count-1)))
		}
	}
}
