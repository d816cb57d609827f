package savefile

import (
	"encoding/binary"
)

// Words is a list of little-endian uint32.
type Words []byte

// Len returns the number of whole words.
func (w Words) Len() int { return len(w) / 4 }

// At returns word i.
func (w Words) At(i int) uint32 { return binary.LittleEndian.Uint32(w[4*i:]) }

// AppendWords appends values to the bytes of a list of words.
func AppendWords(list []byte, values ...uint32) []byte {
	for _, v := range values {
		list = binary.LittleEndian.AppendUint32(list, v)
	}
	return list
}

// Bits is a list of flags, eight to a byte from the lowest bit.
type Bits []byte

// NewBits returns n flags that are not set.
func NewBits(n int) Bits { return make(Bits, (n+7)/8) }

// Has reports whether flag i is set.
func (b Bits) Has(i int) bool { return b[i/8]>>(i%8)&1 != 0 }

// Set sets flag i.
func (b Bits) Set(i int) { b[i/8] |= 1 << (i % 8) }

// Count returns how many of the first n flags are set.
func (b Bits) Count(n int) (set int) {
	for i := range n {
		set += int(b[i/8] >> (i % 8) & 1)
	}
	return set
}
