package core

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// MarshalBinary encodes which handles are current and which come next, without
// the values. It is a list of little-endian uint32: the generation of fresh
// slots, a count, that many generations for the slots from index 1, and the
// indices of the free ones in the order of their reuse.
func (s *Slots[T]) MarshalBinary() ([]byte, error) {
	words := make([]uint32, 0, 2+2*s.span-s.used)
	words = append(words, max(s.floor, firstGeneration), uint32(max(0, s.span-1)))
	for i := 1; i < s.span; i++ {
		words = append(words, s.slots[i].generation)
	}
	return binary.Append(nil, binary.LittleEndian, append(words, s.free[s.used:s.span]...))
}

// UnmarshalBinary replaces s with what MarshalBinary wrote, with zero values.
// It changes nothing if the data disagrees with itself.
func (s *Slots[T]) UnmarshalBinary(data []byte) error {
	words := len(data) / 4
	if len(data)%4 != 0 || words < 2 {
		return errors.New("pools: the slot list is cut short")
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
	floor, count := word(0), word(1)
	if uint64(count) > uint64(words-2) || count > 2*MaxSize {
		return fmt.Errorf("pools: the slot list claims %d slots in %d bytes", count, len(data))
	}
	if floor&1 != 0 || floor < firstGeneration || floor >= wornGeneration {
		return fmt.Errorf("pools: %d is no generation for a fresh slot", floor)
	}
	span := int(count) + 1
	out := Slots[T]{slots: make([]slot[T], span), free: make([]uint32, span), span: span, used: span, floor: floor}
	out.slots[0].generation = firstGeneration
	unlisted := make([]bool, span)
	for i := 1; i < span; i++ {
		g := word(1 + i)
		out.slots[i].generation = g
		switch {
		case g == 0:
			out.retired++
		case g == 1:
			return fmt.Errorf("pools: slot %d has a generation that is never issued", i)
		case g&1 == 0:
			out.used--
			unlisted[i] = true
		}
	}
	if listed := words - 1 - span; listed != span-out.used {
		return fmt.Errorf("pools: %d slots are free but %d are listed as free", span-out.used, listed)
	}
	for at := out.used; at < span; at++ {
		i := word(1 + span + at - out.used)
		if i > count || !unlisted[i] {
			return fmt.Errorf("pools: slot %d is listed as free twice, or is not free", i)
		}
		out.free[at], unlisted[i] = i, false
	}
	*s = out
	return nil
}
