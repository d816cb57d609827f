package table

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// edge is the way from one table to the one with a component more or less.
type edge struct {
	from, to *Table
	plan     Plan
}

// Add gives a live entity c, unless it has one. It returns where the value goes,
// and whether it is new. It panics at a limit, and is always inlined.
func (s *Store) Add(h core.Handle, at *Place, c *Component) (dst unsafe.Pointer, added bool) {
	Inline(func() {
		switch entry := c.EntryFor(at); {
		case at.Flags&entry.Unless == 0:
			dst = c.At(entry.Base, int(at.Row))
		case entry.Spare() != 0:
			added, dst = s.setSpare(at, entry.Spare(), 0), s.cell(at, c)
		case s.Loops.Any():
			dst, added = s.addLater(h, at, c)
		default:
			s.Move(h, at, c)
			dst, added = c.At(c.EntryFor(at).Base, int(at.Row)), true
		}
	})
	return dst, added
}

// Remove takes c from a live entity, and reports whether it had one. It panics
// at a limit, and is always inlined.
func (s *Store) Remove(h core.Handle, at *Place, c *Component) (removed bool) {
	Inline(func() {
		switch entry := c.EntryFor(at); {
		case entry.Spare() != 0:
			removed = s.setSpare(at, entry.Spare(), entry.Spare())
		case s.Loops.Any():
			removed = s.removeLater(h, at, c)
		case entry.column >= 0:
			s.Move(h, at, c)
			removed = true
		}
	})
	return removed
}

// setSpare makes one mark of an entity's what it is in to, and reports whether that changed it.
func (s *Store) setSpare(at *Place, mark, to Marks) bool {
	marks := at.Flags.Marks()
	if marks&mark != to {
		s.SetMarks(at, marks^mark)
	}
	return marks&mark != to
}

// Move takes an entity to the table that has c if its own does not, leaving the
// value for the caller to write, or else to the one without. No loop is open,
// and c is no spare here.
func (s *Store) Move(h core.Handle, at *Place, c *Component) {
	var way *edge
	if int(at.Table) < len(c.edges) {
		way = c.edges[at.Table]
	}
	if way == nil {
		way = s.mustEdge(s.Tables[at.Table], c)
	}
	from, to, flags := way.from, way.to, at.Flags&^Guest
	if home := &s.Homes[at.Pool]; to != home.Table {
		s.AddGuest(to, home)
		flags |= Guest
	}
	from.Guests -= int(at.Flags & Guest)
	oldRow, row := int(at.Row), to.Rows.Take(h)
	way.plan.Run(row, oldRow)
	if flags.Marks() != 0 {
		way.carryMarks(at, row)
	}
	// This is SwapRemove with the slots first, which frees the registers for the columns.
	last, moved := from.Rows.Release(oldRow)
	s.Slots.At(moved.Index()).Row = uint32(oldRow)
	at.Table, at.Row, at.Flags = to.Index, uint32(row), flags
	from.shiftRow(oldRow, last)
}

func (e *edge) carryMarks(at *Place, row int) {
	e.from.unmark(at)
	e.to.startMarks()
	e.to.mark(row, at.Flags.Marks())
}

func (s *Store) edgeOf(from *Table, c *Component) (*edge, error) {
	if int(from.Index) < len(c.edges) && c.edges[from.Index] != nil {
		return c.edges[from.Index], nil
	}
	shape := from.Shape
	shape.Columns.Toggle(c)
	to, err := s.TableOf(shape)
	if err != nil {
		return nil, err
	}
	c.edges = value.Lengthen(c.edges, len(s.Tables))
	c.edges[from.Index] = &edge{from, to, newMovePlan(&to.Block, &from.Block)}
	return c.edges[from.Index], nil
}

func (s *Store) mustEdge(from *Table, c *Component) *edge {
	way, err := s.edgeOf(from, c)
	mustBeWithinLimits(err)
	return way
}

func mustBeWithinLimits(err error) {
	if err != nil {
		panic("ecs: " + err.Error())
	}
}

// AddGuest claims a row of t for an entity of a pool whose home it is not. It
// panics at a limit, and is always inlined.
func (s *Store) AddGuest(t *Table, home *Home) {
	Inline(func() {
		if t.Claimed()+t.expected >= t.Rows.Cap() {
			s.makeRoomForGuest(t, home)
		}
		t.Guests++
		t.visitors |= home.bit
	})
}

// makeRoomForGuest leaves the rows that Reserve made to the pools that it made them for.
func (s *Store) makeRoomForGuest(t *Table, home *Home) {
	if t.Claimed() < t.Rows.Cap() && t.reservedFor&home.bit != 0 {
		return
	}
	mustBeWithinLimits(t.CheckRoom(1))
	t.Guests++
	s.Claim(t)
	t.Guests--
}

// Reserve makes room for n entities of a pool at once to gain c, or to lose it if
// their home has it, inside a loop or outside. No loop is open.
func (s *Store) Reserve(pool uint16, c *Component, n int) error {
	home := s.Homes[pool].Table
	if home.Shape.Spares.Has(c) {
		return nil
	}
	out, err := s.edgeOf(home, c)
	if err != nil {
		return err
	}
	to := out.to
	if err := s.expect(to, s.Homes[pool], n); err != nil {
		return err
	}
	s.mustEdge(to, c) // back to a table that exists
	s.edits.reserve(c, n, s.Slots.Cap())
	return nil
}
