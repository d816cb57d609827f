package table

import "unsafe"

// WideRow finds up to eight values of a main row. The compiler keeps no larger struct
// in registers, and copying one that has a pointer for each value would stall a loop.
type WideRow struct {
	columns *Column
	// These have 16 bits for each value: how many bytes past the first column its own is.
	// That is a multiple of four, and the lowest bit of high is set if any value is absent.
	low, high uint64
	Row       int
}

// Pick makes value i the row's c, or nil if that is not present.
func (r *WideRow) Pick(t *Table, i int, c *Component, present bool) {
	column := len(t.Columns) // a zero Column follows the last
	if present {
		column = c.In[t.Index].Column()
	} else {
		r.high |= 1
	}
	offset := uint64(column) * uint64(unsafe.Sizeof(*r.columns))
	if r.columns = unsafe.SliceData(t.Columns); i < 4 {
		r.low |= offset << (16 * i)
	} else {
		r.high |= offset << (16 * (i - 4))
	}
}

// Whole reports whether no value is absent.
func (r WideRow) Whole() bool { return r.high&1 == 0 }

// Base returns the start of value i's column, or nil if that is absent. It is quick if i is a constant.
func (r WideRow) Base(i uint) unsafe.Pointer {
	if i >= 4 {
		r.low = r.high &^ 1
	}
	return (*Column)(unsafe.Add(unsafe.Pointer(r.columns), uint16(r.low>>(16*(i%4))))).Base
}
