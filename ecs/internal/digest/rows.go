package digest

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// The values of a column are summed, so that their order does not count. A call
// of XXH3 for each row takes several times as long as copying the row. So each 16
// packed bytes go through just that hash's core step, a folded multiplication,
// with a key for the row and a salt for their place in it.

// Key returns the key of the row with an identity.
func Key(identity uint64) uint64 { return fold(identity^0xa0761d6478bd642f, 0x9e3779b97f4a7c15) }

// Keys fills keys with those of the first identities.
//
//go:noinline
func Keys[T ~uint64](keys []uint64, identities []T) {
	for i, identity := range identities[:len(keys)] {
		keys[i] = Key(uint64(identity))
	}
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func salt(seed uint64, word int) uint64 { return Key(seed+Key(uint64(word))) | 1 }

// SumKeys is Sum for a column that has no values, whose presence alone counts.
func SumKeys(keys []uint64, seed uint64) uint64 { return Total(keys) * salt(seed, 0) }

// Total adds keys up.
func Total(keys []uint64) (sum uint64) {
	for ; len(keys) >= 4; keys = keys[4:] {
		sum += keys[0] + keys[1] + keys[2] + keys[3]
	}
	for _, key := range keys {
		sum += key
	}
	return sum
}

// Sum returns the digest of a value for each key, of a column that seed stands
// for. The digests of a column's parts add up to that of the whole.
func (p *Packer) Sum(keys []uint64, values unsafe.Pointer, seed uint64) (sum uint64) {
	switch {
	case p.width == 0:
		return SumKeys(keys, seed)
	case p.packedAlready():
		return sumPacked(keys, values, p.width, seed)
	}
	var packed [4 * maxWidth]byte
	for done, batch := 0, len(packed)/p.width; done < len(keys); done += batch {
		some := keys[done:min(done+batch, len(keys))]
		p.pack(packed[:], p.width, unsafe.Add(values, uintptr(done)*p.size), len(some))
		sum += sumPacked(some, unsafe.Pointer(&packed), p.width, seed)
	}
	return sum
}

// sumPacked reads one value of the given width for each key.
func sumPacked(keys []uint64, packed unsafe.Pointer, width int, seed uint64) (sum uint64) {
	for at := 0; at < width; {
		first, by := unsafe.Add(packed, at), salt(seed, at)
		switch left := width - at; {
		case left >= 16:
			sum, at = sum+sum16(keys, first, width, by), at+16
		case left >= 8:
			sum, at = sum+sum8(keys, first, width, by), at+8
		case left >= 4:
			sum, at = sum+sum4(keys, first, width, by), at+4
		default:
			sum, at = sum+sum1(keys, first, width, by), at+1
		}
	}
	return sum
}

func read64(p unsafe.Pointer, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, at))[:])
}

// These take that many bytes of each row, four rows at a time. Inlined, they would
// run out of registers.

//go:noinline
func sum16(keys []uint64, first unsafe.Pointer, stride int, by uint64) (sum uint64) {
	row := func(key uint64, at int) uint64 { return fold(read64(first, at)^key, read64(first, at+8)^(key*by)) }
	at := 0
	for ; len(keys) > 4; keys, at = keys[4:], at+4*stride {
		sum += row(keys[0], at) + row(keys[1], at+stride) + row(keys[2], at+2*stride) + row(keys[3], at+3*stride)
	}
	for i, key := range keys {
		sum += row(key, at+i*stride)
	}
	return sum
}

//go:noinline
func sum8(keys []uint64, first unsafe.Pointer, stride int, by uint64) (sum uint64) {
	row := func(key uint64, at int) uint64 { return fold(read64(first, at)^key, by) }
	at := 0
	for ; len(keys) > 4; keys, at = keys[4:], at+4*stride {
		sum += row(keys[0], at) + row(keys[1], at+stride) + row(keys[2], at+2*stride) + row(keys[3], at+3*stride)
	}
	for i, key := range keys {
		sum += row(key, at+i*stride)
	}
	return sum
}

//go:noinline
func sum4(keys []uint64, first unsafe.Pointer, stride int, by uint64) (sum uint64) {
	row := func(key uint64, at int) uint64 {
		return fold(uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(first, at))[:]))^key, by)
	}
	at := 0
	for ; len(keys) > 4; keys, at = keys[4:], at+4*stride {
		sum += row(keys[0], at) + row(keys[1], at+stride) + row(keys[2], at+2*stride) + row(keys[3], at+3*stride)
	}
	for i, key := range keys {
		sum += row(key, at+i*stride)
	}
	return sum
}

//go:noinline
func sum1(keys []uint64, first unsafe.Pointer, stride int, by uint64) (sum uint64) {
	for i, at := 0, 0; i < len(keys); i, at = i+1, at+stride {
		sum += fold(uint64(*(*byte)(unsafe.Add(first, at)))^keys[i], by)
	}
	return sum
}
