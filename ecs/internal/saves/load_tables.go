package saves

import (
	"iter"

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
		l.fillGained(&tables[i])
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
	skipped  bool          // an unknown column that is local, or that no row has, is left out of the above
	runs     []savedRun
}

type savedColumn struct {
	*table.Component
	values  savefile.Values
	present savefile.Bits // empty if every row has one
	count   int           // of the rows that have one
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
			n = c.present.Count(n)
		}
		c.count = n
		k, err := l.names.findType(column.Type)
		if err != nil && (n == 0 || column.Local) {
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

// runsOf lists where the values of a column go, each run with its pool's value as the model.
func (l *loader) runsOf(t *savedTable, c *table.Component, wanted func(*route) bool) iter.Seq[savefile.Run] {
	return func(yield func(savefile.Run) bool) {
		for _, run := range t.runs {
			if to := run.route; wanted(to) {
				column := l.state.Tables[to.table.Index].Columns[c.In[to.table.Index].Column()]
				if !yield(savefile.Run{First: c.At(column.Base, int(run.first)), Len: int(run.len), Model: to.pool.prefabValue(c)}) {
					return
				}
			}
		}
	}
}

func fillFromModels(c *table.Component, runs iter.Seq[savefile.Run]) {
	for run := range runs {
		if run.Model != nil {
			c.Fill(run.First, run.Model, run.Len)
		}
	}
}

func (l *loader) loadColumn(t *savedTable, c savedColumn) error {
	runs := l.runsOf(t, c.Component, func(to *route) bool { return to.saved.Has(c.Component) })
	if c.Unsaved || c.values.Omitted { // or it was a tag, and all of its fields are new
		fillFromModels(c.Component, runs)
		return nil
	}
	if err := l.decoder.Decode(c.Layout, c.values, c.count, runs); err != nil || !c.Layout.HasShared {
		return err
	}
	for run := range runs {
		for i := 0; run.Model != nil && i < run.Len; i++ {
			c.TakeShared(c.At(run.First, i), run.Model)
		}
	}
	return nil
}

// fillGained gives rows the components that their prefabs have gained.
func (l *loader) fillGained(t *savedTable) {
	var gained table.Mask
	for _, run := range t.runs {
		gained = gained.Or(run.route.gained)
	}
	for c := range l.world.Store.Each(gained) {
		fillFromModels(c, l.runsOf(t, c, func(to *route) bool { return to.gained.Has(c) }))
	}
}
