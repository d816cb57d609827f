package render

import (
	"image"
	"image/color"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestTimeAwayIsOneTickAndSlowFramesAreMadeUp(t *testing.T) {
	s := newStudio(t)
	_ = s.Update()
	const ms = time.Millisecond
	for i, c := range []struct {
		took          time.Duration
		frames, ticks int
	}{{400 * ms, 0, 1}, {20 * ms, 0, 2}, {100 * ms, 6, 1}, {200 * ms, 1, 20}, {300 * ms, 1, 25}, {400 * ms, 1, 25}, {5000 * ms, 1, 1}} {
		before := s.world.Tick()
		s.Elapsed = func(measured time.Duration) time.Duration { // without what the test itself takes
			return min(measured, c.took)
		}
		s.clock.last, s.clock.frame = time.Now().Add(-c.took), s.clock.frame-int64(c.frames)
		if _ = s.Update(); int(s.world.Tick()-before) != c.ticks {
			t.Errorf("frame %d, %+v, ran %d ticks", i, c, s.world.Tick()-before)
		}
	}
}

func TestGamesOnOneScheduleShareOneSystem(t *testing.T) {
	for _, own := range []string{"walk", "sprites"} {
		s := newStudio(t)
		e, first := s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{})), s.Game
		s.schedule.Add(own, ecs.SystemFunc(func(ecs.Tick) { ecs.NewAccessor[position](s.world).Get(e).X += 4 }))
		for level := range 11 {
			if s.Game = first; level%10 != 0 {
				s.Game = NewGame(s.world, s.schedule, nil, 400, 400)
				s.record(s.canvas)
			}
			near(t, "the glide", centre(s.frame(t, 2*step)[0]).X, float32(8*level+4))
			first.Draw(s.screen)
		}
		systems, readers := slices.Collect(s.schedule.Timings()), slices.Collect(s.world.Backlogs())
		if len(systems) != 2 || systems[0].Name != own || len(readers) != 1 {
			t.Errorf("it has %v and %v", systems, readers)
		}
	}
}

func TestOnScreenGivesAPixelOfTheWholeScreenInAnyView(t *testing.T) {
	s := newStudio(t)
	s.Views = []View{
		{Area: image.Rect(0, 0, 200, 400)},
		{Area: image.Rect(200, 10, 400, 400), Camera: &components.Camera{X: 150}},
		{Area: image.Rect(0, 300, 100, 400), Camera: &components.Camera{Zoom: 0.25}},
	}
	for x, want := range map[float32]position{40: {X: 40, Y: 20}, 160: {X: 160, Y: 20}, 202: {X: 252, Y: 30}, 380: {X: 95, Y: 305}, 900: {}} {
		e := s.world.Spawn(ecs.Value(position{X: x, Y: 20}), ecs.Value(sprite{}))
		var each []float32
		s.WorldOver = func(*Canvas) {
			x, _, _ := s.OnScreen(e)
			each = append(each, x)
		}
		s.frame(t, 0)
		if gotX, gotY, ok := s.OnScreen(e); (position{X: gotX, Y: gotY}) != want || ok != (x < 900) {
			t.Errorf("%v is at %v, %v, %v; want %v", x, gotX, gotY, ok, want)
		}
		if x == 160 && !slices.Equal(each, []float32{160, 210, 40}) {
			t.Errorf("view by view it is at %v", each)
		}
	}
}

func TestAFlashStaysInItsBatchAndOnItsSprite(t *testing.T) {
	s := newStudio(t)
	s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}))
	e := s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{Flash: color.NRGBA{R: 255, A: 51}}))
	s.world.Spawn(ecs.Value(position{}), ecs.Value(sprite{}))
	if q := s.frame(t, 0); s.batches != 1 || q[0][0].Custom0 != 0 || q[2][0].Custom0 != 0 {
		t.Errorf("%d batches of %v", s.batches, q)
	}
	near(t, "the flash", s.quads[1][3].Custom0, 0.2)
	s.world.Despawn(e)
	near(t, "the next quad in its place", s.frame(t, 0)[1][3].Custom0, 0)
}

func TestTheBuiltInFontTakesTextFromAFile(t *testing.T) {
	s := newStudio(t)
	write := func(text string) []quad {
		s.Over = func(c *Canvas) { c.Pen(0, 0, 1, textColour).Text(text) }
		return slices.Clone(s.frame(t, 0))
	}
	if got, want := write("\ufeffa\r\n\tb"), write("a\n b"); len(want) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
