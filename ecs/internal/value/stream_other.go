//go:build !amd64 || purego

package value

import "unsafe"

// Stream is Fill for more values than will stay in the cache.
func (t *Type) Stream(dst, one unsafe.Pointer, n int) { t.Fill(dst, one, n) }
