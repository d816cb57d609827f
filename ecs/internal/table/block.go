package table

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Block is some rows of a table's columns: its main rows, or its stage.
type Block struct {
	Rows      Rows[core.Handle]
	bases     bySize[unsafe.Pointer] // of the columns; other is not used
	other     []*Column              // the columns that bases leaves out
	irregular bool                   // it has marks, or columns among other
	Table     *Table
	// Columns are in an order that the game must not see; Table.ByName has the one that it may.
	Columns []Column
	// Marks holds each row's, as queries see them, and 0 for a parked row. It is nil
	// until the table needs marks.
	Marks []Marks
	// version rises whenever the marks of a live row change, or it is parked.
	version uint64
}

func (b *Block) init(t *Table, components []*Component) {
	b.Table, b.Columns = t, make([]Column, len(components), len(components)+1) // see WideRow.Pick
	var sized bySize[*Column]
	for i, c := range components {
		b.Columns[i] = newColumn(c)
		sized.add(&b.Columns[i], &b.Columns[i])
	}
	b.other, b.irregular = sized.other, len(sized.other) > 0
}

// Column returns the column of c, which the table must have.
func (b *Block) Column(c *Component) *Column { return &b.Columns[c.In[b.Table.Index].column] }

// Arrays is the memory of a block.
type Arrays struct {
	// Bases has the start of each column.
	Bases []unsafe.Pointer
	// Owners has an element for each row, live or parked.
	Owners []core.Handle
}

// Arrays returns the memory that b is using.
func (b *Block) Arrays() Arrays {
	a := Arrays{Owners: value.View[core.Handle](unsafe.Pointer(unsafe.SliceData(b.Rows.Owners())), b.Rows.Cap())}
	for i := range b.Columns {
		a.Bases = append(a.Bases, b.Columns[i].Base)
	}
	return a
}

// Bind makes b use other memory, which already holds its live rows. With no
// rows, it needs no bases.
func (b *Block) Bind(a Arrays) {
	b.bases = bySize[unsafe.Pointer]{b.bases.of4[:0], b.bases.of8[:0], b.bases.of16[:0], b.bases.other[:0]}
	for i := range b.Columns {
		c := &b.Columns[i]
		if c.Base = nil; len(a.Owners) > 0 {
			c.Base = a.Bases[i]
		}
		if b.bases.add(c, c.Base); b == &b.Table.Block {
			c.In[b.Table.Index].Base = c.Base
		}
	}
	b.Rows.Bind(a.Owners)
	if b.Marks != nil {
		b.fitMarks()
	}
}

// CopyTo assigns b's live rows to other memory, and as many of the parked rows'
// buffers as fit. Leaving the rest behind leaves the new pages untouched.
func (b *Block) CopyTo(a Arrays) {
	copy(a.Owners, b.Rows.Owners())
	for i := 0; i < len(b.Columns) && len(a.Owners) > 0; i++ {
		c, n := &b.Columns[i], b.Rows.Len()
		if c.Deep {
			n = min(len(a.Owners), b.Rows.Cap())
		}
		c.Assign(a.Bases[i], c.Base, n)
	}
}

// shiftRow moves a row within b and leaves from, which may be to, fit to park.
// It is always inlined.
func (b *Block) shiftRow(to, from int) {
	inlineInner(func() {
		shift[[8]byte](&b.bases.of8, to, from)
		shift[[16]byte](&b.bases.of16, to, from)
		shift[[4]byte](&b.bases.of4, to, from)
		if b.irregular {
			b.shiftIrregular(to, from)
		}
	})
}

func (b *Block) shiftIrregular(to, from int) {
	for _, c := range b.other {
		if dst, src := c.Row(to), c.Row(from); c.rawSize == 0 {
			c.Move(dst, src)
		} else {
			copyRaw(dst, src, c.rawSize)
		}
	}
	if b.Marks != nil {
		b.Marks[to] = b.Marks[from]
		b.Marks[from] = 0
		b.version++
	}
}

// park tidies rows that no longer have an owner.
func (b *Block) park(from, to int) {
	if !b.irregular || from >= to {
		return
	}
	for _, c := range b.other {
		c.Park(c.Base, from, to-from)
	}
	if b.Marks != nil {
		clear(b.Marks[from:to])
		b.version++
	}
}

// moveRows moves the values of n rows of src, which has the same columns and may
// be b. The caller parks the rows that they leave.
func (b *Block) moveRows(to int, src *Block, from, n int) {
	for i := range b.Columns {
		b.Columns[i].MoveAll(b.Columns[i].Row(to), src.Columns[i].Row(from), n)
	}
	if b.Marks != nil {
		copy(b.Marks[to:], src.Marks[from:from+n])
		b.version++
	}
}

// Fill makes n new rows equal to a prefab that lacks some spares. The cold
// columns are those that will have left the cache before they are next used.
func (b *Block) Fill(from, n int, prefab []Column, absent Marks, cold Mask) {
	b.MarkNew(from, n, absent)
	for i := range b.Columns {
		switch c := &b.Columns[i]; {
		case c.In[b.Table.Index].Spare()&absent != 0:
		case cold.Has(c.Component):
			c.Stream(c.Row(from), prefab[i].Base, n)
		default:
			c.Fill(c.Row(from), prefab[i].Base, n)
		}
	}
}
