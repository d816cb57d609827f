package ecs

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/pools"
)

// QueryOption narrows or widens what a query matches.
type QueryOption struct {
	component func(*World) (*component, error)
	rule      rule
}

type rule uint8

const (
	with rule = iota
	without
	optional
)

// With matches only entities that have a T, without handing it out.
func With[T any]() QueryOption { return QueryOption{componentOf[T], with} }

// Without matches only entities that have no T.
func Without[T any]() QueryOption { return QueryOption{componentOf[T], without} }

// Optional lets entities match without T, one of the query's own types. For
// those, a row's pointer and a chunk's slice are nil.
func Optional[T any]() QueryOption { return QueryOption{componentOf[T], optional} }

type filter struct{ with, without mask }

func (f *filter) accepts(t *table) bool {
	return t.mask.and(&f.with) == f.with && t.mask.and(&f.without) == mask{}
}

// match is the main tables that a filter accepts, in the order of
// compareTables. Queries with equal filters share one, so making a query over
// and over leaks nothing.
type match struct {
	tables []*table
	filter filter
}

// archetypes returns every main table that queries can see.
func (w *World) archetypes() []*table { return w.matches[0].tables }

func (w *World) matchOf(f filter) *match {
	m := w.byFilter[f]
	if m != nil {
		return m
	}
	m = &match{filter: f}
	w.byFilter[f] = m
	w.matches = append(w.matches, m)
	for _, t := range w.archetypes() {
		if f.accepts(t) {
			m.tables = append(m.tables, t)
		}
	}
	return m
}

// publish adds the new tables to the matches, which no loop is walking.
func (w *World) publish() {
	for ; w.published < len(w.tables); w.published += 2 {
		t := w.tables[w.published]
		for _, m := range w.matches {
			if m.filter.accepts(t) {
				i, _ := slices.BinarySearchFunc(m.tables, t, compareTables)
				m.tables = slices.Insert(m.tables, i, t)
			}
		}
	}
}

func compareTables(a, b *table) int {
	return slices.CompareFunc(a.columns, b.columns, func(a, b column) int { return compareComponents(a.component, b.component) })
}

// query is the untyped core of the QueryN types.
type query struct {
	world   *World
	match   *match
	columns [maxArity]*component
}

func newQuery(w *World, options []QueryOption, columns ...*component) query {
	w.mustBeThawed()
	mustBeDistinct("query", columns)
	var named [3]mask
	for _, o := range options {
		if o.component == nil {
			panic("ecs: a QueryOption is zero; make it with ecs.With, ecs.Without or ecs.Optional")
		}
		c := must(o.component(w))
		if o.rule == optional && !slices.Contains(columns, c) {
			panic(fmt.Sprintf("ecs: Optional[%v] is not one of the query's type arguments; add it to them", c.typ))
		}
		named[o.rule].add(c)
	}
	for _, c := range columns {
		if !named[optional].has(c) {
			named[with].add(c)
		}
	}
	for _, c := range w.components {
		if named[with].has(c) && named[without].has(c) {
			panic(fmt.Sprintf("ecs: a query both needs and excludes %v, so it could never match; drop one of the two", c.typ))
		}
	}
	q := query{world: w, match: w.matchOf(filter{named[with], named[without]})}
	copy(q.columns[:], columns)
	return q
}

func (q *query) count() (n int) {
	for _, t := range q.match.tables {
		n += t.rows.Len() - t.rows.Holes()
	}
	return n
}

// plainAbove lets All find both a hole and an absent optional column with one
// comparison for each row: a handle above the result has neither.
func plainAbove(bases ...unsafe.Pointer) pools.Handle {
	for _, base := range bases {
		if base == nil {
			return math.MaxUint64
		}
	}
	return 0
}

// nextRun returns the first run of live rows of t in from up to limit. It is
// empty when there is none.
func (t *table) nextRun(from, limit int) (start, end int) {
	if t.rows.Holes() == 0 {
		return from, limit
	}
	return t.nextRunAmongHoles(from, limit)
}

func (t *table) nextRunAmongHoles(from, limit int) (start, end int) {
	owners := t.rows.Owners()[:limit]
	for start = from; start < limit && owners[start].IsZero(); {
		start++
	}
	for end = start; end < limit && !owners[end].IsZero(); {
		end++
	}
	return start, end
}
