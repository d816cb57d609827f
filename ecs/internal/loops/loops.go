// Package loops knows which loops over a world are open. It may not know what
// they loop over, or what waits for them to end.
package loops

import "slices"

// ID names one loop. A later loop has a higher one.
type ID uint64

// Open is the loops that have begun and not ended. They usually nest, but under
// iter.Pull they end in any order.
type Open struct {
	ids  []ID // in rising order
	last ID
}

// Reserve makes room for n at once.
func (o *Open) Reserve(n int) { o.ids = slices.Grow(o.ids, n) }

// Any reports whether a loop is open.
func (o *Open) Any() bool { return len(o.ids) > 0 }

// IsOpen reports whether a loop has begun and not ended.
func (o *Open) IsOpen(id ID) bool {
	_, open := slices.BinarySearch(o.ids, id)
	return open
}

// Next returns the ID that the next loop will have.
func (o *Open) Next() ID { return o.last + 1 }

// Begin opens a loop.
func (o *Open) Begin() ID {
	o.last++
	o.ids = append(o.ids, o.last)
	return o.last
}

// EndInnermost ends the loop if it is the latest that is open, as it nearly always is.
func (o *Open) EndInnermost(id ID) bool {
	top := len(o.ids) - 1
	if top < 0 || o.ids[top] != id {
		return false
	}
	o.ids = o.ids[:top]
	return true
}

// EndOnly ends the loop if no other is open.
func (o *Open) EndOnly(id ID) bool { return len(o.ids) == 1 && o.EndInnermost(id) }

// End ends a loop, and reports whether it was open.
func (o *Open) End(id ID) bool {
	i, open := slices.BinarySearch(o.ids, id)
	if open {
		o.ids = slices.Delete(o.ids, i, i+1)
	}
	return open
}

// EndFrom ends the loop id and those that began after it, and reports whether
// any of them was open.
func (o *Open) EndFrom(id ID) bool {
	had := len(o.ids)
	for len(o.ids) > 0 && o.ids[len(o.ids)-1] >= id {
		o.ids = o.ids[:len(o.ids)-1]
	}
	return len(o.ids) < had
}
