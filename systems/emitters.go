package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// maxVolleys bounds one emitter's work in a tick, however short its Interval.
const maxVolleys = 64

// Emitters fires each Emitter that is due, at most 64 volleys a tick. The spawn
// hooks of its pool see the final position and velocity.
type Emitters struct {
	world      *ecs.World
	query      *ecs.Query3[components.Emitter, components.Position, components.Rotation]
	positions  *ecs.Accessor[components.Position]
	velocities *ecs.Accessor[components.Velocity]
	rotations  *ecs.Accessor[components.Rotation]
}

// NewEmitters returns the system.
func NewEmitters(w *ecs.World) *Emitters {
	return &Emitters{
		w, ecs.NewQuery3[components.Emitter, components.Position, components.Rotation](w, ecs.Optional[components.Rotation]()),
		ecs.NewAccessor[components.Position](w), ecs.NewAccessor[components.Velocity](w), ecs.NewAccessor[components.Rotation](w),
	}
}

// Update counts every emitter down by one tick.
func (s *Emitters) Update(t ecs.Tick) {
	dt := float32(t.Dt)
	for e, row := range s.query.All() {
		emitter, at, rotation := row.Get()
		if emitter.Pool == nil {
			continue
		}
		// The slack absorbs rounding, so that an Interval of whole ticks keeps its beat.
		for volleys := 0; emitter.Wait < dt*0.999 && s.world.Alive(e); volleys++ {
			s.volley(*emitter, *at, facing(rotation))
			emitter.Aim = float32(math.Remainder(float64(emitter.Aim+emitter.Spin), 2*math.Pi))
			emitter.Wait += emitter.Interval
			if !(emitter.Interval > 0) || volleys == maxVolleys-1 || emitter.Pool == nil {
				emitter.Wait = dt
			}
		}
		emitter.Wait -= dt
	}
}

func (s *Emitters) volley(emitter components.Emitter, from components.Position, facing float32) {
	count := max(1, int(emitter.Count))
	for i := range count {
		angle := facing + emitter.Aim + float32(emitter.Spread*(float32(2*i-count+1)/2))
		emitter.Pool.SpawnFunc(func(e ecs.Entity) {
			if p := s.positions.Get(e); p != nil {
				x, y := turned(emitter.Offset, 0, angle)
				*p = components.Position{X: from.X + x, Y: from.Y + y}
			}
			if v := s.velocities.Get(e); v != nil {
				v.X, v.Y = turned(emitter.Speed, 0, angle)
			}
			if r := s.rotations.Get(e); r != nil {
				r.Angle = angle
			}
		})
	}
}

func facing(r *components.Rotation) float32 {
	if r == nil {
		return 0
	}
	return r.Angle
}

// turned rotates a vector. The conversions forbid fused multiply-adds.
func turned(x, y, angle float32) (float32, float32) {
	sin64, cos64 := math.Sincos(float64(angle))
	sin, cos := float32(sin64), float32(cos64)
	return float32(x*cos) - float32(y*sin), float32(x*sin) + float32(y*cos)
}
