package table

import "unsafe"

// WideRow finds up to eight values of a main row. The compiler keeps no larger struct
// in registers, and copying one that has a pointer for each value would stall a loop.
type WideRow struct {
	columns *Column
	// These have 16 bits for each value: how many bytes past the first column its own is.
	low, high uint64
	Row       int
}

// Pick makes value i the row's c, or nil if that is not present.
func (r *WideRow) Pick(t *Table, i int, c *Component, present bool) {
	column := len(t.Columns) // a zero Column follows the last
	if present {
		column = c.In[t.Index].Column()
	}
	offset := uint64(column) * uint64(unsafe.Sizeof(*r.columns))
	if r.columns = unsafe.SliceData(t.Columns); i < 4 {
		r.low |= offset << (16 * i)
	} else {
		r.high |= offset << (16 * (i - 4))
	}
}

// Value returns value i, which has the given size. It is quick if both are constants.
func (r WideRow) Value(i uint, size uintptr) unsafe.Pointer {
	if i >= 4 {
		r.low = r.high
	}
	base := (*Column)(unsafe.Add(unsafe.Pointer(r.columns), uint16(r.low>>(16*(i%4))))).Base
	if base != nil {
		base = unsafe.Add(base, uintptr(r.Row)*size)
	}
	return base
}
