package components_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

const nanBits = 0x7fc00000

var (
	inf     = float32(math.Inf(1))
	awkward = []float32{
		0, math.Float32frombits(1 << 31), 1, -1, 1e-45, -1e-45, math.Pi, math.Pi / 2, 1<<25 - 2, 1 << 25, math.MaxFloat32, -math.MaxFloat32,
		inf, -inf, math.Float32frombits(nanBits), math.Float32frombits(0xffc00123),
		16367173 * 0x1p72, // the float32 nearest to a whole number of quarter turns
	}
)

// numbers returns the awkward ones, and n of each of three kinds: any bits at
// all, everyday angles, and the nearest to a whole number of quarter turns.
func numbers(n int) []float32 {
	all, r := append([]float32{}, awkward...), rand.NewPCG(1, 2)
	for i := range n {
		dice := r.Uint64()
		all = append(all, math.Float32frombits(uint32(dice)), float32(int32(dice>>32)>>8)/(1<<19), float32(float64(i)*(math.Pi/2)))
	}
	return all
}

// accurate reports whether got is want rounded, or, if want is all but halfway, its other neighbour.
func accurate(got float32, want float64) bool {
	if math.IsNaN(want) {
		return math.Float32bits(got) == nanBits
	}
	const slack = 1e-9
	return (got == float32(want*(1+slack)) || got == float32(want*(1-slack))) && math.Signbit(float64(got)) == math.Signbit(want)
}

func TestSincosAgreesWithPackageMath(t *testing.T) {
	for _, angle := range numbers(300_000) {
		sin, cos := components.Sincos(angle)
		// Next to a zero, package math is itself out by more than the slack.
		agrees := func(got float32, want float64) bool {
			return accurate(got, want) || math.Abs(want) < 1e-4 && math.Abs(float64(got)-want) < math.Abs(want)*0x1p-23
		}
		if s, c := math.Sincos(float64(angle)); !agrees(sin, s) || !agrees(cos, c) {
			t.Fatalf("Sincos(%v): got %v, %v, want %v, %v", angle, sin, cos, s, c)
		}
	}
}

func TestAtan2AgreesWithPackageMath(t *testing.T) {
	check := func(y, x float32) {
		if got, want := components.Atan2(y, x), math.Atan2(float64(y), float64(x)); !accurate(got, want) {
			t.Fatalf("Atan2(%v, %v): got %v, want %v", y, x, got, want)
		}
	}
	all := numbers(100_000)
	for i, y := range all[3:] {
		check(y, all[i])
		for _, x := range awkward {
			check(y, x)
			check(x, y)
		}
	}
}

// Replays and peers depend on these bits, so they can never change.
func TestTheBitsArePinned(t *testing.T) {
	var sum uint64
	all := numbers(20_000)
	for i, a := range all[6:] {
		v, o := vec{X: all[i], Y: all[i+3]}, vec{X: a, Y: all[i+1]}
		sin, cos := components.Sincos(a)
		// The products here would be fused with the methods' sums, if those let them.
		for _, r := range []vec{
			{X: sin, Y: cos}, {X: v.Angle(), Y: v.Length()}, {X: v.Dot(o)}, v.Unit(), v.Rotate(a), v.Add(o.Scale(a)),
			v.Add(vec{X: o.X * a, Y: o.Y * a}), vec{X: v.X * a, Y: v.Y * a}.Sub(o),
		} {
			sum = (sum ^ sum>>29 ^ uint64(math.Float32bits(r.X))<<32 ^ uint64(math.Float32bits(r.Y))) * 0x9e3779b97f4a7c15
		}
	}
	if want := uint64(0x9d3c3c4138f7faf0); sum != want {
		t.Errorf("got %#x, want %#x", sum, want)
	}
}

var sink float32

func BenchmarkTrig(b *testing.B) {
	var angles [4096]float32
	r := rand.New(rand.NewPCG(1, 2))
	for i := range angles {
		angles[i] = 20*r.Float32() - 10
	}
	run := func(name string, f func(a, b float32) float32) {
		b.Run(name, func(b *testing.B) {
			for i := uint(0); b.Loop(); i++ {
				sink = f(angles[i%4096], angles[(i+1)%4096])
			}
		})
	}
	run("Sincos", func(a, _ float32) float32 { sin, cos := components.Sincos(a); return sin + cos })
	run("math.Sincos", func(a, _ float32) float32 { sin, cos := math.Sincos(float64(a)); return float32(sin + cos) })
	run("Atan2", components.Atan2)
	run("math.Atan2", func(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) })
}
