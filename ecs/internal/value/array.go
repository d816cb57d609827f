package value

import "unsafe"

// Array is a growable array of one Type. The zero value is empty.
type Array struct {
	Base     unsafe.Pointer
	Len, Cap int
}

// Reserve makes room for n values.
func (a *Array) Reserve(t *Type, n int) {
	if n > a.Cap {
		size := max(n+n/8, min(a.Cap+a.Cap/2, t.MaxCount()), min(2*a.Cap, 1024))
		grown := t.Alloc(size)
		t.Assign(grown, a.Base, a.Cap)
		a.Base, a.Cap = grown, size
	}
}

// SetLen leaves the first values as they are, and parks those that it cuts off.
func (a *Array) SetLen(t *Type, n int) {
	a.Reserve(t, n)
	t.Park(a.Base, n, a.Len-n)
	a.Len = n
}

// Store makes a a clone of n values.
func (a *Array) Store(t *Type, src unsafe.Pointer, n int) {
	a.SetLen(t, n)
	t.Clone(a.Base, src, n)
}

// Copy returns up to the first n of src in dst's memory, which grows if it must.
func Copy[T any](dst, src []T, n int) []T {
	n = min(n, len(src))
	if n > cap(dst) {
		dst = make([]T, 0, n+n/8)
	}
	return append(dst[:0], src[:n]...)
}

// Resize returns s with length n, in new memory unless it has that length.
func Resize[T any](s []T, n int) []T {
	if len(s) == n {
		return s
	}
	out := make([]T, n)
	copy(out, s)
	return out
}

// Lengthen returns s with at least n elements; the new ones are zero.
func Lengthen[T any](s []T, n int) []T {
	for len(s) < n {
		var zero T
		s = append(s, zero)
	}
	return s
}
