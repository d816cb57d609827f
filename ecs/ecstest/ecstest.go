// Package ecstest helps a game's own tests hold it to zero allocations, and to
// the same result every time.
package ecstest

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
)

// NoAllocs runs the schedule for the given number of ticks, and fails the test
// at the first tick that allocates, naming each system that did. It counts from
// the first tick; to allow a warm-up, run some ticks before calling it. The
// count is the whole process's, so do not use it in a parallel test. Under the tag
// respawn_debug, whose checks allocate, it only runs the ticks, and logs that.
func NoAllocs(t testing.TB, s *ecs.Schedule, ticks int) {
	t.Helper()
	if bridge.Debug {
		t.Log("allocations are not counted under respawn_debug")
		for range ticks {
			s.Tick()
		}
		return
	}
	defer quieten()()
	var stats runtime.MemStats
	var faults []string
	after := func(system string) {
		before := stats.Mallocs
		if runtime.ReadMemStats(&stats); stats.Mallocs != before {
			faults = append(faults, fmt.Sprintf("system %q made %d allocations", system, stats.Mallocs-before))
			runtime.ReadMemStats(&stats)
		}
	}
	runtime.ReadMemStats(&stats)
	for tick := 1; tick <= ticks && faults == nil; tick++ {
		s.TickFunc(after)
		for _, fault := range faults {
			t.Errorf("%s in tick %d of %d", fault, tick, ticks)
		}
	}
}

// Allocs returns exactly how many allocations one call of fn makes. Unlike
// [testing.AllocsPerRun] it neither warms up nor rounds down.
func Allocs(fn func()) uint64 {
	defer quieten()()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

// quieten keeps the runtime's own allocations out of the count. It leaves no
// second processor to start a thread for, no collection or clean-up to finish,
// and room in the timer heap for the scavenger, which naps between its rounds.
func quieten() (restore func()) {
	procs := runtime.GOMAXPROCS(1)
	runtime.GC()
	var naps sync.WaitGroup
	for range 8 {
		naps.Go(func() { time.Sleep(time.Millisecond) })
	}
	naps.Wait()
	return func() { runtime.GOMAXPROCS(procs) }
}
