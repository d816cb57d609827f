package ecs

import (
	"fmt"
	"iter"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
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
	includeDisabled
)

// With matches only entities that have a T, without handing it out.
func With[T any]() QueryOption { return QueryOption{componentOf[T], with} }

// Without matches only entities that have no T.
func Without[T any]() QueryOption { return QueryOption{componentOf[T], without} }

// Optional lets entities match without T, one of the query's own types. For
// those, a row's pointer and a chunk's slice are nil.
func Optional[T any]() QueryOption { return QueryOption{componentOf[T], optional} }

// Query is any of [Query0] to [Query8], for a call that acts on all of its entities.
type Query interface{ core() *query }

func coreOf(w *World, q Query) *query {
	if w.mustBeWritable(); q == nil || q.core().world != w {
		panic("ecs: the query is nil or belongs to another world; pass one that was made for this world")
	}
	return q.core()
}

// query is the untyped core of the QueryN types.
type query struct {
	world   *World
	match   *table.Match
	columns []*table.Component
}

func newQuery(w *World, options []QueryOption, columns ...*component) query {
	w.mustBeWritable()
	own := distinct("query", columns)
	var named [includeDisabled]table.Mask
	disabled := false
	for _, o := range options {
		if o.rule == includeDisabled {
			disabled = true
			continue
		}
		if o.component == nil {
			panic("ecs: a QueryOption is zero; make it with ecs.With, ecs.Without or ecs.Optional")
		}
		c := w.filterBy(o)
		if o.rule == optional && !slices.Contains(columns, c) {
			panic(fmt.Sprintf("ecs: Optional[%v] is not one of the query's type arguments; add it to them", c.Reflect))
		}
		named[o.rule].Add(c.Component)
	}
	f := table.Filter{With: named[with].Or(own.Less(named[optional])), Without: named[without], Disabled: disabled}
	for _, c := range w.store.Components {
		if f.With.Has(c) && f.Without.Has(c) {
			panic(fmt.Sprintf("ecs: a query both needs and excludes %v, so it could never match; drop one of the two", c.Reflect))
		}
	}
	q := query{world: w, match: w.store.MatchOf(f)}
	w.building.askMatch(q.match)
	for _, c := range columns {
		q.columns, c.handedOut = append(q.columns, c.Component), true
	}
	return q
}

// Query0 loops over the entities that its options match, and hands out no
// component. Make it once and keep it.
type Query0 struct{ query query }

// NewQuery0 returns a query. With no options it matches every entity.
func NewQuery0(w *World, options ...QueryOption) *Query0 { return &Query0{newQuery(w, options)} }

func (q *Query0) core() *query { return &q.query }

// All loops over the matching entities, as [Query1.All] does.
func (q *Query0) All() iter.Seq[Entity] { return q.query.all() }

func (q *query) all() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		var at cursor
		at.begin(q)
		at.byRow = true
	runs:
		for at.next() {
			t, owners, i, end := at.table, at.owners, at.from, at.to
			for holes := t.Rows.Holes(); ; {
				if !yield(*value.Cell[Entity](owners, i)) {
					break runs
				}
				if i++; i < end && (t.Rows.Holes() == holes || !t.HoleFrom(i)) {
					continue
				}
				if at.taken >= len(at.rows) || t.HoleFrom(i) {
					break
				}
				i, at.taken = int(at.rows[at.taken]), at.taken+1
			}
			at.stopAt(i)
		}
		at.end()
	}
}

// Chunks calls fn with runs of matching entities, as [Query1.Chunks] does.
func (q *Query0) Chunks(fn func([]Entity)) {
	var at cursor
	for at.begin(&q.query); at.next(); {
		fn(at.entities())
	}
	at.end()
}

// Count returns how many entities a loop would visit now.
func (q *Query0) Count() int { return q.query.match.Count() }

// each calls fn for every entity of a bulk call, in a loop that a panic closes.
func (q *query) each(fn func(Entity)) {
	loop, returned := q.world.enter(), false
	defer func() { q.world.exit(loop, returned) }()
	for e := range q.all() {
		fn(e)
	}
	returned = true
}
