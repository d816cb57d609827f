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
		for i := p.run(animations, sprites, 0, t.Dt); i < len(animations); i = p.run(animations, sprites, i+1, t.Dt) {
			a, sprite, ended := &animations[i], &sprites[i], false
			if a.Clip != 0 {
				ended = s.stepClip(entities[i], a, sprite, t.Dt)
			} else {
				if a.Rate != a.LastRate {
					keepFrame(a, sprite.Frame)
				}
				if rate := max(a.Rate, -a.Rate); rate != p.rate {
					p = newPace(rate, t.Dt)
				}
				ended = p.advance(a, sprite, &clock)
			}
			if ended && !a.Ended {
				s.ended.Send(AnimationEnded{Entity: entities[i], Clip: a.Clip})
			}
			a.Ended = ended
		}
	})
	s.clocks.Animations = clock.End()
	if t.Dt > 0 && t.Dt <= math.MaxFloat32 {
		s.clocks.Played.Seconds += t.Dt
	}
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

// run advances the animations from an index on, for as long as they are in the middle of a pass
// at an unchanged Rate, and returns the index of the first that is not. It is the quick case of advance.
func (p *pace) run(animations []components.Animation, sprites []components.Sprite, i int, dt float64) int {
	for sprites = sprites[:len(animations)]; uint(i) < uint(len(animations)); i++ {
		a := &animations[i]
		rate := math.Float32frombits(math.Float32bits(a.Rate) &^ (1 << 31))
		if a.Clip == 0 && (a.Count == 0 || !(rate > 0)) {
			continue
		}
		if a.Clip != 0 || a.Rate != a.LastRate || a.Ended {
			break
		}
		if rate != p.rate {
			*p = newPace(rate, dt)
		}
		steps := p.next(a)
		if !(steps > 0 && steps < 1<<exactBits && steps < float64(a.Count)*p.perFrame) {
			break
		}
		a.Elapsed, sprites[i].Frame = float32(steps/p.perSecond), frameAfter(a, p.passed(a, steps))
	}
	return i
}

// frameAfter returns the frame that a shows when some have gone by.
func frameAfter(a *components.Animation, passed uint16) uint16 {
	if a.Rate < 0 {
		passed = a.Count - 1 - passed
	}
	return a.First + passed
}

// next returns the steps that a has gone after this tick.
func (p *pace) next(a *components.Animation) float64 {
	return denoise(float64(float64(a.Elapsed)*p.perSecond)) + p.perTick
}

// passed returns how many frames go by in some steps, which is less than Count.
func (p *pace) passed(a *components.Animation, steps float64) uint16 {
	return min(uint16(steps/p.perFrame), a.Count-1)
}

// advance adds a tick to a's Elapsed, shows its frame, and reports whether it is at its end.
func (p *pace) advance(a *components.Animation, sprite *components.Sprite, clock *kernel.Clock) (ended bool) {
	steps, length := p.next(a), float64(float64(a.Count)*p.perFrame)
	if steps > 1<<exactBits { // too many for denoise
		steps = float64(float64(clock.Step(a.Elapsed)) * p.perSecond)
	}
	passed := a.Count - 1
	if ended = a.Once && steps >= length; ended {
		a.Elapsed = float32(a.Count) / p.rate
	} else {
		if steps >= length && steps < length+length {
			steps -= length // which is exact, and far quicker than Mod
		} else if steps >= length {
			steps = math.Mod(steps, length)
		}
		if math.IsNaN(steps) {
			steps = 0
		}
		a.Elapsed, passed = kernel.Canonical(float32(steps/p.perSecond)), p.passed(a, max(steps, 0))
	}
	sprite.Frame = frameAfter(a, passed)
	return ended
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
