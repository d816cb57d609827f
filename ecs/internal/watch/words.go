package watch

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A block has a line for each bit of a uint32.
const (
	lineBytes  = 64
	blockBytes = 32 * lineBytes
)

// eachDifferingWord calls found with the index of each 8 bytes in which a and b
// differ; the last may be fewer. It narrows down by blocks, lines and words, with
// a mask for each step, since a branch for each would be mispredicted.
func eachDifferingWord(a, b []byte, found func(word int)) {
	at := 0
	for ; at+lineBytes <= len(a); at += min(blockBytes, (len(a)-at)&^(lineBytes-1)) {
		end := min(at+blockBytes, len(a))
		if bytes.Equal(a[at:end], b[at:end]) {
			continue
		}
		for lines := differingLines(a[at:end], b[at:end]); lines != 0; lines &= lines - 1 {
			line := at + lineBytes*bits.TrailingZeros32(lines)
			for words := differingWords((*[lineBytes]byte)(a[line:]), (*[lineBytes]byte)(b[line:])); words != 0; words &= words - 1 {
				found(line/8 + bits.TrailingZeros64(words))
			}
		}
	}
	for ; at < len(a); at += 8 {
		if end := min(at+8, len(a)); !bytes.Equal(a[at:end], b[at:end]) {
			found(at / 8)
		}
	}
}

func xor(a, b *[lineBytes]byte, word int) uint64 {
	return binary.LittleEndian.Uint64(a[8*word:]) ^ binary.LittleEndian.Uint64(b[8*word:])
}

// nonZero is 1 or 0.
func nonZero(x uint64) uint64 { return (x | -x) >> 63 }

func differingLines(a, b []byte) (lines uint32) {
	for at := len(a)&^(lineBytes-1) - lineBytes; at >= 0; at -= lineBytes {
		x, y := (*[lineBytes]byte)(a[at:at+lineBytes]), (*[lineBytes]byte)(b[at:at+lineBytes])
		lines += lines + uint32(nonZero(xor(x, y, 0)|xor(x, y, 1)|xor(x, y, 2)|xor(x, y, 3)|xor(x, y, 4)|xor(x, y, 5)|xor(x, y, 6)|xor(x, y, 7)))
	}
	return lines
}

func differingWords(a, b *[lineBytes]byte) uint64 {
	bit := func(word int) uint64 { return nonZero(xor(a, b, word)) << word }
	return bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7)
}
