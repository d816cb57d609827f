package table

import "unsafe"

// AddAll gives every row of a match a copy of one value of c, which is not Deep.
// No loop is open.
func (s *Store) AddAll(m *Match, c *Component, one unsafe.Pointer) {
	// A move may add a view before this one, which is then met again, to no effect.
	for i := 0; i < len(m.Views); i++ {
		v := m.Views[i]
		entry := v.Table.entry(c)
		if entry.column < 0 {
			if to, from := s.moveAll(&v, c); to != nil {
				c.Fill(to.Column(c).Row(from), one, to.Rows.Len()-from)
			}
			continue
		}
		for from, to := v.nextRun(0); from < to; from, to = v.nextRun(to) {
			c.Fill(c.At(entry.Base, from), one, to-from)
			s.setSpares(v.Table, from, to, entry.Spare(), 0)
		}
	}
}

// RemoveAll takes c from every row of a match. No loop is open.
func (s *Store) RemoveAll(m *Match, c *Component) {
	for i := 0; i < len(m.Views); i++ {
		v := m.Views[i]
		switch entry := v.Table.entry(c); {
		case entry.Spare() != 0:
			for from, to := v.nextRun(0); from < to; from, to = v.nextRun(to) {
				s.setSpares(v.Table, from, to, entry.Spare(), entry.Spare())
			}
		case entry.column >= 0:
			s.moveAll(&v, c)
		}
	}
}

func (t *Table) entry(c *Component) Entry { return c.In[t.Index] }

func (v *View) nextRun(from int) (start, end int) {
	n := v.Table.Rows.Len()
	return v.Run(from, n, n, 0)
}

// setSpares is setSpare for some rows. A mark of 0 changes nothing.
func (s *Store) setSpares(t *Table, from, end int, mark, to Marks) {
	for row := from; mark != 0 && row < end; row++ {
		if marks := t.Marks[row]; marks&mark != to {
			s.Slots.At(t.Rows.Owners()[row].Index()).Flags ^= mark.Flags()
			t.mark(row, marks^mark)
		}
	}
}

// moveAll is Move for every row of a view. It returns the table that they go to
// and the first of their rows there, or nil if there are none.
func (s *Store) moveAll(v *View, c *Component) (to *Table, first int) {
	from := v.Table
	if start, end := v.nextRun(0); start == end {
		return nil, 0
	}
	to = s.mustEdge(from, c).to
	first = to.Rows.Len()
	if v.Whole() && from.Rows.Len() <= to.Limit-to.Claimed() {
		s.moveTable(from, to)
		return to, first
	}
	mustBeWithinLimits(to.CheckRoom(s.guestsAmong(v, to)))
	// In the order of a loop. Each move fills its gap from the end, so they are listed
	// first, in room that is unused outside a loop.
	ids := from.remarked
	for start, end := v.nextRun(0); start < end; start, end = v.nextRun(end) {
		for _, h := range from.Rows.Owners()[start:end] {
			ids = append(ids, h.Index())
		}
	}
	for _, id := range ids {
		s.Move(s.Slots.Handle(id), s.Slots.At(id), c)
	}
	return to, first
}

// guestsAmong returns how many of a view's entities would be guests in another table.
func (s *Store) guestsAmong(v *View, other *Table) (n int) {
	for from, to := v.nextRun(0); from < to; from, to = v.nextRun(to) {
		for _, h := range v.Table.Rows.Owners()[from:to] {
			if s.Homes[s.Slots.At(h.Index()).Pool].Table != other {
				n++
			}
		}
	}
	return n
}

// moveTable moves every row, with one pass over the slots and one copy for each column.
func (s *Store) moveTable(from, to *Table) {
	owners, first := from.Rows.Owners(), to.Rows.Len()
	if reserved := s.repoint(from, to); !reserved || to.Claimed() > to.Rows.Cap() {
		s.Claim(to)
	}
	to.Rows.SetLen(first + len(owners))
	copy(to.Rows.Owners()[first:], owners)
	for i := range from.Columns {
		if c := &from.Columns[i]; to.Shape.Columns.Has(c.Component) {
			c.Clone(to.Column(c.Component).Row(first), c.Base, len(owners))
		}
	}
	if from.disabled > 0 {
		to.startMarks()
	}
	if from.Marks != nil && to.Marks != nil {
		copy(to.Marks[first:], from.Marks[:len(owners)])
		to.disabled += from.disabled
	}
	from.Empty()
}

// repoint gives the entities of from the places after the live rows of to, and
// reports whether Reserve made room for all that are guests there.
func (s *Store) repoint(from, to *Table) (reserved bool) {
	reserved = true
	owners, row := from.Rows.Owners(), uint32(to.Rows.Len())
	for len(owners) > 0 { // a run of one pool at a time
		pool, guest, n := s.Slots.At(owners[0].Index()).Pool, Flags(0), 0
		home := s.Homes[pool]
		if home.Table != to {
			guest, to.visitors, reserved = Guest, to.visitors|home.bit, reserved && to.reservedFor&home.bit != 0
		}
		for index := to.Index; n < len(owners); n, row = n+1, row+1 {
			at := s.Slots.At(owners[n].Index())
			if at.Pool != pool {
				break
			}
			at.Row, at.Table, at.Flags = row, index, at.Flags&^Guest|guest
		}
		to.Guests += n * int(guest)
		owners = owners[n:]
	}
	return reserved
}
