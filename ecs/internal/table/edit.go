package table

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// edit is one entity's add or remove of one component, waiting for the loop's
// end. The entity stays in its row meanwhile.
type edit struct {
	entity    core.Handle
	previous  uint32 // 1 + the index of the entity's edit before this one
	value     int32  // its index in Component.pending, or -1 if the row has the column
	component uint8
	present   bool
}

// editLog is the edits in the order made. An entity's form a chain, which counts
// only while it has the Edited flag.
type editLog struct {
	list     []edit
	last     []uint32 // by ID: 1 + the index of its last edit; empty until the first
	touched  Mask     // the components with pending values
	reserved int
}

// FitIDs follows a change in the capacity of Slots.
func (s *Store) FitIDs() {
	if len(s.edits.last) > 0 {
		s.edits.last = value.Resize(s.edits.last, s.Slots.Cap())
	}
}

func (l *editLog) reserve(c *Component, n, ids int) {
	l.last = value.Resize(l.last, ids)
	l.reserved, c.reserved = min(l.reserved+n, pools.MaxSize), min(c.reserved+n, c.MaxCount())
	l.list = slices.Grow(l.list, l.reserved)
	c.pending.Reserve(c.Type, c.reserved)
}

// find is for an entity with the Edited flag.
func (l *editLog) find(h core.Handle, c *Component) *edit {
	for i := l.last[h.Index()]; i != 0; i = l.list[i-1].previous {
		if e := &l.list[i-1]; int(e.component) == c.Index {
			return e
		}
	}
	return nil
}

// newEdit is always inlined.
func (s *Store) newEdit(h core.Handle, at *Place, c *Component, pending int) {
	Inline(func() {
		l, previous := &s.edits, uint32(0)
		if at.Flags&Edited != 0 {
			previous = l.last[h.Index()]
		} else if len(l.last) == 0 {
			l.last = make([]uint32, s.Slots.Cap())
		}
		l.list = append(l.list, edit{})
		e := &l.list[len(l.list)-1] // filled in place, since a copy would stall on these narrow fields
		e.entity, e.previous, e.value, e.component, e.present = h, previous, int32(pending), uint8(c.Index), pending >= 0
		l.last[h.Index()] = uint32(len(l.list))
		at.Flags |= Edited
		s.Unsettled = true
	})
}

func (s *Store) editedValue(e *edit, at *Place, c *Component) unsafe.Pointer {
	switch {
	case !e.present:
		return nil
	case e.value < 0:
		return s.cell(at, c)
	}
	return c.At(c.pending.Base, int(e.value))
}

func (s *Store) addLater(h core.Handle, at *Place, c *Component) (dst unsafe.Pointer, added bool) {
	if at.Flags&Edited != 0 {
		if e := s.edits.find(h, c); e != nil {
			added, e.present = !e.present, true
			return s.editedValue(e, at, c), added
		}
	}
	if c.EntryFor(at).column >= 0 {
		return s.cell(at, c), false
	}
	i := c.pending.Len
	if i == c.pending.Cap {
		c.pending.Reserve(c.Type, i+1)
	}
	c.pending.Len++
	s.edits.touched.Add(c)
	s.newEdit(h, at, c, i)
	return c.At(c.pending.Base, i), true
}

func (s *Store) removeLater(h core.Handle, at *Place, c *Component) (removed bool) {
	if at.Flags&Edited != 0 {
		if e := s.edits.find(h, c); e != nil {
			removed, e.present = e.present, false
			return removed
		}
	}
	if removed = c.EntryFor(at).column >= 0; removed {
		s.newEdit(h, at, c, -1)
	}
	return removed
}

// Queue gives a later removal of c, which the entity has, its turn among the edits now.
func (s *Store) Queue(h core.Handle, c *Component) {
	if at := s.Slots.Get(h); c.EntryFor(at).Spare() == 0 {
		s.removeLater(h, at, c)
		s.addLater(h, at, c)
	}
}

// Possible lists, in the order of their names, the components that an entity may
// have: those of its table, and those that wait to be added. Find tells which
// it does have. The caller holds a loop open, and stops if the entity is freed.
func (s *Store) Possible(h core.Handle) iter.Seq[*Component] {
	return func(yield func(*Component) bool) {
		columns := s.Tables[s.Slots.Get(h).Table].ByName
		for c := (*Component)(nil); ; {
			next := s.nextEdited(h, c)
			if len(columns) > 0 && (next == nil || compareComponents(columns[0], next) <= 0) {
				next, columns = columns[0], columns[1:]
			}
			if c = next; c == nil || !yield(c) {
				return
			}
		}
	}
}

// nextEdited returns the first component by name that the entity has an edit of,
// and that comes later than after, if that is not nil.
func (s *Store) nextEdited(h core.Handle, after *Component) (next *Component) {
	if at := s.Slots.Get(h); at == nil || at.Flags&Edited == 0 {
		return nil
	}
	for i := s.edits.last[h.Index()]; i != 0; i = s.edits.list[i-1].previous {
		c := s.Components[s.edits.list[i-1].component]
		if (after == nil || compareComponents(c, after) > 0) && (next == nil || compareComponents(c, next) < 0) {
			next = c
		}
	}
	return next
}

func (s *Store) applyEdits() {
	l, done := &s.edits, 0
	defer func() {
		for _, e := range l.list[done:] { // left by a panic at a limit
			if at := s.Slots.Get(e.entity); at != nil {
				at.Flags &^= Edited
			}
		}
		for c := range s.Each(l.touched) {
			c.pending.SetLen(c.Type, 0)
		}
		l.list, l.touched = l.list[:0], Mask{}
	}()
	for ; done < len(l.list); done++ {
		e := &l.list[done]
		at := s.Slots.Get(e.entity)
		if at == nil {
			continue
		}
		if at.Flags &^= Edited; e.present == (e.value < 0) {
			continue // it was undone
		}
		c := s.Components[e.component]
		if s.Move(e.entity, at, c); e.present {
			c.CloneOne(c.At(c.EntryFor(at).Base, int(at.Row)), c.At(c.pending.Base, int(e.value)))
		}
	}
}
