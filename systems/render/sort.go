package render

import (
	"math"
	"slices"
)

// SortByY chooses the layers whose sprites are drawn from the top of the world down,
// by the Y of their Position, in place of any chosen before. Sprites with the same
// Y keep their order for as long as both live.
func (s *Sprites) SortByY(layers ...int8) {
	s.byY = s.byY[:0]
	for _, layer := range layers {
		s.byY = append(s.byY, rank(layer))
	}
}

// sortByY is a radix sort, which is stable and takes linear time. A key is a
// sprite's Y, in bits that order as the numbers do, above its entity index.
func (s *Sprites) sortByY(order []uint32) {
	n := len(order)
	if n < 2 {
		return
	}
	s.keys = slices.Grow(s.keys[:0], 2*n)
	from, to := s.keys[:n], s.keys[n:2*n]
	var starts [4][256]uint32 // counts at first
	for k, i := range order {
		y := math.Float32bits(s.placed[i].worldY)
		if y>>31 != 0 {
			y = -y // so -0 ties with 0
		} else {
			y |= 1 << 31
		}
		from[k] = uint64(y)<<32 | uint64(i)
		for digit := range starts {
			starts[digit][uint8(y>>(8*digit))]++
		}
	}
	for digit := range starts {
		next, total := &starts[digit], uint32(0)
		for value, count := range next {
			next[value] = total
			total += count
		}
		for _, key := range from {
			value := uint8(key >> (32 + 8*digit))
			to[next[value]] = key
			next[value]++
		}
		from, to = to, from
	}
	for k, key := range from {
		order[k] = uint32(key)
	}
}
