package systems_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

// eachQuery despawns some entities, and then asks at random places. seen is the
// shapes that a query with that mask may find, at the ends of their paths.
func (s *geoScene) eachQuery(ask func(at position, mask uint32, seen []geoShape)) {
	for _, shape := range s.shapes {
		if shape.entity.Index()%5 == 0 {
			s.world.Despawn(shape.entity)
		}
	}
	var seen []geoShape
	for range 50 {
		at, mask := s.place(), []uint32{0, 1, 2, 3, math.MaxUint32, s.Uint32()}[s.IntN(6)]
		at.X, at.Y, seen = at.X+s.around(40), at.Y+s.around(40), seen[:0]
		for _, b := range s.shapes {
			if b.dx, b.dy = 0, 0; b.layer&mask != 0 && s.world.Alive(b.entity) {
				seen = append(seen, b)
			}
		}
		ask(at, mask, seen)
	}
}

func geoPoint(at position) geoShape { return geoShape{x: float64(at.X), y: float64(at.Y)} }

func TestCastAgreesWithFollowingItPastEveryShape(t *testing.T) {
	inside, outside := 0, 0
	geoScenes(t, func(s *geoScene) {
		s.eachQuery(func(from position, mask uint32, seen []geoShape) {
			to := []position{from, {X: from.X, Y: from.Y + s.around(200)}, {X: from.X + s.around(200), Y: from.Y}, s.place(), s.place(), s.place()}[s.IntN(6)]
			radius, probe := s.upTo(6)*float32(s.IntN(2)), geoPoint(to)
			probe.r, probe.dx, probe.dy = float64(radius), float64(to.X-from.X), float64(to.Y-from.Y)
			hit, met := s.collisions.Cast(from, to, radius, mask)
			first, own, start, toPoint := geoNever, geoNever, math.Inf(1), math.Inf(1)
			back := geoPoint(hit.Point) // one unit out from the surface
			back.x, back.y = back.x+float64(hit.Normal.X), back.y+float64(hit.Normal.Y)
			toBack := math.Inf(1)
			for _, b := range seen {
				if first = first.or(probe, b); b.entity == hit.Entity {
					own, start, toPoint, toBack = own.or(probe, b), min(start, probe.gap(b, 0)), min(toPoint, geoPoint(hit.Point).gap(b, 0)), min(toBack, back.gap(b, 0))
				}
			}
			rounding := 1e-3 + float64(max(from.X, -from.Y, to.X, -to.Y, 0))/(1<<22)
			right := first.has(hit.Fraction) && own.has(hit.Fraction) && geoUnit(hit.Normal)
			switch {
			case !met:
				right = first.late > 1 && hit == systems.Hit{}
			case start < 0:
				right, inside = right && hit.Fraction == 0 && hit.Point == from, inside+1
			default:
				centre := geoPoint(hit.Point)
				centre.x, centre.y = centre.x+float64(hit.Normal.X*radius), centre.y+float64(hit.Normal.Y*radius)
				probe.r = 0
				right = right && math.Abs(toPoint) < rounding && centre.gap(probe, float64(hit.Fraction)) < rounding
				right, outside = right && (s.parts[hit.Entity][0].belongsToWall || math.Abs(toBack-1) < rounding), outside+1
				right = right && (hit.Fraction == 0 || float64(hit.Normal.X)*probe.dx+float64(hit.Normal.Y)*probe.dy < rounding)
			}
			if !right {
				s.Fatalf("from %v to %v with radius %v: got %+v, want a fraction in %v", from, to, radius, hit, first)
			}
		})
	})
	equal(t, "there were many", inside > 100 && outside > 100, true)
}

func TestNearestAgreesWithMeasuringToEveryCollider(t *testing.T) {
	geoScenes(t, func(s *geoScene) {
		s.eachQuery(func(at position, mask uint32, seen []geoShape) {
			at.X += []float32{0, 0, 0, 5000}[s.IntN(4)]
			for _, reach := range []float32{0, s.upTo(20), inf} {
				e, found := s.collisions.Nearest(at, reach, mask)
				got, want := math.Inf(1), math.Inf(1)
				for _, b := range seen {
					if gap := max(geoPoint(at).gap(b, 0), 0); !b.belongsToWall && gap <= float64(reach) {
						if want = min(want, gap); b.entity == e {
							got = gap
						}
					}
				}
				if found != !math.IsInf(want, 1) || got > want+1e-9 {
					s.Fatalf("at %v within %v: got %v at %v, want one at %v", at, reach, e, got, want)
				}
			}
		})
	})
}

func TestRegionsAgreeWithTestingEveryCollider(t *testing.T) {
	geoScenes(t, func(s *geoScene) {
		s.eachQuery(func(at position, mask uint32, seen []geoShape) {
			check := func(region geoShape, got []ecs.Entity) {
				want := []ecs.Entity{{}}
				for _, b := range seen {
					if !b.belongsToWall && region.gap(b, 0) <= 0 {
						want = append(want, b.entity)
					}
				}
				if slices.SortFunc(got[1:], func(a, b ecs.Entity) int { return a.Index() - b.Index() }); !slices.Equal(got, want) {
					s.Fatalf("in %+v: got %v, want %v", region, got, want)
				}
			}
			w, h := s.upTo([]int{0, 10, 60, 400_000}[s.IntN(4)]), s.upTo([]int{0, 10, 60, 400_000}[s.IntN(4)])
			box, circle := geoPoint(at), geoPoint(at)
			box.w, box.h, circle.r = float64(w), float64(h), float64(w)
			check(box, s.collisions.AppendWithin([]ecs.Entity{{}}, components.Rect{MinX: at.X - w, MinY: at.Y - h, MaxX: at.X + w, MaxY: at.Y + h}, mask))
			check(circle, s.collisions.AppendAround([]ecs.Entity{{}}, at, w, mask))
		})
	})
}

func TestACastAtASeamOrToAFarPointHitsTheFace(t *testing.T) {
	w := ecs.NewWorld()
	walls, s := geoWalls(w, "....", "####", "####"), systems.NewCollisions(w, 0)
	s.Update(tick)
	for _, far := range []float32{20, 1e9, 1e30, math.MaxFloat32} {
		for _, slope := range []float32{-1, 0, 1} {
			for _, radius := range []float32{0, 2} {
				from := position{X: 20 - 10*slope, Y: -radius}
				hit, _ := s.Cast(from, position{X: from.X + far*slope, Y: from.Y + far}, radius, 1)
				equal(t, "entity", hit.Entity, walls)
				equal(t, "normal", hit.Normal, components.Vec{Y: -1})
				near(t, "point", hit.Point, position{X: 20, Y: 10})
			}
		}
	}
}

func TestInvalidWallsAndQueriesMeetNothing(t *testing.T) {
	w, one := ecs.NewWorld(), []bool{true}
	for _, walls := range []components.Walls{
		{}, {CellWidth: 9, CellHeight: 9, Filled: one}, {Columns: -1, CellWidth: 9, CellHeight: 9, Filled: one}, {Columns: 1, CellWidth: 9, CellHeight: 9},
		{Columns: 1, CellWidth: 9, Filled: one}, {Columns: 1, CellWidth: -9, CellHeight: 9, Filled: one},
		{Columns: 1, CellWidth: nan, CellHeight: 9, Filled: one}, {Columns: 1, CellWidth: 9, CellHeight: inf, Filled: one},
	} {
		w.Spawn(ecs.Value(position{}), ecs.Value(walls))
	}
	for _, c := range []collider{{Radius: -1}, {Radius: 5, HalfWidth: -1}, {HalfHeight: nan}, {Radius: inf}} {
		w.Spawn(ecs.Value(position{}), ecs.Value(c))
	}
	w.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 5, Layer: 2, Mask: 1}))
	s := systems.NewCollisions(w, 0)
	s.Update(tick)
	equal(t, "overlaps", len(slices.Collect(s.Overlaps())), 0)
	for _, q := range []struct {
		x, radius float32
		mask      uint32
	}{{0, 1, 1}, {nan, 1, 2}, {inf, inf, 2}, {0, -1, 2}, {0, nan, 2}} {
		_, hit := s.Cast(position{X: q.x}, position{}, q.radius, q.mask)
		_, found := s.Nearest(position{X: q.x}, q.radius, q.mask)
		equal(t, "something met", hit || found || len(s.AppendAround(nil, position{X: q.x}, q.radius, q.mask)) > 0, false)
	}
}

func TestOddNumbersGiveSoundAnswers(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	odd := []float32{nan, inf, -inf, math.MaxFloat32, -math.MaxFloat32, 1e30, -1e30, 3e9, 1e-45, -1e-45, 1e-30, float32(math.Copysign(0, -1)), 0, -3}
	for round := range 150 {
		f := func() float32 {
			if r.IntN(2+round%5) == 0 {
				return odd[r.IntN(len(odd))]
			}
			return float32(r.IntN(20))
		}
		w := ecs.NewWorld()
		for i := range 30 {
			e := w.Spawn(ecs.Value(position{X: f(), Y: f()}), ecs.Value(velocity{X: f(), Y: f()}), ecs.Value(collider{Radius: f(), HalfWidth: f(), HalfHeight: f()}))
			if i%2 == 0 {
				ecs.NewAccessor[components.Swept](w).Set(e, components.Swept{})
			}
			if i%8 == 0 {
				walls := components.Walls{Columns: []int{0, 1, 3, 4, 99, math.MaxInt}[r.IntN(6)], CellWidth: f(), CellHeight: f(), Filled: []bool{true, true, false, true, true, true, true}}
				w.Spawn(ecs.Value(position{X: f(), Y: f()}), ecs.Value(walls))
			}
		}
		s := systems.NewCollisions(w, 0)
		s.Update(ecs.Tick{Dt: []float64{1, 1, 1, float64(f())}[r.IntN(4)]})
		pairs := map[[2]ecs.Entity]bool{}
		for o := range s.Overlaps() {
			if !geoUnit(o.Normal) || !(o.Depth >= 0 && o.Fraction >= 0 && o.Fraction <= 1) || pairs[geoPair(o.A, o.B)] {
				t.Fatalf("round %d: %+v", round, o)
			}
			pairs[geoPair(o.A, o.B)] = true
		}
		for range 20 {
			at := position{X: f(), Y: f()}
			if hit, met := s.Cast(at, position{X: f(), Y: f()}, f(), 1); met && !(geoUnit(hit.Normal) && hit.Fraction >= 0 && hit.Fraction <= 1 && !math.IsNaN(float64(hit.Point.X)) && !math.IsNaN(float64(hit.Point.Y))) {
				t.Fatalf("round %d: %+v", round, hit)
			}
			s.Nearest(at, f(), 1)
			s.AppendAround(nil, at, f(), 1)
			s.AppendWithin(nil, components.Rect{MinX: f(), MinY: f(), MaxX: f(), MaxY: f()}, 1)
		}
	}
}
