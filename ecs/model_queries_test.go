package ecs_test

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// filter describes a query by kinds.
type filter struct {
	column        int // the kind that it hands out, or noColumn for a Query0
	optional      bool
	disabled      bool // they are included
	entities      bool // its loop is World.Entities
	with, without []int
}

const noColumn = -1

var filters = []filter{
	{column: 0}, {column: 1}, {column: 2}, {column: 3}, {column: 4}, {column: 5},
	{column: noColumn},
	{column: noColumn, with: []int{1}},
	{column: noColumn, without: []int{2}},
	{column: noColumn, with: []int{2}, without: []int{1, 5}},
	{column: 0, without: []int{1}},
	{column: 1, with: []int{2}, without: []int{3}},
	{column: 1, optional: true},
	{column: 2, optional: true, with: []int{1}},
	{column: 3, optional: true, without: []int{5}},
	{column: 5, optional: true},
	{column: 1, optional: true, with: []int{1}},
	{column: 2, optional: true, without: []int{2}},
	{column: noColumn, disabled: true, entities: true},
	{column: 0, disabled: true},
	{column: 2, disabled: true, without: []int{1}},
	{column: 3, disabled: true},
	{column: 1, disabled: true, optional: true},
}

// visit is an entity that a loop reached, and whether it came with a value.
type visit struct {
	entity int
	valued bool
}

// reader reads a row's value through the loop's pointer. It is nil where that is.
type reader func() int

// worldQuery is a query of any type.
type worldQuery struct {
	query  ecs.Query
	count  func() int
	all    func(yield func(ecs.Entity, reader) bool)
	chunks func(fn func(entities []ecs.Entity, row func(i int) reader))
}

func query0(q *ecs.Query0) worldQuery {
	return worldQuery{
		query: q,
		count: q.Count,
		all: func(yield func(ecs.Entity, reader) bool) {
			q.All()(func(e ecs.Entity) bool { return yield(e, nil) })
		},
		chunks: func(fn func([]ecs.Entity, func(int) reader)) {
			q.Chunks(func(entities []ecs.Entity) { fn(entities, func(int) reader { return nil }) })
		},
	}
}

func query1[T any](q *ecs.Query1[T], to func(*T) int) worldQuery {
	read := func(v *T) reader {
		if v == nil {
			return nil
		}
		return func() int { return to(v) }
	}
	return worldQuery{
		query: q,
		count: q.Count,
		all: func(yield func(ecs.Entity, reader) bool) {
			q.All()(func(e ecs.Entity, row ecs.Row1[T]) bool { return yield(e, read(row.Get())) })
		},
		chunks: func(fn func([]ecs.Entity, func(int) reader)) {
			q.Chunks(func(entities []ecs.Entity, values []T) {
				fn(entities, func(i int) reader {
					if values == nil {
						return nil
					}
					return read(&values[i])
				})
			})
		},
	}
}

func (s *worldSubject) options(f filter) (options []ecs.QueryOption) {
	if f.disabled {
		options = append(options, ecs.IncludeDisabled())
	}
	for _, k := range f.with {
		options = append(options, s.kinds[k].with)
	}
	for _, k := range f.without {
		options = append(options, s.kinds[k].without)
	}
	return options
}

func (s *worldSubject) newQuery(f filter) worldQuery {
	options := s.options(f)
	if f.column == noColumn {
		q := query0(ecs.NewQuery0(s.w, options...))
		if f.entities {
			q.all = func(yield func(ecs.Entity, reader) bool) {
				s.w.Entities()(func(e ecs.Entity) bool { return yield(e, nil) })
			}
		}
		return q
	}
	if f.optional {
		options = append(options, s.kinds[f.column].optional)
	}
	return s.kinds[f.column].query(options...)
}

func (s *worldSubject) loop(f int, chunks bool, body func(int) bool) {
	id := len(s.visits)
	s.visits = append(s.visits, nil)
	reach := func(e ecs.Entity, read reader) bool {
		s.visits[id] = append(s.visits[id], visit{s.number(e), read != nil})
		more := body(s.number(e))
		if read != nil {
			if v, has := s.kinds[filters[f].column].get(e); has && v != read() {
				panic("a pointer from a loop has lost its entity")
			}
		}
		return more
	}
	if !chunks {
		s.queries[f].all(reach)
		return
	}
	more := true
	s.queries[f].chunks(func(entities []ecs.Entity, row func(int) reader) {
		if len(entities) == 0 || slices.Contains(entities, ecs.Entity{}) {
			panic("a chunk is empty or starts out with a dead row")
		}
		for i, e := range entities {
			more = more && (e.IsZero() || reach(e, row(i)))
		}
	})
}

// bulk notes the order of a query, which a bulk call is about to follow.
func (s *worldSubject) bulk(f int) ecs.Query {
	s.loop(f, false, func(int) bool { return true })
	return s.queries[f].query
}

func (s *worldSubject) setAll(f, k, v int) { s.kinds[k].setAll(s.bulk(f), v) }
func (s *worldSubject) removeAll(f, k int) { s.kinds[k].removeAll(s.bulk(f)) }
func (s *worldSubject) despawnAll(f int)   { s.w.DespawnAll(s.bulk(f)) }

func (m *model) sees(e, k int) bool { return k != noColumn && m.entities[e].visible[k] }

func (m *model) matches(n, filter int) bool {
	f, e := &filters[filter], m.entities[n]
	matches := !e.dying && e.seen && (f.disabled || !e.hidden) && (f.column == noColumn || f.optional || e.visible[f.column])
	for _, k := range f.with {
		matches = matches && e.visible[k]
	}
	for _, k := range f.without {
		matches = matches && !e.visible[k]
	}
	return matches
}

func (m *model) loop(f int, _ bool, body func(int) bool) {
	order, reached := m.visits[0], map[int]bool{}
	m.visits = m.visits[1:]
	m.inLoop(func() {
		for _, v := range order {
			if !m.matches(v.entity, f) || reached[v.entity] || v.valued != m.sees(v.entity, filters[f].column) {
				panic(fmt.Sprintf("a loop over %+v wrongly made the visit %+v", filters[f], v))
			}
			if reached[v.entity] = true; !body(v.entity) {
				return
			}
		}
		for e := range m.entities {
			if m.matches(e, f) && !reached[e] {
				panic(fmt.Sprintf("a loop over %+v missed %d", filters[f], e))
			}
		}
	})
}

// bulk is a loop of single calls, which do nothing to those who have died meanwhile.
func (m *model) bulk(f int, single func(e int)) {
	var order []int
	m.loop(f, false, func(e int) bool {
		order = append(order, e)
		return true
	})
	m.inLoop(func() {
		for _, e := range order {
			single(e)
		}
	})
}

func (m *model) setAll(f, k, v int) { m.bulk(f, func(e int) { m.set(e, k, v) }) }
func (m *model) removeAll(f, k int) { m.bulk(f, func(e int) { m.remove(e, k) }) }
func (m *model) despawnAll(f int)   { m.bulk(f, func(e int) { m.despawn(e) }) }
