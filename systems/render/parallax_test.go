package render

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

type scrolling = components.Parallax

func TestParallaxGlidesWithEachViewsCamera(t *testing.T) {
	s, second := newStudio(t), &components.Camera{Y: -10, Zoom: 2}
	s.Views = []View{{Area: image.Rect(0, 0, 200, 400)}, {Area: image.Rect(200, 0, 400, 400), Camera: second}}
	s.schedule.Add("pan", ecs.SystemFunc(func(ecs.Tick) { second.X += 4 }))
	half := ecs.Value(scrolling{FollowX: 0.5, FollowY: 1, OriginX: 100, OriginY: 200})
	e := s.world.Spawn(ecs.Value(position{X: 50, Y: 150}), ecs.Value(sprite{}), half)
	s.world.Spawn(ecs.Value(position{X: 46, Y: 146}), ecs.Value(filled(1, tile{})), half)
	var shown []position
	s.WorldUnder = func(*Canvas) {
		at, _ := s.Position(e)
		shown = append(shown, at)
	}
	// The first view's middle is on the origin. The second's is at 56, 90.
	for i, q := range s.frame(t, 2*step+step/2) {
		if want := []position{{X: 50, Y: 150}, {X: 244, Y: 100}}[i/2]; centre(q) != want || len(s.quads) != 4 {
			t.Errorf("quad %d of %d is at %v, not %v", i, len(s.quads), centre(q), want)
		}
	}
	if want := []position{{X: 50, Y: 150}, {X: 28, Y: 40}}; !slices.Equal(shown, want) {
		t.Errorf("Position gives %v, not %v", shown, want)
	}
}

func TestWhatFollowsTheCameraIsStillHoweverFarItGoes(t *testing.T) {
	s := newStudio(t)
	s.world.Spawn(ecs.Value(position{X: 0.25}), ecs.Value(sprite{Scale: 1.5}), ecs.Value(scrolling{FollowX: 1, FollowY: 1}))
	*ecs.Resource[components.Camera](s.world) = components.Camera{X: 1e7, Y: -12345.678}
	if got := centre(s.frame(t, 0)[0]); got != (position{X: 200.25, Y: 200}) {
		t.Errorf("it is at %v", got)
	}
}

func TestDescendantsHaveTheNearestParallaxButDoNotRepeat(t *testing.T) {
	s := newStudio(t)
	top := s.world.Spawn(ecs.Value(scrolling{FollowX: 0.5, RepeatX: true}))
	parent := top
	for _, own := range []ecs.Prefab{nil, nil, {ecs.Value(scrolling{FollowX: 0.25})}, nil} {
		e := s.world.Spawn(append(own, ecs.Value(position{}), ecs.Value(sprite{}))...)
		if err := s.world.SetParent(e, parent); err != nil {
			t.Fatal(err)
		}
		parent = e
	}
	expect := func(want ...float32) {
		t.Helper()
		var got []float32
		for _, q := range s.frame(t, 0) {
			got = append(got, centre(q).X)
		}
		if !slices.Equal(got, want) {
			t.Errorf("they are at %v, not %v", got, want)
		}
	}
	expect(100, 100, 50, 50)
	ecs.NewAccessor[scrolling](s.world).Remove(top)
	expect(0, 0, 50, 50)
	s.world.Despawn(top)
	s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}))
	expect(0)
}

// covers reports how many quads hold a pixel.
func covers(quads []quad, x, y float32) (count int) {
	for _, q := range quads {
		along := func(to ebiten.Vertex) bool {
			side := components.Vec{X: to.DstX - q[0].DstX, Y: to.DstY - q[0].DstY}
			share := side.Dot(components.Vec{X: x - q[0].DstX, Y: y - q[0].DstY}) / side.Dot(side)
			return share >= 0 && share < 1
		}
		if along(q[1]) && along(q[2]) {
			count++
		}
	}
	return count
}

func TestARepeatedSpriteCoversTheViewOnceAtAnyAngle(t *testing.T) {
	for _, angle := range []float32{0, 0.7, -2} {
		s := newStudio(t)
		e := s.world.Spawn(ecs.Value(position{X: -5000.3, Y: 100}), ecs.Value(components.Rotation{Angle: angle}),
			ecs.Value(sprite{Image: walk, Scale: 3, FlipX: true, PivotY: 0.5}), ecs.Value(scrolling{RepeatX: true, RepeatY: true}))
		quads := s.frame(t, 0)
		for i := range 100 {
			if x, y := float32(i%10)*44.3+0.5, float32(i/10)*44.3+0.5; covers(quads, x, y) != 1 || len(quads) > 250 {
				t.Fatalf("at an angle of %v, %d of %d quads are on %v, %v", angle, covers(quads, x, y), len(quads), x, y)
			}
		}
		if s.world.SetValue(e, ecs.Value(scrolling{RepeatX: true})); angle == 0 {
			near(t, "copies in one row", float32(len(s.frame(t, 0))), 14)
		}
	}
}

func TestARepeatedLayerIsDrawnAsALargerOneWouldBe(t *testing.T) {
	for layout := range components.StaggerEvenColumns + 1 {
		tiles := []tile{{}, {OffsetX: 1}, {OffsetX: 2}, {OffsetX: 3}, {OffsetY: 1}, {OffsetY: 2}}
		small := tileGrid{Columns: 3, CellWidth: 40, CellHeight: 24, Layout: layout, Side: 8, Cells: []cell{1, 2, 3, 4, 5, 6}, Tiles: tiles}
		large := small
		large.Columns, large.Cells = 120, make([]cell, 120*120)
		for i := range large.Cells {
			large.Cells[i] = small.Cells[i/120%2*3+i%3]
		}
		a, b := newStudio(t), newStudio(t)
		a.world.Spawn(ecs.Value(position{}), ecs.Value(small), ecs.Value(scrolling{RepeatX: true, RepeatY: true}))
		corner := components.Vec(small.CellCentre(position{}, 0)).Sub(components.Vec(large.CellCentre(position{}, 60*120+60)))
		b.world.Spawn(ecs.Value(position(corner)), ecs.Value(large))
		if got, want := seen(a.frame(t, 0)), seen(b.frame(t, 0)); !slices.Equal(got, want) || len(want) < 100 {
			t.Errorf("%v: drew %d, and want %d", layout, len(got), len(want))
		}
	}
}

func TestWhatIsTooSmallToRepeatIsDrawnOnceAndNaNIsLeftOut(t *testing.T) {
	for follow, want := range map[float32]float32{0: 5, float32(math.NaN()): 0, float32(math.Inf(1)): 0} {
		for layout := range components.StaggerEvenColumns + 1 {
			s, both, l := newStudio(t), ecs.Value(scrolling{FollowX: follow, RepeatX: true, RepeatY: true}), filled(2, tile{})
			l.Layout, ecs.Resource[components.Camera](s.world).Zoom = layout, 1e-9
			s.world.Spawn(ecs.Value(position{X: 1e11, Y: 1e11}), ecs.Value(sprite{Scale: 1e4}), both)
			s.world.Spawn(ecs.Value(position{X: 9, Y: 9}), ecs.Value(l), both)
			near(t, "quads", float32(len(s.frame(t, 0))), want)
		}
	}
}

func TestParallaxAndBlendsAreBatchedAndAllocateNothing(t *testing.T) {
	s := newStudio(t)
	s.chase()
	l := filled(4, tile{})
	l.Layout, l.CellWidth, l.CellHeight = components.Isometric, 64, 32
	group := s.world.Spawn(ecs.Value(position{}), ecs.Value(l), ecs.Value(scrolling{FollowX: 0.5, RepeatX: true, RepeatY: true}))
	s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(scrolling{RepeatX: true}))
	for range 50 {
		if err := s.world.SetParent(s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}), ecs.Value(components.Blend{Mode: components.BlendMultiply})), group); err != nil {
			t.Fatal(err)
		}
	}
	s.frame(t, step)
	near(t, "batches", float32(s.batches), 2)
	s.canvas.submit = func([]ebiten.Vertex) {}
	if n := ecstest.Allocs(func() {
		for range 20 {
			_ = s.Update()
			s.Draw(s.screen)
		}
	}); n != 0 {
		t.Errorf("%d allocations", n)
	}
}
