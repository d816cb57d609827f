package ecs_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// A watcher remembers handles, which a restore may give to others, so here the
// model borrows the world's. The order of changes is free, and so is whether one
// that the loop's body makes comes at once: the model checks what the world chose.

const watcherSlots = 3

// watchable is the filters that a watcher can have.
var watchable = func() (list []int) {
	for i, f := range filters {
		if f.column != noColumn && !f.optional {
			list = append(list, i)
		}
	}
	return list
}()

type watcherSubject interface {
	watch(slot, filter int)
	changes(slot int, body func(e int) bool)
	write(e, kind, value int) bool // through a pointer, and into the same buffers
}

func watcherActions() []action {
	return []action{
		{often{1, 0, 1, 0, 1}, func(p *player, _ int) {
			if slot := p.next(watcherSlots); !p.watching[slot] {
				p.watch(slot, watchable[p.next(len(watchable))])
			}
		}},
		// Few values, so that some writes change nothing.
		{often{1, 1, 2, 0, 8}, func(p *player, _ int) { p.note("write", p.write(p.entity(), p.next(kinds), prefabValue+p.next(3))) }},
		{often{3, 1, 3, 1, 14}, func(p *player, _ int) {
			body := p.body
			if p.next(2) == 0 {
				left := p.next(12)
				body = func(int) bool { left--; return left > 0 }
			}
			p.eachChange(p.next(watcherSlots), body)
			p.note("changes")
		}},
	}
}

// eachChange leaves alone a watcher that is in its loop already, which would panic.
func (p *player) eachChange(slot int, body func(int) bool) {
	if !p.watching[slot] {
		p.watching[slot] = true
		p.changes(slot, body)
		p.watching[slot] = false
	}
}

// reportedChange has noValue for a nil pointer.
type reportedChange struct {
	entity      ecs.Entity
	before, now int
}

// changesCall is what one loop over Changes reported.
type changesCall struct {
	handles []ecs.Entity // at its start
	changes []reportedChange
}

type worldWatcher struct {
	filter  int
	changes func(yield func(reportedChange) bool)
}

func changesOf[T any](w *ecs.Watcher[T], to func(*T) int) func(func(reportedChange) bool) {
	read := func(v *T) int {
		if v == nil {
			return noValue
		}
		return to(v)
	}
	return func(yield func(reportedChange) bool) {
		for e, c := range w.Changes() {
			before := read(c.Old)
			more := yield(reportedChange{e, before, read(c.New)})
			if read(c.Old) != before {
				panic("a change's old value did not last for its turn")
			}
			if !more {
				break
			}
		}
	}
}

// overwriteInPlace keeps v's buffers, so it shows any that are wrongly shared.
func overwriteInPlace[T any](v *T, with T) bool {
	if deep, is := any(v).(interface{ CopyFrom(*T) }); is && v != nil {
		deep.CopyFrom(&with)
	} else if v != nil {
		*v = with
	}
	return v != nil
}

func (s *worldSubject) write(e, k, v int) bool { return s.kinds[k].write(s.handle(e), v) }

func (s *worldSubject) watch(slot, f int) {
	s.watchers[slot] = worldWatcher{f, s.kinds[filters[f].column].watch(s.options(filters[f])...)}
}

func (s *worldSubject) changes(slot int, body func(int) bool) {
	call := &changesCall{handles: slices.Clone(s.handles)}
	s.changesCalls = append(s.changesCalls, call)
	s.watchers[slot].changes(func(c reportedChange) bool {
		call.changes = append(call.changes, c)
		return body(slices.Index(call.handles, c.entity))
	})
}

type modelWatcher struct {
	filter   int
	reported map[ecs.Entity]int
}

func (m *model) watch(slot, f int) { m.watchers[slot] = modelWatcher{f, map[ecs.Entity]int{}} }

func (m *model) write(e, k, v int) (has bool) {
	if e != nobody {
		if _, has = m.entities[e].values[k]; has {
			m.entities[e].values[k] = shown(k, v)
		}
	}
	return has
}

// differences returns all that a watcher could report now.
func (m *model) differences(w modelWatcher, handles []ecs.Entity) map[ecs.Entity]reportedChange {
	all, k := map[ecs.Entity]reportedChange{}, filters[w.filter].column
	for h, v := range w.reported {
		all[h] = reportedChange{h, v, noValue}
	}
	for n, h := range handles {
		if !m.matches(n, w.filter) {
			continue
		}
		now, has := m.entities[n].values[k]
		if !has {
			now = m.entities[n].removed[k]
		}
		before, known := w.reported[h]
		if !known {
			before = noValue
		}
		if all[h] = (reportedChange{h, before, now}); before == now {
			delete(all, h)
		}
	}
	return all
}

func (m *model) changes(slot int, body func(int) bool) {
	w, call := m.watchers[slot], m.changesCalls[0]
	m.changesCalls = m.changesCalls[1:]
	m.inLoop(func() {
		possible := m.differences(w, call.handles)
		due, reached, pastGone := maps.Clone(possible), map[ecs.Entity]bool{}, false
		for _, c := range call.changes {
			if c != possible[c.entity] || reached[c.entity] || c.now == noValue && pastGone {
				panic(fmt.Sprintf("a watcher of %+v wrongly reported %v in %v; the differences are %v", filters[w.filter], c, call.changes, possible))
			}
			if c.now == noValue {
				delete(w.reported, c.entity)
			} else {
				w.reported[c.entity], pastGone = c.now, true
			}
			for _, d := range due {
				if pastGone && d.now == noValue {
					panic(fmt.Sprintf("a watcher of %+v reported %v before %v", filters[w.filter], c, d))
				}
			}
			delete(due, c.entity)
			if reached[c.entity] = true; !body(slices.Index(call.handles, c.entity)) {
				return
			}
			possible = m.differences(w, call.handles)
			maps.DeleteFunc(due, func(h ecs.Entity, d reportedChange) bool { return possible[h] != d })
		}
		if len(due) > 0 {
			panic(fmt.Sprintf("a watcher of %+v missed %v", filters[w.filter], due))
		}
	})
}
