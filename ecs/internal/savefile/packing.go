package savefile

import (
	"encoding/binary"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// Packing describes a type whose values are packed: its numbers one after another,
// little-endian, with no padding and no names.
type Packing struct {
	Kind string `cbor:"kind"`
	// Size is the bytes of a number or of "bytes", or the length of an array.
	Size int `cbor:"size,omitempty"`
	// Key is what a field of a struct is saved as.
	Key cbor.RawMessage `cbor:"key,omitempty"`
	// Parts are the fields of a struct or tuple, or the one element of an array.
	Parts []Packing `cbor:"parts,omitempty"`
}

const (
	packedBool   = "bool"
	packedInt    = "int"
	packedUint   = "uint"
	packedFloat  = "float"
	packedEntity = "entity"
	packedBytes  = "bytes"
	packedArray  = "array"
	packedStruct = "struct"
	packedTuple  = "tuple"
)

// maxSwelling is how many times as long a packed value may be as a CBOR item. It
// keeps the work of loading a changed type in proportion to the file.
// A value's item is held whole, so past its first MiB it may swell only by largeSwelling.
const maxSwelling, largeSwelling = 256, 32

// width returns the bytes of a value, or 0 if p is not fit for use.
func (p *Packing) width() int {
	width, asItem := p.measure()
	if width > MaxSize || asItem > min(maxSwelling*width, 1<<20+largeSwelling*width) {
		return 0
	}
	return int(width)
}

// measure returns the bytes of a packed value, and the most that it takes as a CBOR
// item. Those are floats, since a file may claim any size. The second is infinite
// if p describes nothing.
func (p *Packing) measure() (width, asItem float64) {
	const head = 9
	size, asItem := float64(p.Size), float64(head+len(p.Key))
	for i := range p.Parts {
		w, item := p.Parts[i].measure()
		width, asItem = width+w, asItem+item
	}
	switch kind := p.Kind; {
	case p.Size < 0 || p.Size > MaxSize:
	case kind == packedStruct || kind == packedTuple:
		return width, asItem
	case kind == packedArray && len(p.Parts) == 1 && max(width, asItem) < 1<<50:
		return size * width, max(1, size) * asItem
	case kind == packedBool && size == 1, kind == packedEntity && size == 8, kind == packedBytes,
		kind == packedFloat && (size == 4 || size == 8),
		(kind == packedInt || kind == packedUint) && (size == 1 || size == 2 || size == 4 || size == 8):
		return size, asItem + size
	}
	return 0, math.Inf(1)
}

// appendItem appends the first value of data as the CBOR item that it would be if it
// were not packed, and returns the rest of data. p has a width, and data is that long.
func (p *Packing) appendItem(out, data []byte) (_, rest []byte, err error) {
	switch p.Kind {
	case packedArray:
		out = appendHead(out, majorList, uint64(p.Size))
		for i := 0; i < p.Size && err == nil; i++ {
			out, data, err = p.Parts[0].appendItem(out, data)
		}
		return out, data, err
	case packedStruct, packedTuple:
		major := byte(majorList)
		if p.Kind == packedStruct {
			major = majorMap
		}
		out = appendHead(out, major, uint64(len(p.Parts)))
		for i := 0; i < len(p.Parts) && err == nil; i++ {
			out, data, err = p.Parts[i].appendItem(append(out, p.Parts[i].Key...), data)
		}
		return out, data, err
	case packedBytes, packedEntity:
		return appendString(out, majorBytes, data[:p.Size]), data[p.Size:], nil
	}
	var word [8]byte
	copy(word[:], data[:p.Size])
	switch n, unused := binary.LittleEndian.Uint64(word[:]), 64-8*p.Size; {
	case p.Kind == packedInt:
		out = appendInt(out, int64(n)<<unused>>unused)
	case p.Kind == packedUint:
		out = appendHead(out, majorUint, n)
	case p.Kind == packedFloat && p.Size == 4:
		out = binary.BigEndian.AppendUint32(append(out, itemFloat32), uint32(n))
	case p.Kind == packedFloat:
		out = binary.BigEndian.AppendUint64(append(out, itemFloat64), n)
	case n > 1:
		err = errBool
	default:
		out = append(out, itemFalse+byte(n))
	}
	return out, data[p.Size:], err
}

var errBool = fault.Corrupt("a bool is neither true nor false")
