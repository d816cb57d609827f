package table

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASelectionHasJustTheRowsThatMatchAsAListAndAsRuns(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		marks, flips := make([]Marks, dice.IntN(300)), 1+dice.IntN(100)
		s := &Selection{care: Marks(dice.Uint32() & dice.Uint32() & dice.Uint32()), seen: len(marks)}
		s.want = s.care & Marks(dice.Uint32())
		var want, runs []uint32
		for row, matches := 0, true; row < len(marks); row++ {
			if matches = matches != (dice.IntN(flips) == 0); matches {
				marks[row] = s.want | Marks(dice.Uint32())&^s.care
			} else {
				marks[row] = Marks(dice.Uint32())
			}
			if marks[row]&s.care == s.want {
				want = append(want, uint32(row))
			}
		}
		s.fit(len(marks))
		s.find(marks)
		count := 0
		for from, to := s.Run(0); from < to; from, to = s.Run(to) {
			for count++; from < to; from++ {
				runs = append(runs, uint32(from))
			}
		}
		if list := s.Scattered(); !slices.Equal(runs, want) || count != s.runs || s.count != len(want) || len(list) > 0 && !slices.Equal(list, want) {
			t.Fatalf("got %d runs of %v and the list %v, want %v", s.runs, runs, list, want)
		}
	}
}
