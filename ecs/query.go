package ecs

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/loops"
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
)

// With matches only entities that have a T, without handing it out.
func With[T any]() QueryOption { return QueryOption{componentOf[T], with} }

// Without matches only entities that have no T.
func Without[T any]() QueryOption { return QueryOption{componentOf[T], without} }

// Optional lets entities match without T, one of the query's own types. For
// those, a row's pointer and a chunk's slice are nil.
func Optional[T any]() QueryOption { return QueryOption{componentOf[T], optional} }

// Query is any of [Query0] to [Query6], for a call that acts on all of its entities.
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
	var named [3]table.Mask
	for _, o := range options {
		if o.component == nil {
			panic("ecs: a QueryOption is zero; make it with ecs.With, ecs.Without or ecs.Optional")
		}
		c := must(o.component(w))
		if o.rule == optional && !slices.Contains(columns, c) {
			panic(fmt.Sprintf("ecs: Optional[%v] is not one of the query's type arguments; add it to them", c.Reflect))
		}
		named[o.rule].Add(c.Component)
	}
	f := table.Filter{With: named[with].Or(own.Less(named[optional])), Without: named[without]}
	for _, c := range w.store.Components {
		if f.With.Has(c) && f.Without.Has(c) {
			panic(fmt.Sprintf("ecs: a query both needs and excludes %v, so it could never match; drop one of the two", c.Reflect))
		}
	}
	q := query{world: w, match: w.store.MatchOf(f)}
	for _, c := range columns {
		q.columns = append(q.columns, c.Component)
	}
	return q
}

// run is some rows of a table that a query has, side by side, and which all have
// or all lack each optional column.
type run struct {
	table    *table.Table
	from, to int
	owners   unsafe.Pointer // the table's, from row 0
	// For each column, the value in the first row and the bytes to the next, or nil and 0.
	first [maxArity]unsafe.Pointer
	steps [maxArity]uintptr
}

// find makes r the first run of v from a row on, and reports whether there is one.
// See table.View.Run for limit and window.
func (r *run) find(q *query, v *table.View, from, limit, window int) bool {
	t, spares := v.Table, table.Marks(0)
	for i := 0; t.Marks != nil && i < len(q.columns); i++ {
		spares |= q.columns[i].In[t.Index].Spare()
	}
	if r.from, r.to = v.Run(from, limit, window, spares); r.from >= r.to {
		return false
	}
	r.table, r.owners = t, unsafe.Pointer(unsafe.SliceData(t.Rows.Owners()))
	for i, c := range q.columns {
		if entry := &c.In[t.Index]; entry.Base == nil || spares != 0 && t.Marks[r.from]&entry.Spare() != 0 {
			r.first[i], r.steps[i] = nil, 0
		} else {
			r.first[i], r.steps[i] = c.At(entry.Base, r.from), c.Size
		}
	}
	return true
}

func (r *run) entities() []Entity {
	return unsafe.Slice(value.Cell[Entity](r.owners, r.from), r.to-r.from)
}

// span returns n values of type T, or nil if first is.
func span[T any](first unsafe.Pointer, n int) []T {
	if first == nil {
		return nil
	}
	return value.View[T](first, n)
}

// cursor is one loop over a query, run by run.
type cursor struct {
	run
	query  *query
	views  []table.View
	loop   loops.ID
	window int
}

func (c *cursor) begin(q *query) {
	c.query, c.loop, c.views, c.window = q, q.world.enter(), q.match.Views, math.MaxInt
}

// next finds the run that follows c.to.
func (c *cursor) next() bool {
	for ; len(c.views) > 0; c.views, c.to = c.views[1:], 0 {
		v := &c.views[0]
		if seen := v.Table.Seen(); c.to < seen && c.find(c.query, v, c.to, seen, c.window) {
			return true
		}
	}
	return false
}

// stopAt ends the run before a row, where All has noticed a new hole. The next
// runs start short, or many such stops would each search the whole table.
func (c *cursor) stopAt(row int) {
	if row < c.to {
		c.to, c.window = row, 1
	} else if c.window < math.MaxInt/2 {
		c.window *= 2
	}
}

func (c *cursor) end() { c.query.world.leave(c.loop) }
