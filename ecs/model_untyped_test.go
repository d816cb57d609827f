package ecs_test

import (
	"maps"
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// untypedSubject is the calls that name no type.
type untypedSubject interface {
	setEnabled(e int, enabled bool) bool
	setTreeEnabled(e int, enabled bool) bool
	clone(e int) bool
	setValue(e, kind, value int) bool
	removeType(e, kind int) bool
	components(e int, body func(kind, value int) bool)
}

func untypedActions() []action {
	return []action{
		{often{3, 1, 4, 1, 5}, func(p *player, _ int) { p.note("enable", p.setEnabled(p.entity(), p.next(3) == 0)) }},
		{often{1, 1, 0, 1, 1}, func(p *player, _ int) { p.note("enable tree", p.setTreeEnabled(p.hub(), p.next(2) == 0)) }},
		{often{3, 2, 4, 3, 3}, func(p *player, _ int) { p.note("clone", p.clone(p.entity())) }},
		{often{1, 2, 2, 0, 1}, func(p *player, _ int) { p.note("setValue", p.setValue(p.entity(), p.kind(), p.next(100))) }},
		{often{1, 2, 1, 0, 1}, func(p *player, _ int) { p.note("removeType", p.removeType(p.entity(), p.kind())) }},
		{often{1, 1, 1, 0, 0}, func(p *player, _ int) {
			p.eachComponent(p.entity(), p.body)
			p.note("components")
		}},
	}
}

// eachComponent calls body with e once for each of its components.
func (p *player) eachComponent(e int, body func(int) bool) {
	p.components(e, func(kind, value int) bool {
		p.note("component", kind, value)
		return body(e)
	})
}

func (s *worldSubject) setEnabled(e int, on bool) bool { return s.w.SetEnabled(s.handle(e), on) }
func (s *worldSubject) removeType(e, k int) bool       { return s.w.RemoveType(s.handle(e), s.kinds[k].typ) }

func (s *worldSubject) setTreeEnabled(e int, on bool) bool {
	return s.w.SetTreeEnabled(s.handle(e), on)
}

func (s *worldSubject) clone(e int) bool {
	clone, made := s.w.Clone(s.handle(e))
	s.number(clone)
	return made
}

func (s *worldSubject) setValue(e, k, v int) bool {
	if v%2 == 0 {
		return s.w.SetValue(s.handle(e), s.kinds[k].value(v))
	}
	return s.w.SetValue(s.handle(e), ecs.ValueOf(s.kinds[k].boxed(v)))
}

func (s *worldSubject) components(e int, body func(kind, value int) bool) {
	for c := range s.w.Components(s.handle(e)) {
		k := slices.IndexFunc(s.kinds[:], func(k kind) bool { return k.typ == reflect.TypeOf(c).Elem() })
		if k >= 0 && !body(k, s.kinds[k].unbox(c)) {
			break
		}
	}
}

func (m *model) setValue(e, k, v int) bool { return m.set(e, k, v) }
func (m *model) removeType(e, k int) bool  { return m.remove(e, k) }

func (m *model) setEnabled(e int, on bool) bool {
	if m.alive(e) {
		m.entities[e].disabled, m.entities[e].offWithTree = !on, false
		m.settle()
	}
	return m.alive(e)
}

func (m *model) setTreeEnabled(e int, on bool) bool {
	if !m.setEnabled(e, on) {
		return false
	}
	m.entities[e].rootOff = !on && len(m.entities[e].children) > 0
	m.switchBelow(e, on)
	m.settle()
	return true
}

func (m *model) switchBelow(e int, on bool) {
	for _, child := range m.entities[e].children {
		c := m.entities[child]
		if !c.dying && (on && c.offWithTree || !on && !c.disabled) {
			c.disabled, c.offWithTree = !on, !on
		}
		if !on || !c.rootOff {
			m.switchBelow(child, on)
		}
	}
}

func (m *model) clone(e int) bool {
	if !m.alive(e) {
		return false
	}
	// The values are those of the call, though making room may change or evict e.
	pool, values := m.entities[e].pool, maps.Clone(m.entities[e].values)
	if pool != noPool && !m.admit(pool) {
		m.pools[pool].stats.Rejected++
		return false
	}
	m.announce(pool, m.createWith(pool, values), nil)
	return true
}

func (m *model) components(e int, body func(kind, value int) bool) {
	if e == nobody {
		return
	}
	m.inLoop(func() {
		for _, k := range kindsByName {
			if v, has := m.entities[e].values[k]; has && !body(k, v) {
				return
			}
		}
	})
}
