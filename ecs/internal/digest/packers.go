package digest

import (
	"math/big"
	"math/bits"
	"reflect"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Packers works out how each type is packed. The fields that are state count, the
// unexported too. The zero value is ready, for one goroutine at a time.
type Packers struct {
	made map[*layout.Type]*Packer
	walk walk
}

// timeWord takes what a save keeps of a time.
func timeWord(p unsafe.Pointer) uint64 {
	t := (*time.Time)(p)
	_, offset := t.Zone()
	return Mix(uint64(t.Unix()), uint64(t.Nanosecond()), uint64(int64(offset)))
}

// bigWord goes by 32 bits, since the number's own words are as wide as an int.
func bigWord(p unsafe.Pointer) uint64 {
	n := (*big.Int)(p)
	h := uint64(int64(n.Sign()))
	for bit := 0; bit < n.BitLen(); bit += 32 {
		h = Mix(h, uint64(uint32(n.Bits()[bit/bits.UintSize]>>(bit%bits.UintSize))))
	}
	return h
}

// For returns the packer of a type.
func (ps *Packers) For(t *layout.Type) *Packer {
	if ps.made == nil {
		ps.made = map[*layout.Type]*Packer{}
	}
	if ps.made[t] == nil {
		ps.made[t] = ps.build(t)
	}
	return ps.made[t]
}

func asWord(t *layout.Type, word func(unsafe.Pointer) uint64) *Packer {
	return &Packer{t.Size, 8, []step{{size: 8, word: word}}}
}

func (ps *Packers) build(t *layout.Type) *Packer {
	switch kind := t.Reflect.Kind(); {
	case t.Reflect == reflect.TypeFor[time.Time]():
		return asWord(t, timeWord)
	case t.Reflect == reflect.TypeFor[big.Int]():
		return asWord(t, bigWord)
	case t.Marked(layout.Unsummed):
		return join(t, nil)
	case t.Kind == layout.Struct:
		var parts []part
		for _, f := range t.Fields {
			if f.State {
				parts = append(parts, part{f.Offset, ps.For(f.Layout)})
			}
		}
		return join(t, parts)
	case t.Kind == layout.Array:
		return repeat(t, ps.For(t.Elem), t.Len)
	case t.Kind == layout.String:
		return asWord(t, func(p unsafe.Pointer) uint64 { return String(*(*string)(p)) })
	case t.Kind != layout.Number:
		return ps.reference(t)
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		half := t.Size / 2
		return repeat(t, &Packer{half, int(half), []step{{size: int(half)}}}, 2)
	case kind == reflect.Int && t.Size < 8:
		return asWord(t, func(p unsafe.Pointer) uint64 { return uint64(*(*int)(p)) })
	case (kind == reflect.Uint || kind == reflect.Uintptr) && t.Size < 8:
		return asWord(t, func(p unsafe.Pointer) uint64 { return uint64(*(*uint)(p)) })
	}
	return &Packer{t.Size, int(t.Size), []step{{size: int(t.Size)}}}
}

// part is a field or element of a value.
type part struct {
	offset uintptr
	*Packer
}

func repeat(t *layout.Type, element *Packer, n int) *Packer {
	if element.width == 0 {
		return join(t, nil)
	}
	if n > maxWidth/element.width {
		return asWord(t, func(p unsafe.Pointer) uint64 { return element.Hash(p, n, 0) })
	}
	parts := make([]part, n)
	for i := range parts {
		parts[i] = part{uintptr(i) * element.size, element}
	}
	return join(t, parts)
}

// join packs parts one after another, in one step where they also lie so in memory.
func join(t *layout.Type, parts []part) *Packer {
	p := &Packer{size: t.Size}
	for _, part := range parts {
		for _, s := range part.steps {
			s.from, s.to = s.from+part.offset, s.to+p.width
			if last := len(p.steps) - 1; last >= 0 && s.word == nil && p.steps[last].word == nil && !layout.BigEndian && p.steps[last].from+uintptr(p.steps[last].size) == s.from {
				p.steps[last].size += s.size
			} else {
				p.steps = append(p.steps, s)
			}
		}
		p.width += part.width
	}
	if p.width <= maxWidth {
		return p
	}
	return asWord(t, func(at unsafe.Pointer) (h uint64) {
		for _, part := range parts {
			if part.width > 0 {
				h = part.Hash(unsafe.Add(at, part.offset), 1, h)
			}
		}
		return h
	})
}
