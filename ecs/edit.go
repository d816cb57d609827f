package ecs

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/pools"
)

// edit is one entity's add or remove of one component, waiting for the loop's
// end. The entity keeps its row meanwhile. An entity's edits form a chain, which
// counts only while it has the edited flag.
type edit struct {
	entity    Entity
	component *component
	previous  uint32 // 1 + the index of the entity's edit before this one
	value     int    // its index in component.pending, or -1 if the row has the cell
	state     editState
	unheard   hooks // while it is leaving, the observers that have yet to run
}

type editState uint8

const (
	absent editState = iota
	present
	leaving // readable while the observers of its removal run
)

func (w *World) editOf(e Entity, c *component) *edit {
	if w.slots.At(e.handle.Index()).flags&edited != 0 {
		for i := w.lastEdit[e.Index()]; i != 0; i = w.edits[i-1].previous {
			if w.edits[i-1].component == c {
				return &w.edits[i-1]
			}
		}
	}
	return nil
}

func (w *World) startEdits() {
	if w.lastEdit == nil {
		w.lastEdit = make([]uint32, w.slots.Cap())
	}
}

// reserveEdits makes room for n more edits of c in one loop. None is pending.
func (w *World) reserveEdits(c *component, n int) {
	w.startEdits()
	w.edits = make([]edit, 0, min(cap(w.edits)+n, pools.MaxSize))
	c.pending.setLen(c.valueType, min(c.pending.cap+n, c.maxCount()))
	c.pending.setLen(c.valueType, 0)
}

func (w *World) newEdit(e Entity, at *place, c *component) *edit {
	w.startEdits()
	ed := edit{entity: e, component: c, value: -1}
	if at.flags&edited != 0 {
		ed.previous = w.lastEdit[e.Index()]
	}
	if c.bases[at.table] == nil {
		ed.value = c.pending.len
		c.pending.setLen(c.valueType, ed.value+1)
	}
	w.edits = append(w.edits, ed)
	w.lastEdit[e.Index()] = uint32(len(w.edits))
	at.flags |= edited
	w.unsettled = true
	return &w.edits[len(w.edits)-1]
}

func (ed *edit) cell(at *place) unsafe.Pointer {
	c := ed.component
	if ed.value < 0 {
		return c.cellAt(at)
	}
	return c.at(c.pending.base, ed.value)
}

// findEdited returns the cell of c for e as its edits, if any, leave it, or nil.
func (w *World) findEdited(e Entity, at *place, c *component) unsafe.Pointer {
	switch ed := w.editOf(e, c); {
	case ed == nil:
		return c.cellAt(at)
	case ed.state == absent:
		return nil
	default:
		return ed.cell(at)
	}
}

func (w *World) includeLater(e Entity, at *place, c *component) (dst unsafe.Pointer, added bool) {
	w.mustBeThawed()
	if at.flags&dying != 0 {
		return nil, false
	}
	ed := w.editOf(e, c)
	if ed == nil {
		if dst = c.cellAt(at); dst != nil {
			return dst, false
		}
		ed = w.newEdit(e, at, c)
	}
	if len(ed.unheard) > 0 { // they hear of the removal before it is undone
		w.announceRemoval(e, c)
		return w.include(e, c)
	}
	added, ed.state = ed.state != present, present
	return ed.cell(at), added
}

func (w *World) excludeLater(e Entity, at *place, c *component) bool {
	w.mustBeThawed()
	ed := w.editOf(e, c)
	if at.flags&dying != 0 || ed == nil && c.bases[at.table] == nil || ed != nil && ed.state != present {
		return false
	}
	if ed == nil {
		ed = w.newEdit(e, at, c)
	}
	if len(c.onRemove) == 0 {
		ed.state = absent
		return true
	}
	ed.state, ed.unheard = leaving, c.onRemove
	p := w.pools[at.pool]
	defer p.leaveHook(p.enterHook())
	defer func() {
		// An observer may have set it again, or killed the entity.
		if w.slots.Get(e.handle) != nil && w.editOf(e, c).state == leaving {
			ed := w.editOf(e, c)
			ed.state, ed.unheard = absent, nil
		}
	}()
	w.announceRemoval(e, c)
	return true
}

// announceRemoval runs the observers that have not yet heard. One of them may
// kill e or set c again, which first calls this for the rest.
func (w *World) announceRemoval(e Entity, c *component) {
	for w.slots.Get(e.handle) != nil && len(w.editOf(e, c).unheard) > 0 {
		ed := w.editOf(e, c)
		next := ed.unheard[:1]
		ed.unheard = ed.unheard[1:]
		next.run(e)
	}
}

func (w *World) applyEdits() {
	edits := w.edits
	w.edits = w.edits[:0]
	// All flags go first, so that a panic at a limit leaves no chain behind.
	for _, ed := range edits {
		if at := w.slots.Get(ed.entity.handle); at != nil {
			at.flags &^= edited
		}
	}
	for _, ed := range edits {
		c, at := ed.component, w.slots.Get(ed.entity.handle)
		if at == nil || (ed.state == present) == (ed.value < 0) {
			continue
		}
		w.move(ed.entity, at, c)
		if ed.state == present {
			c.clone(c.cellAt(at), ed.cell(at), 1)
		}
	}
	for _, ed := range edits {
		ed.component.pending.setLen(ed.component.valueType, 0)
	}
}
