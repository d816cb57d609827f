package table

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// State is a copy of a table's live rows. The zero value has none.
type State struct {
	Owners  []core.Handle
	Columns []value.Array
	Guests  int

	marks    []Marks // may be shorter than Owners; the rest are 0
	disabled int
	visitors uint64
}

// CheckClonable refuses values that Snapshot could not copy.
func (t *Table) CheckClonable() error {
	for _, c := range t.other {
		if err := c.CheckClonable(c.Base, t.Rows.Len()); err != nil {
			return err
		}
	}
	return nil
}

// Snapshot copies t into state. No loop is open.
func (t *Table) Snapshot(state *State) {
	n := t.Rows.Len()
	state.Owners, state.marks = value.Copy(state.Owners, t.Rows.Owners(), n), value.Copy(state.marks, t.Marks, n)
	state.Guests, state.disabled, state.visitors = t.Guests, t.disabled, t.visitors
	state.Columns = value.Lengthen(state.Columns, len(t.Columns))
	for i := range t.Columns {
		state.Columns[i].Store(t.Columns[i].Type, t.Columns[i].Base, n)
	}
}

// Reserve gives a snapshot of t room for all the rows that are claimed.
func (t *Table) Reserve(state *State) {
	n := t.Claimed()
	state.Owners, state.marks = slices.Grow(state.Owners, n), slices.Grow(state.marks, min(n, len(t.Marks)))
	for i := range t.Columns {
		state.Columns[i].Reserve(t.Columns[i].Type, n)
	}
}

// Append adds a row to a state of t that is being made by hand, and returns the
// entity's place. The caller fills the columns.
func (s *Store) Append(state *State, t *Table, h core.Handle, pool uint16, marks Marks) Place {
	at := s.NewPlace(&t.Block, pool, marks)
	if at.Row = uint32(len(state.Owners)); at.Flags&Guest != 0 {
		state.Guests++
		state.visitors |= s.Homes[pool].bit
	}
	if marks != 0 {
		state.marks = append(value.Lengthen(state.marks, len(state.Owners)), marks)
		state.disabled += int(marks >> MaxSpares)
	}
	state.Owners = append(state.Owners, h)
	return at
}

// Restore puts a state of t back, once t.Pooled is right. No loop is open.
func (s *Store) Restore(t *Table, state *State) {
	t.Guests, t.disabled, t.visitors = state.Guests, state.disabled, state.visitors
	s.grow(t)
	n := len(state.Owners)
	t.park(n, t.Rows.Len())
	t.Rows.SetLen(n)
	copy(t.Rows.Owners(), state.Owners)
	if len(state.marks) > 0 {
		t.startMarks()
	}
	if t.Marks != nil {
		clear(t.Marks[copy(t.Marks, state.marks):n])
		t.version++
	}
	for i := 0; n > 0 && i < len(t.Columns); i++ {
		t.Columns[i].Clone(t.Columns[i].Base, state.Columns[i].Base, n)
	}
}
