package table

import "github.com/respawn-ecs/respawn/pools/core"

// SwapRemove parks the last live row of b, which must be no hole, after moving it
// to row. It is always inlined.
func (s *Store) SwapRemove(b *Block, row int) {
	Inline(func() {
		last, moved := b.Rows.Release(row)
		at := s.Slots.At(moved.Index())
		b.shiftRow(row, last)
		at.Row = uint32(row)
	})
}

// Pin makes a hole of a row that loops can see. Its values stay until Settle.
func (s *Store) Pin(t *Table, row int) {
	Inline(func() {
		s.Touch(t)
		t.Rows.Pin(row)
		t.lastHole = max(t.lastHole, row)
	})
}

// Unpin takes back a Pin that is the only change in the open loops.
func (s *Store) Unpin(t *Table, owner core.Handle) {
	t.Rows.Unpin(owner)
	t.dirty, t.lastHole, s.dirty = false, 0, s.dirty[:0]
}

// Hide is the first half of giving up an entity's row: no loop visits it again,
// but its values can still be read.
func (s *Store) Hide(at *Place) {
	if t := s.Tables[at.Table]; s.Loops.Any() && s.Seen(at) {
		s.Pin(t, int(at.Row))
		t.unmark(at)
	}
}

// Vacate is the second half. No loop has begun or ended since Hide, unless it is
// nested in another.
func (s *Store) Vacate(at *Place) {
	t := s.Tables[at.Table]
	if at.Flags&Guest != 0 {
		t.Guests--
	}
	if s.Loops.Any() && s.Seen(at) {
		return
	}
	t.unmark(at)
	if b := t.blockOf(at.Flags); b == &t.Stage || t.Stage.Rows.Len() == 0 {
		s.SwapRemove(b, int(at.Row))
	} else {
		s.fillFromStage(t, int(at.Row))
	}
}

// fillFromStage is SwapRemove for an unseen main row, when the last unseen row is staged.
func (s *Store) fillFromStage(t *Table, row int) {
	last := t.Stage.Rows.Len() - 1
	moved := t.Stage.Rows.Owners()[last]
	t.moveRows(row, &t.Stage, last, 1)
	t.Rows.Owners()[row] = moved
	t.Stage.Rows.SetLen(last)
	t.Stage.park(last, last+1)
	s.relocate(moved, row)
}

// relocate notes that an entity is now in a main row of its table.
func (s *Store) relocate(h core.Handle, row int) {
	at := s.Slots.At(h.Index())
	at.Row, at.Flags = uint32(row), at.Flags&^Staged
}

// Empty parks every row of t, outside a loop. The caller sees to their owners.
func (t *Table) Empty() {
	t.park(0, t.Rows.Len())
	t.Rows.SetLen(0)
	t.Guests, t.disabled = 0, 0
}
