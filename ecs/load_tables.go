package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
)

func (l *loader) loadTables() error {
	if len(l.file.Tables) > MaxArchetypes {
		return fault.Limit("the save has %d archetypes, past the limit of %d", len(l.file.Tables), MaxArchetypes)
	}
	rows := 0
	for _, saved := range l.file.Tables {
		if len(saved.Rows.Bytes) == 0 || len(saved.Rows.Bytes)%8 != 0 {
			return fault.Corrupt("a table's list of rows has %d bytes", len(saved.Rows.Bytes))
		}
		rows += len(saved.Rows.Bytes) / 8
	}
	if rows != l.snapshot.slots.Len() {
		return fault.Corrupt("it has %d live IDs but %d rows", l.snapshot.slots.Len(), rows)
	}
	l.snapshot.tables = make([]table.State, len(l.world.store.Tables))
	for _, saved := range l.file.Tables {
		if err := l.loadTable(saved); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadTable(saved savefile.Table) error {
	var shape table.Shape
	byComponent := map[*table.Component]savefile.Values{}
	for _, values := range saved.Columns {
		k, err := l.names.find(values.Type)
		if err != nil {
			return err
		}
		c, err := l.world.types.asComponent(k)
		if err != nil {
			return err
		}
		if shape.Columns.Has(c.Component) {
			return fault.Corrupt("a table has two columns of %q", values.Type)
		}
		shape.Columns.Add(c.Component)
		byComponent[c.Component] = values
	}
	t, err := l.world.store.TableOf(shape)
	if err != nil {
		return err
	}
	l.snapshot.tables = value.Lengthen(l.snapshot.tables, int(t.Index)+1)
	state, n := &l.snapshot.tables[t.Index], len(saved.Rows.Bytes)/8
	if len(state.Owners) > 0 {
		return fault.Corrupt("two tables have the same components")
	}
	if n > t.Limit {
		return fault.Limit("a table has %d rows, past the limit of %d for its components", n, t.Limit)
	}
	state.Owners, state.Columns = make([]pools.Handle, 0, n), make([]value.Array, len(t.Columns))
	if err := l.loadRows(t, saved.Rows.Bytes, state); err != nil {
		return err
	}
	for i, c := range t.Columns {
		var k *knownType
		if k, state.Columns[i], err = l.values(byComponent[c.Component], n); err != nil {
			return err
		}
		if byComponent[c.Component].Tag && !k.unsaved {
			state.Columns[i].SetLen(c.Type, n) // any fields that it has gained are zero
		} else if state.Columns[i].Len == 0 {
			state.Columns[i] = l.defaults(c.Component, state.Owners)
		}
	}
	return nil
}

func (l *loader) loadRows(t *table.Table, rows savefile.Words, state *table.State) error {
	for row := range rows.Len() / 2 {
		id, pool := rows.At(2*row), rows.At(2*row+1)
		h := l.snapshot.slots.Handle(id)
		if h == 0 || l.placed[id] {
			return fault.Corrupt("ID %d is dead but has a row, or has two", id)
		}
		if pool >= uint32(len(l.pools)) {
			return fault.Corrupt("ID %d is in pool %d of %d", id, pool, len(l.pools)-1)
		}
		p := l.pools[pool]
		*l.snapshot.slots.At(id), l.placed[id] = l.world.store.Append(state, t, h, p.index, 0), true
		l.live[p.index]++
	}
	return nil
}

// defaults stands in for a column that was not saved.
func (l *loader) defaults(c *table.Component, owners []pools.Handle) (values value.Array) {
	values.SetLen(c.Type, len(owners))
	for row := 0; c.Size > 0 && row < len(owners); row++ {
		prefab := l.world.pools[l.snapshot.slots.Get(owners[row]).Pool].prefab
		if i := slices.IndexFunc(prefab, func(v table.Column) bool { return v.Component == c }); i >= 0 {
			c.Clone(c.At(values.Base, row), prefab[i].Base, 1)
		}
	}
	return values
}
