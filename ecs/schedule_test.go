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
