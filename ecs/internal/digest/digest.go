// Package digest hashes Go values so that the result is the same on every
// platform. It may not know what the values are for.
//
// A value is first packed: written as a fixed number of bytes, with no padding
// and no addresses. Numbers are little-endian, an int has 8 bytes, and anything
// long or of varying length stands as its own hash.
package digest

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// maxWidth is the most bytes of a packed value.
const maxWidth = 256

// Packer packs the values of one type.
type Packer struct {
	size  uintptr // in memory
	width int     // packed
	steps []step
}

// step packs one part of a value.
type step struct {
	from     uintptr
	to, size int
	// word gives the 8 bytes of a part that is not copied as it is.
	word func(unsafe.Pointer) uint64
}

// packedAlready reports whether values lie in memory just as they are packed.
func (p *Packer) packedAlready() bool {
	return len(p.steps) == 1 && p.steps[0].word == nil && uintptr(p.width) == p.size && !layout.BigEndian
}

// pack writes n values to dst, one every stride bytes.
func (p *Packer) pack(dst []byte, stride int, src unsafe.Pointer, n int) {
	for i := range p.steps {
		s := &p.steps[i]
		_ = dst[(n-1)*stride+s.to+s.size-1] // so the writes below are within dst
		from := unsafe.Add(src, s.from)
		if s.word == nil {
			layout.CopyParts(unsafe.Pointer(&dst[s.to]), uintptr(stride), from, p.size, s.size, n)
			continue
		}
		for i := range n {
			binary.LittleEndian.PutUint64(dst[i*stride+s.to:], s.word(unsafe.Add(from, uintptr(i)*p.size)))
		}
	}
}

// Hash returns the hash of n values that lie side by side, which depends on their order.
func (p *Packer) Hash(values unsafe.Pointer, n int, seed uint64) uint64 {
	h, batch := Mix(seed, uint64(n)), 4*maxWidth/max(1, p.width)
	for done := 0; done < n && p.width > 0; done += batch {
		from, count := unsafe.Add(values, uintptr(done)*p.size), min(batch, n-done)
		if p.packedAlready() {
			h = xxh3.HashSeed(unsafe.Slice((*byte)(from), count*p.width), h)
			continue
		}
		var packed [4 * maxWidth]byte
		p.pack(packed[:], p.width, from, count)
		h = xxh3.HashSeed(packed[:count*p.width], h)
	}
	return h
}

// Mix returns the hash of some numbers.
func Mix(words ...uint64) uint64 {
	var packed [8 * 8]byte
	for i, word := range words {
		binary.LittleEndian.PutUint64(packed[8*i:], word)
	}
	return xxh3.Hash(packed[:8*len(words)])
}

// String returns the hash of a string.
func String(s string) uint64 { return xxh3.HashString(s) }

// Words returns the hash of a list, less the zeros at its end, or 0 if that is all.
func Words(list []uint32) uint64 {
	for len(list) > 0 && list[len(list)-1] == 0 {
		list = list[:len(list)-1]
	}
	if len(list) == 0 {
		return 0
	}
	return words.Hash(unsafe.Pointer(&list[0]), len(list), 0)
}

var words = &Packer{size: 4, width: 4, steps: []step{{size: 4}}}
