package systems

import (
	"fmt"
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

const (
	// maxVolleys bounds one emitter's work in a tick, however short its Interval.
	maxVolleys = 64
	// A volley due in this last part of a tick waits for the next. That absorbs
	// rounding, so that an Interval of whole ticks keeps its beat.
	waitSlack = 0.001
	// Subtracting this many times is off by half of that slack. A longer wait goes by a clock.
	shortWait = 128
)

// Emitters fires each Emitter that is due, at most 64 volleys a tick. The spawn
// hooks of its pool see the final position and velocity.
//
// An attached emitter fires from where [Follow] would put it at that moment, so
// it need not have been placed since it or its parent was spawned or moved.
//
// A volley that is due partway through a tick starts behind the muzzle, so that
// after [Movement] it has flown for just the rest of that tick. If the Interval
// is 0 or a whole number of ticks, every volley starts at the muzzle.
//
// For that, the muzzle is taken to move by the emitter's Velocity, or by that of the
// entity at the top of its chain of attachments. A gun turns with its parent only if
// the gun has a Rotation. An emitter keeps its beat however long it runs, as closely as
// a Lifetime does.
type Emitters struct {
	query      *ecs.Query3[components.Emitter, components.Position, components.Rotation]
	locator    locator
	velocities *ecs.Accessor[components.Velocity]
	clocks     *clocks
	physics    *physics
}

// NewEmitters returns the system.
func NewEmitters(w *ecs.World) *Emitters {
	return &Emitters{
		ecs.NewQuery3[components.Emitter, components.Position, components.Rotation](w, ecs.Optional[components.Rotation]()),
		newLocator(w), ecs.NewAccessor[components.Velocity](w), clocksOf(w), physicsOf(w),
	}
}

// Update counts every emitter down by one tick.
func (s *Emitters) Update(t ecs.Tick) {
	dt, clock := float32(t.Dt), kernel.NewClock(s.clocks.Emitters, -t.Dt)
	s.locator.reset()
	for e, row := range s.query.All() {
		emitter, at, rotation := row.Get()
		if emitter.Pool == nil {
			continue
		}
		for volleys := 1; volleys <= maxVolleys && emitter.Wait < dt && emitter.Wait < dt-slack(emitter, dt) && s.locator.World.Alive(e); volleys++ {
			late := lateness(emitter, dt)
			if onBeat(emitter, dt) && max(emitter.Wait, -emitter.Wait) <= slack(emitter, dt) {
				emitter.Wait = 0 // or its roundings would add up
			}
			s.volley(*emitter, s.muzzle(e, at, rotation, late), late)
			emitter.Aim = kernel.Canonical(float32(math.Remainder(float64(emitter.Aim+emitter.Spin), 2*math.Pi)))
			emitter.Wait += max(emitter.Interval, float32(dt/maxVolleys))
			if !(emitter.Interval > 0) || emitter.Pool == nil || volleys == maxVolleys && emitter.Wait < dt {
				emitter.Wait = dt
			}
		}
		if emitter.Wait > shortWait*dt {
			emitter.Wait = kernel.Canonical(clock.Step(emitter.Wait))
		} else {
			emitter.Wait = kernel.Canonical(emitter.Wait - dt)
		}
	}
	s.clocks.Emitters = clock.End()
}

// slack returns waitSlack in seconds, or more if a float32 holds the Interval less closely.
func slack(emitter *components.Emitter, dt float32) float32 {
	least := float32(dt * waitSlack)
	if coarse := float32(emitter.Interval * 0x1p-22); coarse > least {
		return min(coarse, float32(dt/2))
	}
	return least
}

// onBeat reports whether the Interval is 0 or a whole number of ticks.
func onBeat(emitter *components.Emitter, dt float32) bool {
	ticks := snapToWhole(float64(emitter.Interval) / float64(dt))
	return !(ticks > 0) || ticks == math.Trunc(ticks)
}

// lateness returns how long after the start of the tick the volley that is due
// leaves. One that is overdue, or on a beat of whole ticks, leaves at the start.
func lateness(emitter *components.Emitter, dt float32) float32 {
	if onBeat(emitter, dt) || emitter.Wait < -2*waitSlack*dt {
		return 0
	}
	return emitter.Wait
}

// muzzle returns the pose that e fires from, late seconds into the tick.
func (s *Emitters) muzzle(e ecs.Entity, at *components.Position, rotation *components.Rotation, late float32) pose {
	from, carrier := poseOf(at, rotation), e
	if s.locator.Follows(e) {
		found := s.locator.locate(e)
		if from.at, carrier = found.at, found.root; rotation != nil {
			from.angle = found.angle
		}
	}
	if s.locator.World.Enabled(carrier) { // Movement leaves the disabled where they are
		from.at = moved(from.at, s.velocities.Get(carrier), late)
	}
	return from
}

func (s *Emitters) volley(emitter components.Emitter, from pose, late float32) {
	emitter.FillDefaults()
	count := int(emitter.Count)
	for i := range count {
		angle := kernel.Canonical(from.angle + emitter.Aim + float32(emitter.Spread*(float32(2*i-count+1)/2)))
		emitter.Pool.SpawnFunc(func(e ecs.Entity) {
			if s.locator.World.PoolOf(e) != emitter.Pool {
				panic(fmt.Sprintf("systems: an Emitter's pool %q belongs to another world; give it one of this world's", emitter.Pool.Name()))
			}
			v := s.velocities.Get(e)
			if v != nil {
				*v = components.Velocity(components.Vec{X: emitter.Speed}.Rotate(angle))
			}
			if p := s.locator.Positions.Get(e); p != nil {
				// Movement will add a whole tick, so take off the part before it left.
				muzzle := pose{from.at, angle}.offset(emitter.Offset, 0)
				*p = moved(muzzle, v, -late)
				s.physics.noteShot(e, muzzle, *p)
			}
			if r := s.locator.Rotations.Get(e); r != nil {
				r.Angle = angle
			}
		})
	}
}

// moved returns where p is after some seconds at velocity v, which may be nil.
func moved(p components.Position, v *components.Velocity, seconds float32) components.Position {
	if v == nil || seconds == 0 {
		return p
	}
	return components.Position(components.Vec(p).Add(components.Vec(*v).Scale(seconds)))
}
