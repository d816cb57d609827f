package table

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Every cast in this file is sound for the same two reasons: a column's base
// points to an array of its component's type with a row for every index that
// is passed in, and only columns without pointers are copied as bytes.

// Column is one component's array.
type Column struct {
	Base unsafe.Pointer
	// These repeat what the component knows, two loads away. rawSize is 0 unless it is Raw.
	stride, rawSize uintptr
	*Component
}

func newColumn(of *Component) Column {
	c := Column{stride: of.Size, Component: of}
	if c.Raw() {
		c.rawSize = of.Size
	}
	return c
}

// Row returns the value in row i.
func (c *Column) Row(i int) unsafe.Pointer { return unsafe.Add(c.Base, uintptr(i)*c.stride) }

// Inline gets body past the compiler's budget for inlining, which charges little
// for calling a parameter, and allows much for a func literal that is called once.
// Calls are most of the cost of a spawn, despawn or move.
func Inline(body func()) { body() }

// inlineInner is Inline for code that runs within another Inline, which the
// compiler would take for recursion.
func inlineInner(body func()) { body() }

// copyEnds copies from one to two W of bytes, as two that may overlap.
func copyEnds[W any](dst, src unsafe.Pointer, size uintptr) {
	last := size - unsafe.Sizeof(*(*W)(nil))
	*(*W)(dst) = *(*W)(src)
	*(*W)(unsafe.Add(dst, last)) = *(*W)(unsafe.Add(src, last))
}

// copyRaw copies n bytes.
func copyRaw(dst, src unsafe.Pointer, n uintptr) {
	inlineInner(func() {
		switch {
		case n > 16 && n <= 32:
			copyEnds[[16]byte](dst, src, n)
		case n > 8 && n <= 16:
			copyEnds[[8]byte](dst, src, n)
		default:
			copy(value.View[byte](dst, int(n)), value.View[byte](src, int(n)))
		}
	})
}

// bySize groups the commonest sizes of raw column, which then move with one
// load and one store each. Raw columns of size 0 are left out.
type bySize[T any] struct{ of4, of8, of16, other []T }

func (g *bySize[T]) add(c *Column, item T) {
	group := &g.other
	switch {
	case !c.Raw():
	case c.Size == 0:
		return
	case c.Size == 4:
		group = &g.of4
	case c.Size == 8:
		group = &g.of8
	case c.Size == 16:
		group = &g.of16
	}
	*group = append(*group, item)
}

// shift copies a W within each of some columns. A range loop would take two more
// jumps, which are a large part of a despawn.
func shift[W any](bases *[]unsafe.Pointer, to, from int) {
	if i := len(*bases); i > 0 {
		list, size := unsafe.SliceData(*bases), int(unsafe.Sizeof(*(*W)(nil)))
		for to, from := to*size, from*size; ; {
			i--
			base := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(list), uintptr(i)*unsafe.Sizeof(*list)))
			if *(*W)(unsafe.Add(base, to)) = *(*W)(unsafe.Add(base, from)); i == 0 {
				return
			}
		}
	}
}

// Plan clones one row of some columns into a row of others: a prefab into a
// table, or an entity into the table that it moves to.
type Plan struct {
	bySize[pair]
	irregular bool // it has marks, or pairs among other
	block     *Block
	marks     Marks
}

type pair struct{ dst, src *Column }

// NewSpawnPlan gives a new row of dst the marks of its absent spares, and the
// values of a prefab but for those and the ones in skip.
func NewSpawnPlan(dst *Block, prefab []Column, skip Mask, absent Marks) Plan {
	p := Plan{block: dst, marks: absent}
	for i := range prefab {
		if c := prefab[i].Component; dst.Table.Shape.Columns.Has(c) && !skip.Has(c) && c.In[dst.Table.Index].Spare()&absent == 0 {
			p.add(&prefab[i], pair{dst.Column(c), &prefab[i]})
		}
	}
	p.irregular = len(p.other) > 0 || absent != 0
	return p
}

// newMovePlan pairs the columns that both blocks have.
func newMovePlan(dst, src *Block) Plan { return NewSpawnPlan(dst, src.Columns, Mask{}, 0) }

// Empty reports whether Run has nothing to do.
func (p *Plan) Empty() bool { return len(p.of4)+len(p.of8)+len(p.of16) == 0 && !p.irregular }

// transfer is shift between pairs of columns.
func transfer[W any](pairs *[]pair, to, from int) {
	if i := len(*pairs); i > 0 {
		list, size := unsafe.SliceData(*pairs), int(unsafe.Sizeof(*(*W)(nil)))
		for to, from := to*size, from*size; ; {
			i--
			p := (*pair)(unsafe.Add(unsafe.Pointer(list), uintptr(i)*unsafe.Sizeof(*list)))
			if *(*W)(unsafe.Add(p.dst.Base, to)) = *(*W)(unsafe.Add(p.src.Base, from)); i == 0 {
				return
			}
		}
	}
}

// Run clones the row. It is always inlined.
func (p *Plan) Run(to, from int) {
	Inline(func() {
		transfer[[8]byte](&p.of8, to, from)
		transfer[[16]byte](&p.of16, to, from)
		transfer[[4]byte](&p.of4, to, from)
		if p.irregular {
			p.runIrregular(to, from)
		}
	})
}

func (p *Plan) runIrregular(to, from int) {
	if p.marks != 0 {
		p.block.Marks[to] = p.marks
	}
	for _, o := range p.other {
		if dst, src := o.dst.Row(to), o.src.Row(from); o.dst.rawSize == 0 {
			o.dst.Clone(dst, src, 1)
		} else {
			copyRaw(dst, src, o.dst.rawSize)
		}
	}
}

// CloneOne is Clone of one value, with no call for the commonest sizes.
func (c *Component) CloneOne(dst, src unsafe.Pointer) {
	Inline(func() {
		switch {
		case !c.Raw():
			c.Clone(dst, src, 1)
		case c.Size >= 4 && c.Size <= 8:
			copyEnds[[4]byte](dst, src, c.Size)
		default:
			copyRaw(dst, src, c.Size)
		}
	})
}
