package components_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

type vec = components.Vec

func ExampleVec() {
	hunter, prey := components.Position{X: 10, Y: 10}, components.Position{X: 40, Y: 50}
	way := components.Vec(prey).Sub(components.Vec(hunter))
	fmt.Println(way.Length(), components.Velocity(way.Unit().Scale(10)))
	// Output: 50 {6 8}
}

func TestVecArithmetic(t *testing.T) {
	v, o := vec{X: 3, Y: 4}, vec{X: -1, Y: 2}
	for name, c := range map[string][2]vec{
		"Add":             {v.Add(o), {X: 2, Y: 6}},
		"Sub":             {v.Sub(o), {X: 4, Y: 2}},
		"Scale":           {v.Scale(-2), {X: -6, Y: -8}},
		"Dot":             {{X: v.Dot(o)}, {X: 5}},
		"Length":          {{X: v.Scale(0x1p100).Length(), Y: v.Scale(0x1p-140).Length()}, {X: 0x5p100, Y: 0x5p-140}},
		"Angle":           {{X: vec{Y: 1}.Angle(), Y: vec{}.Angle()}, {X: math.Pi / 2}},
		"Rotate":          {v.Rotate(v.Angle()).Add(vec{X: 64, Y: 64}), {X: 62.6, Y: 68.8}},
		"Unit":            {v.Unit(), {X: 0.6, Y: 0.8}},
		"Unit of a speck": {vec{Y: -1e-45}.Unit(), {Y: -1}},
		"Unit of a giant": {vec{X: 3e38, Y: 3e38}.Unit(), {X: math.Sqrt2 / 2, Y: math.Sqrt2 / 2}},
		"Unit of zero":    {vec{}.Unit(), {}},
		"Unit of Inf":     {vec{X: inf}.Unit(), {}},
		"Unit of NaN":     {vec{X: float32(math.NaN())}.Unit(), {}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestVecReturnsOnlyOneNaN(t *testing.T) {
	for _, a := range awkward {
		for _, b := range awkward {
			v, o := vec{X: a, Y: b}, vec{X: b, Y: a}
			for i, r := range []vec{v.Add(o), v.Sub(o), v.Scale(b), v.Rotate(a), {X: v.Dot(o)}, {X: v.Length(), Y: v.Angle()}} {
				for _, x := range []float32{r.X, r.Y} {
					if x != x && math.Float32bits(x) != nanBits {
						t.Fatalf("result %d for %v has the bits %x", i, v, math.Float32bits(x))
					}
				}
			}
		}
	}
}
