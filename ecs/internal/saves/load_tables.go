package saves

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

func (l *loader) loadTables() error {
	if len(l.file.Tables) > table.MaxTables {
		return fault.Limit("the save has %d archetypes, past the limit of %d", len(l.file.Tables), table.MaxTables)
	}
	rows := 0
	for _, saved := range l.file.Tables {
		if len(saved.Rows.Bytes) == 0 || len(saved.Rows.Bytes)%8 != 0 {
			return fault.Corrupt("a table's list of rows has %d bytes", len(saved.Rows.Bytes))
		}
		rows += len(saved.Rows.Bytes) / 8
	}
	if rows != l.state.Slots.Len() {
		return fault.Corrupt("it has %d live IDs but %d rows", l.state.Slots.Len(), rows)
	}
	tables, shapes := make([]savedTable, len(l.file.Tables)), map[table.Shape]bool{}
	for i := range tables {
		t := &tables[i]
		if err := l.readColumns(t, &l.file.Tables[i]); err != nil {
			return err
		}
		if shapes[t.shape] && t.shape.Spares == (table.Mask{}) && !t.skipped {
			return fault.Corrupt("two tables have the same components")
		}
		shapes[t.shape] = !t.skipped
		if err := l.placeRows(t); err != nil {
			return err
		}
	}
	if err := l.makeColumns(); err != nil {
		return err
	}
	for i := range tables {
		for _, c := range tables[i].columns {
			if err := l.loadColumn(&tables[i], c); err != nil {
				return err
			}
		}
	}
	return nil
}

// savedTable is a table of the file. Its rows may go to several of the world's,
// since each takes the spares that its pool has here, whatever it had there.
type savedTable struct {
	rows     savefile.Words
	disabled savefile.Bits // empty if no row is
	shape    table.Shape
	columns  []savedColumn
	spares   []savedColumn // those of the columns
	skipped  bool          // a spare that no row has is left out of the above
}

type savedColumn struct {
	*table.Component
	values  savefile.Values
	present savefile.Bits // empty if every row has one
	rows    []int32       // those that present has
}

func (t *savedTable) len() int { return t.rows.Len() / 2 }

func (l *loader) readColumns(t *savedTable, saved *savefile.Table) error {
	t.rows, t.disabled = saved.Rows.Bytes, saved.Disabled.Bytes
	if len(t.disabled) > 0 && len(t.disabled) != (t.len()+7)/8 {
		return fault.Corrupt("a table's list of disabled rows does not fit it")
	}
	for _, column := range saved.Columns {
		c := savedColumn{values: column.Values, present: column.Present.Bytes}
		spare, n := len(c.present) > 0, t.len()
		if spare {
			if len(c.present) != (n+7)/8 || len(t.spares) == table.MaxSpares {
				return fault.Corrupt("the spare %q does not fit its table", column.Type)
			}
			for row := range n {
				if c.present.Has(row) {
					c.rows = append(c.rows, int32(row))
				}
			}
			n = len(c.rows)
		}
		k, err := l.names.findType(column.Type)
		if err != nil && n == 0 {
			t.skipped = true
			continue
		}
		if err == nil && !column.Omitted && !k.Unsaved {
			err = checkCount(k, column.Values, n)
		}
		if err == nil {
			c.Component, err = l.world.AsComponent(k)
		}
		if err != nil {
			return err
		}
		if t.shape.Columns.Has(c.Component) {
			return fault.Corrupt("a table has two columns of %q", column.Type)
		}
		t.shape.Columns.Add(c.Component)
		if t.columns = append(t.columns, c); spare {
			t.shape.Spares.Add(c.Component)
			t.spares = append(t.spares, c)
		}
	}
	return nil
}

// route is the table that some rows go to, and their marks there.
type route struct {
	table *table.Table
	marks table.Marks
}

func (l *loader) placeRows(t *savedTable) error {
	type kind struct {
		pool   *Pool
		absent uint16 // a bit for each of t.spares
	}
	routes, last, to := map[kind]route{}, kind{}, route{}
	for row := range t.len() {
		id, pool := t.rows.At(2*row), t.rows.At(2*row+1)
		h := l.state.Slots.Handle(id)
		if h == 0 || l.placed[id] {
			return fault.Corrupt("ID %d is dead but has a row, or has two", id)
		}
		if pool >= uint32(len(l.pools)) {
			return fault.Corrupt("ID %d is in pool %d of %d", id, pool, len(l.pools)-1)
		}
		k := kind{pool: l.pools[pool]}
		for i := range t.spares {
			if !t.spares[i].present.Has(row) {
				k.absent |= 1 << i
			}
		}
		if k != last {
			if last, to = k, routes[k]; to.table == nil {
				var err error
				if to, err = l.route(t, k.pool, k.absent); err != nil {
					return err
				}
				routes[k] = to
			}
		}
		state, marks := &l.state.Tables[to.table.Index], to.marks
		if len(t.disabled) > 0 && t.disabled.Has(row) {
			marks |= table.Disabled
		}
		*l.state.Slots.At(id), l.placed[id] = l.world.Store.Append(state, to.table, h, k.pool.Index, marks), true
		l.live[k.pool.Index]++
	}
	return nil
}

func (l *loader) route(t *savedTable, p *Pool, absent uint16) (route, error) {
	present, spares := t.shape.Columns, t.shape.Spares
	for i, c := range t.spares {
		if absent>>i&1 != 0 {
			present.Toggle(c.Component)
		}
	}
	if p.Home != nil {
		spares = p.Home.Shape.Spares
	}
	to, err := l.world.Store.TableOf(table.Shape{Columns: present.Or(spares), Spares: spares})
	if err != nil {
		return route{}, err
	}
	l.state.Tables = value.Lengthen(l.state.Tables, len(l.world.Store.Tables))
	return route{to, to.MarksFor(present)}, nil
}

// makeColumns gives each table of the state zero values for its rows.
func (l *loader) makeColumns() error {
	l.state.Tables = value.Lengthen(l.state.Tables, len(l.world.Store.Tables))
	for i, t := range l.world.Store.Tables {
		state := &l.state.Tables[i]
		n := len(state.Owners)
		if n > t.Limit {
			return fault.Limit("a table has %d rows, past the limit of %d for its components", n, t.Limit)
		}
		for j := 0; n > 0 && j < len(t.Columns); j++ {
			state.Columns = append(state.Columns, value.Array{Base: t.Columns[j].Alloc(n), Len: n, Cap: n})
		}
	}
	return nil
}

func (l *loader) loadColumn(t *savedTable, c savedColumn) error {
	n := t.len()
	place := func(i int) *table.Place { return l.state.Slots.At(t.rows.At(2 * i)) }
	if len(c.present) > 0 {
		n = len(c.rows)
		place = func(i int) *table.Place { return l.state.Slots.At(t.rows.At(2 * int(c.rows[i]))) }
	}
	cell := func(i int) unsafe.Pointer {
		at := place(i)
		return l.state.Tables[at.Table].Cell(at, c.Component)
	}
	fromPrefab := func(take func(dst, src unsafe.Pointer)) {
		for i := range n {
			if src := l.world.Pools[place(i).Pool].prefabValue(c.Component); src != nil {
				take(cell(i), src)
			}
		}
	}
	switch {
	case c.Size == 0:
	case c.Unsaved || c.values.Omitted && !c.values.Tag:
		fromPrefab(c.CloneOne)
		return nil
	}
	if !c.values.Omitted && !c.Unsaved { // otherwise it was a tag, and any fields that it has gained are zero
		if err := l.decoder.Decode(c.Layout, c.values.Type, c.values.Data.Bytes, n, cell); err != nil {
			return err
		}
	}
	if c.Layout.HasShared {
		fromPrefab(c.TakeShared)
	}
	return nil
}
