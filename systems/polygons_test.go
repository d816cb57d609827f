package systems_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func polygon(xy ...float32) components.Polygon {
	var points []components.Vec
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, components.Vec{X: pair[0], Y: pair[1]})
	}
	p, err := components.NewPolygon(points...)
	if err != nil {
		panic(err)
	}
	return p
}

// figure is a shape as the brute force sees it: corners in order, widened by a radius.
type figure struct {
	corners      []complex128
	radius       float64
	entity       ecs.Entity
	wall, oneWay bool
	path         complex128 // of a swept one, which ends at its corners
}

func spot(p position) complex128 { return complex(float64(p.X), float64(p.Y)) }

func boxFigure(at complex128, w, h, radius float32) figure {
	x, y := float64(w), float64(h)
	return figure{corners: []complex128{at + complex(-x, -y), at + complex(x, -y), at + complex(x, y), at + complex(-x, y)}, radius: float64(radius)}
}

func polygonFigure(at complex128, p components.Polygon, angle float32) (f figure) {
	sin, cos := math.Sincos(float64(angle))
	for _, point := range p.Points[:p.Count] {
		f.corners = append(f.corners, at+spot(position(point))*complex(cos, sin))
	}
	return f
}

// gap is how far f, moved by a shift, is from o: the widest gap between their shadows on
// any line that is across an edge or through two corners. It is negative if they overlap.
func (f figure) gap(shift complex128, o figure) float64 {
	widest := math.Inf(-1)
	try := func(axis complex128) {
		length := math.Sqrt(real(axis)*real(axis) + imag(axis)*imag(axis))
		if length == 0 {
			return
		}
		shadow := func(points []complex128, shift complex128) (low, high float64) {
			low, high = math.Inf(1), math.Inf(-1)
			for _, p := range points {
				along := real(p+shift)*real(axis) + imag(p+shift)*imag(axis)
				low, high = min(low, along), max(high, along)
			}
			return low, high
		}
		low, high := shadow(f.corners, shift)
		otherLow, otherHigh := shadow(o.corners, 0)
		widest = max(widest, (low-otherHigh)/length, (otherLow-high)/length)
	}
	for _, points := range [][]complex128{f.corners, o.corners} {
		for i, p := range points {
			try((points[(i+1)%len(points)] - p) * 1i)
		}
	}
	for _, p := range f.corners {
		for _, q := range o.corners {
			try(p + shift - q)
		}
	}
	return widest - f.radius - o.radius
}

// meets returns when f, moved from a shift along a path, first comes within a margin
// of o, or +Inf. The gap is convex in time, so a secant never steps past that.
func (f figure) meets(shift, path complex128, o figure, margin float64) float64 {
	gap := func(at float64) float64 { return f.gap(shift+path*complex(at, 0), o) - margin }
	before, last := -1e-3, gap(-1e-3)
	for at := 0.0; at <= 1; {
		now := gap(at)
		if now <= 1e-7 {
			return at
		}
		if now >= last {
			break
		}
		before, last, at = at, now, at+now*(at-before)/(last-now)
	}
	return math.Inf(1)
}

const figureSlack = 1e-3

type figureScene struct {
	*rand.Rand
	world      *ecs.World
	collisions *systems.Collisions
	figures    []figure
}

func (s *figureScene) in(low, high float32) float32 { return low + (high-low)*s.Float32() }
func (s *figureScene) place() position              { return position{X: s.in(0, 160), Y: s.in(0, 160)} }

func (s *figureScene) polygon(middle, size float32) components.Polygon {
	n, x, y, xy := 3+s.IntN(6), s.in(0.2, 1)*size, s.in(0.2, 1)*size, []float32{}
	way, offset := float32(1-2*s.IntN(2)), middle+s.in(-size, size)/2
	for i := range n {
		sin, cos := components.Sincos(way * (float32(i) + s.in(0, 0.8)) * 2 * math.Pi / float32(n))
		xy = append(xy, offset+x*cos, middle+y*sin)
	}
	return polygon(xy...)
}

// newFigureScene has colliders of every shape, and walls with cells of every shape.
func newFigureScene(seed uint64, oneWay bool) *figureScene {
	s := &figureScene{Rand: rand.New(rand.NewPCG(seed, 1)), world: ecs.NewWorld()}
	s.collisions = systems.NewCollisions(s.world, 0)
	for i := range 30 {
		at, c := s.place(), collider{Radius: s.in(1, 6) * float32(s.IntN(2)), HalfWidth: s.in(1, 9), HalfHeight: s.in(1, 9)}
		if i%6 == 0 {
			c = collider{Radius: s.in(1, 9)}
		}
		e, f := s.world.Spawn(ecs.Value(at), ecs.Value(c)), boxFigure(spot(at), c.HalfWidth, c.HalfHeight, c.Radius)
		if i%3 != 0 {
			p, angle := s.polygon(0, 16), s.in(-7, 7)*float32(s.IntN(2))
			s.world.SetValue(e, ecs.Value(p))
			s.world.SetValue(e, ecs.Value(rotation{Angle: angle}))
			f = polygonFigure(spot(at), p, angle)
		}
		if f.entity = e; i%5 == 0 {
			v := velocity{X: s.in(-60, 60), Y: s.in(-60, 60)}
			s.world.SetValue(e, ecs.Value(v))
			s.world.SetValue(e, solidIsSwept)
			f.path = spot(position(v))
		} else if f.oneWay = oneWay && i%4 == 0; f.oneWay {
			s.world.SetValue(e, solidOneWay)
		}
		s.figures = append(s.figures, f)
	}
	walls := components.Walls{Columns: 8, CellWidth: 16, CellHeight: 12, Shapes: []components.CellShape{
		{Polygons: []components.Polygon{polygon(0, 12, 16, 0, 16, 12)}}, {OneWay: oneWay},
		{Polygons: []components.Polygon{s.polygon(8, 6), s.polygon(8, 20)}}, {Polygons: []components.Polygon{s.polygon(8, 8)}, OneWay: oneWay},
	}}
	for range 60 {
		walls.Filled, walls.ShapeOf = append(walls.Filled, s.IntN(5) == 0), append(walls.ShapeOf, uint16(s.IntN(6)))
	}
	e := s.world.Spawn(ecs.Value(position{X: 10, Y: 30}), ecs.Value(walls))
	for i, filled := range walls.Filled {
		corner, shape := complex(float64(10+i%8*16), float64(30+i/8*12)), components.CellShape{}
		if n := int(walls.ShapeOf[i]); n >= 1 && n <= len(walls.Shapes) {
			shape = walls.Shapes[n-1]
		}
		if len(shape.Polygons) == 0 {
			shape.Polygons = []components.Polygon{polygon(0, 0, 16, 0, 16, 12, 0, 12)}
		}
		for _, p := range shape.Polygons {
			if f := polygonFigure(corner, p, 0); filled {
				f.entity, f.wall, f.oneWay = e, true, shape.OneWay
				s.figures = append(s.figures, f)
			}
		}
	}
	s.collisions.Update(ecs.Tick{Dt: 1})
	return s
}

func TestContactsOfPolygonsAgreeWithTestingEveryPair(t *testing.T) {
	total := 0
	for seed := range uint64(12) {
		s := newFigureScene(seed, false)
		got, may := map[[2]ecs.Entity]systems.Overlap{}, map[[2]ecs.Entity]bool{}
		for o := range s.collisions.Overlaps() {
			got[geoPair(o.A, o.B)] = o
		}
		for i, a := range s.figures {
			for _, b := range s.figures[i+1:] {
				pair, path := geoPair(a.entity, b.entity), a.path-b.path
				early := a.meets(-path, path, b, figureSlack)
				if a.wall || early > 1 {
					continue
				}
				o, found := got[pair]
				late := a.meets(-path, path, b, -figureSlack)
				if may[pair] = true; late <= 1 && (!found || float64(o.Fraction) > late+1e-6) || found && !b.wall && float64(o.Fraction) < early-1e-6 {
					t.Fatalf("seed %d: got %+v, want %v between %v and %v", seed, o, pair, early, late)
				}
				if out := spot(position(o.Normal.Scale(o.Depth))); found && !b.wall && path == 0 {
					if o.A != a.entity {
						out = -out
					}
					if math.Abs(a.gap(0, b)+float64(o.Depth)) > figureSlack || math.Abs(a.gap(out, b)) > figureSlack {
						t.Fatalf("seed %d: %+v does not just part them", seed, o)
					}
				}
			}
		}
		for pair := range got {
			equal(t, "they touched", may[pair], true)
		}
		total += len(got)
	}
	equal(t, "there were many", total > 300, true)
}

// span returns the earliest and the latest that a cast may report for a figure.
func (f figure) span(probe figure, path complex128) geoSpan {
	span := geoSpan{probe.meets(0, path, f, figureSlack), probe.meets(0, path, f, -figureSlack)}
	if !f.oneWay || span.early > 1 {
		return span
	}
	// The slope of the gap, as the probe is raised, is the upward part of the normal.
	at := path * complex(span.early, 0)
	switch up := (probe.gap(at-1e-5i, f) - probe.gap(at, f)) / 1e-5; {
	case span.late == 0:
		return geoNever
	case up > 0.66 && span.early > 0:
		return span
	case up < 0.62 && span.late <= 1 && probe.gap(path*complex(span.late, 0)-1e-5i, f)-probe.gap(path*complex(span.late, 0), f) < 0.62e-5:
		return geoNever
	}
	return geoSpan{span.early, math.Inf(1)}
}

func TestCastsAmongPolygonsAgreeWithFollowingThemPastEveryShape(t *testing.T) {
	total := 0
	for seed := range uint64(12) {
		s := newFigureScene(seed, true)
		for range 25 {
			from, to, radius, except := s.place(), s.place(), s.in(0, 5)*float32(s.IntN(2)), s.figures[s.IntN(33)].entity
			probe, path := figure{corners: []complex128{spot(from)}, radius: float64(radius)}, spot(to)-spot(from)
			want := map[ecs.Entity]geoSpan{}
			for _, f := range s.figures {
				if span := f.span(probe, path); span.early <= 1 && f.entity != except {
					if other, found := want[f.entity]; found {
						span = geoSpan{min(span.early, other.early), min(span.late, other.late)}
					}
					want[f.entity] = span
				}
			}
			hits := s.collisions.AppendHits([]systems.Hit{{}}, from, to, radius, 1, except)
			for i, hit := range hits[1:] {
				if span, found := want[hit.Entity]; !found || !span.has(hit.Fraction) || hit.Fraction < hits[i].Fraction || !geoUnit(hit.Normal) {
					t.Fatalf("seed %d: from %v to %v with radius %v: got %+v, want %v", seed, from, to, radius, hits[1:], want)
				}
				delete(want, hit.Entity)
				total++
			}
			for e, span := range want {
				if span.late <= 1 {
					t.Fatalf("seed %d: from %v to %v with radius %v: missed %v at %v", seed, from, to, radius, e, span)
				}
			}
			if first, met := s.collisions.Cast(from, to, radius, 1, except); met != (len(hits) > 1) || met && (first.Fraction != hits[1].Fraction || !slices.Contains(hits, first)) {
				t.Fatalf("seed %d: the first is %+v of %+v", seed, first, hits[1:])
			}
		}
	}
	equal(t, "there were many", total > 500, true)
}

func TestRegionsAndNearestAmongPolygonsAgreeWithTestingEveryCollider(t *testing.T) {
	for seed := range uint64(12) {
		s := newFigureScene(seed, true)
		for range 25 {
			at, w, h, except := s.place(), s.in(0, 30), s.in(0, 30), s.figures[s.IntN(30)].entity
			check := func(region figure, got []ecs.Entity) {
				for _, f := range s.figures {
					if gap := region.gap(0, f); math.Abs(gap) > figureSlack {
						equal(t, "found", slices.Contains(got, f.entity), gap < 0 && !f.wall && f.entity != except)
					}
				}
			}
			check(boxFigure(spot(at), 0, 0, w), s.collisions.AppendAround(nil, at, w, 1, except))
			check(boxFigure(spot(at), w, h, 0), s.collisions.AppendWithin(nil, components.Rect{MinX: at.X - w, MinY: at.Y - h, MaxX: at.X + w, MaxY: at.Y + h}, 1, except))
			check(boxFigure(spot(at)+1000, 1000, h, 0), s.collisions.AppendWithin(nil, components.Rect{MinX: at.X, MinY: at.Y - h, MaxX: inf, MaxY: at.Y + h}, 1, except))
			nearest, _ := s.collisions.Nearest(at, inf, 1, except)
			got, want := math.Inf(1), math.Inf(1)
			for _, f := range s.figures {
				if gap := max(0, boxFigure(spot(at), 0, 0, 0).gap(0, f)); !f.wall && f.entity != except {
					if want = min(want, gap); f.entity == nearest {
						got = gap
					}
				}
			}
			equal(t, "it is the nearest", got < want+figureSlack, true)
		}
	}
}

func TestShapesComeBackWithASnapshotOrASave(t *testing.T) {
	s := newFigureScene(1, true)
	look := func(c *systems.Collisions) (hits []systems.Hit) {
		for x := float32(0); x <= 160; x += 4 {
			hits = c.AppendHits(hits, position{X: x}, position{X: 160 - x, Y: 160}, 0, 1)
		}
		return hits
	}
	want, sum := look(s.collisions), s.world.Checksum()
	var snapshot ecs.Snapshot
	var file bytes.Buffer
	ok(t, s.world.Snapshot(&snapshot))
	ok(t, s.world.Save(&file))
	for _, row := range ecs.NewQuery1[rotation](s.world).All() {
		row.Get().Angle++
	}
	s.collisions.Update(tick)
	equal(t, "turning changes nothing", slices.Equal(look(s.collisions), want), false)
	ok(t, s.world.Restore(&snapshot))
	other := newFigureScene(2, false)
	components.Register(other.world)
	ok(t, other.world.Load(&file))
	for _, back := range []*figureScene{s, other} {
		equal(t, "the same hits", slices.Equal(look(back.collisions), want), true)
		equal(t, "checksum", back.world.Checksum(), sum)
	}
}

func TestPolygonsAndShapedCellsAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the checks of respawn_debug, which runs with -short, allocate")
	}
	w := ecs.NewWorld()
	shards := newPool(t, w, "shard", pools.Config{Warm: 20}, ecs.Value(position{}), ecs.Value(collider{}), ecs.Value(polygon(0, 0, 9, 0, 0, 9)))
	c, hits, found := systems.NewCollisions(w, 300), make([]systems.Hit, 0, 30), make([]ecs.Entity, 0, 30)
	w.Spawn(ecs.Value(position{}), ecs.Value(components.Walls{
		Columns: 1, CellWidth: 9, CellHeight: 9, Filled: []bool{true}, ShapeOf: []uint16{1}, Shapes: []components.CellShape{{Polygons: []components.Polygon{polygon(0, 0, 9, 0, 0, 9)}}},
	}))
	equal(t, "allocations", ecstest.Allocs(func() {
		var e ecs.Entity
		for range 20 {
			e, _ = shards.Spawn()
		}
		c.Update(tick)
		hits, found = c.AppendHits(hits, position{X: -5, Y: 1}, position{X: 5, Y: 1}, 1, 1, e), c.AppendAround(found, position{}, 1, 1, e)
		c.Cast(position{}, position{X: 1}, 0, 1, e)
		c.Nearest(position{}, 1, 1, e)
	}), 0)
	equal(t, "hits and found", [2]int{len(hits), len(found)}, [2]int{20, 19})
}

func TestAPolygonWrittenByHandIsWrappedOrIgnored(t *testing.T) {
	for _, c := range []struct {
		components.Polygon
		angle, top float32 // of what a cast down meets
	}{
		{components.Polygon{}, 0, -2},
		{components.Polygon{Count: 200, Points: [8]components.Vec{{X: -4, Y: -4}, {X: 4, Y: 4}, {X: 4, Y: -4}, {X: -4, Y: 4}}}, 0, -4},
		{components.Polygon{Count: 2, Points: [8]components.Vec{{X: -4}, {X: 4}}}, 0, 0},
		{components.Polygon{Count: 3, Points: [8]components.Vec{{X: -4}, {X: 4}, {Y: nan}}}, 0, 0},
		{polygon(-4, 0, 4, 0, 0, -4), inf, 0},
	} {
		w := ecs.NewWorld()
		s := systems.NewCollisions(w, 0)
		w.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 2}), ecs.Value(c.Polygon), ecs.Value(rotation{Angle: c.angle}))
		s.Update(tick)
		hit, met := s.Cast(position{Y: -16}, position{Y: 16}, 0, 1)
		equal(t, "met", met, c.top != 0)
		equal(t, "top", hit.Point.Y, c.top)
	}
}

func TestCastsAndBulletsPassUpThroughWhatIsOneWay(t *testing.T) {
	for _, ledge := range [][]ecs.ComponentValue{
		{ecs.Value(position{X: 8, Y: 8}), ecs.Value(solidBox), solidOneWay},
		{ecs.Value(position{X: 8, Y: 8}), ecs.Value(solidBall), solidOneWay},
		{ecs.Value(position{}), ecs.Value(collider{}), ecs.Value(polygon(0, 0, 16, 0, 8, 16)), solidOneWay},
		{ecs.Value(position{}), ecs.Value(components.Walls{Columns: 1, CellWidth: 16, CellHeight: 16, Filled: []bool{true}, ShapeOf: []uint16{1}, Shapes: []components.CellShape{{OneWay: true}}})},
	} {
		for _, way := range []struct {
			from, to position
			met      bool
		}{
			{position{X: 8, Y: -20}, position{X: 8, Y: 40}, true}, {position{X: 8, Y: -1}, position{X: 8, Y: 4}, true},
			{position{X: 8, Y: 40}, position{X: 8, Y: -20}, false}, {position{X: 8, Y: 40}, position{X: 8, Y: 1}, false},
			{position{X: 8, Y: 1}, position{X: 8, Y: -20}, false}, {position{X: -20, Y: 8}, position{X: 40, Y: 8}, false},
		} {
			w := ecs.NewWorld()
			c := systems.NewCollisions(w, 0)
			w.Spawn(ledge...)
			bullet := w.Spawn(ecs.Value(way.from), ecs.Value(velocity(components.Vec(way.to).Sub(components.Vec(way.from)))), ecs.Value(collider{Radius: 1}), solidIsSwept)
			systems.NewMovement(w).Update(ecs.Tick{Dt: 1})
			c.Update(ecs.Tick{Dt: 1})
			_, met := c.Cast(way.from, way.to, 1, 1, bullet)
			equal(t, "the cast met it", met, way.met)
			equal(t, "the bullet met it", len(slices.Collect(c.Overlaps())) == 1, way.met)
		}
	}
}

func TestARayDownOnTheJoinOfTwoSlopesMeetsTheSlope(t *testing.T) {
	w := ecs.NewWorld()
	c := systems.NewCollisions(w, 0)
	w.Spawn(ecs.Value(position{}), ecs.Value(components.Walls{
		Columns: 2, CellWidth: 16, CellHeight: 16, Filled: []bool{false, true, true, true}, ShapeOf: []uint16{0, 1, 1},
		Shapes: []components.CellShape{{Polygons: []components.Polygon{polygon(0, 16, 16, 0, 16, 16)}}},
	}))
	c.Update(tick)
	hit, _ := c.Cast(position{X: 16}, position{X: 16, Y: 32}, 0, 1)
	near(t, "point", hit.Point, position{X: 16, Y: 16})
	near(t, "normal", position(hit.Normal), position{X: -math.Sqrt2 / 2, Y: -math.Sqrt2 / 2})
}

func TestLoosePolygonsComeToRestOnTheirOwnEdges(t *testing.T) {
	a := newArena()
	floor := a.room(10, 10)
	table := a.add(collider{}, position{X: 40, Y: 100}, velocity{}, solidFalls, ecs.Value(polygon(0, 0, 40, 0, 30, 10, 10, 10)))
	spike := a.add(collider{}, position{X: 60, Y: 40}, velocity{Y: 3000}, solidFalls, ecs.Value(polygon(0, -4, 0, 4, 20, 0)), ecs.Value(rotation{Angle: math.Pi / 2}))
	hero := a.add(collider{}, position{X: 20, Y: 40}, velocity{}, solidFalls, ecs.Value(polygon(-4, -9, 4, -9, 0, 3)), ecs.Value(components.Character{}))
	a.run(90)
	contacts := ecs.EventsOf[systems.Contact](a.World).NewReader("test")
	a.run(1)
	equal(t, "contacts", len(slices.Collect(contacts.All())), 3)
	for e, want := range map[ecs.Entity]struct {
		at     position
		ground ecs.Entity
	}{table: {position{X: 40, Y: 150}, floor}, spike: {position{X: 60, Y: 130}, table}, hero: {position{X: 20, Y: 157}, floor}} {
		near(t, "place", *a.at.Get(e), want.at)
		equal(t, "ground", a.gravity.Get(e).Ground, want.ground)
	}
}

func TestLoosePolygonsThatAreThrownAboutStayInTheirRoom(t *testing.T) {
	for seed := range uint64(6) {
		a, s := newArena(), &figureScene{Rand: rand.New(rand.NewPCG(seed, 2))}
		a.room(10, 10)
		for i := range 16 {
			at, v := position{X: float32(20 + i%4*40), Y: float32(20 + i/4*40)}, velocity{X: s.in(-3000, 3000), Y: s.in(-3000, 3000)}
			a.add(collider{}, at, v, solidFalls, solidMass(s.in(1, 20)), ecs.Value(s.polygon(0, 12)), ecs.Value(rotation{Angle: s.in(-7, 7)}))
		}
		all := ecs.NewQuery3[position, components.Polygon, rotation](a.World)
		for n := range 150 {
			a.run(1)
			for e, row := range all.All() {
				at, p, turn := row.Get()
				for _, corner := range polygonFigure(spot(*at), *p, turn.Angle).corners {
					if !(max(math.Abs(real(corner)-80), math.Abs(imag(corner)-80)) < 80.01) {
						t.Fatalf("seed %d, tick %d: %v has a corner at %v", seed, n, e, corner)
					}
				}
			}
		}
	}
}
