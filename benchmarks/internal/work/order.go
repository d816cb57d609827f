package work

import "math/rand/v2"

func ordered(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func shuffled(n int, seed uint64) []int32 {
	numbers := ordered(n)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(n, func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	return numbers
}

// layout spreads n entities over some archetypes, and adds 4 to each of some
// others that the query does not match.
type layout struct{ matching, others int }

// each calls spawn for every entity, with the set of its tags as bits.
func (l layout) each(n int, spawn func(i int32, moves bool, tags int)) {
	for i := range n {
		spawn(int32(i), true, i%max(1, l.matching))
	}
	for i := range 4 * l.others {
		spawn(0, false, i%l.others)
	}
}

func inOrder[T any](handles []T, numbers []int32) []T {
	out := make([]T, len(handles))
	for i, number := range numbers {
		out[i] = handles[number]
	}
	return out
}

func withTags[T any](list, tags []T, set int) []T {
	for bit, t := range tags {
		if set>>bit&1 != 0 {
			list = append(list, t)
		}
	}
	return list
}
