package ecs

import "unsafe"

// Every cast in this file is sound for the same two reasons: a column's base
// points to an array of its component's type with a row for every index that
// is passed in, and only columns without pointers are copied as bytes.

// column is one component's array in one table.
type column struct {
	base unsafe.Pointer
	// These repeat what the component knows, two loads away. rawSize is 0 unless raw.
	stride, rawSize uintptr
	*component
}

func newColumn(of *component) column {
	c := column{stride: of.size, component: of}
	if c.raw() {
		c.rawSize = of.size
	}
	return c
}

func (c *column) row(i int) unsafe.Pointer { return unsafe.Add(c.base, uintptr(i)*c.stride) }

// raw reports whether the values may be copied as bytes.
func (c *column) raw() bool { return !c.pointers && !c.keeps }

// view returns the n values of type T at p.
func view[T any](p unsafe.Pointer, n int) []T { return unsafe.Slice((*T)(p), n) }

// cell returns element i of the array of T at base.
func cell[T any](base unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(base, uintptr(i)*unsafe.Sizeof(*(*T)(nil))))
}

// span returns rows from up to to of the array of T at base, or nil if there is
// no array.
func span[T any](base unsafe.Pointer, from, to int) []T {
	if base == nil {
		return nil
	}
	return unsafe.Slice(cell[T](base, from), to-from)
}

// pick is cell for a column that may be absent. The test cannot be traded for a
// stride of 0: the compiler takes any sum from unsafe.Add to be non-nil.
func pick[T any](base unsafe.Pointer, i int) *T {
	if base == nil {
		return nil
	}
	return cell[T](base, i)
}

// copyEnds copies from one to two W of bytes, as two that may overlap.
func copyEnds[W any](dst, src unsafe.Pointer, size uintptr) {
	last := size - unsafe.Sizeof(*(*W)(nil))
	*(*W)(dst) = *(*W)(src)
	*(*W)(unsafe.Add(dst, last)) = *(*W)(unsafe.Add(src, last))
}

// bySize groups the commonest sizes of raw column, which then move with one
// load and one store each. Columns of size 0 are left out.
type bySize[T any] struct{ of4, of8, of16, other []T }

func (g *bySize[T]) add(c *column, item T) {
	group := &g.other
	switch {
	case !c.raw():
	case c.size == 0:
		return
	case c.size == 4:
		group = &g.of4
	case c.size == 8:
		group = &g.of8
	case c.size == 16:
		group = &g.of16
	}
	*group = append(*group, item)
}

func shift[W any](columns []*column, to, from int) {
	for _, c := range columns {
		*cell[W](c.base, to) = *cell[W](c.base, from)
	}
}

// shiftRow moves a row within t and leaves from, which may be to, fit to park.
func (t *table) shiftRow(to, from int) {
	shift[[8]byte](t.sized.of8, to, from)
	shift[[16]byte](t.sized.of16, to, from)
	shift[[4]byte](t.sized.of4, to, from)
	if len(t.sized.other) > 0 {
		t.shiftOther(to, from)
	}
}

func (t *table) shiftOther(to, from int) {
	for _, c := range t.sized.other {
		switch dst, src, n := c.row(to), c.row(from), c.rawSize; {
		case n > 16 && n <= 32:
			copyEnds[[16]byte](dst, src, n)
		case n > 8 && n < 16:
			copyEnds[[8]byte](dst, src, n)
		case n > 0:
			copy(view[byte](dst, int(n)), view[byte](src, int(n)))
		default:
			c.move(dst, src)
		}
	}
}

// plan clones one row of some columns into a row of others: a prefab into a
// table, or an entity into the table that it moves to.
type plan struct{ bySize[pair] }

type pair struct{ dst, src *column }

func transfer[W any](pairs []pair, to, from int) {
	for _, p := range pairs {
		*cell[W](p.dst.base, to) = *cell[W](p.src.base, from)
	}
}

func (p *plan) run(to, from int) {
	transfer[[8]byte](p.of8, to, from)
	transfer[[16]byte](p.of16, to, from)
	transfer[[4]byte](p.of4, to, from)
	// The switch is shiftOther's again, since a shared one is too large to inline.
	for _, o := range p.other {
		switch dst, src, n := o.dst.row(to), o.src.row(from), o.dst.rawSize; {
		case n > 16 && n <= 32:
			copyEnds[[16]byte](dst, src, n)
		case n > 8 && n < 16:
			copyEnds[[8]byte](dst, src, n)
		case n > 0:
			copy(view[byte](dst, int(n)), view[byte](src, int(n)))
		default:
			o.dst.clone(dst, src, 1)
		}
	}
}

// newPlan pairs each of src that dst has, except those in skip.
func newPlan(dst *table, src []column, skip mask) (p plan) {
	for i := range src {
		if c := src[i].component; dst.mask.has(c) && !skip.has(c) {
			p.add(&src[i], pair{dst.column(c), &src[i]})
		}
	}
	return p
}
