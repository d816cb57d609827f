//go:build !amd64 || purego

package watch

import (
	"encoding/binary"
	"math/bits"
)

const lineBytes = 64

// differingWords has a bit for each 8 bytes that differ. It finds the lines first.
func differingWords(a, b []byte) (words uint64) {
	var lines uint64
	for at := len(a) - lineBytes; at >= 0; at -= lineBytes {
		x, y := (*[lineBytes]byte)(a[at:at+lineBytes]), (*[lineBytes]byte)(b[at:at+lineBytes])
		lines += lines + nonZero(xor(x, y, 0)|xor(x, y, 1)|xor(x, y, 2)|xor(x, y, 3)|xor(x, y, 4)|xor(x, y, 5)|xor(x, y, 6)|xor(x, y, 7))
	}
	for ; lines != 0; lines &= lines - 1 {
		line := bits.TrailingZeros64(lines)
		x, y := (*[lineBytes]byte)(a[lineBytes*line:]), (*[lineBytes]byte)(b[lineBytes*line:])
		bit := func(word int) uint64 { return nonZero(xor(x, y, word)) << word }
		words |= (bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7)) << (8 * line)
	}
	return words
}

func xor(a, b *[lineBytes]byte, word int) uint64 {
	return binary.LittleEndian.Uint64(a[8*word:]) ^ binary.LittleEndian.Uint64(b[8*word:])
}

// nonZero is 1 or 0.
func nonZero(x uint64) uint64 { return (x | -x) >> 63 }
