package ecs

import (
	"maps"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/bridge"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// This file keeps what each parallel system has asked for, and so which may run together.

// SystemOption tells [Schedule.AddParallel] more about a system.
type SystemOption struct{ readOnly reflect.Type }

// ReadOnly promises that a system does not write T: the component, the resource, or
// the values of the relation. Of events, it promises that the system sends none.
func ReadOnly[T any]() SystemOption { return SystemOption{reflect.TypeFor[T]()} }

// access is what one parallel system asked for while it was built.
type access struct {
	options []SystemOption
	types   []*knownType
	matches []*table.Match
	copies  bool // it uses the world's one value.Copier
	alone   bool // it registered a type, which others may reach through it without asking
}

// ask, like the two that follow, does nothing unless a system is being built.
func (a *access) ask(k *knownType) {
	if a != nil && !slices.Contains(a.types, k) {
		a.types = append(a.types, k)
	}
}

func (a *access) askMatch(m *table.Match) {
	if a != nil && !slices.Contains(a.matches, m) {
		a.matches = append(a.matches, m)
	}
}

func (a *access) askCopier(needed bool) {
	if a != nil && needed {
		a.copies = true
	}
}

// filterBy returns the component of an option without asking for it, since which
// entities have it cannot change while parallel systems run.
func (w *World) filterBy(o QueryOption) *component {
	defer func(a *access) { w.building = a }(w.building)
	w.building = nil
	return must(o.component(w))
}

func (a *access) writes(k *knownType) bool {
	return slices.Contains(a.types, k) && !slices.Contains(a.options, SystemOption{k.Reflect})
}

// conflicts reports whether two systems must take turns. An ordinary system's access is nil.
func (a *access) conflicts(b *access) bool {
	return a == nil || b == nil || a.alone || b.alone || a.copies && b.copies ||
		slices.ContainsFunc(a.types, func(k *knownType) bool {
			// To read events is to change their queue.
			return slices.Contains(b.types, k) && (a.writes(k) || b.writes(k) || k.queue != nil)
		})
}

// groupEnds returns, for each system, the index that follows the last of those that run with it.
func groupEnds(systems []*scheduled) []int {
	ends := make([]int, 0, len(systems))
	for end := 1; end <= len(systems); end++ {
		if end == len(systems) || slices.ContainsFunc(systems[len(ends):end], func(e *scheduled) bool { return e.access.conflicts(systems[end].access) }) {
			ends = append(ends, slices.Repeat([]int{end}, end-len(ends))...)
		}
	}
	return ends
}

func init() {
	bridge.Audit = func(s any, report func(system string, parts []string)) { s.(*Schedule).audit = report }
}

// audited runs a parallel system, and reports the parts of the checksum that it had no right to change.
func (s *Schedule) audited(e *scheduled, run func()) {
	before := maps.Collect(s.world.Checksums())
	run()
	changed := maps.Collect(s.world.Checksums())
	for name, part := range before {
		changed[name] -= part
	}
	for _, k := range e.access.types {
		if e.access.writes(k) {
			delete(changed, k.Name)
		}
	}
	if maps.DeleteFunc(changed, func(_ string, by uint64) bool { return by == 0 }); len(changed) > 0 {
		s.audit(e.timing.Name, slices.Sorted(maps.Keys(changed)))
	}
}
