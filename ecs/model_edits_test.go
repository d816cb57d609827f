package ecs_test

import (
	"errors"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// editSubject is the calls that change several components, or the order of rows.
type editSubject interface {
	edit(e int, steps []editStep) bool
	editAll(filter int, steps []editStep)
	sort(filter, kind int) bool
}

// editStep is the loss of a kind, or its value. An edit names each kind once.
type editStep struct {
	kind, value int
	lose        bool
}

func editActions() []action {
	return []action{
		{often{2, 5, 4, 1, 3}, func(p *player, _ int) { p.note("edit", p.edit(p.entity(), p.anyEdit())) }},
		{often{1, 1, 3, 0, 1}, func(p *player, _ int) {
			p.editAll(p.filter(), p.anyEdit())
			p.note("editAll")
		}},
		{often{1, 0, 3, 1, 3}, func(p *player, _ int) { p.note("sort", p.sort(p.filter(), p.kind())) }},
	}
}

func (p *player) anyEdit() (steps []editStep) {
	for range 1 + p.next(4) {
		step := editStep{p.kind(), p.next(100), p.next(3) == 0}
		if !slices.ContainsFunc(steps, func(s editStep) bool { return s.kind == step.kind }) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (s *worldSubject) newEdit(steps []editStep) *ecs.Edit {
	values := make([]ecs.ComponentValue, len(steps))
	for i, step := range steps {
		if values[i] = s.kinds[step.kind].lose; !step.lose {
			values[i] = s.kinds[step.kind].value(step.value)
		}
	}
	return ecs.NewEdit(s.w, values...)
}

func (s *worldSubject) edit(e int, steps []editStep) bool { return s.newEdit(steps).Apply(s.handle(e)) }

func (s *worldSubject) sort(filter, k int) (sorted bool) {
	defer func() {
		if r := recover(); r != nil {
			if err, _ := r.(error); !errors.Is(err, ecs.ErrInLoop) {
				panic(r)
			}
		}
	}()
	s.kinds[k].sort(s.queries[filter].query)
	return true
}

func (m *model) sort(int, int) bool { return m.depth == 0 }

func (m *model) edit(n int, steps []editStep) bool {
	if !m.alive(n) {
		return false
	}
	e := m.entities[n]
	m.inHook(e.pool, func() {
		for _, s := range steps {
			if s.lose {
				m.remove(n, s.kind)
			}
		}
		var gains []*modelNews
		for _, s := range steps {
			for !s.lose && m.alive(n) && e.leaving[s.kind] != nil && e.leaving[s.kind].tell() {
				continue // an observer may have begun another removal
			}
			if s.lose || !m.alive(n) {
				continue
			}
			if _, had := e.values[s.kind]; !had || e.leaving[s.kind] != nil {
				gains = append(gains, m.gain(n, s.kind))
			}
			e.values[s.kind], e.leaving[s.kind] = shown(s.kind, s.value), nil
		}
		for _, news := range gains {
			news.tell()
		}
	})
	return true
}

func (s *worldSubject) editAll(f int, steps []editStep) { s.newEdit(steps).ApplyAll(s.bulk(f)) }
func (m *model) editAll(f int, steps []editStep)        { m.bulk(f, func(e int) { m.edit(e, steps) }) }
