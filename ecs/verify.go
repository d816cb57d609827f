package ecs

import "fmt"

// verify checks the whole storage when built with the tag respawn_debug, and is
// nothing otherwise. Every operation that changes the storage ends with it. A
// failure is a bug in this package, or a write to a chunk's slice of entities.
func (w *World) verify() {
	if debug {
		w.verifySometimes()
	}
}

// verifySometimes checks a small world every time, and a large one so seldom
// that the checks cost the same for each operation.
func (w *World) verifySometimes() {
	if w.sinceVerified += 512; w.sinceVerified < w.slots.Cap()+len(w.tables) {
		return
	}
	w.sinceVerified = 0
	if err := w.checkInvariants(); err != nil {
		panic("ecs: broken invariant: " + err.Error())
	}
}

func (w *World) checkInvariants() error {
	live, guests := make([]int, len(w.pools)), make([]int, len(w.tables))
	rows, unburied := make([]int, len(w.tables)), 0
	for i := range uint32(w.slots.Span()) {
		e := Entity{w.slots.Handle(i)}
		if e.IsZero() {
			if w.family.parents != nil && (w.family.parents[i] != 0 || w.family.children[i].Front() != 0) {
				return fmt.Errorf("the free ID %d has relatives", i)
			}
			continue
		}
		at := w.slots.At(i)
		t := w.tables[at.table]
		if at.flags&dying == 0 {
			live[at.pool]++
		} else {
			unburied++
		}
		if at.flags&guest != 0 {
			guests[at.table]++
		}
		if (at.flags&guest == 0) != (t.main == w.pools[at.pool].home) {
			return fmt.Errorf("%v has the wrong guest flag", e)
		}
		if at.flags&dying == 0 || t.main != t {
			if rows[at.table]++; int(at.row) >= t.rows.Len() || t.rows.Owners()[at.row] != e {
				return fmt.Errorf("%v does not own its row %d", e, at.row)
			}
		}
		if w.depth == 0 && at.flags&(edited|dying) != 0 {
			return fmt.Errorf("%v has flags %b outside a loop", e, at.flags)
		}
		if at.flags&kin != 0 && w.family.parents[i] != 0 && w.Parent(e).IsZero() {
			return fmt.Errorf("%v has outlived its parent", e)
		}
	}
	if unburied != w.unburied {
		return fmt.Errorf("%d are dying, but %d are counted", unburied, w.unburied)
	}
	if err := w.checkClaims(live); err != nil {
		return err
	}
	for i, t := range w.tables {
		if err := w.checkTable(t, rows[i], guests[i]); err != nil {
			return fmt.Errorf("table %d: %w", i, err)
		}
	}
	return nil
}

func (w *World) checkClaims(live []int) error {
	claimed := live[0]
	for i, p := range w.pools[1:] {
		claimed += p.made()
		// An evicting spawn holds places that have no entity yet.
		if counted := p.Stats().Live; counted < live[i+1] || counted > live[i+1] && !p.evicts {
			return fmt.Errorf("pool %q has %d live, but counts %d", p.name, live[i+1], counted)
		}
		aged := 0
		for id := p.ages.Front(); id != 0 && aged <= live[i+1]; id = w.ages[id].Next() {
			aged++
		}
		if p.evicts && aged != live[i+1] {
			return fmt.Errorf("pool %q has %d live, but %d in its eviction order", p.name, live[i+1], aged)
		}
	}
	if claimed != w.claimed || claimed >= w.slots.Cap() {
		return fmt.Errorf("%d IDs are claimed, %d counted and %d exist", claimed, w.claimed, w.slots.Cap()-1)
	}
	return nil
}

func (w *World) checkTable(t *table, rows, guests int) error {
	pooled := 0
	for _, p := range t.main.homes {
		pooled += p.made()
	}
	switch {
	case rows != t.rows.Len()-t.rows.Holes() || guests != t.guests || pooled != t.main.pooled:
		return fmt.Errorf("it has %d rows, %d guests and %d pooled, but counts %d, %d and %d", rows, guests, pooled, t.rows.Len()-t.rows.Holes(), t.guests, t.main.pooled)
	case t.rows.Cap() < pooled+guests && (w.depth == 0 || t.main != t):
		return fmt.Errorf("%d rows are claimed but %d exist", pooled+guests, t.rows.Cap())
	case w.depth == 0 && (t.rows.Holes() > 0 || t.main != t && rows > 0):
		return fmt.Errorf("it has %d holes or %d staged rows outside a loop", t.rows.Holes(), rows)
	}
	for _, c := range t.sized.other {
		for row := t.rows.Len(); c.pointers && !c.keeps && row < t.rows.Cap(); row++ {
			if !c.reflected(c.row(row)).IsZero() {
				return fmt.Errorf("the parked row %d still holds a %v", row, c.typ)
			}
		}
	}
	return nil
}
