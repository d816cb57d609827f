package space

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryFormOfTouchFindsTheSamePairsInTheSameOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	const n = 100
	var c circles
	c.reserve(n)
	whole := func(limit int) float32 { return float32(r.IntN(limit)) } // so that many only just touch
	for i := range n + lanes {
		c.x[i], c.y[i], c.radius[i] = whole(12), whole(12), whole(4)
	}
	probes := make([]probe, 500)
	for i := range probes {
		from := r.Int32N(n + 1)
		probes[i] = probe{whole(12), whole(12), whole(9), int32(i), from, from + r.Int32N(n+1-from)}
	}
	all := func(touch func([]probe, []Pair) ([]probe, int), room int) (pairs []Pair) {
		for left, out, found := slices.Clone(probes), make([]Pair, room), 0; len(left) > 0; {
			left, found = touch(left, out)
			pairs = append(pairs, out[:found]...)
		}
		return pairs
	}
	want := all(c.touchPortably, n*len(probes))
	for _, room := range []int{lanes, 21, 1024} {
		if len(want) == 0 || !slices.Equal(all(c.touch, room), want) || !slices.Equal(all(c.touchPortably, room), want) {
			t.Errorf("with room for %d, the %d pairs differ", room, len(want))
		}
	}
}
