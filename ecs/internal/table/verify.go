package table

import (
	"errors"
	"fmt"
)

// Verify returns an error if the slots and the tables disagree.
func (s *Store) Verify() error {
	rows, guests := make([]int, len(s.Tables)), make([]int, len(s.Tables))
	for id := range uint32(s.Slots.Span()) {
		if s.Slots.Handle(id) == 0 {
			continue
		}
		at := s.Slots.At(id)
		hasRow := at.Flags&Dying == 0 || !s.Seen(at)
		if err := s.verifyPlace(id, at, hasRow); err != nil {
			return fmt.Errorf("ID %d at %+v: %w", id, *at, err)
		}
		if guests[at.Table] += int(at.Flags & Guest); hasRow {
			rows[at.Table]++
		}
	}
	for i, t := range s.Tables {
		if err := s.verifyTable(t, rows[i], guests[i]); err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
	}
	return nil
}

func (s *Store) verifyPlace(id uint32, at *Place, hasRow bool) error {
	t := s.Tables[at.Table]
	b, marks := t.blockOf(at.Flags), Marks(0)
	if hasRow && (int(at.Row) >= b.Rows.Len() || b.Rows.Owners()[at.Row] != s.Slots.Handle(id)) {
		return errors.New("it does not own its row")
	}
	if b.Marks != nil {
		marks = b.Marks[at.Row]
	}
	switch {
	case (at.Flags&Guest == 0) != (t == s.Homes[at.Pool].Table) || at.Pool != 0 && !s.MayHold(t, at.Pool):
		return errors.New("it is wrongly noted as a guest or at home")
	case !s.Loops.Any() && at.Flags&(Staged|Edited|Remarked|Dying|Noticed) != 0:
		return errors.New("it has a loop's flags outside a loop")
	case hasRow && at.Flags&Remarked == 0 && marks != at.Flags.Marks():
		return fmt.Errorf("its row has the marks %b", marks)
	}
	return nil
}

func (s *Store) verifyTable(t *Table, rows, guests int) error {
	disabled := 0
	for _, b := range []*Block{&t.Block, &t.Stage} {
		for row, marks := range b.Marks {
			if disabled += int(marks >> MaxSpares); marks != 0 && row >= b.Rows.Len() {
				return fmt.Errorf("the parked row %d has marks", row)
			}
		}
		for _, c := range b.other {
			for row := b.Rows.Len(); c.Pointers && !c.Deep && row < b.Rows.Cap(); row++ {
				if !c.Value(c.Row(row)).IsZero() {
					return fmt.Errorf("the parked row %d still holds a %v", row, c.Reflect)
				}
			}
		}
	}
	switch counted := t.Rows.Len() - t.Rows.Holes() + t.Stage.Rows.Len(); {
	case rows != counted || guests != t.Guests || disabled != t.disabled:
		return fmt.Errorf("it has %d rows, %d guests and %d disabled, but counts %d, %d and %d", rows, guests, disabled, counted, t.Guests, t.disabled)
	case t.Stage.Rows.Cap() < t.promised || !s.Loops.Any() && t.Rows.Cap() < t.Claimed():
		return fmt.Errorf("%d rows are claimed and %d promised, but %d and %d exist", t.Claimed(), t.promised, t.Rows.Cap(), t.Stage.Rows.Cap())
	case t.Stage.Rows.Len() > 0 && t.Rows.Len() < t.Rows.Cap():
		return errors.New("it uses its stage beside parked rows")
	case !s.Loops.Any() && (t.dirty || t.Rows.Holes() > 0 || t.Unseen() > 0):
		return errors.New("it has holes or unseen rows outside a loop")
	}
	return nil
}
