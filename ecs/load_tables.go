package ecs

import (
	"fmt"
	"slices"
)

func (l *loader) loadTables() error {
	if len(l.saved.Tables) > MaxArchetypes {
		return fmt.Errorf("the save has %d archetypes, past the limit of %d", len(l.saved.Tables), MaxArchetypes)
	}
	rows := 0
	for _, saved := range l.saved.Tables {
		if len(saved.Rows.bytes) == 0 || len(saved.Rows.bytes)%8 != 0 {
			return corrupt("a table's list of rows has %d bytes", len(saved.Rows.bytes))
		}
		rows += len(saved.Rows.bytes) / 8
	}
	if rows != l.snapshot.slots.Len() {
		return corrupt("it has %d live IDs but %d rows", l.snapshot.slots.Len(), rows)
	}
	for _, saved := range l.saved.Tables {
		if err := l.loadTable(saved); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadTable(saved savedTable) error {
	var m mask
	byComponent := map[*component]savedValues{}
	for _, values := range saved.Columns {
		v, err := l.names.find(values.Type)
		if err != nil {
			return err
		}
		c, err := l.world.register(v)
		if err != nil {
			return err
		}
		if m.has(c) {
			return corrupt("a table has two columns of %q", values.Type)
		}
		m.add(c)
		byComponent[c] = values
	}
	t, err := l.world.tableOf(m)
	if err != nil {
		return err
	}
	if l.tables[t] != nil {
		return corrupt("two tables have the same components")
	}
	n := len(saved.Rows.bytes) / 8
	if n > t.limit {
		return fmt.Errorf("a table has %d rows, past the limit of %d for its components", n, t.limit)
	}
	state := &tableState{owners: make([]Entity, n), columns: make([]buffer, len(t.columns))}
	l.tables[t] = state
	if err := l.loadRows(t, saved.Rows.bytes, state); err != nil {
		return err
	}
	for i, c := range t.columns {
		if _, state.columns[i], err = l.values(byComponent[c.component], n); err != nil {
			return err
		}
		if byComponent[c.component].Tag && !c.unsaved {
			state.columns[i].setLen(c.valueType, n) // any fields that it has gained are zero
		} else if state.columns[i].len == 0 {
			state.columns[i] = l.defaults(c.component, state.owners)
		}
	}
	return nil
}

func (l *loader) loadRows(t *table, rows words, state *tableState) error {
	for row := range state.owners {
		id, pool := rows.at(2*row), rows.at(2*row+1)
		e, at := l.entity(id)
		if at == nil || l.placed[id] {
			return corrupt("ID %d is dead but has a row, or has two", id)
		}
		if pool >= uint32(len(l.pools)) {
			return corrupt("ID %d is in pool %d of %d", id, pool, len(l.pools)-1)
		}
		p := l.pools[pool]
		*at = place{row: uint32(row), table: t.index, pool: p.index}
		if p.home != t {
			at.flags = guest
			state.guests++
		}
		state.owners[row], l.placed[id] = e, true
		l.live[p.index]++
	}
	return nil
}

// defaults stands in for a column that was not saved.
func (l *loader) defaults(c *component, owners []Entity) (values buffer) {
	values.setLen(c.valueType, len(owners))
	for row := 0; c.size > 0 && row < len(owners); row++ {
		prefab := l.world.pools[l.snapshot.slots.Get(owners[row].handle).pool].prefab
		if i := slices.IndexFunc(prefab, func(v column) bool { return v.component == c }); i >= 0 {
			c.clone(c.at(values.base, row), prefab[i].base, 1)
		}
	}
	return values
}

// values decodes n values. It returns none if the save omits them, or if this
// world does not save the type.
func (l *loader) values(saved savedValues, n int) (v *valueType, values buffer, err error) {
	if v, err = l.names.find(saved.Type); err != nil || saved.Omitted || v.unsaved {
		return v, values, err
	}
	if n < 0 || n > len(saved.Values.bytes) || n > v.maxCount() {
		return v, values, corrupt("%d values of %q are claimed in %d bytes", n, saved.Type, len(saved.Values.bytes))
	}
	path := v.typ.String()
	walk, err := l.shapes.check(v.typ, path)
	if err != nil {
		return v, values, err
	}
	values = buffer{v.alloc(n), n, n}
	rest, mode := saved.Values.bytes, valueDecoding()
	for i := range n {
		if len(rest) == 0 {
			return v, values, corrupt("it has %d values of %q, not %d", i, saved.Type, n)
		}
		value := v.reflected(v.at(values.base, i))
		if rest, err = mode.UnmarshalFirst(rest, value.Addr().Interface()); err != nil {
			return v, values, fmt.Errorf("a saved %q does not fit %s: %w", saved.Type, path, err)
		}
		if walk {
			if err := l.walk(value, path, 0); err != nil {
				return v, values, err
			}
		}
	}
	if len(rest) > 0 {
		return v, values, corrupt("it has more than the %d values of %q that it claims", n, saved.Type)
	}
	return v, values, nil
}
