package kernel

import (
	"fmt"
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestMoveStoresOnlyOneNaN(t *testing.T) {
	const n = 37 // two rounds of the vector form, and a rest
	inf := float32(math.Inf(1))
	for _, c := range [][2]float32{{inf, -inf}, {math.Float32frombits(0xffc00123), 1}, {1, math.Float32frombits(0x7f800001)}} {
		for i := range 2 * n {
			positions, velocities := make([]components.Position, n), make([]components.Velocity, n)
			p, v := &positions[i/2].X, &velocities[i/2].X
			if i%2 == 1 {
				p, v = &positions[i/2].Y, &velocities[i/2].Y
			}
			*p, *v = c[0], c[1]
			if Move(positions, velocities, 1); math.Float32bits(*p) != 0x7fc00000 {
				t.Fatalf("%v at %d: got the bits %x", c, i, math.Float32bits(*p))
			}
		}
	}
}

func BenchmarkMove(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		positions, velocities := make([]components.Position, n), make([]components.Velocity, n)
		b.Run(fmt.Sprint("best/", n), func(b *testing.B) {
			for b.Loop() {
				Move(positions, velocities, 1.0/60)
			}
		})
		b.Run(fmt.Sprint("portable/", n), func(b *testing.B) {
			for b.Loop() {
				movePortable(positions, velocities, 1.0/60)
			}
		})
	}
}
