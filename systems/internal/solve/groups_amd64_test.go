//go:build !purego

package solve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/systems/internal/space"
)

func TestGroupsOfPairsGiveTheSameBitsAsEachInTurn(t *testing.T) {
	if !vectors {
		t.Skip("this processor has only the portable form")
	}
	defer func() { vectors = true }()
	solved := func(inGroups bool) string {
		vectors = inGroups
		s, r := Step{}, rand.New(rand.NewPCG(1, 2))
		s.SetMovers(2000)
		for i := range int32(2000) {
			b := space.Body{X: float32(r.IntN(400)), Y: float32(r.IntN(400)), Radius: 3 + 3*r.Float32(), Layer: 1, Mask: 1}
			if i%100 == 0 {
				b.HalfWidth = 2
			}
			s.SetMover(i, &b, Surface{Velocity: space.Vec{X: r.Float64(), Y: r.Float64()}}, 5*r.Float64())
		}
		s.Solve()
		if !slices.ContainsFunc(s.pairs, func(p pair) bool { return p.grouped }) {
			t.Error("no pairs were grouped")
		}
		return fmt.Sprint(s.places, s.velocities, s.pairs) // which tells 0 from -0
	}
	if solved(true) != solved(false) {
		t.Error("the results differ")
	}
}
