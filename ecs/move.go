package ecs

import "fmt"

// edge is the move from one table to the one with a component more or less.
type edge struct {
	to   *table
	plan plan
}

func (w *World) newEdge(from *table, c *component) *edge {
	m := from.mask
	m.toggle(c)
	to := must(w.tableOf(m))
	c.edges = append(c.edges, make([]*edge, len(w.tables)-len(c.edges))...)
	c.edges[from.index] = &edge{to, newPlan(to, from.columns, mask{})}
	return c.edges[from.index]
}

// move adds c to e, leaving its cell for the caller to write, or removes it. No
// loop is open.
func (w *World) move(e Entity, at *place, c *component) {
	from := w.tables[at.table]
	var ed *edge
	if int(at.table) < len(c.edges) {
		ed = c.edges[at.table]
	}
	if ed == nil {
		ed = w.newEdge(from, c)
	}
	to, wasGuest := ed.to, at.flags&guest != 0
	if to == w.pools[at.pool].home {
		at.flags &^= guest
	} else {
		if to.pooled+to.guests >= to.rows.Cap() {
			w.growForGuest(to)
		}
		to.guests++
		at.flags |= guest
	}
	if wasGuest {
		from.guests--
	}
	oldRow, row := int(at.row), to.rows.Take(e)
	p := &ed.plan
	if len(p.other) == 0 {
		transfer[[8]byte](p.of8, row, oldRow)
		transfer[[16]byte](p.of16, row, oldRow)
		transfer[[4]byte](p.of4, row, oldRow)
	} else {
		p.run(row, oldRow)
	}
	last, moved := from.rows.Release(oldRow)
	w.slots.At(moved.handle.Index()).row = uint32(oldRow)
	at.table, at.row = to.index, uint32(row)
	shift[[8]byte](from.sized.of8, oldRow, last)
	shift[[16]byte](from.sized.of16, oldRow, last)
	shift[[4]byte](from.sized.of4, oldRow, last)
	if len(from.sized.other) > 0 {
		from.shiftOther(oldRow, last)
	}
	w.verify()
}

func (w *World) growForGuest(t *table) {
	must(t, t.checkRowLimit(1))
	t.guests++
	w.grow(t)
	t.guests--
}

func (w *World) reserveMoves(p *Pool, c *component, n int) error {
	if p.world != w {
		return fmt.Errorf("ecs: Reserve: pool %q belongs to another world", p.name)
	}
	if err := w.checkOutsideLoop("Reserve"); err != nil || n <= 0 {
		return err
	}
	m := p.home.mask
	m.toggle(c)
	to, err := w.tableOf(m)
	if err == nil {
		err = to.checkRowLimit(n)
	}
	if err != nil {
		return err
	}
	w.newEdge(p.home, c)
	w.newEdge(to, c)
	to.expected = min(to.expected+n, to.limit)
	w.grow(to)
	w.reserveEdits(c, n)
	return nil
}
