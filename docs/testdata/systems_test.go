package page

import (
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestTheScheduleTurnsMovesAndExpires(t *testing.T) {
	w := ecs.NewWorld()
	s := newSchedule(w)
	e := w.Spawn(ecs.Value(components.Rotation{}), ecs.Value(components.Position{}), ecs.Value(components.Velocity{X: 1}))
	w.Spawn(ecs.Value(components.Lifetime{Remaining: 0.5}))
	for range 60 {
		s.Tick()
	}
	angle, x := ecs.NewAccessor[components.Rotation](w).Get(e).Angle, ecs.NewAccessor[components.Position](w).Get(e).X
	equal(t, "a radian and a unit in a second", math.Abs(float64(angle-1))+math.Abs(float64(x-1)) < 0.001, true)
	equal(t, "entities", w.Len(), 1)
}

func TestAdvanceKeepsTheRemainderAndCatchesUpByAQuarterOfASecond(t *testing.T) {
	w := ecs.NewWorld()
	s := newSchedule(w)
	equal(t, "the fraction", s.Advance(time.Second/120), 0.5)
	s.Advance(time.Second / 120)
	equal(t, "ticks", w.Tick(), 1)
	s.Advance(time.Hour)
	equal(t, "ticks after an hour", w.Tick(), 16)
}

func TestAHunterHeadsForItsPrey(t *testing.T) {
	v, facing := chase(components.Position{X: 1, Y: 1}, components.Position{X: 1, Y: 5}, 10)
	equal(t, "velocity", v, components.Velocity{Y: 10})
	equal(t, "angle", facing.Angle, math.Pi/2)
}

func TestAParallelSystemSpinsTheWheels(t *testing.T) {
	w := ecs.NewWorld(ecs.WithWorkers(2))
	defer w.Close()
	s := ecs.NewSchedule(w, time.Second/2)
	addSpin(s)
	e := w.Spawn(ecs.Value(components.Rotation{}), ecs.Value(components.Velocity{X: 3}))
	s.Tick()
	equal(t, "angle", ecs.NewAccessor[components.Rotation](w).Get(e).Angle, 1.5)
}
