package ecs

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/saves"
)

// This file keeps each schedule's count of ticks, and its place in one, across snapshots and saves.

// progress is the part of a schedule that its world keeps for good. So whether the game
// has dropped a schedule, and whether that has been collected, changes nothing.
type progress struct {
	ids   []saves.System // replaced, never written, since a tick or a snapshot may hold it
	state saves.Schedule

	running []saves.System // the ids when the running tick began
	at      int            // which of those has its turn
	depth   int            // how many ticks of the world ran once that one had begun, or 0 between ticks

	// held lets another schedule finish this one's tick. It is nil while this one is out of use.
	held       *Schedule
	made, used uint64 // the world's ticksBegun when it was made, and in its last tick
}

// mostIdle is how many ticks of others the world holds a schedule for.
const mostIdle = 600

// releaseOthers begins a tick of s, and lets go of the schedules that are out of use.
func (s *Schedule) releaseOthers() {
	w := s.world
	w.ticksBegun++
	s.held, s.used = s, w.ticksBegun
	for _, other := range w.schedules {
		if (other.used <= s.made || other.used+mostIdle < s.used) && other.depth == 0 && !other.interrupted() {
			other.held = nil
		}
	}
}

// appendUnfinished appends the schedules that are partway through a tick.
func (w *World) appendUnfinished(list []*Schedule) []*Schedule {
	for _, s := range w.schedules {
		if s.held != nil && (s.depth > 0 || s.interrupted()) {
			list = append(list, s.held)
		}
	}
	return list
}

// count returns the schedule's own count of ticks. It starts at the world's, so
// that the two are equal while no other schedule ticks.
func (s *Schedule) count() uint64 {
	if !s.state.Begun {
		s.state.Ticks, s.state.Begun = s.world.tick, true
	}
	return s.state.Ticks
}

// lag returns how many ticks other schedules have run since this one's first.
func (s *Schedule) lag() uint64 { return s.world.tick - s.count() }

// interrupted reports whether a state that was taken inside one of the schedule's
// ticks has been put back, and that tick has yet to end.
func (s *progress) interrupted() bool { return s.state.Done > 0 }

// next returns the first system, from i on, that the running tick has yet to run. The
// systems may have changed since it was interrupted: none runs twice, and a new one
// runs only if it comes after all that have run.
func (s *progress) next(i int) int {
	if !s.interrupted() {
		return i
	}
	done := func(id saves.System) bool { return slices.Contains(s.state.Systems[:s.state.Done], id) }
	for ids := s.running; i < len(ids); i++ {
		if slices.Contains(s.state.Systems[s.state.Done:], ids[i]) || !slices.ContainsFunc(ids[i:], done) {
			break
		}
	}
	return i
}

// finishOthers ends the interrupted ticks that would have ended before s went on, the innermost first.
func (s *Schedule) finishOthers() {
	for range s.world.schedules { // no more often, since a system may put a state back again
		var first *progress
		for _, other := range s.world.schedules {
			sooner := other.interrupted() && other.held != nil && other.depth == 0 && (!s.interrupted() || other.state.Depth > s.state.Depth)
			if sooner && (first == nil || other.state.Depth > first.state.Depth) {
				first = other
			}
		}
		if first == nil {
			return
		}
		first.held.run(nil)
	}
}

// appendSchedules appends the state of each schedule.
func (w *World) appendSchedules(list []saves.Schedule) []saves.Schedule {
	for _, s := range w.schedules {
		state := s.state
		if s.depth > 0 {
			state.Systems, state.Done, state.Depth = s.running, s.next(s.at+1), s.depth-1
		} else if !s.interrupted() {
			state.Systems = s.ids
		}
		list = append(list, state)
	}
	return list
}

func (w *World) schedulesToSave() []saves.Schedule {
	if len(w.carried.Schedules) > 0 {
		return w.carried.Schedules
	}
	return w.appendSchedules(nil)
}

func (w *World) restoreSchedules(states []saves.Schedule) {
	for i, s := range w.schedules {
		s.state = *element(states, i, &saves.Schedule{})
	}
	if w.ticking > 0 {
		w.matchSchedules()
	}
}

// matchSchedules gives each schedule of a save to the world's that is most like it.
// Schedules have no names, so they are known by their systems. Of those that are
// alike, the newest goes to the newest, since a game may have replaced the others.
func (w *World) matchSchedules() {
	type pair struct{ saved, own, unlike int }
	var pairs []pair
	saved := w.carried.Schedules
	for i, state := range slices.Backward(saved) {
		for j, s := range slices.Backward(w.schedules) {
			shared := 0
			for _, id := range s.ids {
				if slices.Contains(state.Systems, id) {
					shared++
				}
			}
			if shared > 0 {
				pairs = append(pairs, pair{i, j, len(state.Systems) + len(s.ids) - 2*shared})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.unlike, b.unlike) })
	given, taken := make([]bool, len(saved)), make([]bool, len(w.schedules))
	for _, p := range pairs {
		if !given[p.saved] && !taken[p.own] {
			w.schedules[p.own].state, given[p.saved], taken[p.own] = saved[p.saved], true, true
		}
	}
	w.carried.Schedules = nil
}

// mostTicks bounds a period or a gap, so that the product of two cannot overflow.
const mostTicks = 1 << 31

// longestPeriod returns that of any Every, in the world's ticks.
func (w *World) longestPeriod() (longest uint64) {
	for _, s := range w.schedules {
		longest = max(longest, min(s.state.Period, mostTicks)*(min(s.state.Gap, mostTicks)+1))
	}
	return longest
}
