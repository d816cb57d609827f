package systems_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

// filmSet has two heroes at X 1000, and a view of 400 by 200.
type filmSet struct {
	*systems.CameraFollow
	world    *ecs.World
	schedule *ecs.Schedule
	camera   *components.Camera
	heroes   [2]ecs.Entity
}

func newFilmSet(ticksPerSecond time.Duration) filmSet {
	w := ecs.NewWorld()
	s := filmSet{world: w, schedule: ecs.NewSchedule(w, time.Second/ticksPerSecond), camera: ecs.Resource[components.Camera](w)}
	for i := range s.heroes {
		s.heroes[i] = w.Spawn(ecs.Value(position{X: 1000}), ecs.Value(components.CameraTarget{Width: 400, Height: 200, Bounds: components.Rect{MaxX: 9000}}))
	}
	s.CameraFollow = systems.NewCameraFollow(w, s.camera)
	s.schedule.Add("camera", s.CameraFollow)
	return s
}

// put moves a hero, plays some ticks, and returns the X of the middle of the view.
func (s filmSet) put(hero int, x float32, ticks int) float32 {
	ecs.NewAccessor[position](s.world).Get(s.heroes[hero]).X = x
	for range ticks {
		s.schedule.Tick()
	}
	return float32(math.Round(float64(s.camera.ToWorld(200, 100).X)*100) / 100)
}

func TestACameraEasesAlikeAtAnyTickRateButNotAtFirstOrAfterATeleport(t *testing.T) {
	for _, rate := range []int{2, 30, 60, 240} {
		s := newFilmSet(time.Duration(rate))
		s.Ease, s.Only = 0.25, func(e ecs.Entity) bool { return e == s.heroes[0] }
		equal(t, "the first tick", s.put(0, 1000, 1), 1000)
		teleports := ecs.EventsOf[components.Teleported](s.world)
		teleports.Send(components.Teleported{Entity: s.heroes[1]})
		equal(t, "two half lives on", s.put(0, 1100, rate/2), 1075)
		equal(t, "at rest", s.put(0, 1100, 4*rate), 1100)
		for i, e := range []ecs.Entity{s.heroes[0], {}} {
			teleports.Send(components.Teleported{Entity: e})
			equal(t, "teleported", s.put(0, float32(2000+i*50), 1), float32(2000+i*50))
		}
	}
}

func TestACameraStaysWhileItsTargetIsInTheDeadZone(t *testing.T) {
	s := newFilmSet(60)
	s.DeadWidth = 60
	for _, c := range [][2]float32{{1000, 1000}, {1030, 1000}, {1050, 1020}, {995, 1020}, {900, 930}, {0, 200}} {
		equal(t, "the middle", s.put(0, c[0], 1), c[1])
	}
}

func TestACameraFramesSeveralTargets(t *testing.T) {
	for whole, zooms := range map[bool][6]float32{false: {4, 2.5, 400.0 / 210, 400.0 / 190, 4, 0.5}, true: {4, 2, 1, 1, 3, 1}} {
		s := newFilmSet(60)
		s.MinZoom, s.MaxZoom, s.Margin, s.WholeZoom, s.Ease = 0.5, 4, 20, whole, 0.05
		for i, apart := range []float32{0, 120, 170, 150, 60, 3000} {
			equal(t, "the middle", s.put(1, 1000+apart, 120), 1000+apart/2)
			equal(t, "the zoom", s.camera.Zoom, zooms[i])
		}
	}
}

func TestAShakeFadesStaysInBoundsAndRepeats(t *testing.T) {
	s := newFilmSet(60)
	s.Ease = 0.1
	s.put(0, 0, 1)
	rest := *s.camera
	s.camera.Shake(8, 0.5)
	s.camera.Shake(1, 9)
	s.put(0, 0, 3)
	var snapshot ecs.Snapshot
	var save bytes.Buffer
	ok(t, s.world.Snapshot(&snapshot))
	ok(t, s.world.Save(&save))
	future := func() (path [30]components.Camera) {
		for i := range path {
			s.schedule.Tick()
			path[i] = *s.camera
		}
		return path
	}
	want, furthest := future(), float32(0)
	for i, c := range want {
		furthest = max(furthest, c.X)
		equal(t, "within the bounds and the fade", c.X >= 0 && c.X <= 8*max(0, 1-float32(i)/30), true)
	}
	equal(t, "it moves", furthest > 4, true)
	equal(t, "at rest", *s.camera, rest)
	ok(t, s.world.Restore(&snapshot))
	equal(t, "after a rollback", future(), want)
	ok(t, s.world.Load(&save))
	equal(t, "after a load", future(), want)

	s.world.Clear()
	s.camera.X = 0.1
	s.camera.Shake(50, 0.3)
	equal(t, "with no target it comes back", future()[29].X, 0.1)
}

func TestEachPeerMayHaveItsOwnCamera(t *testing.T) {
	a, b := newFilmSet(60), newFilmSet(60)
	b.Only, b.Ease, b.MaxZoom = func(e ecs.Entity) bool { return e == b.heroes[1] }, 0.1, 1
	equal(t, "the first", a.put(1, 2000, 1), 1000)
	equal(t, "the second", b.put(1, 2000, 1), 2000)
	b.camera.Shake(5, 9)
	a.put(1, 2100, 5)
	b.put(1, 2100, 5)
	equal(t, "checksums", a.world.Checksum(), b.world.Checksum())
	ecstest.NoAllocs(t, b.schedule, 30)
}
