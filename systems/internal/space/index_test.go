package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The tests of package systems check the geometry against other arithmetic. These
// check that the index and the walk through walls skip nothing, at any magnitude.

var oddNumbers = []float32{
	float32(math.NaN()), float32(math.Inf(1)), math.MaxFloat32, -math.MaxFloat32, 1e30, -1e30, 3e9, 1 << 23, -1 << 24, 1e-45, -1e-45, 1e-30, 0, -3,
}

// numbers returns a source of measures of one magnitude, with odd ones among them in some rounds.
func numbers(r *rand.Rand, round int) func() float32 {
	unit := []float32{1, 1, 0.1, 1e-45, 1e-20, 1e7, 1e30, 5e36}[round%8]
	return func() float32 {
		if round%3 == 0 && r.IntN(6) == 0 {
			return oddNumbers[r.IntN(len(oddNumbers))]
		}
		return unit * float32(r.IntN(4)*r.IntN(20))
	}
}

func TestTheIndexFindsWhatTestingEveryBodyDoes(t *testing.T) {
	r, all := rand.New(rand.NewPCG(1, 2)), func(*Body) bool { return true }
	var x Index
	for round := range 400 {
		f, bodies := numbers(r, round), make([]Body, r.IntN(100))
		place := func() float32 { return f() - f() }
		for i := range bodies {
			bodies[i] = Body{Radius: f() / 16, HalfWidth: f() / 16 * float32(r.IntN(2)), HalfHeight: f() / 16 * float32(r.IntN(2)), Layer: r.Uint32N(4), Mask: r.Uint32N(4)}
			if i > 0 && r.IntN(2) == 0 {
				bodies[i] = bodies[i-1]
			}
			b := &bodies[i]
			if b.X, b.Y, b.Swept, b.DX, b.DY = place(), place(), r.IntN(5) == 0, 0, 0; b.Swept {
				b.DX, b.DY = place(), place()
			}
		}
		x.Build(bodies)
		got := map[Pair]int{}
		for _, p := range x.AppendPairs(nil) {
			got[Pair{min(p.A, p.B), max(p.A, p.B)}]++
		}
		for j := range bodies {
			for i := range j {
				a, b := &bodies[i], &bodies[j]
				_, met := a.Meet(b)
				if n := got[Pair{int32(i), int32(j)}]; n > 1 || (n == 1) != (met && a.Valid() && b.Valid() && a.Matches(b)) {
					t.Fatalf("round %d: %d pairs of %+v and %+v", round, n, *a, *b)
				}
			}
		}
		for range 20 {
			probe := Body{X: place(), Y: place(), DX: place(), DY: place(), Radius: f() / 16 * float32(r.IntN(2))}
			if !probe.Valid() {
				continue
			}
			s, path := probe.Shape(), Vec{float64(probe.DX), float64(probe.DY)}
			distance := func(b *Body) float64 {
				_, gap := Shape{At: s.At}.Separation(b.Shape())
				return max(gap, 0)
			}
			var visited []int32
			x.EachInBox(s.Bounds(), func(i int32) { visited = append(visited, i) })
			first, least := math.Inf(1), math.Inf(1)
			for i := range bodies {
				if b := &bodies[i]; b.Valid() && b.Layer&1 != 0 {
					if m, met := s.Sweep(path, b.Shape()); met {
						first = min(first, m.Fraction)
					}
					if least = min(least, distance(b)); s.Touches(b.Shape()) && !slices.Contains(visited, int32(i)) {
						t.Fatalf("round %d: %+v is not near %+v", round, *b, s)
					}
				}
			}
			if hit, m := x.Cast(s, path, 1, all); (hit != nil) != (first <= 1) || hit != nil && math.Abs(m.Fraction-first) > 1e-12 {
				t.Fatalf("round %d: %+v along %v meets %+v at %v, want %v", round, s, path, hit, m.Fraction, first)
			}
			if b := x.Nearest(s.At, math.Inf(1), 1, all); (b == nil) != math.IsInf(least, 1) || b != nil && distance(b) > least*(1+1e-12) {
				t.Fatalf("round %d: the nearest to %v is %+v, want one at %v", round, s.At, b, least)
			}
		}
	}
}

// comparisons counts the entries that lie in the cells which the search for pairs
// looks through, and the pairs that it finds.
func comparisons(bodies []Body) (compared, pairs int) {
	var x Index
	x.Build(bodies)
	for i := range x.classes {
		for j := range x.classes[:i+1] {
			seekers, sought := &x.classes[j], &x.classes[i]
			if !seekers.matches(&sought.extent) {
				continue
			}
			if seekers.costToSearch(sought) > sought.costToSearch(seekers) {
				seekers, sought = sought, seekers
			}
			for _, e := range x.of(seekers) {
				x.eachSpan(sought, e.box(), func(some []entry, _ int64) { compared += len(some) })
			}
		}
	}
	return compared, len(x.AppendPairs(nil))
}

func TestBulletsWithNoMaskAreNeverComparedWithEachOther(t *testing.T) {
	for _, kinds := range []int{100, 2 * maxKinds} {
		var bodies []Body
		for i := range kinds {
			bodies = append(bodies, Body{X: float32(100 + 10*i), Radius: 2, Layer: uint32(1 + i), Mask: uint32(1 + 7*i)})
		}
		for range 4000 {
			bodies = append(bodies, Body{Radius: 2, Layer: 2})
		}
		if compared, pairs := comparisons(bodies); compared > 10*len(bodies) || pairs != 0 {
			t.Errorf("beside %d kinds: %d comparisons and %d pairs", kinds, compared, pairs)
		}
	}
}

func TestLongFloorsWithBulletsBetweenCostAFewComparisonsEach(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, floors := range []int{200, 2000} {
		var bodies []Body
		for i := range floors {
			y := float32(20 * i)
			bodies = append(bodies, Body{Y: y, HalfWidth: 20_000, HalfHeight: 1, Layer: 1, Mask: 3}, Body{X: 40_000 * (r.Float32() - 0.5), Y: y + 10, Radius: 2, Layer: 2, Mask: 1})
		}
		if compared, pairs := comparisons(bodies); compared > 10*len(bodies) || pairs != 0 {
			t.Errorf("%d floors: %d comparisons and %d pairs", floors, compared, pairs)
		}
	}
}

func TestACastToAFarPointLooksOnlyAlongItsPath(t *testing.T) {
	var bodies []Body
	for i := range 10_000 {
		bodies = append(bodies, Body{X: float32(i % 100 * 10), Y: float32(i / 100 * 10), Radius: 1, Layer: 1})
	}
	var x Index
	x.Build(bodies)
	met := 0
	x.Cast(Shape{}, Vec{X: 1e30}, 1, func(*Body) bool { met++; return false })
	if met < 100 || met > 300 { // one may lie in two legs
		t.Errorf("it met the 100 bodies in its way %d times", met)
	}
}

func TestTheOrderOfPairsDoesNotDependOnTheRoomForThem(t *testing.T) {
	bodies := make([]Body, 600) // circles, a part of them too crowded for one step
	for i := range bodies {
		bodies[i] = Body{X: float32(i * 37 % 101), Y: float32(i * i % 89), Radius: 3, Layer: 1, Mask: 1}
		if i%8 == 0 {
			bodies[i].X, bodies[i].Y = 50, 40
		}
	}
	var x Index
	x.Build(bodies)
	grown, reserved := x.AppendPairs(nil), x.AppendPairs(make([]Pair, 0, 1<<16))
	if len(grown) < 75*74/2 || !slices.Equal(grown, reserved) {
		t.Errorf("%d pairs with no room, and %d or another order with room", len(grown), len(reserved))
	}
}
