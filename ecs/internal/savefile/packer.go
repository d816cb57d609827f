package savefile

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/pools/core"
)

// packer moves the values of one type between memory and their packed form. It
// copies only bytes that are part of a number, so never a pointer.
type packer struct {
	Packing
	size  uintptr // of a value in memory
	width int
	spans []span
	// narrow are the ints that have only 4 of their 8 bytes in memory.
	narrow []narrowInt
	// These are where a packed value has parts that not all bytes make valid.
	bools, entities []int
}

// span is some bytes that lie alike in memory and packed.
type span struct {
	offset       uintptr
	packed, size int
}

type narrowInt struct {
	span
	signed bool
}

// packerOf returns nil unless the values of s are all of one length, and made of numbers.
func packerOf(s *shape) *packer {
	if !s.packerKnown {
		p := &packer{size: s.layout.Size}
		if described, ok := describe(s, 0); ok && described.width() > 0 {
			p.Packing, s.packer = described, p
			p.add(s, 0)
		}
		s.packerKnown = true
	}
	return s.packer
}

// maxPackedDepth keeps a Packing within the nesting that an index may have.
const maxPackedDepth = 64

func describe(s *shape, depth int) (p Packing, ok bool) {
	p.Size, ok = int(s.layout.Size), true
	if kind := s.layout.Reflect.Kind(); kind == reflect.Int || kind == reflect.Uint {
		p.Size = 8
	}
	switch isArray := s.layout.Kind == layout.Array; {
	case s.readsItself || depth == maxPackedDepth:
		ok = false
	case s.form <= formFloat64:
		p.Kind = [...]string{packedBool, packedInt, packedUint, packedFloat, packedFloat}[s.form]
	case isEntity(s):
		p.Kind = packedEntity
	case s.form == formBytes && isArray:
		p.Kind = packedBytes
	case s.form == formList && isArray:
		p = Packing{Kind: packedArray, Size: s.layout.Len, Parts: make([]Packing, 1)}
		p.Parts[0], ok = describe(s.elem, depth+1)
	case s.form == formStruct || s.form == formTuple:
		return describeFields(s, depth)
	default:
		ok = false
	}
	return p, ok
}

func describeFields(s *shape, depth int) (Packing, bool) {
	p := Packing{Kind: packedStruct}
	if s.form == formTuple {
		p.Kind = packedTuple
	}
	for _, f := range inMemoryOrder(s) {
		if f.shape == nil {
			return p, false
		}
		part, ok := describe(f.shape, depth+1)
		if !ok {
			return p, false
		}
		part.Key = append(part.Key, f.key...)
		p.Parts = append(p.Parts, part)
	}
	return p, true
}

// inMemoryOrder goes by the fields' indexes, which unlike offsets never tie.
func inMemoryOrder(s *shape) []field {
	return slices.SortedFunc(slices.Values(s.fields), func(a, b field) int { return slices.Compare(a.index, b.index) })
}

// isEntity reports whether s is that of ecs.Entity, whose binary form is its handle.
func isEntity(s *shape) bool {
	fields := s.layout.Fields
	return s.form == formOwnBinary && len(fields) == 1 && fields[0].Name == "handle" && fields[0].Type == reflect.TypeFor[core.Handle]() && s.layout.Size == 8
}

// add notes the part of a value that lies at an offset.
func (p *packer) add(s *shape, offset uintptr) {
	next := span{offset, p.width, int(s.layout.Size)}
	switch kind := s.layout.Reflect.Kind(); {
	case s.form == formStruct || s.form == formTuple:
		for _, f := range inMemoryOrder(s) {
			p.add(f.shape, offset+f.offset)
		}
		return
	case s.form == formList:
		for i := range uintptr(s.layout.Len) {
			p.add(s.elem, offset+i*s.elem.layout.Size)
		}
		return
	case s.form == formBytes && layout.BigEndian:
		for i := range uintptr(s.layout.Len) {
			p.addSpan(span{offset + i, p.width, 1})
		}
		return
	case (kind == reflect.Int || kind == reflect.Uint) && next.size < 8:
		p.narrow, p.width = append(p.narrow, narrowInt{next, kind == reflect.Int}), p.width+8
		return
	case s.form == formBool:
		p.bools = append(p.bools, p.width)
	case s.form == formOwnBinary:
		p.entities = append(p.entities, p.width)
	}
	p.addSpan(next)
}

func (p *packer) addSpan(next span) {
	p.width += next.size
	if n := len(p.spans); n > 0 && !layout.BigEndian {
		if last := &p.spans[n-1]; last.offset+uintptr(last.size) == next.offset && last.packed+last.size == next.packed {
			last.size += next.size
			return
		}
	}
	if next.size > 0 {
		p.spans = append(p.spans, next)
	}
}

// asInMemory reports whether values need no packing.
func (p *packer) asInMemory() bool {
	return len(p.spans) == 1 && p.spans[0].size == p.width && uintptr(p.width) == p.size && !layout.BigEndian
}

// pack fills out with the values of a run.
func (p *packer) pack(out []byte, run Run) {
	out = out[:run.Len*p.width]
	for _, s := range p.spans {
		layout.CopyParts(unsafe.Pointer(&out[s.packed]), uintptr(p.width), unsafe.Add(run.First, s.offset), p.size, s.size, run.Len)
	}
	for _, s := range p.narrow {
		for i := range run.Len {
			n := uint64(*(*uint32)(unsafe.Add(run.First, uintptr(i)*p.size+s.offset)))
			if s.signed {
				n = uint64(int32(n))
			}
			binary.LittleEndian.PutUint64(out[i*p.width+s.packed:], n)
		}
	}
}

// unpack is the reverse of pack, for checked data and a type with no narrow ints.
func (p *packer) unpack(run Run, data []byte) {
	if run.Len == 0 {
		return
	}
	data = data[:run.Len*p.width]
	for _, s := range p.spans {
		layout.CopyParts(unsafe.Add(run.First, s.offset), p.size, unsafe.Pointer(&data[s.packed]), uintptr(p.width), s.size, run.Len)
	}
}

// check refuses packed values that no Go values could have given.
func (p *packer) check(data []byte) error {
	for ; len(data) > 0 && len(p.bools)+len(p.entities) > 0; data = data[p.width:] {
		var bits byte
		for _, at := range p.bools {
			bits |= data[at]
		}
		if bits > 1 {
			return errBool
		}
		for _, at := range p.entities {
			if h := core.Handle(binary.LittleEndian.Uint64(data[at:])); !h.Possible() {
				return fault.Corrupt("no entity has the handle %#x", uint64(h))
			}
		}
	}
	return nil
}
