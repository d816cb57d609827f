package ecs

import (
	"math"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/loops"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// run is some rows of a table that a query has, side by side, and which all have
// or all lack each optional column.
type run struct {
	table    *table.Table
	from, to int
	owners   unsafe.Pointer // the table's, from row 0
	// For each column, the value in the first row and the bytes to the next, or nil and 0.
	first [maxArity]unsafe.Pointer
	steps [maxArity]uintptr

	view     *table.View
	columns  []*table.Component
	optional table.Marks // the marks of the columns that are optional spares here
}

// open makes r an empty run at the start of a view.
func (r *run) open(q *query, v *table.View) {
	t := v.Table
	r.table, r.view, r.columns, r.from, r.to = t, v, q.columns, 0, 0
	r.owners, r.optional = unsafe.Pointer(unsafe.SliceData(t.Rows.Owners())), 0
	for i, c := range q.columns {
		entry := &c.In[t.Index]
		if r.first[i], r.steps[i] = entry.Base, c.Size; entry.Base == nil {
			r.steps[i] = 0
		}
		r.optional |= v.MayLack(entry.Spare())
	}
}

// advance moves on to the next run, and reports whether there is one. See
// table.View.Run for limit and window.
func (r *run) advance(limit, window int) bool {
	return r.moveTo(r.view.Run(r.to, limit, window, r.optional))
}

// moveTo makes r some later rows, and reports whether there are any.
func (r *run) moveTo(from, to int) bool {
	if from >= to {
		return false
	}
	for i := range r.columns {
		r.first[i] = unsafe.Add(r.first[i], uintptr(from-r.from)*r.steps[i])
	}
	if r.from, r.to = from, to; r.optional != 0 {
		r.chooseSpares()
	}
	return true
}

func (r *run) chooseSpares() {
	for i, c := range r.columns {
		if entry := &c.In[r.table.Index]; entry.Spare()&r.table.Marks[r.from] != 0 {
			r.first[i], r.steps[i] = nil, 0
		} else if entry.Spare() != 0 {
			r.first[i], r.steps[i] = c.At(entry.Base, r.from), c.Size
		}
	}
}

func (r *run) entities() []Entity {
	return unsafe.Slice(value.Cell[Entity](r.owners, r.from), r.to-r.from)
}

// span returns the n values of type T that begin some bytes past first, or nil if first is.
func span[T any](first unsafe.Pointer, past uintptr, n int) []T {
	if first == nil {
		return nil
	}
	return value.View[T](unsafe.Add(first, past), n)
}

func (r *run) wideRow() (row table.WideRow) {
	for i, c := range r.columns {
		row.Pick(r.table, i, c, r.first[i] != nil)
	}
	return row
}

// These two are there because generic code that a game instantiates inlines a method of
// an internal package only if a function that is not generic calls it.

func isWhole(row table.WideRow) bool { return row.Whole() }

func baseOf(row table.WideRow, i uint) unsafe.Pointer { return row.Base(i) }

// cellOrNil has to test, since the compiler takes base plus offset to be non-nil.
func cellOrNil[T any](base unsafe.Pointer, row int) *T {
	if base == nil {
		return nil
	}
	return value.Cell[T](base, row)
}

// cursor is one loop over a query, run by run.
type cursor struct {
	run
	query  *query
	views  []table.View // those that are yet to be opened
	seen   int          // the rows of the open one
	loop   loops.ID
	window int

	selection *table.Selection // of the open view, if it has one and no optional spare
	// byRow has a scattered selection handed out a row at a time. All takes the rest
	// from rows itself, from taken on, while no hole lies ahead.
	byRow bool
	rows  []uint32
	taken int
}

func (c *cursor) begin(q *query) {
	c.query, c.loop, c.views, c.window = q, q.world.enter(), q.match.Views, math.MaxInt
}

// next finds the run that follows c.to.
func (c *cursor) next() bool {
	for c.to >= c.seen || !c.nextInTable() {
		for len(c.views) > 0 && c.views[0].Table.Seen() == 0 {
			c.views = c.views[1:]
		}
		if len(c.views) == 0 {
			return false
		}
		c.open(c.query, &c.views[0])
		c.seen, c.views, c.selection, c.rows = c.table.Seen(), c.views[1:], nil, nil
		if c.optional != 0 {
			continue
		}
		if c.view.Whole() && c.table.Rows.Holes() == 0 {
			c.to = c.seen // the usual case: one run, with nothing to search for
			break
		}
		if c.selection, c.taken = c.view.Selection(), 0; c.selection != nil && c.byRow {
			c.rows = c.selection.Scattered()
		}
	}
	return true
}

func (c *cursor) nextInTable() bool {
	if len(c.rows) == 0 {
		if c.selection == nil || c.table.Rows.Holes() > 0 && c.table.HoleFrom(c.to) {
			return c.advance(c.seen, c.window)
		}
		return c.moveTo(c.selection.Run(c.to))
	}
	for c.taken < len(c.rows) {
		row := int(c.rows[c.taken])
		if c.taken++; c.table.Rows.Owners()[row] != 0 {
			return c.moveTo(row, row+1)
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
