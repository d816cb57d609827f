package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func awkward(r *rand.Rand) float32 {
	if r.IntN(4) == 0 {
		return math.Float32frombits(r.Uint32())
	}
	return []float32{r.Float32() * 900, r.Float32() / 30, 0, float32(math.Inf(1)), float32(math.NaN()), 1e-42}[r.IntN(6)]
}

// Which NaN comes out of two is not specified, even for portable code.
func same(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func TestVectorAndPortableFormsGiveTheSameBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 15, 16, 17, 63, 64, 100, AgeBlock - 1, AgeBlock, 70000} {
		positions, velocities := make([]components.Position, n+1), make([]components.Velocity, n+1)
		lifetimes := make([]components.Lifetime, min(n, AgeBlock)+1)
		for i := range positions {
			positions[i] = components.Position{X: awkward(r), Y: awkward(r)}
			velocities[i] = components.Velocity{X: awkward(r), Y: awkward(r)}
			lifetimes[i%len(lifetimes)].Remaining = awkward(r)
			if life := &lifetimes[i%len(lifetimes)].Remaining; *life > 30 && *life <= math.MaxFloat32 && r.IntN(10) > 0 {
				*life = 30 // so that some groups have no long one
			}
		}
		moved, aged := slices.Clone(positions), slices.Clone(lifetimes)
		var got, want Expired
		Move(positions[:n], velocities, 1.0/60)
		movePortable(moved[:n], velocities, 1.0/60)
		vector, portable := NewAgeing(-7, 1.0/60), NewAgeing(-7, 1.0/60)
		vector.Age(lifetimes[:len(lifetimes)-1], &got)
		portable.agePortable(aged[:len(aged)-1], 0, &want)
		if !slices.EqualFunc(positions, moved, func(a, b components.Position) bool { return same(a.X, b.X) && same(a.Y, b.Y) }) {
			t.Errorf("%d positions differ", n)
		}
		if got != want || vector.End() != portable.End() || !slices.EqualFunc(lifetimes, aged, func(a, b components.Lifetime) bool { return same(a.Remaining, b.Remaining) }) {
			t.Errorf("%d lifetimes differ", n)
		}
	}
}
