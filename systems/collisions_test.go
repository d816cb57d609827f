package systems_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

type placed struct {
	position
	collider
}

func (a placed) overlaps(b placed) bool {
	dx := math.Abs(float64(a.X)-float64(b.X)) - float64(a.HalfWidth) - float64(b.HalfWidth)
	dy := math.Abs(float64(a.Y)-float64(b.Y)) - float64(a.HalfHeight) - float64(b.HalfHeight)
	dx, dy, reach := max(dx, 0), max(dy, 0), float64(a.Radius)+float64(b.Radius)
	return dx*dx+dy*dy <= reach*reach
}

// scatter uses whole numbers, so that many touch exactly.
func scatter(r *rand.Rand, w *ecs.World, side, layers int, offset float32) map[ecs.Entity]placed {
	all := map[ecs.Entity]placed{}
	size := func() float32 { return float32(r.IntN(2) * r.IntN(1+[]int{0, 3, 3, 3, 12, 90}[r.IntN(6)])) }
	for range r.IntN(400) {
		p := placed{
			position{X: offset + float32(r.IntN(side)-side/2), Y: float32(r.IntN(side) - side/2)},
			collider{Radius: size(), HalfWidth: size(), HalfHeight: size(), Layer: 1 + r.Uint32N(uint32(layers)), Mask: r.Uint32N(uint32(layers + 1))},
		}
		all[w.Spawn(ecs.Value(p.position), ecs.Value(p.collider))] = p
	}
	return all
}

func TestContactsAndRegionsAgreeWithTestingEveryPair(t *testing.T) {
	r, total := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 90 {
		w := ecs.NewWorld()
		all := scatter(r, w, []int{20, 300, 3000}[round%3], []int{1, 3, 255}[round/3%3], []float32{0, 1e7}[round%2])
		s, reader := systems.NewCollisions(w, 0), ecs.EventsOf[systems.Contact](w).NewReader("test")
		s.Update(tick)
		got, want := map[[2]int]int{}, map[[2]int]int{}
		for c := range reader.All() {
			equal(t, "A's mask has B's layer", all[c.A].Mask&all[c.B].Layer != 0, true)
			got[[2]int{min(c.A.Index(), c.B.Index()), max(c.A.Index(), c.B.Index())}]++
		}
		for e, a := range all {
			for f, b := range all {
				if e.Index() < f.Index() && a.Mask&b.Layer|b.Mask&a.Layer != 0 && a.overlaps(b) {
					want[[2]int{e.Index(), f.Index()}] = 1
				}
			}
			region := components.Rect{MinX: a.X - a.HalfWidth, MinY: a.Y - a.HalfHeight, MaxX: a.X + a.HalfWidth, MaxY: a.Y + a.HalfHeight}
			found, inside := s.AppendWithin(nil, region, a.Mask), 0
			a.Radius = 0
			for f, b := range all {
				if a.Mask&b.Layer != 0 && a.overlaps(b) {
					inside++
					equal(t, "found in the region", slices.Contains(found, f), true)
				}
			}
			equal(t, "in the region", len(found), inside)
		}
		if total += len(want); !maps.Equal(got, want) {
			t.Fatalf("round %d: got %d contacts, want %d", round, len(got), len(want))
		}
	}
	equal(t, "there were many", total > 10_000, true)
}

// Comparing every pair here would take hours.
func TestACrowdThatIgnoresItselfIsNotComparedWithItself(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for -short")
	}
	w := ecs.NewWorld()
	for i := range 300_000 {
		w.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 2, Layer: 2}))
		w.Spawn(ecs.Value(position{X: float32(1024 * (i + 1))}), ecs.Value(collider{Layer: 4, Mask: 4}))
	}
	w.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 1e9, Layer: 1, Mask: 2}))
	s, reader := systems.NewCollisions(w, 0), ecs.EventsOf[systems.Contact](w).NewReader("test")
	s.Update(tick)
	equal(t, "contacts", len(slices.Collect(reader.All())), 300_000)
}

func TestARegionQueryFollowsDeathsAndRollback(t *testing.T) {
	w := ecs.NewWorld()
	s, everywhere := systems.NewCollisions(w, 8), components.Rect{MinX: -inf, MinY: -inf, MaxX: inf, MaxY: inf}
	count := func(region components.Rect) int { return len(s.AppendWithin(nil, region, 1)) }
	equal(t, "before an Update", count(everywhere), 0)
	e := w.Spawn(ecs.Value(position{}), ecs.Value(collider{}))
	s.Update(tick)
	var snapshot ecs.Snapshot
	ok(t, w.Snapshot(&snapshot))
	w.Despawn(e)
	equal(t, "after a death", count(everywhere), 0)
	s.Update(tick)
	ok(t, w.Restore(&snapshot))
	equal(t, "after Restore, and in a NaN region", [2]int{count(everywhere), count(components.Rect{MaxX: nan})}, [2]int{1, 0})
}
