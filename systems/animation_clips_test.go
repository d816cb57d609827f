package systems_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

// clipOf has frames from first on, each of some sixtieths of a second.
func clipOf(image components.Image, name string, repeat int, first uint16, ticks ...float32) components.Clip {
	c := components.Clip{Name: name, Image: image, Repeat: repeat}
	for i, n := range ticks {
		c.Frames = append(c.Frames, components.ClipFrame{Frame: first + uint16(i), Seconds: n / 60})
	}
	return c
}

type theatre struct {
	*systems.Animation
	world    *ecs.World
	schedule *ecs.Schedule
	hero     ecs.Entity
	ended    *ecs.Reader[systems.AnimationEnded]
}

func newTheatre(a animation, first ...components.Clip) theatre {
	w := ecs.NewWorld()
	s := theatre{
		systems.NewAnimation(w, append(first, clipOf(2, "run", 0, 7, 1), clipOf(1, "run", 0, 1, 1, 3, 2), clipOf(1, "hit", 2, 4, 2, 1), clipOf(3, "swim", 0, 9, 1))...),
		w, ecs.NewSchedule(w, time.Second/60), w.Spawn(ecs.Value(components.Sprite{Image: 1}), ecs.Value(a)), ecs.EventsOf[systems.AnimationEnded](w).NewReader("test"),
	}
	s.schedule.Add("animation", s.Animation)
	return s
}

// show returns the frame after each tick, with a dot for each event.
func (s theatre) show(ticks int) string {
	var frames strings.Builder
	for range ticks {
		s.schedule.Tick()
		fmt.Fprint(&frames, get[components.Sprite](s.world, s.hero).Frame)
		for range s.ended.All() {
			frames.WriteByte('.')
		}
	}
	return frames.String()
}

func TestAClipShowsEachFrameForItsTimeAndEndsOnce(t *testing.T) {
	run, hit := components.ClipNamed("run"), components.ClipNamed("hit")
	for a, want := range map[animation]string{
		{Clip: run}: "1222331222331", {Clip: run, Once: true}: "1222333.333333", {Clip: run, Rate: 0.5}: "1122222233331",
		{Clip: run, Rate: -1}: "3322213322213", {Clip: run, Rate: 2}: "1231231231231", {Clip: run, Elapsed: 4.0 / 60}: "3312223312223",
		{Clip: hit}: "4454455.555555", {Clip: hit, Rate: -1}: "5445444.444444", {Count: 2, Rate: 30, Once: true}: "0111.111111111",
	} {
		equal(t, fmt.Sprintf("%+v", a), newTheatre(a).show(13), want)
	}
	equal(t, "no drift", newTheatre(animation{Clip: run}).show(60_000) == strings.Repeat("122233", 10_000), true)
}

func TestPlayStartsOnlyAnotherClip(t *testing.T) {
	s, got := newTheatre(animation{}), ""
	for _, name := range strings.Fields("run run run run run hit hit hit run swim") {
		s.Play(s.hero, name)
		got += s.show(1)
	}
	equal(t, "frames", got, "1222344519")
	equal(t, "the picture of the only clip of a name", get[components.Sprite](s.world, s.hero).Image, 3)
	s.Play(s.hero, "hit").Rate = 0
	equal(t, "paused", s.show(4), "4444")
	s.Play(s.hero, "hit").Rate = 1
	equal(t, "going on", s.show(7), "454455.5")
	s.schedule.Add("play", ecs.SystemFunc(func(t ecs.Tick) {
		s.Play(s.hero, [...]string{"run", "hit", "hit"}[t.N%3]).Rate = 99
		s.ended.Skip()
	}))
	ecstest.NoAllocs(t, s.schedule, 30)
	equal(t, "a dead entity", s.Play(ecs.Entity{}, "run"), nil)
}

func TestAClipGoesOnAfterARollbackOrALoadWithAnotherSheet(t *testing.T) {
	s := newTheatre(animation{})
	s.Play(s.hero, "run")
	s.show(3)
	var save bytes.Buffer
	ok(t, s.world.Save(&save))
	ecstest.Deterministic(t, s.world, s.schedule, 20)
	moved, short := newTheatre(animation{}, clipOf(1, "run", 0, 5, 1, 3, 2)), newTheatre(animation{}, clipOf(1, "run", 1, 5, 1))
	ok(t, moved.world.Load(bytes.NewReader(save.Bytes())))
	ok(t, short.world.Load(&save))
	equal(t, "with its frames moved", moved.show(4), "6775")
	equal(t, "cut short", short.show(2), "5.5")
}

func TestAMisspeltClipIsNoticed(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	s := newTheatre(animation{Clip: components.ClipNamed("rnu")})
	equal(t, "it ends at once", s.show(3), "0.00")
	equal(t, "messages", strings.Count(logged.String(), `can play ["hit" "run" "swim"]`), 1)
	defer func() {
		equal(t, "the panic names it", strings.Contains(fmt.Sprint(recover()), `no clip named "rnu"`), true)
	}()
	s.Play(s.hero, "rnu")
}

func TestAssigningToRateKeepsTheFrame(t *testing.T) {
	for ticks := 1; ticks < 90; ticks++ {
		for _, rates := range [][]float32{{7}, {-3}, {0, 11}, {-5, 0, -9}, {-13, 2}} {
			s := newTheatre(animation{First: 2, Count: 6, Rate: 10, Once: ticks%5 == 0})
			s.show(ticks)
			want := get[components.Sprite](s.world, s.hero).Frame
			for rate := range slices.Values(rates) {
				ecs.NewAccessor[animation](s.world).Get(s.hero).Rate = rate
				s.Update(ecs.Tick{Dt: 1e-6})
				equal(t, fmt.Sprint("after ", ticks, " ticks, at ", rate, " of ", rates), get[components.Sprite](s.world, s.hero).Frame, want)
			}
		}
	}
}

func TestAZeroElapsedStartsAgainInTheNewDirection(t *testing.T) {
	for _, once := range []bool{false, true} {
		s := newTheatre(animation{Count: 4, Rate: 30, Once: once})
		s.show(5)
		a := ecs.NewAccessor[animation](s.world).Get(s.hero)
		a.Rate, a.Elapsed = -30, 0
		equal(t, "frames", s.show(5), "32211")
	}
}

func TestAssigningToRateKeepsTheFrameOfASaveWithNoLastRate(t *testing.T) {
	type released struct {
		First, Count uint16
		Rate         float32
		Once         bool
		Elapsed      float32
	}
	for _, saved := range []released{{Count: 9, Rate: 10, Elapsed: 0.52}, {Count: 9, Rate: -10, Elapsed: 0.32}, {Count: 9, Elapsed: 5.2}} {
		w := ecs.NewWorld()
		ecs.Register[released](w, ecs.SaveAs("github.com/respawn-ecs/respawn/components.Animation"))
		w.Spawn(ecs.Value(components.Sprite{Frame: 5}), ecs.Value(saved))
		var save bytes.Buffer
		ok(t, w.Save(&save))
		s := newTheatre(animation{})
		s.schedule = ecs.NewSchedule(s.world, time.Second/60)
		s.schedule.Add("slow down", ecs.SystemFunc(func(ecs.Tick) { ecs.NewAccessor[animation](s.world).Get(s.hero).Rate = 2 }))
		s.schedule.Add("animation", s.Animation)
		ok(t, s.world.Load(&save))
		equal(t, fmt.Sprintf("%+v", saved), s.show(3), "555")
	}
}

func TestAPausedClipKeepsItsFrameAndDoesNotEndTwice(t *testing.T) {
	for _, rate := range []float32{1, 0.7, -1, -0.3} {
		start := animation{Clip: components.ClipNamed("odd"), Rate: rate}
		odd := clipOf(1, "odd", 2, 0, 1, 6, 2, 7, 3, 5, 1.5)
		steady, halting := newTheatre(start, odd), newTheatre(start, odd)
		for tick := range 200 {
			a, want := ecs.NewAccessor[animation](halting.world).Get(halting.hero), steady.show(1)
			a.Rate = rate
			got := halting.show(1)
			a.Rate = 0
			equal(t, fmt.Sprint("tick ", tick, " at ", rate), got+halting.show(1), want+want[:1])
		}
	}
}
