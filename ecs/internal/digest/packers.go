package digest

import (
	"math/big"
	"math/bits"
	"reflect"
	"time"
	"unsafe"
)

// Packers works out how each type is packed. Unexported fields count, and fields
// tagged cbor:"-" do not. Slices and maps count by their contents, with nil equal
// to empty. Of a pointer, func, channel or interface, only whether it is nil counts.
type Packers struct{ made map[reflect.Type]*Packer }

// NewPackers returns Packers that pack each of some types as the word that its function gives.
func NewPackers(special map[reflect.Type]func(unsafe.Pointer) uint64) *Packers {
	ps := &Packers{map[reflect.Type]*Packer{}}
	ps.made[reflect.TypeFor[time.Time]()] = asWord(reflect.TypeFor[time.Time](), timeWord)
	ps.made[reflect.TypeFor[big.Int]()] = asWord(reflect.TypeFor[big.Int](), bigWord)
	for t, word := range special {
		ps.made[t] = asWord(t, word)
	}
	return ps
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
func (ps *Packers) For(t reflect.Type) *Packer {
	p := ps.made[t]
	switch kind := t.Kind(); {
	case p != nil:
	case kind == reflect.Slice || kind == reflect.Map:
		// Its width is known before its elements are, which may contain it.
		var word func(unsafe.Pointer) uint64
		p = asWord(t, func(at unsafe.Pointer) uint64 { return word(at) })
		ps.made[t] = p
		word = ps.contents(t)
	default:
		p = ps.build(t)
		ps.made[t] = p
	}
	return p
}

func asWord(t reflect.Type, word func(unsafe.Pointer) uint64) *Packer {
	return &Packer{t.Size(), 8, []step{{size: 8, word: word}}}
}

func (ps *Packers) contents(t reflect.Type) func(unsafe.Pointer) uint64 {
	element := ps.For(t.Elem())
	if t.Kind() == reflect.Slice {
		return func(p unsafe.Pointer) uint64 {
			header := (*struct {
				data unsafe.Pointer
				len  int
			})(p)
			return element.Hash(header.data, header.len, 0)
		}
	}
	key := ps.For(t.Key())
	return func(p unsafe.Pointer) (sum uint64) {
		m := reflect.NewAt(t, p).Elem()
		if m.Len() == 0 {
			return 0
		}
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		for entry := m.MapRange(); entry.Next(); {
			k.Elem().SetIterKey(entry)
			v.Elem().SetIterValue(entry)
			sum += element.Hash(v.UnsafePointer(), 1, key.Hash(k.UnsafePointer(), 1, 0))
		}
		return sum
	}
}

func (ps *Packers) build(t reflect.Type) *Packer {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		var parts []part
		for f := range t.Fields() {
			if f.Name != "_" && f.Tag.Get("cbor") != "-" {
				parts = append(parts, part{f.Offset, ps.For(f.Type)})
			}
		}
		return join(t, parts)
	case kind == reflect.Array:
		return repeat(t, ps.For(t.Elem()), t.Len())
	case kind == reflect.Complex64:
		return repeat(t, ps.For(reflect.TypeFor[float32]()), 2)
	case kind == reflect.Complex128:
		return repeat(t, ps.For(reflect.TypeFor[float64]()), 2)
	case kind == reflect.String:
		return asWord(t, func(p unsafe.Pointer) uint64 { return String(*(*string)(p)) })
	case kind == reflect.Int && t.Size() < 8:
		return asWord(t, func(p unsafe.Pointer) uint64 { return uint64(*(*int)(p)) })
	case (kind == reflect.Uint || kind == reflect.Uintptr) && t.Size() < 8:
		return asWord(t, func(p unsafe.Pointer) uint64 { return uint64(*(*uint)(p)) })
	case kind == reflect.Pointer || kind == reflect.UnsafePointer || kind == reflect.Func || kind == reflect.Chan || kind == reflect.Interface:
		// The first word of each is zero exactly when it is nil.
		return asWord(t, func(p unsafe.Pointer) uint64 { return uint64(min(*(*uintptr)(p), 1)) })
	}
	return &Packer{t.Size(), int(t.Size()), []step{{size: int(t.Size())}}}
}

// part is a field or element of a value.
type part struct {
	offset uintptr
	*Packer
}

func repeat(t reflect.Type, element *Packer, n int) *Packer {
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
func join(t reflect.Type, parts []part) *Packer {
	p := &Packer{size: t.Size()}
	for _, part := range parts {
		for _, s := range part.steps {
			s.from, s.to = s.from+part.offset, s.to+p.width
			if last := len(p.steps) - 1; last >= 0 && s.word == nil && p.steps[last].word == nil && !bigEndian && p.steps[last].from+uintptr(p.steps[last].size) == s.from {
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
