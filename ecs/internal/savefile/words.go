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
