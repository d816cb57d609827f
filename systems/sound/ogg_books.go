package sound

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// maxBookValues is the most values in the codebooks of a Vorbis file. Encoders write under 200,000.
const maxBookValues = 1 << 22

// checkBooks reads the sizes of the codebooks in a setup header, as section 3.2.1 of the Vorbis
// specification gives them. The decoder would allocate whatever they say, up to a terabyte.
func checkBooks(setup []byte) error {
	at, end := int64(7*8), int64(len(setup))*8
	read := func(n int) (x int64) {
		for i := range n {
			if at < end {
				x |= int64(setup[at/8]>>(at%8)&1) << i
			}
			at++
		}
		return x
	}
	for books, values := read(8)+1, int64(0); books > 0; books-- {
		sync, dimensions, entries := read(24), read(16), read(24)
		if sync != 0x564342 || dimensions == 0 || entries == 0 {
			return errors.New("its codebooks are damaged")
		}
		if values += entries * dimensions; values > maxBookValues {
			return fmt.Errorf("its codebooks are past the limit of %d values", maxBookValues)
		}
		if ordered := read(1) == 1; ordered {
			read(5)
			for left := entries; left > 0 && at < end; {
				left -= read(bits.Len64(uint64(left)))
			}
		} else {
			for sparse, i := read(1) == 1, int64(0); i < entries && at < end; i++ {
				if !sparse || read(1) == 1 {
					at += 5
				}
			}
		}
		if lookup := read(4); lookup != 0 {
			at += 64
			size, count := read(4)+1, entries*dimensions
			if lookup == 1 {
				count = int64(math.Pow(float64(entries)+0.5, 1/float64(dimensions)))
			}
			at += 1 + size*count
		}
	}
	return nil
}
