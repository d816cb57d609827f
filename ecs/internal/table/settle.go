package table

import "github.com/respawn-ecs/respawn/pools/core"

// Touch comes before any change to t inside a loop.
func (s *Store) Touch(t *Table) {
	if s.Unsettled = true; !t.dirty {
		t.dirty, t.seen, t.versionSeen = true, t.Rows.Len(), t.version
		s.dirty = s.dirty[:len(s.dirty)+1]
		s.dirty[len(s.dirty)-1] = t
	}
}

// Settle does what has waited for the last loop to end. The rows then lie in the
// same order whatever the capacities were: the holes are filled from the end of
// the seen rows, the unseen follow, and the edits move entities one by one.
func (s *Store) Settle() {
	s.Unsettled = false
	if s.renamed {
		s.Renamed()
	}
	if s.published < len(s.Tables) {
		s.publish()
	}
	for _, t := range s.dirty {
		if len(t.remarked) > 0 {
			s.applyMarks(t)
		}
		if t.Rows.Holes() > 0 {
			s.closeHoles(t)
		}
		t.dirty, t.lastHole = false, 0
		if max(t.Claimed(), t.wanted) > t.Rows.Cap() || t.warm > t.touched {
			s.grow(t)
		}
		if staged := t.Stage.Rows.Owners(); len(staged) > 0 {
			s.appendRows(t, &t.Stage, 0, staged)
			t.Stage.park(0, len(staged))
			t.Stage.Rows.SetLen(0)
		}
	}
	s.dirty = s.dirty[:0]
	if len(s.edits.list) > 0 {
		s.applyEdits()
	}
}

func (s *Store) closeHoles(t *Table) {
	had, unseen := t.Rows.Len(), t.Rows.Owners()[t.seen:]
	t.Rows.SetLen(t.seen)
	t.Rows.Fill(func(to, from int, h core.Handle) {
		s.Slots.At(h.Index()).Row = uint32(to)
		t.shiftRow(to, from)
	})
	if len(unseen) > 0 {
		s.appendRows(t, &t.Block, t.seen, unseen)
	}
	t.park(t.Rows.Len(), had)
}

// appendRows moves the rows of some owners, which start at from in src, to the
// end of t's main rows.
func (s *Store) appendRows(t *Table, src *Block, from int, owners []core.Handle) {
	first := t.Rows.Len()
	t.moveRows(first, src, from, len(owners))
	t.Rows.SetLen(first + len(owners))
	to := t.Rows.Owners()[first:]
	for i, h := range owners {
		to[i] = h
		s.relocate(h, first+i)
	}
}
