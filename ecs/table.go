package ecs

import (
	"fmt"
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

// table holds the rows of one set of components. Each archetype has two: the
// main one, in Arche, which queries walk, and its stage, which takes the spawns
// made inside a loop so that nothing in the main one has to move.
type table struct {
	rows    pools.Rows[Entity]
	sized   bySize[*column]
	index   uint32
	columns []column // in the order of compareComponents
	mask    mask

	// Outside a loop a main table has at least pooled+guests rows. Its stage
	// always has the main table's pooled and its own guests.
	pooled   int // the live and idle of the pools in homes, wherever the live are now
	guests   int // rows held by entities that have the guest flag
	expected int // guests that Accessor.Reserve has made room for
	limit    int // the most rows that pools.MaxBytes allows

	main, stage *table // a main table is its own main
	homes       []*Pool
	observed    bool // one of its components has an observer
	keeps       bool // one of its components has CopyFrom
	dirty       bool // it is in World.dirty
	archetype   archetype
}

const minRows = 16

func (w *World) tableOf(m mask) (*table, error) {
	if t := w.byMask[m]; t != nil {
		return t, nil
	}
	if len(w.byMask) == MaxArchetypes {
		return nil, fmt.Errorf("ecs: past the limit of %d archetypes in a world; use fields in place of some tags", MaxArchetypes)
	}
	var components []*component
	for _, c := range w.components {
		if m.has(c) {
			components = append(components, c)
		}
	}
	slices.SortFunc(components, compareComponents)
	t := w.newTable(m, components)
	t.stage = w.newTable(m, components)
	t.main, t.stage.main = t, t
	t.observe()
	w.byMask[m] = t
	w.dirty = slices.Grow(w.dirty, len(w.byMask))
	if w.depth == 0 {
		w.publish()
	} else {
		w.unsettled = true
	}
	return t, nil
}

func (w *World) newTable(m mask, components []*component) *table {
	t := &table{index: uint32(len(w.tables)), mask: m, limit: rowLimit(components), columns: make([]column, len(components))}
	for i, c := range components {
		t.columns[i] = newColumn(c)
		t.sized.add(&t.columns[i], &t.columns[i])
		t.keeps = t.keeps || c.keeps
	}
	w.tables = append(w.tables, t)
	for _, c := range w.components {
		c.bases = append(c.bases, nil)
	}
	return t
}

func rowLimit(components []*component) int {
	limit := pools.MaxSize
	for _, c := range components {
		limit = min(limit, c.maxCount())
	}
	return limit
}

// bytesToReserve is about what one more idle entity takes: a row, a staged row
// and an ID.
func (t *table) bytesToReserve() int64 {
	n := int64(64)
	for _, c := range t.columns {
		n += 2 * int64(c.size)
	}
	return n
}

func (t *table) column(c *component) *column {
	return &t.columns[slices.IndexFunc(t.columns, func(col column) bool { return col.component == c })]
}

func (t *table) observe() {
	t.observed = slices.ContainsFunc(t.columns, func(c column) bool { return len(c.onAdd)+len(c.onRemove) > 0 })
	t.stage.observed = t.observed
}

// claimed is the rows that a main table needs once the loops have ended.
func (t *table) claimed() int { return t.pooled + t.guests + t.stage.guests }

func (t *table) checkRowLimit(more int) error {
	if more > t.limit-t.claimed() {
		return fmt.Errorf("ecs: %d more rows, after %d, is past the limit of %d for these components, since a column holds at most %d bytes; keep large data behind a pointer",
			more, t.claimed(), t.limit, int64(pools.MaxBytes))
	}
	return nil
}

// reserve gives the main table t, and its stage, the rows that are claimed.
// Inside a loop the main table's share waits.
func (w *World) reserve(t *table) {
	t.stage.growStage(t.pooled + t.stage.guests)
	if w.depth > 0 {
		w.touch(t)
	} else {
		w.grow(t)
	}
}

func (w *World) grow(t *table) {
	if had, need := t.rows.Cap(), max(t.claimed(), min(t.pooled+t.expected, t.limit)); need > had {
		// A batch at a time, since each call into Arche has a fixed cost.
		w.storage.extend(t, w.components, min(t.limit, max(need, had+had/16+minRows)))
		// Writing the new rows makes their page faults fall here, not in a frame.
		for i := range t.columns {
			t.columns[i].zero(t.columns[i].row(had), t.rows.Cap()-had)
		}
		t.primeFrom(had)
	}
}

func (t *table) growStage(need int) {
	if had := t.rows.Cap(); need > had {
		t.resizeStage(max(need, min(t.limit, max(2*had, minRows))))
		t.primeFrom(had)
	}
}

func (t *table) resizeStage(rows int) {
	for i := range t.columns {
		c := &t.columns[i]
		base := c.alloc(rows)
		c.assign(base, c.base, t.worthCopying(c, rows))
		t.bind(c, base)
	}
	t.rows.Bind(append(make([]Entity, 0, rows), t.rows.Owners()...)[:rows])
}

// worthCopying is how many rows of c to carry into an array of the given size.
// Leaving parked rows behind keeps the new pages untouched.
func (t *table) worthCopying(c *column, rows int) int {
	if c.keeps {
		return min(rows, t.rows.Cap())
	}
	return t.rows.Len()
}

// primeFrom gives parked rows buffers as large as the prefabs', so that even a
// row's first spawn does not allocate.
func (t *table) primeFrom(row int) {
	for _, p := range t.main.homes {
		t.prime(p, row)
	}
}

func (t *table) prime(p *Pool, row int) {
	for i := range t.columns {
		c, from := &t.columns[i], row
		for ; c.keeps && from < t.rows.Len(); from++ { // a live row keeps its value
			c.clone(c.private, c.row(from), 1)
			c.clone(c.row(from), p.prefab[i].base, 1)
			c.clone(c.row(from), c.private, 1)
		}
		if c.keeps && from < t.rows.Cap() {
			c.fill(c.row(from), p.prefab[i].base, t.rows.Cap()-from)
		}
	}
}

// release parks a row of a table that has no holes.
func (w *World) release(t *table, row int) {
	last, moved := t.rows.Release(row)
	w.slots.At(moved.handle.Index()).row = uint32(row)
	t.shiftRow(row, last)
}

// parkFrom makes rows the number of live rows, when the rest have no owner any more.
func (t *table) parkFrom(rows, had int) {
	for _, c := range t.sized.other {
		c.park(c.base, rows, had-rows)
	}
	t.rows.SetLen(rows)
}
