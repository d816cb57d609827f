package render

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

// together fails unless every quad keeps its way from the first, over frames that fall between ticks.
func (s *studio) together(t *testing.T, quads int) {
	t.Helper()
	s.frame(t, 2*step)
	var want []position
	for frame := range 120 {
		all := s.frame(t, step*13/10)
		if len(all) != quads {
			t.Fatalf("%d quads, not %d", len(all), quads)
		}
		for i, q := range all {
			way := position{X: q[0].DstX - all[0][0].DstX, Y: q[0].DstY - all[0][0].DstY}
			if frame == 0 {
				want = append(want, way)
			}
			if off := abs(way.X-want[i].X) + abs(way.Y-want[i].Y); off > 0.01 {
				t.Fatalf("in frame %d, quad %d is %v from the first, not %v", frame, i, way, want[i])
			}
		}
	}
}

func (s *studio) everyTick(f func()) { s.schedule.Add("test", ecs.SystemFunc(func(ecs.Tick) { f() })) }

func TestStillThingsMoveAsOneUnderAPanningCamera(t *testing.T) {
	for _, zoom := range []float32{1, 2, 3, 1.5} {
		for _, parallax := range []bool{false, true} {
			s := newStudio(t)
			camera := ecs.Resource[components.Camera](s.world)
			*camera = components.Camera{X: 3000, Y: -0.5, Zoom: zoom}
			s.everyTick(func() { camera.X, camera.Y = camera.X+0.3/zoom, camera.Y-0.125 })
			group, quads := s.world.Spawn(), 5
			for i, look := range []ecs.ComponentValue{
				ecs.Value(filled(1, tile{OffsetX: 0.5})), ecs.Value(sprite{Image: walk}), ecs.Value(sprite{PivotX: 0.3, FlipX: true}),
				ecs.Value(sprite{Scale: 1.3}), ecs.Value(sprite{Scale: 2}),
			} {
				e := s.world.Spawn(ecs.Value(position{X: 3080 + 0.25*float32(i), Y: 50.5}), look)
				if err := s.world.SetParent(e, group); err != nil {
					t.Fatal(err)
				}
			}
			if parallax {
				ecs.NewAccessor[scrolling](s.world).Set(group, scrolling{FollowX: 0.37, FollowY: 0.5, OriginX: 3000 + 200/zoom, OriginY: 200 / zoom})
			} else {
				quads += 3
				s.WorldUnder = func(c *Canvas) { c.Rect(3070.4, 40.5, 3, 3, textColour) }
				s.WorldOver = func(c *Canvas) {
					c.Sprite(3070.5, 40.2, 0, sprite{})
					c.Pen(3070.5, 40.5, 1, textColour).Text("a")
				}
			}
			s.together(t, quads)
		}
	}
}

func TestAFollowedHeroAndAllThatItCarriesKeepTheirPixels(t *testing.T) {
	for _, zoom := range []float32{1, 2, 3} {
		for _, lag := range []float32{60, 60.5, 61.3} {
			for _, angle := range []float32{0, 0.4} {
				s := newStudio(t)
				camera, positions := ecs.Resource[components.Camera](s.world), ecs.NewAccessor[position](s.world)
				hero := s.world.Spawn(ecs.Value(position{X: 1000}), ecs.Value(sprite{PivotX: 0.2}), ecs.Value(components.Rotation{Angle: angle}), ecs.Value(components.CameraTarget{}))
				s.everyTick(func() {
					at := positions.Get(hero)
					at.X, at.Y = at.X+0.7, at.Y-0.5
					*camera = components.Camera{X: at.X - lag, Y: at.Y - lag, Zoom: zoom}
				})
				s.Under = func(c *Canvas) { c.Rect(0, 0, 1, 1, textColour) } // stands for the screen
				s.WorldOver = func(c *Canvas) {
					at, _ := s.Position(hero)
					c.Sprite(at.X+3.3, at.Y, 0, sprite{})
				}
				s.together(t, 3)
			}
		}
	}
}

func TestAttachedSpritesStepWithTheirParent(t *testing.T) {
	for _, zoom := range []float32{1, 3} {
		s := newStudio(t)
		ecs.Resource[components.Camera](s.world).Zoom = zoom
		var chain []ecs.Entity
		for i, scale := range []float32{1, 1, 1.3, 1} {
			chain = append(chain, s.world.Spawn(ecs.Value(position{X: 20}), ecs.Value(sprite{Scale: scale})))
			if i > 0 {
				ecs.NewAccessor[components.Attachment](s.world).Set(chain[i], components.Attachment{X: 3.5, Y: 0.3})
				if err := s.world.SetParent(chain[i], chain[i-1]); err != nil {
					t.Fatal(err)
				}
			}
		}
		s.everyTick(func() { ecs.NewAccessor[position](s.world).Get(chain[0]).X += 0.37 })
		s.schedule.Add("follow", systems.NewFollow(s.world))
		s.together(t, 4)
	}
}

func TestAHeroDoesNotShakeACameraThatIsSlowOrStill(t *testing.T) {
	for _, speed := range []float32{0, 0.05} {
		s := newStudio(t)
		camera := ecs.Resource[components.Camera](s.world)
		camera.X = 0.4
		hero := s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(components.CameraTarget{}))
		s.everyTick(func() { camera.X += speed; ecs.NewAccessor[position](s.world).Get(hero).X += 0.7 })
		s.frame(t, 0)
		for range 100 {
			before := s.Camera().X
			s.frame(t, step)
			if x := s.Camera().X; x < before || speed == 0 && x != before || abs(x-camera.X) > 1.1 || !whole(x) {
				t.Fatalf("at a speed of %v it went from %v to %v, for %v", speed, before, x, camera.X)
			}
		}
	}
}

func TestWhatIsTurnedScaledOrZoomingIsNotRounded(t *testing.T) {
	s := newStudio(t)
	at := position{X: 10.3, Y: 20.6}
	s.world.Spawn(ecs.Value(at), ecs.Value(sprite{}), ecs.Value(components.Rotation{Angle: math.Pi / 3}))
	s.world.Spawn(ecs.Value(at), ecs.Value(sprite{ScaleY: 1.1}))
	for _, q := range s.frame(t, step) {
		near(t, "X", centre(q).X, at.X)
	}
	camera := ecs.Resource[components.Camera](s.world)
	*camera = components.Camera{X: 0.3, Zoom: 1.1}
	s.everyTick(func() { camera.Zoom += 0.01 })
	s.frame(t, 3*step)
	near(t, "the camera", s.Camera().X, 0.3)
}
