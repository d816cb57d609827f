package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
	"github.com/respawn-ecs/respawn/systems/internal/playtime"
)

// Animation sets each animated Sprite's Frame, and keeps the time of animated tiles. Where a frame
// lasts a whole number of ticks, it lasts exactly that many, however long the animation runs.
type Animation struct {
	world      *ecs.World
	query      *ecs.Query2[components.Animation, components.Sprite]
	animations *ecs.Accessor[components.Animation]
	sprites    *ecs.Accessor[components.Sprite]
	ended      *ecs.Events[AnimationEnded]
	clocks     *clocks
	playtime   *playtime.Clock
	library    library
}

// AnimationEnded is an event, sent once as an animation comes to rest. One that loops sends none.
type AnimationEnded struct {
	_      struct{}
	Entity ecs.Entity
	// Clip is zero if it played First and Count.
	Clip components.ClipName
}

// usualEvents is how many events of a kind can wait before their queue has to grow.
const usualEvents = 64

// NewAnimation returns the system, with the clips that it can play. Of several
// with one name and picture it takes the first. Peers must give it the same clips.
func NewAnimation(w *ecs.World, clips ...components.Clip) *Animation {
	ecs.Register[AnimationEnded](w, ecs.SaveAs("respawn.AnimationEnded"))
	s := &Animation{
		world: w, query: ecs.NewQuery2[components.Animation, components.Sprite](w),
		animations: ecs.NewAccessor[components.Animation](w), sprites: ecs.NewAccessor[components.Sprite](w),
		ended: ecs.EventsOf[AnimationEnded](w), clocks: clocksOf(w), library: newLibrary(clips),
	}
	s.ended.Reserve(usualEvents)
	s.playtime = ecs.Resource[playtime.Clock](w)
	s.playtime.Played = &s.clocks.Played
	return s
}

// Now returns the present moment, for the Start of a new [components.TileLayer].
func (s *Animation) Now() components.Moment { return s.playtime.Now(s.world) }

// Update advances every animation by one tick.
func (s *Animation) Update(t ecs.Tick) {
	var p pace // neighbours mostly share one
	clock := kernel.NewClock(s.clocks.Animations, t.Dt)
	s.query.Chunks(func(entities []ecs.Entity, animations []components.Animation, sprites []components.Sprite) {
		for i := range animations {
			a, sprite := &animations[i], &sprites[i]
			if a.Clip != 0 {
				s.setEnded(entities[i], a, s.stepClip(entities[i], a, sprite, t.Dt))
				continue
			}
			rate := math.Float32frombits(math.Float32bits(a.Rate) &^ (1 << 31))
			if a.Count == 0 || !(rate > 0) {
				continue
			}
			if a.Rate != a.LastRate {
				keepFrame(a, sprite.Frame)
			}
			if rate != p.rate {
				p = newPace(rate, t.Dt)
			}
			passed, ended := p.advance(a, &clock)
			if a.Rate < 0 {
				passed = a.Count - 1 - passed
			}
			if sprite.Frame = a.First + passed; ended != a.Ended {
				s.setEnded(entities[i], a, ended)
			}
		}
	})
	s.clocks.Animations = clock.End()
	if t.Dt > 0 && t.Dt <= math.MaxFloat32 {
		s.clocks.Played.Seconds += t.Dt
	}
}

func (s *Animation) setEnded(e ecs.Entity, a *components.Animation, ended bool) {
	if ended && !a.Ended {
		s.ended.Send(AnimationEnded{Entity: e, Clip: a.Clip})
	}
	a.Ended = ended
}

// keepFrame turns Elapsed from a time at LastRate into the time of the same frame at Rate.
func keepFrame(a *components.Animation, shown uint16) {
	a.FillDefaults()
	before, start := a.LastRate, a.First
	if before < 0 {
		start += a.Count - 1
	}
	// A loop comes round to 0 by itself. Otherwise the game has started it again.
	if a.LastRate = a.Rate; before == 0 || before == a.Rate || a.Elapsed == 0 && (a.Once || shown != start) {
		return
	}
	passed := float64(float64(a.Elapsed) * math.Abs(float64(before)))
	if whole := math.Round(passed); math.Abs(passed-whole) < float64(whole*0x1p-22) {
		passed = whole // Elapsed was rounded
	}
	if last := float64(a.Count) - 1; (before < 0) != (a.Rate < 0) {
		if passed >= last+1 {
			passed = last
		}
		frame := math.Floor(passed)
		passed = last - frame + (passed - frame)
	}
	a.Elapsed = kernel.Canonical(float32(passed / math.Abs(float64(a.Rate))))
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
func (p *pace) advance(a *components.Animation, clock *kernel.Clock) (passed uint16, ended bool) {
	steps, length := denoise(float64(float64(a.Elapsed)*p.perSecond))+p.perTick, float64(a.Count)*p.perFrame
	if steps > 1<<exactBits { // too many for denoise
		steps = float64(float64(clock.Step(a.Elapsed)) * p.perSecond)
	}
	if steps >= length {
		if a.Once {
			a.Elapsed = float32(a.Count) / p.rate
			return a.Count - 1, true
		}
		steps = math.Mod(steps, length)
	}
	if math.IsNaN(steps) {
		steps = 0
	}
	if a.Elapsed = kernel.Canonical(float32(steps / p.perSecond)); steps < 0 {
		return 0, false
	}
	return min(uint16(steps/p.perFrame), a.Count-1), false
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
