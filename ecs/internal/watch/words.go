package watch

import (
	"bytes"
	"math/bits"
)

const (
	stepBytes  = 128           // differingWords takes a multiple of this
	maskBytes  = 64 * 8        // and at most this
	blockBytes = 4 * maskBytes // worth a call of bytes.Equal, which is faster where nothing differs
)

// eachDifferingWord calls found with the index of each 8 bytes in which a and b
// differ; the last may be fewer. It goes by masks, since a branch for each word
// would be mispredicted.
func eachDifferingWord(a, b []byte, found func(word int)) {
	for block := 0; block < len(a); block += blockBytes {
		at, end := block, min(block+blockBytes, len(a))
		if bytes.Equal(a[at:end], b[at:end]) {
			continue
		}
		for at+stepBytes <= end {
			to := at + min(maskBytes, (end-at)&^(stepBytes-1))
			for words := differingWords(a[at:to], b[at:to]); words != 0; words &= words - 1 {
				found(at/8 + bits.TrailingZeros64(words))
			}
			at = to
		}
		for ; at < end; at += 8 {
			if to := min(at+8, end); !bytes.Equal(a[at:to], b[at:to]) {
				found(at / 8)
			}
		}
	}
}
