package table

import "github.com/respawn-ecs/respawn/ecs/internal/value"

// MarkAll gives every table room for marks, now and later.
func (s *Store) MarkAll() {
	s.marksAll = true
	for _, t := range s.Tables {
		t.startMarks()
	}
}

func (t *Table) startMarks() {
	for _, b := range [...]*Block{&t.Block, &t.Stage} {
		if b.Marks == nil {
			b.Marks, b.irregular = []Marks{}, true
			b.fitMarks()
		}
	}
}

func (b *Block) fitMarks() {
	b.Marks = value.Resize(b.Marks, b.Rows.Cap())
	if t := b.Table; b == &t.Block && cap(t.remarked) != len(b.Marks) {
		t.remarked = append(make([]uint32, 0, len(b.Marks)), t.remarked...)
		for _, s := range t.selections {
			s.fit(len(b.Marks))
		}
	}
}

// SetMarks changes an entity's marks. If a loop can see its row, queries find
// out when the loops end.
func (s *Store) SetMarks(at *Place, marks Marks) {
	t := s.Tables[at.Table]
	if t.Marks == nil {
		t.startMarks()
	}
	at.Flags = at.Flags&0xffff | marks.Flags()
	switch {
	case !s.Loops.Any() || !s.Seen(at):
		t.blockOf(at.Flags).mark(int(at.Row), marks)
	case at.Flags&Remarked == 0:
		at.Flags |= Remarked
		s.Touch(t)
		t.remarked = append(t.remarked, at.Row)
	}
}

// mark writes a row's marks, and lets go of what a spare that it loses points to.
func (b *Block) mark(row int, marks Marks) {
	old := b.Marks[row]
	b.Marks[row] = marks
	b.version++
	b.Table.disabled += int(marks>>MaxSpares) - int(old>>MaxSpares)
	if lost := marks &^ old &^ Disabled; lost != 0 && len(b.other) > 0 {
		b.parkSpares(row, lost)
	}
}

func (b *Block) parkSpares(row int, lost Marks) {
	for _, c := range b.other {
		if c.In[b.Table.Index].Spare()&lost != 0 {
			c.Park(c.Base, row, 1)
		}
	}
}

// unmark stops counting a row that is about to be given up as disabled.
func (t *Table) unmark(at *Place) {
	if t.disabled > 0 {
		b := t.blockOf(at.Flags)
		b.mark(int(at.Row), b.Marks[at.Row]&^Disabled)
	}
}

func (s *Store) applyMarks(t *Table) {
	for _, row := range t.remarked {
		if h := t.Rows.Owners()[row]; h != 0 {
			at := s.Slots.At(h.Index())
			at.Flags &^= Remarked
			t.mark(int(row), at.Flags.Marks())
			t.parkSpares(int(row), at.Flags.Marks()) // one may have come and gone
		}
	}
	t.remarked = t.remarked[:0]
}

// MarksFor returns the marks of a row that has, of t's spares, only those in present.
func (t *Table) MarksFor(present Mask) (absent Marks) {
	for i := 0; t.Marks != nil && i < len(t.Columns); i++ {
		if c := t.Columns[i].Component; !present.Has(c) {
			absent |= c.In[t.Index].Spare()
		}
	}
	return absent
}

// MarkNew gives n new rows the marks of their absent spares.
func (b *Block) MarkNew(from, n int, absent Marks) {
	for row := from; absent != 0 && row < from+n; row++ {
		b.Marks[row] = absent
	}
}
