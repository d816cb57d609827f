package ecstest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
)

// Deterministic runs the schedule for the given number of ticks, and every few
// ticks rolls the world back and plays them again. It fails the test at the first
// difference, naming the tick, the system and the type. So it finds state that is
// kept outside the world, and results that follow the order of a map. It also
// names a parallel system that writes what it called [ecs.ReadOnly], or did not ask for.
//
// Input must be the same each time that a tick is played: make it depend on
// [ecs.Tick.N], or hold it in the world.
//
// After each system it compares the checksums, the pending events, and the order of
// rows and of free IDs. It does not see writes to an [ecs.Local] type.
func Deterministic(t testing.TB, w *ecs.World, s *ecs.Schedule, ticks int) {
	t.Helper()
	var trespass error
	bridge.Audit(s, func(system string, parts []string) {
		trespass = cmp.Or(trespass, fmt.Errorf("in tick %d, parallel system %q wrote %q, which it called ReadOnly or did not ask for while it was built", w.Tick(), system, parts))
	})
	defer bridge.Audit(s, nil)
	var start ecs.Snapshot
	// The lengths vary, or state outside the world that repeats in as many ticks would hide.
	for round, done := 0, 0; done < ticks; round++ {
		n := min([]int{1, 2, 3, 5, 7}[round%5], ticks-done)
		if err := replay(w, s, &start, n); trespass != nil || err != nil {
			t.Errorf("%v", cmp.Or(trespass, err))
			return
		}
		done += n
	}
}

// A small map often gives the same order twice.
const replays = 2

func replay(w *ecs.World, s *ecs.Schedule, start *ecs.Snapshot, ticks int) error {
	if err := w.Snapshot(start); err != nil {
		return err
	}
	first := play(w, s, ticks)
	for range replays {
		if err := w.Restore(start); err != nil {
			return err
		}
		if err := compare(first, play(w, s, ticks)); err != nil {
			return err
		}
	}
	return nil
}

// moment is the world after one system.
type moment struct {
	tick   uint64
	system string
	parts  map[string]uint64
}

func play(w *ecs.World, s *ecs.Schedule, ticks int) (moments []moment) {
	note := func(system string) {
		parts := bridge.Unsummed(w)
		maps.Insert(parts, w.Checksums())
		moments = append(moments, moment{w.Tick(), system, parts})
	}
	note("")
	for range ticks {
		s.TickFunc(note)
	}
	return moments
}

func compare(first, again []moment) error {
	for i, a := range first {
		if i == len(again) || again[i].system != a.system {
			return fmt.Errorf("in tick %d, system %q did not run when the tick was played again; a schedule is not rolled back, so use ecs.When", a.tick, a.system)
		}
		switch what := a.differences(again[i]); {
		case what == nil:
		case i == 0:
			return fmt.Errorf("before tick %d, Restore did not bring back %q; check that CopyFrom copies every field", a.tick, what)
		default:
			return fmt.Errorf("in tick %d, system %q left a difference in %q when the tick was played again; look for state outside the world, or a loop over a map", a.tick, a.system, what)
		}
	}
	return nil
}

func (m moment) differences(other moment) (names []string) {
	for _, parts := range []map[string]uint64{m.parts, other.parts} {
		for name := range parts {
			if m.parts[name] != other.parts[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
