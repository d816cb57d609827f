//go:build !purego

package value

import "unsafe"

const cacheLine = 64

// Stream is Fill for more values than will stay in the cache. Where they repeat
// every 16 bytes, it writes past the cache, which saves reading the old ones.
func (t *Type) Stream(dst, one unsafe.Pointer, n int) {
	size := uintptr(n) * t.Size
	if !t.Raw() || size < 4*cacheLine || t.Size > cacheLine || 16%t.Size != 0 && !t.IsZero(one) {
		t.Fill(dst, one, n)
		return
	}
	// Fill covers a line or more at the start, and whatever follows the last whole line.
	start := cacheLine + -uintptr(dst)%cacheLine
	lines := (size - start) / cacheLine
	t.Fill(dst, one, int(start/t.Size)+1)
	streamLines(unsafe.Add(dst, start), lines)
	if done := int((start + lines*cacheLine) / t.Size); done < n {
		t.Fill(t.At(dst, done), one, n-done)
	}
}

// streamLines repeats the 16 bytes before at over one or more whole cache lines.
//
//go:noescape
func streamLines(at unsafe.Pointer, lines uintptr)
