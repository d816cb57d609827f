package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// Animation sets each animated Sprite's Frame. Where a frame lasts a whole
// number of ticks, it lasts exactly that many, however long the animation runs.
type Animation struct {
	query  *ecs.Query2[components.Animation, components.Sprite]
	clocks *clocks
}

// NewAnimation returns the system.
func NewAnimation(w *ecs.World) *Animation {
	return &Animation{ecs.NewQuery2[components.Animation, components.Sprite](w), clocksOf(w)}
}

// Update advances every animation by one tick.
func (s *Animation) Update(t ecs.Tick) {
	var p pace // neighbours mostly share one
	clock := kernel.NewClock(s.clocks.Animations, t.Dt)
	for _, row := range s.query.All() {
		a, sprite := row.Get()
		rate := max(a.Rate, -a.Rate)
		if a.Count == 0 || !(rate > 0) {
			continue
		}
		if rate != p.rate {
			p = newPace(rate, t.Dt)
		}
		passed := p.advance(a, &clock)
		if a.Rate < 0 {
			passed = a.Count - 1 - passed
		}
		sprite.Frame = a.First + passed
	}
	s.clocks.Animations = clock.End()
}

// pace measures an animation's time in steps. A step is a tick or a frame,
// whichever is shorter, so that if one divides the other both are whole numbers
// of steps, which add up without rounding.
type pace struct {
	rate                         float32
	perTick, perFrame, perSecond float64
}

func newPace(rate float32, dt float64) pace {
	p := pace{rate: rate, perTick: snapToWhole(float64(float64(rate) * dt)), perFrame: 1}
	if p.perTick > 0 && p.perTick < 1 {
		p.perTick, p.perFrame = 1, snapToWhole(1/p.perTick)
	}
	p.perSecond = float64(rate) * p.perFrame
	return p
}

// advance adds a tick to a's Elapsed, and returns how many frames have passed
// since the start, which is less than Count.
func (p *pace) advance(a *components.Animation, clock *kernel.Clock) uint16 {
	steps, length := denoise(float64(float64(a.Elapsed)*p.perSecond))+p.perTick, float64(a.Count)*p.perFrame
	if steps > 1<<exactBits { // too many for denoise
		steps = float64(float64(clock.Step(a.Elapsed)) * p.perSecond)
	}
	if steps >= length {
		if a.Once {
			a.Elapsed = float32(a.Count) / p.rate
			return a.Count - 1
		}
		steps = math.Mod(steps, length)
	}
	if math.IsNaN(steps) {
		steps = 0
	}
	if a.Elapsed = kernel.Canonical(float32(steps / p.perSecond)); steps < 0 {
		return 0
	}
	return min(uint16(steps/p.perFrame), a.Count-1)
}

const exactBits = 22

// denoise rounds a count of steps to exactBits, which undoes the error of having
// been stored in the 24 bits of a float32, so that the errors never add up. It
// leaves alone a count that needs more bits than that to be whole.
func denoise(steps float64) float64 {
	const dropped = 53 - exactBits
	if !(math.Abs(steps) < 1<<exactBits) {
		return steps
	}
	return math.Float64frombits((math.Float64bits(steps) + 1<<(dropped-1)) >> dropped << dropped)
}
