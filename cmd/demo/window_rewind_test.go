package main

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
)

func TestRewindGoesBackFiveSecondsAndNoFurther(t *testing.T) {
	for _, c := range []struct{ entities, perFrame, afterTen, oldest int64 }{{1, 1, 1190, 900}, {1, 4, 1188, 900}, {30_000, 1, 1188, 900}} {
		w := ecs.NewWorld()
		for range c.entities {
			w.Spawn()
		}
		r, clock := newRewinder(w), ecs.Resource[int64](w)
		schedule := ecs.NewSchedule(w, time.Second/60)
		schedule.Add("clock", ecs.SystemFunc(func(ecs.Tick) { *clock++ }))
		ok(t, r.record())
		for *clock < 1200 {
			for range c.perFrame {
				schedule.Tick()
			}
			ok(t, r.record())
		}
		ok(t, r.back(10))
		equal(t, "ten ticks back", *clock, c.afterTen)
		ok(t, r.back(1000))
		equal(t, "all the way back", *clock, c.oldest)
	}
}

func TestScorePopupsAreGoneAfterARewindOrALoad(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, jump := range map[string]func(*window){"rewind": func(w *window) { ok(t, w.rewind()) }, "load": (*window).quickLoad} {
		s, err := newSession("shooter", options{autopilot: true})
		ok(t, err)
		w := &window{session: s, host: newHost(), rewinder: newRewinder(s.World), bests: map[string]int{}}
		ok(t, w.rewinder.record())
		w.quickSave()
		for s.Points() == 0 {
			s.Schedule.Tick()
		}
		equal(t, "a kill shows a popup", s.Objects()["popup"].Stats().Live > 0, true)
		jump(w)
		equal(t, "popups after a "+name, s.Objects()["popup"].Stats().Live, 0)
	}
}

func TestMeterQuantilesAreWithinOnePercent(t *testing.T) {
	m := meter{world: ecs.NewWorld()}
	for i := range 1000 {
		m.record(time.Duration(i+1) * time.Microsecond)
	}
	for q, want := range map[float64]time.Duration{0.5: 500 * time.Microsecond, 0.99: 990 * time.Microsecond} {
		equal(t, "within 1%", (m.quantile(q)-want).Abs() < want/100, true)
	}
	equal(t, "longest", m.longest, time.Millisecond)
}
