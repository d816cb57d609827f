package table

import (
	"cmp"
	"slices"
	"unsafe"
)

// Sorter puts rows in order, and keeps its memory for the next time.
type Sorter struct {
	// rows is first the rows in their new order, and then the cycles that take them there.
	rows []uint32
	from []uint32 // by row: the one that is to take its place
}

// lastOfCycle is added to a row in Sorter.rows.
const lastOfCycle = 1 << 31

// Plan works out a stable order for the rows of a view that have c, among the
// places that they hold, and reports whether any must move. It changes no table.
func (o *Sorter) Plan(v View, c *Component, compare func(a, b unsafe.Pointer) int) bool {
	t := v.Table
	entry := t.entry(c)
	if entry.column < 0 {
		return false
	}
	if n := t.Rows.Cap(); n > cap(o.rows) {
		o.rows, o.from = make([]uint32, 0, n), make([]uint32, n)
	}
	rows := o.rows[:0]
	for row, end := v.nextRun(0); row < end; row, end = v.nextRun(end) {
		for ; row < end; row++ {
			if entry.Spare() == 0 || t.Marks[row]&entry.Spare() == 0 {
				rows = append(rows, uint32(row))
			}
		}
	}
	byValue := func(a, b uint32) int {
		if order := compare(c.At(entry.Base, int(a)), c.At(entry.Base, int(b))); order != 0 {
			return order
		}
		return cmp.Compare(a, b)
	}
	if slices.IsSortedFunc(rows, byValue) {
		return false
	}
	const stays = lastOfCycle
	from := o.from[:t.Rows.Len()]
	for row := range from {
		from[row] = stays
	}
	for _, row := range rows {
		from[row] = 0
	}
	slices.SortFunc(rows, byValue)
	for row := range from {
		if from[row] == stays {
			from[row] = uint32(row)
		} else {
			from[row], rows = rows[0], rows[1:]
		}
	}
	o.listCycles(from)
	return true
}

// listCycles uses up from.
func (o *Sorter) listCycles(from []uint32) {
	o.rows = o.rows[:0]
	for first := range uint32(len(from)) {
		if from[first] == first {
			continue
		}
		for row := first; from[row] != row; {
			o.rows = append(o.rows, row)
			next := from[row]
			from[row], row = row, next
		}
		o.rows[len(o.rows)-1] |= lastOfCycle
	}
}

// Reorder carries out the last plan, which was for t. No loop is open. scratch
// returns a zero value of a component, and gets it back so.
func (s *Store) Reorder(t *Table, o *Sorter, scratch func(*Component) unsafe.Pointer) {
	for i := range t.Columns {
		c := &t.Columns[i]
		held := scratch(c.Component)
		o.rotate(func(row int) { c.assignOne(held, c.Row(row)) },
			func(to, from int) { c.assignOne(c.Row(to), c.Row(from)) },
			func(row int) { c.assignOne(c.Row(row), held) })
		c.Zero(held, 1)
	}
	owners := t.Rows.Owners()
	rotateSlice(o, owners)
	if t.Marks != nil {
		rotateSlice(o, t.Marks)
		t.version++
	}
	for _, row := range o.rows {
		row &^= lastOfCycle
		s.Slots.At(owners[row].Index()).Row = row
	}
}

// assignOne copies a value and shares its buffers.
func (c *Column) assignOne(dst, src unsafe.Pointer) {
	if c.rawSize != 0 {
		copyRaw(dst, src, c.rawSize)
	} else {
		c.Assign(dst, src, 1)
	}
}

// rotate holds the first row of each cycle, shifts the others up, and puts it last.
func (o *Sorter) rotate(hold func(row int), shift func(to, from int), put func(row int)) {
	for i := 0; i < len(o.rows); i++ {
		hold(int(o.rows[i]))
		for ; o.rows[i]&lastOfCycle == 0; i++ {
			shift(int(o.rows[i]), int(o.rows[i+1]&^lastOfCycle))
		}
		put(int(o.rows[i] &^ lastOfCycle))
	}
}

func rotateSlice[T any](o *Sorter, list []T) {
	var held T
	o.rotate(func(row int) { held = list[row] }, func(to, from int) { list[to] = list[from] }, func(row int) { list[row] = held })
}
