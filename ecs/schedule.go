package ecs

import (
	"context"
	"fmt"
	"iter"
	"runtime/pprof"
	"slices"
	"sync"
	"time"

	"github.com/respawn-ecs/respawn/ecs/internal/saves"
)

// System is one step of a tick.
type System interface{ Update(Tick) }

// SystemFunc makes a function a [System].
type SystemFunc func(Tick)

// Update calls f.
func (f SystemFunc) Update(t Tick) { f(t) }

// When returns a system that runs s in the ticks in which condition is true. It
// asks at the system's turn, so a mode that changes during a tick affects the
// systems that follow. Events wait for s's readers meanwhile; see [Reader.Missed].
func When(condition func() bool, s System) System {
	if condition == nil || s == nil {
		panic("ecs: When needs a condition and a system, and one is nil")
	}
	return SystemFunc(func(t Tick) {
		if condition() {
			s.Update(t)
		}
	})
}

// Every returns a system that runs s in one of every so many ticks of its schedule,
// with a Dt that covers all of those. In a world with one schedule, that is when
// [Tick.N] is a multiple of ticks.
//
// It learns its schedule's count from the [Tick], so a system that wraps it should pass
// on the one that it was given, or a changed copy.
func Every(ticks int, s System) System {
	if ticks < 1 || s == nil {
		panic(fmt.Sprintf("ecs: Every needs a system, and at least 1 tick, not %d", ticks))
	}
	return SystemFunc(func(t Tick) {
		n := t.N
		t.period = min(max(t.period, 1)*min(uint64(ticks), mostTicks), mostTicks)
		if by := t.schedule; by != nil {
			n -= by.lag()
			by.periodLock.Lock()
			by.state.Period = max(by.state.Period, t.period)
			by.periodLock.Unlock()
		}
		if n%uint64(ticks) == 0 {
			t.Dt *= float64(ticks)
			s.Update(t)
		}
	})
}

// Tick is what a system knows of time.
type Tick struct {
	_ struct{}
	// N is how many ticks the world has finished, so 0 in the first.
	N uint64
	// Dt is the length of the tick in seconds.
	Dt float64

	// These are for Every. The tags let a component or resource hold a Tick.
	schedule *Schedule `ecs:"shared"`
	period   uint64    `cbor:"-"` // how many ticks Dt covers, or 0 for one
}

// Timing is how long one system has taken.
type Timing struct {
	_           struct{}
	Name        string
	Last, Total time.Duration
}

func (t *Timing) add(took time.Duration) { t.Last, t.Total = took, t.Total+took }

// Schedule runs systems in the order added, at a fixed step. Each runs under
// [World.Guard] and with the pprof label "system" set to its name; a tick
// leaves the goroutine with no labels.
type Schedule struct {
	world   *World
	step    time.Duration
	owed    time.Duration
	systems []*scheduled // replaced, never written, since a tick may hold it
	ends    []int        // of the systems' groups, and replaced with them
	*progress

	job        systemsJob
	periodLock sync.Mutex                          // parallel systems may each have an Every
	audit      func(system string, parts []string) // see bridge.Audit
	guard      func(tick func())                   // see bridge.GuardTicks
}

type scheduled struct {
	system System
	labels context.Context
	timing Timing
	access *access // nil unless it is parallel
}

// maxCatchUp is the most time that one Advance makes up for. Without a cap, a
// slow frame owes more ticks, which make the next frame slower still.
const maxCatchUp = 250 * time.Millisecond

// NewSchedule returns a schedule whose ticks each stand for step. The tick
// count belongs to the world, so snapshots and saves include it, and all of a
// world's schedules advance it. To pause some systems, use [When].
//
// A schedule needs no closing. The world lets go of its systems once a schedule
// that was made since its last tick has ticked, or after 600 ticks of others.
//
// The world keeps their names and the counts of ticks, and the schedule can still be
// ticked.
func NewSchedule(w *World, step time.Duration) *Schedule {
	if step < time.Microsecond { // as when 60 is meant as a rate
		panic(fmt.Sprintf("ecs: a schedule's step must be positive, and at least 1µs, not %v; try time.Second/60", step))
	}
	s := &Schedule{world: w, step: step}
	s.progress = &progress{held: s, made: w.ticksBegun, used: w.ticksBegun + 1}
	w.schedules = append(w.schedules, s.progress)
	return s
}

// Add puts a system last. The name appears in timings and profiles. Like the
// other changes, one made during a tick takes effect at the next.
func (s *Schedule) Add(name string, system System) { s.insert(len(s.systems), name, system, nil) }

// AddBefore puts a system just before the first one that is named other. It is an
// error if there is none.
func (s *Schedule) AddBefore(other, name string, system System) error {
	i := s.index(other)
	if i < 0 {
		return fmt.Errorf("ecs: AddBefore: the schedule has no system named %q to put %q before", other, name)
	}
	s.insert(i, name, system, nil)
	return nil
}

// Remove takes out the first system of that name, and reports whether there was one.
func (s *Schedule) Remove(name string) bool {
	s.world.mustNotBeShared()
	i := s.index(name)
	if i >= 0 {
		s.systems = slices.Concat(s.systems[:i], s.systems[i+1:])
		s.ends = groupEnds(s.systems)
		s.ids = slices.Concat(s.ids[:i], s.ids[i+1:])
	}
	return i >= 0
}

func (s *Schedule) index(name string) int {
	return slices.IndexFunc(s.systems, func(e *scheduled) bool { return e.timing.Name == name })
}

func (s *Schedule) insert(i int, name string, system System, asked *access) {
	s.world.mustNotBeShared()
	if system == nil {
		panic(fmt.Sprintf("ecs: system %q is nil", name))
	}
	added := &scheduled{system: system, access: asked, labels: pprof.WithLabels(context.Background(), pprof.Labels("system", name)), timing: Timing{Name: name}}
	s.systems = slices.Concat(s.systems[:i], []*scheduled{added}, s.systems[i:])
	s.ends = groupEnds(s.systems)
	id := saves.System{Name: name}
	for slices.Contains(s.ids, id) {
		id.Nth++
	}
	s.ids = slices.Concat(s.ids[:i], []saves.System{id}, s.ids[i:])
}

// Tick runs every system once. If a state that a system took has been put back, it
// runs just those that follow that system, and so finishes that tick.
//
// For that, systems are known by name, and those of one name by the order in which they
// were added. If the one that took the state has been removed, the tick goes on with
// those that had yet to run. A new system joins that tick only if it comes after all
// that had run.
//
// With several schedules, whichever is ticked first finishes another's tick before it
// runs its own. A save knows a schedule by the names of its systems. If the world has
// let go of that schedule (see [NewSchedule]), a loaded tick waits until it is ticked.
// If a system ticks a second schedule, in which the state is taken, that tick is
// finished first, and the outer system counts as having run.
func (s *Schedule) Tick() { s.TickFunc(nil) }

// TickFunc is Tick, with a call to after, if not nil, as each system ends. It
// is for tools that measure or check systems one by one, so with an after, parallel systems take turns.
func (s *Schedule) TickFunc(after func(system string)) {
	s.world.mustNotBeShared()
	if s.depth > 0 {
		panic("ecs: a system cannot tick its own schedule; tick it from the game loop")
	}
	s.world.endAbandonedLoops()
	if len(s.world.carried.Schedules) > 0 {
		s.world.matchSchedules()
	}
	if s.interrupted() || s.world.ticking == 0 {
		s.finishOthers()
	}
	if s.guard != nil && s.world.ticking == 0 {
		s.runGuarded(after)
	} else {
		s.run(after)
	}
}

// runGuarded is apart so that only a guarded tick allocates its closure.
func (s *Schedule) runGuarded(after func(system string)) { s.guard(func() { s.run(after) }) }

func (s *Schedule) run(after func(system string)) {
	w, systems, ends := s.world, s.systems, s.ends
	w.ticking++
	s.running, s.depth = s.ids, w.ticking
	s.releaseOthers()
	defer func(outer context.Context) {
		w.ticking--
		s.depth, s.state.Done, s.state.Depth, w.labels = 0, 0, 0, outer
		pprof.SetGoroutineLabels(outer)
	}(w.labels)
	if lag := s.lag(); !s.interrupted() {
		s.state.Gap, s.state.Lag = lag-s.state.Lag, lag
		w.fillDefaults()
	}
	epoch, start := time.Now(), time.Duration(0)
	for s.at = s.next(0); s.at < len(systems); s.at = s.next(s.at + 1) {
		e := systems[s.at]
		w.labels = e.labels
		pprof.SetGoroutineLabels(e.labels)
		t, first := Tick{N: w.tick, Dt: s.step.Seconds(), schedule: s}, s.at
		switch {
		case e.access == nil:
			w.Guard(func() { e.system.Update(t) })
		case s.audit != nil:
			s.audited(e, func() { s.runParallel(systems[first:first+1], t) })
		default:
			if after == nil && !s.interrupted() {
				s.at = ends[first] - 1
			}
			s.runParallel(systems[first:s.at+1], t)
		}
		end := time.Since(epoch)
		if e.access == nil {
			e.timing.add(end - start)
		}
		if start = end; after != nil {
			after(e.timing.Name)
			start = time.Since(epoch)
		}
		if s.interrupted() { // the system may have put back a state from a nested tick
			s.finishOthers()
		}
	}
	s.state.Ticks = s.count() + 1
	w.tick++
	w.ageReaders()
}

// Advance runs the ticks that elapsed pays for, and returns how far, from 0 up
// to 1, the time left over reaches into the next, for interpolation. One call
// makes up for at most a quarter of a second, or one step if that is longer.
func (s *Schedule) Advance(elapsed time.Duration) (alpha float64) {
	s.owed += min(max(elapsed, 0), max(maxCatchUp, s.step))
	for s.owed >= s.step {
		s.owed -= s.step
		s.Tick()
	}
	return float64(s.owed) / float64(s.step)
}

// Timings lists the systems in order, with their times.
func (s *Schedule) Timings() iter.Seq[Timing] {
	return func(yield func(Timing) bool) {
		for _, e := range s.systems {
			if !yield(e.timing) {
				return
			}
		}
	}
}

// Step returns the time that each tick stands for.
func (s *Schedule) Step() time.Duration { return s.step }
