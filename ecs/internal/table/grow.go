package table

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/pools/core"
)

// Memory owns the main rows of the tables.
type Memory interface {
	// Extend returns memory with at least the given rows, and all that the last
	// call for t returned. New rows are zero.
	Extend(t *Table, rows int) Arrays
}

// MinRows is the fewest rows that t grows by: 16, or a lower power of two if a column is wide.
func (t *Table) MinRows() int {
	rows := 16
	for i := range t.Columns {
		rows = t.Columns[i].Batch(rows)
	}
	return rows
}

// Claim follows a rise in t's Pooled or Guests that was not reserved for. It makes
// the rows, beside those that were. Inside a loop that waits.
func (s *Store) Claim(t *Table) {
	t.wanted = min(t.Claimed()+t.expected, t.Limit)
	switch {
	case t.wanted <= t.Rows.Cap() && t.warm <= t.touched:
	case s.Loops.Any():
		s.Touch(t)
	default:
		s.grow(t)
	}
}

// Expect makes the rows for n that are about to be claimed. No loop is open.
func (s *Store) Expect(t *Table, n int) {
	t.wanted = min(t.Claimed()+t.expected+n, t.Limit)
	s.grow(t)
}

// Warm is Claim that also writes the rows, so that their page faults fall here
// and not in a frame.
func (s *Store) Warm(t *Table) {
	t.warm = min(t.Claimed()+t.expected, t.Limit)
	s.Claim(t)
}

func (s *Store) grow(t *Table) {
	if had, need := t.Rows.Cap(), max(t.Claimed(), t.wanted); need > had {
		a := s.memory.Extend(t, need)
		t.Bind(t.usable(a, max(need, had+had/16+t.MinRows())))
		t.prime(t.models, had)
	}
	if from, to := max(t.touched, t.Rows.Len()), min(t.warm, t.Rows.Cap()); from < to {
		for i := range t.Columns {
			if c := &t.Columns[i]; !c.Deep {
				c.Zero(c.Row(from), to-from)
			}
		}
	}
	t.touched = max(t.touched, t.warm)
}

// usable cuts a down to the rows worth using. That is all of them, unless each
// row has to be given buffers.
func (t *Table) usable(a Arrays, rows int) Arrays {
	if !t.Deep {
		rows = t.Limit
	}
	a.Owners = a.Owners[:min(len(a.Owners), rows, t.Limit)]
	return a
}

// Promise sets aside n more rows of the stage for a warmed pool, or gives some
// back. With one for each of its entities, a pool can be replaced whole inside a
// loop. Rows that are never written take no resident memory.
func (t *Table) Promise(n int) {
	t.promised += n
	if n > 0 {
		t.growStage(t.promised + t.Stage.Rows.Len())
	}
}

// ReadyBlock is BlockFor for one row inside a loop, where that has nothing to
// prepare. Otherwise it returns nil.
func (t *Table) ReadyBlock(promised bool) *Block {
	switch {
	case !t.dirty:
	case t.Rows.Len() < t.Rows.Cap():
		return &t.Block
	case promised && t.Stage.Rows.Len() < t.Stage.Rows.Cap():
		return &t.Stage
	}
	return nil
}

// BlockFor returns the block for the next new row, and how many of n rows it has
// room for. promised says whether they have rows set aside in the stage. Outside
// a loop, the rows must have been claimed.
func (s *Store) BlockFor(t *Table, n int, promised bool) (*Block, int) {
	if s.Loops.Any() {
		s.Touch(t)
	}
	if room := t.Rows.Cap() - t.Rows.Len(); room > 0 {
		return &t.Block, min(n, room)
	}
	need := t.Stage.Rows.Len() + n
	if !promised {
		need += t.promised
	}
	t.growStage(need)
	return &t.Stage, n
}

func (t *Table) growStage(need int) {
	if had := t.Stage.Rows.Cap(); need > had {
		t.resizeStage(max(need, min(t.Limit, max(2*had, t.MinRows()))))
		t.Stage.prime(t.models, had)
	}
}

func (t *Table) resizeStage(rows int) { t.Stage.Bind(t.Stage.copied(rows)) }

// copied returns new memory with the given rows, to which b has been copied.
func (b *Block) copied(rows int) Arrays {
	a := Arrays{Bases: make([]unsafe.Pointer, len(b.Columns)), Owners: make([]core.Handle, rows)}
	for i, c := range b.Columns {
		a.Bases[i] = c.Alloc(rows)
	}
	b.CopyTo(a)
	return a
}

// Shrink moves the tables to new memory with only the rows that are claimed, and
// forgets what Reserve was asked for. No loop is open.
func (s *Store) Shrink(memory Memory) {
	s.memory, s.edits = memory, editLog{}
	for _, c := range s.Components {
		c.pending.Base, c.pending.Cap, c.reserved = nil, 0, 0
	}
	for _, t := range s.Tables {
		var a Arrays
		if t.Claimed() > 0 {
			a = t.usable(memory.Extend(t, t.Claimed()), t.Claimed())
		}
		t.CopyTo(a)
		t.Bind(a)
		t.resizeStage(t.promised)
		t.expected, t.reservedFor, t.wanted = 0, 0, 0
		t.touched, t.warm = 0, min(t.warm, t.Claimed())
		s.grow(t)
	}
}

// model is a prefab's value of a Deep type. Every row has buffers as large, so
// that even its first spawn does not allocate.
type model struct {
	of    *Component
	value unsafe.Pointer
}

// AddModels gives all rows, now and later, buffers as large as a prefab's, whose
// values are one row of t's columns.
func (t *Table) AddModels(prefab []Column) {
	for i := range prefab {
		if c := &prefab[i]; c.Deep && addModel(&t.models, model{c.Component, c.Base}) {
			t.widen(t.models[len(t.models)-1:])
		}
	}
}

// WidenAll gives the rows of memory that was away during AddModels their buffers.
func (t *Table) WidenAll() { t.widen(t.models) }

func (t *Table) widen(models []model) {
	for _, b := range []*Block{&t.Block, &t.Stage} {
		for _, m := range models {
			c := b.Column(m.of)
			c.Widen(c.Base, b.Rows.Len(), m.value)
		}
		b.prime(models, b.Rows.Len())
	}
}

// addModel adds m to a list if it asks for more than the models there, and reports whether it does.
func addModel(list *[]model, m model) bool {
	var needed []model
	for _, old := range *list {
		if old.of == m.of && m.of.Covers(old.value, m.value) {
			return false
		}
		if old.of != m.of || !m.of.Covers(m.value, old.value) {
			needed = append(needed, old)
		}
	}
	*list = append(needed, m)
	return true
}

// Prime gives some values of c, outside the tables, buffers as large as the rows of any of the views have.
func Prime(views []View, c *Component, base unsafe.Pointer, n int) {
	var largest []model
	for i := 0; c.Deep && i < len(views); i++ {
		for _, m := range views[i].Table.models {
			if m.of == c {
				addModel(&largest, m)
			}
		}
	}
	for _, m := range largest {
		c.Widen(base, n, m.value)
	}
}

// prime gives the parked rows from a row on the buffers of some models.
func (b *Block) prime(models []model, from int) {
	for _, m := range models {
		if c := b.Column(m.of); from < b.Rows.Cap() {
			c.Roomily(func() { c.Fill(c.Row(from), m.value, b.Rows.Cap()-from) })
		}
	}
}
