package systems_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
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

// geoShape is a collider or a cell of walls, as the brute force sees it.
type geoShape struct {
	entity               ecs.Entity
	x, y, w, h, r        float64
	dx, dy               float64 // the path that ends at x and y
	layer, mask          uint32
	swept, belongsToWall bool
}

// gap is the distance between two shapes at a fraction of the tick, and is negative inside.
func (a geoShape) gap(b geoShape, at float64) float64 {
	x := math.Abs(a.x-b.x-(a.dx-b.dx)*(1-at)) - a.w - b.w
	y := math.Abs(a.y-b.y-(a.dy-b.dy)*(1-at)) - a.h - b.h
	return math.Sqrt(max(x, 0)*max(x, 0)+max(y, 0)*max(y, 0)) + min(max(x, y), 0) - a.r - b.r
}

// firstWithin returns when the gap first falls to margin, or +Inf. The gap is
// convex in time, so a ternary search finds its least value.
func (a geoShape) firstWithin(b geoShape, margin float64) float64 {
	switch start := a.gap(b, 0); {
	case start <= margin:
		return 0
	case start+a.gap(b, 1)-2*margin > math.Abs(a.dx-b.dx)+math.Abs(a.dy-b.dy):
		return math.Inf(1)
	}
	low, high := 0.0, 1.0
	for n := 0; a.gap(b, high) > margin; n++ {
		if n == 60 {
			return math.Inf(1)
		}
		if third := (high - low) / 3; a.gap(b, low+third) <= a.gap(b, high-third) {
			high -= third
		} else {
			low += third
		}
	}
	low = 0
	for range 30 {
		if middle := (low + high) / 2; a.gap(b, middle) <= margin {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// geoSpan is the earliest and the latest that a meeting may be reported. With only
// the latest at +Inf the shapes graze, and either answer is right.
type geoSpan struct{ early, late float64 }

var geoNever = geoSpan{math.Inf(1), math.Inf(1)}

func (s geoSpan) or(a, b geoShape) geoSpan {
	margin := 1e-4
	if a.dx == b.dx && a.dy == b.dy || a.gap(b, 0) == 0 {
		margin = 0
	}
	if early := a.firstWithin(b, margin); early <= 1 {
		return geoSpan{min(s.early, early), min(s.late, a.firstWithin(b, -margin))}
	}
	return s
}

func (s geoSpan) has(fraction float32) bool {
	return float64(fraction) >= s.early-1e-6 && float64(fraction) <= s.late+1e-6
}

// geoScene is a random world. Its measures are quarters, so that many touch exactly.
type geoScene struct {
	*testing.T
	*rand.Rand
	world      *ecs.World
	collisions *systems.Collisions
	shapes     []geoShape
	parts      map[ecs.Entity][]geoShape
	place      func() position
}

var geoTick = ecs.Tick{Dt: 0.5}

func (s *geoScene) upTo(n int) float32   { return float32(s.IntN(4*n+1)) / 4 }
func (s *geoScene) around(n int) float32 { return s.upTo(2*n) - float32(n) }

func (s *geoScene) note(shape geoShape) {
	s.shapes, s.parts[shape.entity] = append(s.shapes, shape), append(s.parts[shape.entity], shape)
}

func (s *geoScene) addCollider(c collider, swept bool) {
	at, v := s.place(), velocity{X: s.around(60) * float32(s.IntN(3)), Y: s.around(60) * float32(s.IntN(3))}
	e := s.world.Spawn(ecs.Value(at), ecs.Value(c), ecs.Value(v))
	shape := geoShape{entity: e, x: float64(at.X), y: float64(at.Y), w: float64(c.HalfWidth), h: float64(c.HalfHeight), r: float64(c.Radius), layer: c.Layer, mask: c.Mask, swept: swept}
	if c.Layer|c.Mask == 0 {
		shape.layer, shape.mask = 1, math.MaxUint32
	}
	if swept {
		ecs.NewAccessor[components.Swept](s.world).Set(e, components.Swept{})
		shape.dx, shape.dy = float64(v.X)*geoTick.Dt, float64(v.Y)*geoTick.Dt
	} else if s.IntN(4) == 0 { // its path is noted, and must not count
		ecs.NewAccessor[components.Solid](s.world).Set(e, components.Solid{})
	}
	s.note(shape)
}

func (s *geoScene) addWalls() {
	at, walls := s.place(), components.Walls{Columns: 1 + s.IntN(12), CellWidth: 1 + s.upTo(15), CellHeight: 1 + s.upTo(15), Layer: s.Uint32N(4)}
	for density, n := s.Float64(), s.IntN(100); n > 0; n-- {
		walls.Filled = append(walls.Filled, s.Float64() < density)
	}
	at.X, at.Y = at.X-30, at.Y-30
	e, w, h := s.world.Spawn(ecs.Value(at), ecs.Value(walls)), float64(walls.CellWidth), float64(walls.CellHeight)
	for i, filled := range walls.Filled {
		if x, y := float64(i%walls.Columns)+0.5, float64(i/walls.Columns)+0.5; filled {
			s.note(geoShape{entity: e, x: float64(at.X) + x*w, y: float64(at.Y) + y*h, w: w / 2, h: h / 2, layer: max(walls.Layer, 1), belongsToWall: true})
		}
	}
}

// geoScenes checks several scenes of each layout, after one Update.
func geoScenes(t *testing.T, check func(s *geoScene)) {
	for seed, layout := range []string{"uniform", "clusters", "long", "mixed", "kinds", "one spot"} {
		t.Run(layout, func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 9))
			for round := range 6 {
				s := &geoScene{T: t, Rand: r, world: ecs.NewWorld(), parts: map[ecs.Entity][]geoShape{}}
				if s.fill(layout, round); layout == "kinds" && round > 0 {
					break
				}
				s.collisions.Update(geoTick)
				check(s)
			}
		})
	}
}

func (s *geoScene) fill(layout string, round int) {
	count, side := 200, 100
	switch layout {
	case "kinds":
		count, side = 1300, 400
	case "one spot":
		count, side = 50, 0
	case "clusters":
		side = 25
	}
	s.place = func() position {
		at := position{X: s.around(side), Y: s.around(side)}
		if layout == "clusters" {
			at.X, at.Y = at.X+float32(s.IntN(3)*70_001), at.Y-float32(s.IntN(2)*300_007)
		}
		return at
	}
	for i := range count {
		c := collider{Radius: s.upTo(4) * float32(s.IntN(2)), Layer: s.Uint32N(4), Mask: s.Uint32N(4)}
		if s.IntN(2) == 0 {
			c.HalfWidth, c.HalfHeight = s.upTo(4), s.upTo(4)
		}
		switch {
		case layout == "long" && i%4 == 0:
			c.HalfWidth = s.upTo(500)
		case layout == "long" && i%4 == 1:
			c.HalfHeight = s.upTo(500)
		case layout == "mixed":
			k := float32(int(1)<<s.IntN(9)) / 16
			c.Radius, c.HalfWidth, c.HalfHeight = c.Radius*k, c.HalfWidth*k, c.HalfHeight*k
		case layout == "kinds":
			c.Layer, c.Mask = 1<<s.IntN(32), s.Uint32()&s.Uint32()
		}
		s.addCollider(c, round%3 != 2 && s.IntN(4) == 0)
	}
	s.addWalls()
	s.addWalls()
	s.collisions = systems.NewCollisions(s.world, 0)
}

// gapTo returns the gap to the nearest part of an entity.
func (s *geoScene) gapTo(a geoShape, e ecs.Entity, at float64) float64 {
	gap := math.Inf(1)
	for _, b := range s.parts[e] {
		gap = min(gap, a.gap(b, at))
	}
	return gap
}

func geoPair(a, b ecs.Entity) [2]ecs.Entity {
	if a.Index() > b.Index() {
		a, b = b, a
	}
	return [2]ecs.Entity{a, b}
}

func geoUnit(v components.Vec) bool {
	return math.Abs(math.Hypot(float64(v.X), float64(v.Y))-1) < 1e-6
}

func TestContactsAgreeWithFollowingEveryPair(t *testing.T) {
	swept, walled := 0, 0
	geoScenes(t, func(s *geoScene) {
		want := map[[2]ecs.Entity]geoSpan{}
		for i, a := range s.shapes {
			for _, b := range s.shapes[:i] {
				if a.mask&b.layer|b.mask&a.layer == 0 {
					continue
				}
				if span := geoNever.or(a, b); span != geoNever {
					if old, found := want[geoPair(a.entity, b.entity)]; found {
						span = geoSpan{min(span.early, old.early), min(span.late, old.late)}
					}
					want[geoPair(a.entity, b.entity)] = span
				}
			}
		}
		reader := ecs.EventsOf[systems.Contact](s.world).NewReader("test")
		s.collisions.Update(geoTick)
		contacts, overlaps, latest := slices.Collect(reader.All()), slices.Collect(s.collisions.Overlaps()), float32(-1)
		equal(s, "overlaps", len(overlaps), len(contacts))
		for i, o := range overlaps {
			a, b := s.parts[o.A][0], s.parts[o.B][0]
			span, found := want[geoPair(o.A, o.B)]
			delete(want, geoPair(o.A, o.B))
			if !found || !span.has(o.Fraction) || a.mask&b.layer == 0 || contacts[i] != (systems.Contact{A: o.A, B: o.B}) {
				s.Fatalf("%+v of %+v and %+v: want it once (%v), at %v", o, a, b, found, span)
			}
			if a.swept || b.swept {
				equal(s, "in the order met", o.Fraction >= latest, true)
				latest, swept = o.Fraction, swept+1
			} else {
				equal(s, "before the swept ones", latest, -1)
			}
			if b.belongsToWall {
				walled++
			}
		}
		for pair, span := range want {
			if span.late <= 1 {
				s.Fatalf("no contact of %+v and %+v, at %v", s.parts[pair[0]][0], s.parts[pair[1]][0], span)
			}
		}
	})
	equal(t, "there were many", swept > 1000 && walled > 500, true)
}

func TestMovingByAnOverlapPartsThePair(t *testing.T) {
	geoScenes(t, func(s *geoScene) {
		for o := range s.collisions.Overlaps() {
			a, at := s.parts[o.A][0], float64(o.Fraction)
			moved := func(by float64) float64 {
				m := a
				m.x, m.y = a.x+float64(o.Normal.X)*by, a.y+float64(o.Normal.Y)*by
				return s.gapTo(m, o.B, at)
			}
			depth, walls := float64(o.Depth), s.parts[o.B][0].belongsToWall
			parted := geoUnit(o.Normal) && depth >= 0 && moved(depth) > -1e-3
			// Between colliders it is also the shortest way, and leads straight off the surface.
			if !parted || !walls && (math.Abs(moved(0)+depth) > 1e-3 || math.Abs(moved(depth+1)-1) > 1e-3) {
				s.Fatalf("%+v of %+v and %+v: the gap goes from %v to %v", o, a, s.parts[o.B][0], moved(0), moved(depth))
			}
		}
	})
}

// geoWalls makes walls of cells 10 wide, with a # for each filled one.
func geoWalls(w *ecs.World, rows ...string) ecs.Entity {
	walls := components.Walls{Columns: len(rows[0]), CellWidth: 10, CellHeight: 10}
	for _, row := range rows {
		for _, cell := range row {
			walls.Filled = append(walls.Filled, cell == '#')
		}
	}
	return w.Spawn(ecs.Value(position{}), ecs.Value(walls))
}

func TestAnOverlapWithAFloorNeverPointsAlongIt(t *testing.T) {
	for _, c := range []collider{{}, {Radius: 2}, {HalfWidth: 1, HalfHeight: 2}, {HalfWidth: 12, HalfHeight: 2}} {
		for x := float32(25); x <= 35; x += 0.5 {
			for _, depth := range []float32{0, 1, 3, 4.5, 12} {
				w := ecs.NewWorld()
				geoWalls(w, "######", "######", "######")
				w.Spawn(ecs.Value(position{X: x, Y: depth - c.Radius - c.HalfHeight}), ecs.Value(c))
				s := systems.NewCollisions(w, 1)
				s.Update(tick)
				got := slices.Collect(s.Overlaps())
				equal(t, "overlaps", len(got), 1)
				near(t, fmt.Sprintf("the way out for %+v at %v", c, x), position(got[0].Normal.Scale(got[0].Depth+1)), position{Y: -depth - 1})
			}
		}
	}
}

func TestWallsWithAColliderMakeOneContactForEachPair(t *testing.T) {
	w := ecs.NewWorld()
	colliders := ecs.NewAccessor[collider](w)
	colliders.Set(geoWalls(w, "#"), collider{Radius: 1})
	second := geoWalls(w, "#")
	colliders.Set(second, collider{Radius: 1})
	w.Spawn(ecs.Value(position{}), ecs.Value(collider{Radius: 1}))
	s := systems.NewCollisions(w, 0)
	for _, mask := range []uint32{2, 1} {
		for _, row := range ecs.NewQuery1[collider](w).All() {
			row.Get().Layer, row.Get().Mask = 2, mask|1 // with 1 alone, they meet only walls
		}
		s.Update(tick)
		pairs := map[[2]ecs.Entity]bool{}
		for o := range s.Overlaps() {
			equal(t, "with itself, or again", o.A == o.B || pairs[geoPair(o.A, o.B)], false)
			pairs[geoPair(o.A, o.B)] = true
		}
		equal(t, "pairs", len(pairs), 3)
	}
}

func TestTwoSweptBodiesMeetOnlyIfTheyCrossAtTheSameTime(t *testing.T) {
	for endY, want := range map[float32]int{500: 1, 900: 0} {
		w := ecs.NewWorld()
		w.Spawn(ecs.Value(position{X: 500}), ecs.Value(velocity{X: 2000}), ecs.Value(collider{Radius: 1}), ecs.Value(components.Swept{}))
		w.Spawn(ecs.Value(position{Y: endY}), ecs.Value(velocity{Y: 2000}), ecs.Value(collider{Radius: 1}), ecs.Value(components.Swept{}))
		s, reader := systems.NewCollisions(w, 2), ecs.EventsOf[systems.Contact](w).NewReader("test")
		s.Update(geoTick)
		equal(t, "contacts", len(slices.Collect(reader.All())), want)
	}
}

func TestAChangedCellTakesEffectAtTheNextUpdate(t *testing.T) {
	w := ecs.NewWorld()
	walls, s := geoWalls(w, ".#"), systems.NewCollisions(w, 1)
	w.Spawn(ecs.Value(position{X: 15, Y: 5}), ecs.Value(collider{Layer: 2, Mask: 1}))
	blocked := func() bool {
		_, hit := s.Cast(position{Y: 5}, position{X: 30, Y: 5}, 0, 1)
		equal(t, "the contact agrees with the cast", len(slices.Collect(s.Overlaps())) == 1, hit)
		return hit
	}
	s.Update(tick)
	for _, filled := range []bool{false, true} {
		get[components.Walls](w, walls).Filled[1] = filled
		equal(t, "before the update", blocked(), !filled)
		s.Update(tick)
		equal(t, "after it", blocked(), filled)
	}
}

// geoGame is colliders that bounce about among walls, with a reader of each event.
type geoGame struct {
	world      *ecs.World
	schedule   *ecs.Schedule
	collisions *systems.Collisions
	contacts   *ecs.Reader[systems.Contact]
	began      *ecs.Reader[systems.TouchBegan]
	ended      *ecs.Reader[systems.TouchEnded]
}

func newGeoGame(seed uint64, count int) *geoGame {
	w, r := ecs.NewWorld(), rand.New(rand.NewPCG(seed, 10))
	g := &geoGame{
		w, ecs.NewSchedule(w, time.Second/60), systems.NewCollisions(w, count), ecs.EventsOf[systems.Contact](w).NewReader("test"),
		ecs.EventsOf[systems.TouchBegan](w).NewReader("test"), ecs.EventsOf[systems.TouchEnded](w).NewReader("test"),
	}
	g.schedule.Add("movement", systems.NewMovement(w))
	g.schedule.Add("bounds", systems.NewBounds(w, components.Rect{MaxX: 100, MaxY: 100}))
	g.schedule.Add("collisions", g.collisions)
	g.schedule.Add("touches", systems.NewTouches(w, g.collisions))
	g.collisions.Reserve(20 * count)
	for i := range count {
		e := w.Spawn(
			ecs.Value(position{X: 100 * r.Float32(), Y: 100 * r.Float32()}), ecs.Value(velocity{X: 300 * r.Float32(), Y: 300 * r.Float32()}),
			ecs.Value(collider{Radius: 4 * r.Float32(), HalfWidth: float32(i % 3), Layer: r.Uint32N(4), Mask: r.Uint32N(4)}), ecs.Value(components.Bounded{Edge: components.Bounce}),
		)
		if i%4 == 0 {
			ecs.NewAccessor[components.Swept](w).Set(e, components.Swept{})
		}
	}
	if count > 0 {
		geoWalls(w, "#.....##", "...#...#", "..##....", "..##"[:1+seed%4])
	}
	return g
}

// answers describes what the queries say now.
func (g *geoGame) answers() string {
	c := g.collisions
	text := fmt.Sprintln(slices.Collect(c.Overlaps()))
	for x := float32(0); x < 100; x += 13 {
		at := position{X: x, Y: 100 - x}
		text += fmt.Sprintln(c.Cast(at, position{X: 30}, x/50, 1)) + fmt.Sprintln(c.Nearest(at, inf, 2))
		text += fmt.Sprintln(c.AppendAround(nil, at, 9, 3), c.AppendWithin(nil, components.Rect{MaxX: x, MaxY: 20}, 3))
	}
	return text
}

// play describes the answers and events from now until some ticks on.
func (g *geoGame) play(ticks int) string {
	text := g.answers()
	for range ticks {
		g.schedule.Tick()
		text += fmt.Sprintln(slices.Collect(g.contacts.All()), slices.Collect(g.began.All()), slices.Collect(g.ended.All())) + g.answers()
	}
	return text
}

func TestAnswersAndEventsRepeatAfterARollbackOrALoad(t *testing.T) {
	for _, ticks := range []int{0, 3} {
		g := newGeoGame(1, 80)
		g.play(ticks)
		var snapshot ecs.Snapshot
		var file bytes.Buffer
		ok(t, g.world.Snapshot(&snapshot))
		ok(t, g.world.Save(&file))
		want, sum := g.play(4), g.world.Checksum()
		ok(t, g.world.Restore(&snapshot))
		equal(t, "the same after Restore", g.play(4) == want && g.world.Checksum() == sum, true)
		used := newGeoGame(2, 120)
		used.play(2)
		for name, into := range map[string]*geoGame{"itself": g, "an empty world": newGeoGame(1, 0), "another game": used} {
			ok(t, into.world.Load(bytes.NewReader(file.Bytes())))
			equal(t, "the same after a Load into "+name, into.play(4) == want && into.world.Checksum() == sum, true)
		}
	}
}

func TestQueriesLeaveTheChecksumAlone(t *testing.T) {
	asked, quiet := newGeoGame(1, 80), newGeoGame(1, 80)
	var snapshot ecs.Snapshot
	for range 4 {
		ok(t, quiet.world.Snapshot(&snapshot))
		ok(t, quiet.world.Restore(&snapshot)) // which drops what was worked out
		asked.answers()
		equal(t, "checksum", asked.world.Checksum(), quiet.world.Checksum())
		asked.schedule.Tick()
		quiet.schedule.Tick()
	}
}

func TestCollisionsTouchesAndQueriesNeverAllocate(t *testing.T) {
	g, found, seen := newGeoGame(1, 300), make([]ecs.Entity, 0, 300), 0
	c := g.collisions
	g.schedule.Add("game", ecs.SystemFunc(func(ecs.Tick) {
		g.contacts.Skip()
		g.began.Skip()
		g.ended.Skip()
		for range c.Overlaps() {
			seen++
		}
		c.Cast(position{X: 99, Y: 99}, position{}, 1, 1)
		c.Cast(position{X: 30, Y: 25}, position{}, 0, 1)
		c.Nearest(position{X: 500}, inf, 2)
		found = c.AppendAround(found[:0], position{X: 50, Y: 50}, 30, 3)
		found = c.AppendWithin(found[:0], components.Rect{MaxX: inf, MaxY: inf}, 3)
	}))
	ecstest.NoAllocs(t, g.schedule, 30)
	equal(t, "there were more contacts than colliders", seen > 30*300, true)
}

func TestReserveMakesRoomForLoadedWalls(t *testing.T) {
	saved, loaded := ecs.NewWorld(), ecs.NewWorld()
	systems.NewCollisions(saved, 1)
	saved.Spawn(ecs.Value(position{}), ecs.Value(components.Walls{Columns: 9, CellWidth: 1, CellHeight: 1, Filled: make([]bool, 900)}))
	c := systems.NewCollisions(loaded, 1)
	solids := systems.NewSolids(loaded, c)
	var file bytes.Buffer
	ok(t, saved.Save(&file))
	ok(t, loaded.Load(&file))
	c.Reserve(1)
	equal(t, "allocations", ecstest.Allocs(func() { c.Update(tick); solids.Update(tick) }), 0)
}
