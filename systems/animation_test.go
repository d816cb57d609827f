package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

type animation = components.Animation

// play returns a function that runs a for one more tick.
func play(a animation, ticksPerSecond int) func() (frame int, elapsed float32) {
	w := ecs.NewWorld()
	e, s := w.Spawn(ecs.Value(components.Sprite{}), ecs.Value(a)), systems.NewAnimation(w)
	sprite, state := ecs.NewAccessor[components.Sprite](w).Get(e), ecs.NewAccessor[animation](w).Get(e)
	tick := ecs.Tick{Dt: (time.Second / time.Duration(ticksPerSecond)).Seconds()}
	return func() (int, float32) {
		s.Update(tick)
		return int(sprite.Frame), state.Elapsed
	}
}

func TestAnimationLoopsOrStopsInEitherDirection(t *testing.T) {
	for a, want := range map[animation][7]int{
		{Rate: 2}: {4, 5, 5, 6, 6, 4, 4}, {Rate: 2, Once: true}: {4, 5, 5, 6, 6, 6, 6},
		{Rate: -2}: {6, 5, 5, 4, 4, 6, 6}, {Rate: -2, Once: true}: {6, 5, 5, 4, 4, 4, 4},
		{Rate: 8}: {6, 5, 4, 6, 5, 4, 6}, {Rate: 2, Elapsed: -0.5}: {4, 4, 4, 5, 5, 6, 6},
	} {
		a.First, a.Count = 4, 3
		next := play(a, 4)
		var got [7]int
		for i := range got {
			got[i], _ = next()
		}
		equal(t, "frames", got, want)
	}
}

func TestFramesOfWholeTicksLastExactlyThose(t *testing.T) {
	check := func(tickRate, each, count, ticks int, phase float32) {
		rate := float32(tickRate) / float32(each)
		a := animation{Count: uint16(count), Rate: rate, Elapsed: phase / float32(tickRate)}
		forwards := play(a, tickRate)
		a.Rate = -rate
		backwards := play(a, tickRate)
		for i := 1; i <= ticks; i++ {
			got, _ := forwards()
			mirrored, _ := backwards()
			if want := i / each % count; got != want || mirrored != count-1-want {
				t.Fatalf("%+v at %d ticks a second: frames %d and %d after tick %d, want %d", a, tickRate, got, mirrored, i, want)
			}
		}
	}
	for _, tickRate := range []int{7, 24, 30, 50, 60, 90, 120, 144, 240, 960, 1000} {
		for _, each := range []int{1, 2, 3, 5, 7, 60} {
			check(tickRate, each, 7, 2000, 0)
		}
	}
	check(50, 2, 4, 500_000, 0)
	check(60, 5, 6, 500_000, 0.99)
	check(60, 7, math.MaxUint16, 500_000, 0)
}

func TestElapsedIsTheTimeSinceTheFirstFrame(t *testing.T) {
	for _, a := range []animation{{Rate: 12}, {Rate: -12}, {Rate: 13.7, Elapsed: 0.004}, {Rate: 1e-9}, {Rate: 13.7, Once: true}} {
		a.Count = 5
		next, length := play(a, 60), 5/max(a.Rate, -a.Rate)
		var got float32
		for i := 1; i <= 24; i++ {
			want := a.Elapsed + float32(i)/60
			if a.Once {
				want = min(want, length)
			} else if want > length {
				want -= length
			}
			_, got = next()
			near(t, "Elapsed in hundredths", position{X: 100 * got}, position{X: 100 * want})
		}
		equal(t, "Elapsed is exactly the length", got == length, a.Once)
	}
}
