package systems

import (
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// Play starts a clip on an entity, at its own speed, unless that is the entity's clip already.
// It is the clip of that name for the sprite's picture, or else the only one of that name,
// whose picture the sprite then takes. The next Update shows its first frame.
//
// Play returns the entity's Animation, which it adds if need be, or nil if the entity
// is dead or has no Sprite. It panics if there is no such clip.
//
// An unknown clip that comes from a prefab or a save is logged once instead, and ends at once.
func (s *Animation) Play(e ecs.Entity, name string) *components.Animation {
	sprite := s.sprites.Get(e)
	if sprite == nil {
		return nil
	}
	id := s.library.names[name]
	if s.library.find(sprite.Image, id) == nil {
		panic(fmt.Sprintf("systems: %v has no clip named %q; %s", e, name, s.library.choices(sprite.Image)))
	}
	if a := s.animations.Get(e); a != nil && a.Clip == id {
		return a
	}
	s.animations.Set(e, components.Animation{Clip: id})
	return s.animations.Get(e)
}

// stepClip advances an animation that has a Clip, and reports whether it is at its end.
// A clip that does not exist ends at once, so that nothing waits for it.
func (s *Animation) stepClip(e ecs.Entity, a *components.Animation, sprite *components.Sprite, dt float64) (ended bool) {
	c := s.library.find(sprite.Image, a.Clip)
	if c == nil {
		s.reportMissing(e, clipKey{sprite.Image, a.Clip})
		return true
	}
	a.FillDefaults()
	// Time is counted in this tick's steps, which add up without rounding.
	step, move := math.Abs(float64(a.Rate)*dt), 0.0
	if step > 0 && step <= math.MaxFloat32 {
		a.LastRate, move = a.Rate, math.Copysign(1, float64(a.Rate))
	} else {
		step = 1
	}
	passes := float64(c.repeat)
	if a.Once {
		passes = 1
	}
	at, length := denoise(float64(a.Elapsed)/step), snapToWhole(c.ends[len(c.ends)-1]/step)
	total := snapToWhole(float64(length * max(passes, 1)))
	switch {
	case at-at != 0:
		at = 0
	case move == 0:
		at = float64(at * (1 + 2e-5)) // as snapToWhole may have rounded down the start of its frame
	case a.Begun:
		at += move
	case move < 0 && at == 0:
		at = max(total-1, 0)
	}
	switch {
	case passes > 0 || length == 0:
		if ended = at >= total && move > 0 || at < 0 && move < 0; move == 0 {
			ended = a.Ended && (at >= total || at <= 0 && a.LastRate < 0)
		}
		at = min(max(at, 0), total)
	case at < 0 || at >= length:
		at = math.Mod(math.Mod(at, length)+length, length)
	}
	frame := len(c.frames) - 1
	if at < total {
		within := math.Mod(at, length)
		frame, _ = slices.BinarySearchFunc(c.ends[:frame], within, func(end, within float64) int {
			if snapToWhole(end/step) <= within {
				return -1
			}
			return 1
		})
	}
	if sprite.Image, sprite.Frame = c.image, c.frames[frame]; move != 0 {
		a.Elapsed = kernel.Canonical(float32(at * step))
	}
	a.Begun = true
	return ended
}

// reportMissing logs a clip once. It does not panic, since the name came from a file or a save.
func (s *Animation) reportMissing(e ecs.Entity, key clipKey) {
	if s.library.reported[key] {
		return
	}
	s.library.reported[key] = true
	who := e.String()
	if pool := s.world.PoolOf(e); pool != nil {
		who += " of the pool " + pool.Name()
	}
	log.Printf("systems: the Animation of %s names a clip that does not exist; %s", who, s.library.choices(key.image))
}
