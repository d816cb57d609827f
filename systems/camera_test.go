package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

func TestACameraFollowsItsTargetWithinBounds(t *testing.T) {
	level := components.Rect{MaxX: 1000, MaxY: 500}
	for _, c := range []struct {
		at, want components.Position
		bounds   components.Rect
	}{
		{components.Position{X: 300, Y: 200}, components.Position{X: 200, Y: 150}, level},
		{components.Position{X: -9, Y: 490}, components.Position{Y: 400}, level},
		{components.Position{}, components.Position{X: -100, Y: -50}, components.Rect{}},
		{components.Position{}, components.Position{X: -70, Y: -50}, components.Rect{MaxX: 60}},
		{components.Position{X: float32(math.NaN())}, components.Position{X: 7}, level},
	} {
		w, camera := ecs.NewWorld(), components.Camera{X: 7, Zoom: 2}
		w.Spawn(ecs.Value(c.at), ecs.Value(components.CameraTarget{Width: 400, Height: 200, Bounds: c.bounds}))
		follow := systems.NewCameraFollow(w, &camera)
		if n := ecstest.Allocs(func() { follow.Update(ecs.Tick{}) }); n != 0 || camera.ToWorld(0, 0) != c.want {
			t.Errorf("%+v: got %+v, with %d allocations", c, camera, n)
		}
	}
}

func TestSetRateKeepsTheFrame(t *testing.T) {
	for ticks := 1; ticks < 90; ticks++ {
		for _, rates := range [][]float32{{7}, {-3}, {0, 11}, {-5, 0, -9}, {-13, 2}} {
			w := ecs.NewWorld()
			e := w.Spawn(ecs.Value(components.Sprite{}), ecs.Value(components.Animation{First: 2, Count: 6, Rate: 10, Once: ticks%2 == 0}))
			system := systems.NewAnimation(w)
			for range ticks {
				system.Update(ecs.Tick{Dt: 0.02})
			}
			look := ecs.NewAccessor[components.Sprite](w).Get(e)
			want := look.Frame
			for _, rate := range rates {
				ecs.NewAccessor[components.Animation](w).Get(e).SetRate(rate)
				if system.Update(ecs.Tick{Dt: time.Microsecond.Seconds()}); look.Frame != want {
					t.Fatalf("after %d ticks, at %v of %v: frame %d, not %d", ticks, rate, rates, look.Frame, want)
				}
			}
		}
	}
}
