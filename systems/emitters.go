package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/attach"
)

// maxVolleys bounds one emitter's work in a tick, however short its Interval.
const maxVolleys = 64

// Emitters fires each Emitter that is due, at most 64 volleys a tick. The spawn
// hooks of its pool see the final position and velocity.
//
// An attached emitter fires from where [Follow] would put it at that moment, so
// it need not have been placed since it or its parent was spawned or moved.
type Emitters struct {
	query      *ecs.Query3[components.Emitter, components.Position, components.Rotation]
	locator    locator
	velocities *ecs.Accessor[components.Velocity]
}

// NewEmitters returns the system.
func NewEmitters(w *ecs.World) *Emitters {
	return &Emitters{
		ecs.NewQuery3[components.Emitter, components.Position, components.Rotation](w, ecs.Optional[components.Rotation]()),
		newLocator(w), ecs.NewAccessor[components.Velocity](w),
	}
}

// Update counts every emitter down by one tick.
func (s *Emitters) Update(t ecs.Tick) {
	dt := float32(t.Dt)
	s.locator.reset()
	for e, row := range s.query.All() {
		emitter, at, rotation := row.Get()
		if emitter.Pool == nil {
			continue
		}
		// The slack absorbs rounding, so that an Interval of whole ticks keeps its beat.
		for volleys := 0; emitter.Wait < dt*0.999 && s.locator.World.Alive(e); volleys++ {
			s.volley(*emitter, s.muzzle(e, at, rotation))
			emitter.Aim = float32(math.Remainder(float64(emitter.Aim+emitter.Spin), 2*math.Pi))
			emitter.Wait += emitter.Interval
			if !(emitter.Interval > 0) || volleys == maxVolleys-1 || emitter.Pool == nil {
				emitter.Wait = dt
			}
		}
		emitter.Wait -= dt
	}
}

// muzzle returns the pose that e fires from.
func (s *Emitters) muzzle(e ecs.Entity, at *components.Position, rotation *components.Rotation) pose {
	if !s.locator.Follows(e) {
		return poseOf(at, rotation)
	}
	from := s.locator.locate(e).pose
	if rotation == nil {
		from.angle = 0
	}
	return from
}

func (s *Emitters) volley(emitter components.Emitter, from pose) {
	count := max(1, int(emitter.Count))
	for i := range count {
		angle := from.angle + emitter.Aim + float32(emitter.Spread*(float32(2*i-count+1)/2))
		emitter.Pool.SpawnFunc(func(e ecs.Entity) {
			if p := s.locator.Positions.Get(e); p != nil {
				x, y := attach.Turned(emitter.Offset, 0, angle)
				*p = components.Position{X: from.at.X + x, Y: from.at.Y + y}
			}
			if v := s.velocities.Get(e); v != nil {
				v.X, v.Y = attach.Turned(emitter.Speed, 0, angle)
			}
			if r := s.locator.Rotations.Get(e); r != nil {
				r.Angle = angle
			}
		})
	}
}
