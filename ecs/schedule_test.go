package ecs_test

import (
	"bytes"
	"fmt"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func TestSystemsRunInOrderWithTheTick(t *testing.T) {
	s := ecs.NewSchedule(ecs.NewWorld(), time.Second/4)
	var log []string
	for _, name := range []string{"b", "a"} {
		s.Add(name, ecs.SystemFunc(func(tick ecs.Tick) { log = append(log, fmt.Sprint(name, tick.N, tick.Dt)) }))
	}
	s.Tick()
	s.Tick()
	sameList(t, log, "b0 0.25", "a0 0.25", "b1 0.25", "a1 0.25")
	timings := slices.Collect(s.Timings())
	equal(t, "names", timings[0].Name+timings[1].Name, "ba")
	equal(t, "Total includes Last", timings[0].Total >= timings[0].Last, true)
}

func TestAdvanceRunsFixedStepsAndCapsCatchingUp(t *testing.T) {
	s, ticks := ecs.NewSchedule(ecs.NewWorld(), 10*time.Millisecond), 0
	s.Add("count", ecs.SystemFunc(func(ecs.Tick) { ticks++ }))
	for _, step := range []struct {
		elapsed time.Duration
		ticks   int
		alpha   float64
	}{{5 * time.Millisecond, 0, 0.5}, {27500 * time.Microsecond, 3, 0.25}, {-time.Hour, 3, 0.25}, {1<<63 - 1, 28, 0.25}} {
		equal(t, "alpha", s.Advance(step.elapsed), step.alpha)
		equal(t, "ticks", ticks, step.ticks)
	}
}

func TestASystemRunsUnderItsProfileLabel(t *testing.T) {
	labelled := func() bool {
		var text bytes.Buffer
		ok(t, pprof.Lookup("goroutine").WriteTo(&text, 1))
		return strings.Contains(text.String(), `"system":"probe"`)
	}
	s, during := ecs.NewSchedule(ecs.NewWorld(), time.Second), false
	s.Add("probe", ecs.SystemFunc(func(ecs.Tick) { during = labelled() }))
	s.Tick()
	equal(t, "labelled during and after", [2]bool{during, labelled()}, [2]bool{true, false})
}

func TestAScheduleGoesOnAfterAPanic(t *testing.T) {
	w, _, ships := fleet(t, 2, pools.Config{})
	s, health := ecs.NewSchedule(w, time.Second), ecs.NewAccessor[Health](w)
	s.Add("kill", ecs.SystemFunc(func(ecs.Tick) {
		inLoop(w, func() {
			if w.Despawn(ships[0]) {
				s.Tick()
			}
		})
	}))
	var added []bool
	s.Add("heal", ecs.SystemFunc(func(ecs.Tick) {
		for _, e := range ships {
			added = append(added, health.Set(e, Health{}))
		}
	}))
	panics(t, s.Tick, "cannot tick its own schedule")
	s.Tick()
	sameList(t, added, false, true)
	equal(t, "Count", ecs.NewQuery1[Health](w).Count(), 1)
	panics(t, func() { ecs.NewSchedule(w, 60) }, "60ns", "time.Second/60")
	panics(t, func() { s.Add("none", nil) }, `"none"`)
}

func TestWhenAndEveryGoByTheWorldsTick(t *testing.T) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(w, time.Second/4)
	var log []string
	note := ecs.SystemFunc(func(tick ecs.Tick) { log = append(log, fmt.Sprint(tick.N, tick.Dt)) })
	s.Add("slow", ecs.When(func() bool { return w.Tick() != 3 }, ecs.Every(3, note)))
	var snapshot ecs.Snapshot
	s.Tick()
	ok(t, w.Snapshot(&snapshot))
	for range 2 {
		ok(t, w.Restore(&snapshot))
		for range 7 {
			s.Tick()
		}
	}
	sameList(t, log, "0 0.75", "6 0.75", "6 0.75")
	noAllocs(t, s.Tick)
	equal(t, "Tick", w.Tick(), 9)
	panics(t, func() { ecs.Every(0, note) }, "at least 1")
	panics(t, func() { ecs.When(nil, note) }, "nil")
}

func TestAChangeToTheScheduleTakesEffectAtTheNextTick(t *testing.T) {
	s, log := ecs.NewSchedule(ecs.NewWorld(), time.Second), ""
	note := func(name string) ecs.SystemFunc { return func(ecs.Tick) { log += name } }
	s.Add("a", note("a"))
	s.Add("edit", ecs.SystemFunc(func(ecs.Tick) {
		equal(t, "Remove", [3]bool{s.Remove("edit"), s.Remove("b"), s.Remove("b")}, [3]bool{true, true, false})
		ok(t, s.AddBefore("a", "x", note("x")))
		ok(t, s.AddBefore("c", "y", note("y")))
		s.Add("z", note("z"))
	}))
	s.Add("b", note("b"))
	s.Add("c", note("c"))
	fails(t, s.AddBefore("absent", "lost", note("!")), `"absent"`)
	s.Tick()
	s.Tick()
	equal(t, "the order", log, "abc"+"xaycz")
}

func TestSkipDropsOnlyThatReadersEvents(t *testing.T) {
	events := ecs.EventsOf[int](ecs.NewWorld())
	events.Reserve(4)
	paused := events.NewReader("paused")
	noAllocs(t, func() {
		for i := range 100 {
			events.Send(i)
			paused.Skip()
		}
	})
	other := events.NewReader("other")
	events.Send(1)
	events.Send(2)
	for range paused.All() {
		paused.Skip()
		events.Send(3)
	}
	sameList(t, slices.Collect(paused.All()), 3)
	sameList(t, slices.Collect(other.All()), 1, 2, 3)
	paused.Close()
	paused.Skip()
	events.Send(4)
	sameList(t, slices.Collect(other.All()), 4)
}

func TestAScheduleTellsItsStep(t *testing.T) {
	equal(t, "step", ecs.NewSchedule(ecs.NewWorld(), time.Second/50).Step(), 20*time.Millisecond)
}
