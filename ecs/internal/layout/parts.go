package layout

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// BigEndian is set where numbers do not lie in memory as they are packed.
var BigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// CopyParts copies size bytes, which hold no pointer, from each of n values to each
// of n others. One side is memory and the other is packed, with numbers little-endian.
// So if BigEndian is set, a part must be one number.
func CopyParts(to unsafe.Pointer, toStride uintptr, from unsafe.Pointer, fromStride uintptr, size, n int) {
	switch {
	case !BigEndian && toStride == fromStride && toStride == uintptr(size):
		copy(unsafe.Slice((*byte)(to), n*size), unsafe.Slice((*byte)(from), n*size))
	case BigEndian || size < 4 || size > 32:
		for i := range uintptr(n) {
			out := unsafe.Slice((*byte)(unsafe.Add(to, i*toStride)), size)
			if copy(out, unsafe.Slice((*byte)(unsafe.Add(from, i*fromStride)), size)); BigEndian {
				slices.Reverse(out)
			}
		}
	case size < 8:
		copyEach[[4]byte](to, from, toStride, fromStride, size, n)
	case size < 16:
		copyEach[[8]byte](to, from, toStride, fromStride, size, n)
	default:
		copyEach[[16]byte](to, from, toStride, fromStride, size, n)
	}
}

// copyEach copies n parts of from one to two W of bytes, as one W or two that may overlap.
func copyEach[W any](to, from unsafe.Pointer, toStride, fromStride uintptr, size, n int) {
	for _, at := range []uintptr{0, uintptr(size) - unsafe.Sizeof(*new(W))} {
		for i := range uintptr(n) {
			*(*W)(unsafe.Add(to, i*toStride+at)) = *(*W)(unsafe.Add(from, i*fromStride+at))
		}
		if uintptr(size) == unsafe.Sizeof(*new(W)) {
			return
		}
	}
}
