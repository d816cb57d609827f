package table

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Change is several adds and removes, which take an entity to its last table in one move.
type Change struct {
	steps  []*Component // the losses, then the gains
	losses int
	values []Column // one row of the gains
	// via stands for them all in a move. It has edges and nothing else.
	via    Component
	routes []*route // by table index
}

// route is what a change does to the entities of one table.
type route struct {
	to           *Table
	write        Plan
	gained, lost Marks // of the spares
}

// Lose makes the change remove c. It comes before every Gain.
func (ch *Change) Lose(c *Component) { ch.steps, ch.losses = append(ch.steps, c), ch.losses+1 }

// Gain makes the change add or overwrite c, with clones of a value that it keeps.
func (ch *Change) Gain(c *Component, one unsafe.Pointer) {
	column := newColumn(c)
	column.Base = one
	ch.steps, ch.values = append(ch.steps, c), append(ch.values, column)
}

// Observed reports whether one of its components has observers.
func (ch *Change) Observed() bool {
	for _, c := range ch.steps {
		if c.observed {
			return true
		}
	}
	return false
}

// toggles lists the steps that change which columns an entity of t has.
func (ch *Change) toggles(t *Table) iter.Seq[*Component] {
	return func(yield func(*Component) bool) {
		for i, c := range ch.steps {
			if !t.Shape.Spares.Has(c) && t.Shape.Columns.Has(c) == (i < ch.losses) && !yield(c) {
				return
			}
		}
	}
}

func (ch *Change) shapeAfter(t *Table) Shape {
	shape := t.Shape
	for c := range ch.toggles(t) {
		shape.Columns.Toggle(c)
	}
	return shape
}

func (s *Store) routeOf(from *Table, ch *Change) (*route, error) {
	if int(from.Index) < len(ch.routes) && ch.routes[from.Index] != nil {
		return ch.routes[from.Index], nil
	}
	to, err := s.TableOf(ch.shapeAfter(from))
	if err != nil {
		return nil, err
	}
	r := &route{to: to, write: NewSpawnPlan(&to.Block, ch.values, Mask{}, 0)}
	for i, c := range ch.steps {
		if i < ch.losses {
			r.lost |= c.In[to.Index].Spare()
		} else {
			r.gained |= c.In[to.Index].Spare()
		}
	}
	ch.routes, ch.via.edges = value.Lengthen(ch.routes, len(s.Tables)), value.Lengthen(ch.via.edges, len(s.Tables))
	ch.routes[from.Index] = r
	ch.via.edges[from.Index] = &edge{from: from, to: to, plan: newMovePlan(&to.Block, &from.Block)}
	return r, nil
}

func (s *Store) mustRoute(from *Table, ch *Change) *route {
	r, err := s.routeOf(from, ch)
	mustBeWithinLimits(err)
	return r
}

// Apply changes a live entity. No loop is open. It panics at a limit, with nothing changed.
func (s *Store) Apply(h core.Handle, at *Place, ch *Change) {
	var r *route
	if int(at.Table) < len(ch.routes) {
		r = ch.routes[at.Table]
	}
	if r == nil {
		r = s.mustRoute(s.Tables[at.Table], ch)
	}
	if r.to.Index != at.Table {
		s.Move(h, at, &ch.via)
	}
	if r.gained|r.lost != 0 {
		s.SetMarks(at, at.Flags.Marks()&^r.gained|r.lost)
	}
	r.write.Run(int(at.Row), 0)
}

// ApplyAll is Apply for every row of a match.
func (s *Store) ApplyAll(m *Match, ch *Change) {
	// A row that has moved may be met again, to no effect.
	for i := 0; i < len(m.Views); i++ {
		v := m.Views[i]
		from, end := v.nextRun(0)
		if from == end {
			continue
		}
		r := s.mustRoute(v.Table, ch)
		if r.to != v.Table {
			_, first := s.moveAll(&v, &ch.via)
			s.writeRows(ch, r, first, r.to.Rows.Len())
			continue
		}
		for ; from < end; from, end = v.nextRun(end) {
			s.writeRows(ch, r, from, end)
		}
	}
}

// writeRows finishes the change of some rows that are at the end of their route.
func (s *Store) writeRows(ch *Change, r *route, from, end int) {
	for _, c := range ch.steps[:ch.losses] {
		mark := c.In[r.to.Index].Spare()
		s.setSpares(r.to, from, end, mark, mark)
	}
	for _, c := range ch.values {
		entry := r.to.entry(c.Component)
		c.Fill(c.At(entry.Base, from), c.Base, end-from)
		s.setSpares(r.to, from, end, entry.Spare(), 0)
	}
}

// ReserveChange is Reserve for a change. It also readies the way home from
// each table that has room reserved for the pool, if the change leads there.
func (s *Store) ReserveChange(pool uint16, ch *Change, n int) error {
	home := s.Homes[pool]
	for _, t := range slices.Clone(s.Tables) {
		if t == home.Table || t.reservedFor&home.bit != 0 && ch.shapeAfter(t) == home.Table.Shape {
			if err := s.reserveRoute(t, home, ch, n); err != nil {
				return err
			}
		}
	}
	for _, c := range ch.steps {
		if !home.Table.Shape.Spares.Has(c) {
			s.edits.reserve(c, n, s.Slots.Cap())
		}
	}
	return nil
}

// reserveRoute covers loops too, at whose end one entity after another takes the steps singly.
func (s *Store) reserveRoute(from *Table, home Home, ch *Change, n int) error {
	r, err := s.routeOf(from, ch)
	if err != nil {
		return err
	}
	at := from
	for c := range ch.toggles(from) {
		way, err := s.edgeOf(at, c)
		if err != nil {
			return err
		}
		guests := 1
		if at = way.to; at == r.to {
			guests = n
		}
		if at != home.Table {
			if err := s.expect(at, home, guests); err != nil {
				return err
			}
		}
	}
	return nil
}

// expect makes room in t for n guests from a home.
func (s *Store) expect(t *Table, home Home, n int) error {
	if err := t.CheckRoom(n); err != nil {
		return err
	}
	t.reservedFor |= home.bit
	t.expected = min(t.expected+n, t.Limit)
	s.Warm(t)
	return nil
}
