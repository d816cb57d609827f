package systems_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// crowd spawns solids at random around the origin, with about twice the room that they need.
func (a *arena) crowd(n int, shape collider) (crowd []ecs.Entity) {
	r, reach := rand.New(rand.NewPCG(8, 9)), float32(0)
	for reach*reach < float32(n*100) {
		reach++
	}
	for range n {
		crowd = append(crowd, a.add(shape, position{X: solidIn(r, -reach, reach), Y: solidIn(r, -reach, reach)}, velocity{}))
	}
	return crowd
}

// longestStep runs some ticks, and returns the furthest that a solid moved in one of them.
func (a *arena) longestStep(crowd []ecs.Entity, ticks int) (longest float64) {
	before := make([]position, len(crowd))
	for range ticks {
		for i, e := range crowd {
			before[i] = *a.at.Get(e)
		}
		a.run(1)
		for i, e := range crowd {
			longest = max(longest, solidDistance(before[i], *a.at.Get(e)))
		}
	}
	return longest
}

// worstOverlap is for solids that all have one of solidShapes.
func (a *arena) worstOverlap(crowd []ecs.Entity) (worst float64) {
	shape := get[collider](a.World, crowd[0])
	for i, e := range crowd {
		for _, other := range crowd[:i] {
			p, q := a.at.Get(e), a.at.Get(other)
			x, y := max(p.X-q.X, q.X-p.X)-2*shape.HalfWidth, max(p.Y-q.Y, q.Y-p.Y)-2*shape.HalfHeight
			worst = max(worst, float64(2*shape.Radius-min(max(x, y), 0))-solidDistance(position{X: max(x, 0), Y: max(y, 0)}, position{}))
		}
	}
	return worst
}

func TestACrowdLeftAloneStopsExactly(t *testing.T) {
	for _, shape := range solidShapes {
		for _, oneSpot := range []bool{false, true} {
			a := newArena()
			crowd := a.crowd(100, shape)
			for range 100 {
				a.steer(crowd, position{}, 60)
				a.run(1)
			}
			equal(t, "pressed together, they overlap by under 1", a.worstOverlap(crowd) < 1, true)
			for _, e := range crowd {
				if *a.speed.Get(e) = (velocity{}); oneSpot {
					*a.at.Get(e) = position{}
				}
			}
			a.run(400)
			if step, overlap := a.longestStep(crowd, 20), a.worstOverlap(crowd); step != 0 || overlap > 0.01 {
				t.Errorf("%v, from one spot %v: they move by %v and overlap by %v", shape, oneSpot, step, overlap)
			}
		}
	}
}

// wobble runs some ticks, and returns the most that a solid moved without getting anywhere.
func (a *arena) wobble(crowd []ecs.Entity, ticks int) (most float64) {
	tracks := make([][]position, len(crowd))
	for range ticks {
		a.run(1)
		for i, e := range crowd {
			tracks[i] = append(tracks[i], *a.at.Get(e))
		}
	}
	for _, track := range tracks {
		wasted := -solidDistance(track[0], track[ticks-1])
		for i := range track[1:] {
			wasted += solidDistance(track[i], track[i+1])
		}
		most = max(most, wasted)
	}
	return most
}

// With no friction a heap may creep for a long time, but it must not shake.
func TestAHeapSettles(t *testing.T) {
	for _, shape := range solidShapes {
		for seed := range uint64(6) {
			a, r, columns := newArena(), rand.New(rand.NewPCG(seed, 10)), 5+int(seed)
			a.room(columns, 40)
			k := []float32{1, 0.93, 0.85}[seed%3] // most widths do not fit the room
			var heap []ecs.Entity
			for range 60 {
				heap = append(heap, a.add(collider{Radius: k * shape.Radius, HalfWidth: k * shape.HalfWidth, HalfHeight: k * shape.HalfHeight},
					position{X: solidIn(r, 8, float32(columns*arenaCell-8)), Y: solidIn(r, 200, 630)}, velocity{}, solidFalls))
			}
			a.run(600)
			if wobble, overlap := a.wobble(heap, 60), a.worstOverlap(heap); wobble > 0.5 || overlap > 1.5 {
				t.Errorf("%v, seed %d: in a second they shake by %v, and they overlap by %v", shape, seed, wobble, overlap)
			}
		}
	}
}

func TestBallsWedgedInATubeSettle(t *testing.T) {
	for seed := range uint64(6) {
		a, heap := newArena(), make([]ecs.Entity, 30)
		a.room(3, 80)
		for _, i := range rand.New(rand.NewPCG(seed, 11)).Perm(len(heap)) {
			heap[i] = a.add(collider{Radius: 7}, position{X: float32(20 + i%3), Y: float32(1272 - i*(20+4*int(seed)))}, velocity{},
				solidFalls, ecs.Value(components.Solid{Bounce: float32(seed%3) / 2}))
		}
		a.run(900)
		if wobble, overlap := a.wobble(heap, 60), a.worstOverlap(heap); wobble > 0.5 || overlap > 0.1 {
			t.Errorf("seed %d: in a second they shake by %v, and they overlap by %v", seed, wobble, overlap)
		}
	}
}

func TestAWalkerPushesACrateUpToAWall(t *testing.T) {
	for i := range 3 * 2 {
		a := newArena()
		walls := a.room(8, 3)
		walker, crate := a.add(solidShapes[i%3], position{X: 8, Y: 40}, velocity{}, solidFalls), a.add(solidBox, position{X: 40, Y: 40}, velocity{}, solidFalls)
		if i >= 3 {
			a.SetValue(walker, solidIsSwept)
		}
		for range 120 {
			a.speed.Get(walker).X = 90
			a.run(1)
			equal(t, "grounds", [2]ecs.Entity{a.ground(walker), a.ground(crate)}, [2]ecs.Entity{walls, walls})
		}
		near(t, "crate", *a.at.Get(crate), position{X: 120, Y: 40})
		equal(t, fmt.Sprint("the walker stops at the crate: ", *a.at.Get(walker)), solidDistance(*a.at.Get(walker), position{X: 104, Y: 40}) < 0.25, true)
	}
}

func TestAStackOfTenBoxesDoesNotSink(t *testing.T) {
	for name, build := range arenaRooms {
		for seed := range uint64(8) {
			a, r, stack := newArena(), rand.New(rand.NewPCG(seed, 11)), make([]ecs.Entity, 10)
			build(a, 3, 30)
			for _, i := range r.Perm(10) {
				mass, drop := []float32{1, float32(int(1) << (2 * i))}[seed%2], float32(seed/2%2*20)
				stack[i] = a.add(solidBox, position{X: float32(20 + i%3), Y: 472 - float32(i)*(16+drop)}, velocity{}, solidFalls,
					ecs.Value(components.Solid{Mass: mass, Bounce: float32(seed/4) / 4}))
			}
			a.run(300)
			what := fmt.Sprint(name, ", seed ", seed)
			equal(t, what+": movement", a.longestStep(stack, 2000), 0)
			for i, e := range stack {
				a.expect(t, what, e, position{X: float32(20 + i%3), Y: float32(472 - 16*i)}, velocity{})
				equal(t, what+": on the one below", i == 0 || a.ground(e) == stack[i-1], true)
			}
		}
	}
}

func TestGroundIsSetWhileWalkingAndZeroInTheAir(t *testing.T) {
	for name, build := range arenaRooms {
		for _, shape := range solidShapes {
			a := newArena()
			build(a, 12, 6)
			e := a.add(shape, position{X: 8, Y: 88}, velocity{}, solidFalls)
			for n := range 200 { // it stands, walks, and pushes against the far wall
				a.speed.Get(e).X = float32(min(n/10, 1) * 77)
				a.run(1)
				equal(t, fmt.Sprint(name, shape, n, " in the air"), a.ground(e).IsZero() || a.at.Get(e).Y != 88, false)
			}
			a.speed.Get(e).Y = -900 // up the wall to the ceiling, neither of which is ground
			for range 60 {
				a.speed.Get(e).X = 77
				a.run(1)
				equal(t, fmt.Sprint(name, shape, " in the air at ", *a.at.Get(e)), a.ground(e).IsZero(), a.at.Get(e).Y < 88)
			}
			a.expect(t, name, e, position{X: 184, Y: 88}, velocity{})
		}
	}
}

func TestAOneWaySolidStopsOnlyWhatComesFromAbove(t *testing.T) {
	for _, shape := range solidShapes {
		for _, speed := range []float32{0, 700, 33333, 1e6, 1e8} {
			a, what := newArena(), fmt.Sprint(shape, speed)
			ledge := a.add(collider{HalfWidth: 40, HalfHeight: 1}, position{Y: 1.3}, velocity{}, solidOneWay)
			e := a.add(shape, position{Y: 30}, velocity{Y: -400}, solidFalls)
			for a.speed.Get(e).Y < 0 {
				a.run(1)
				equal(t, what+": ground while rising", a.ground(e), ecs.Entity{})
			}
			for range 75 {
				a.speed.Get(e).Y += speed
				a.run(1)
			}
			a.expect(t, what, e, position{Y: -7.7}, velocity{})
			equal(t, what+": ground", a.ground(e), ledge)
			*a.at.Get(e), *a.speed.Get(e) = position{X: -60}, velocity{X: 7200}
			a.run(1)
			a.expect(t, what+": from the side", e, position{X: 60}, velocity{X: 7200, Y: 15})
		}
	}
}

func TestAPlatformCarriesItsRiders(t *testing.T) {
	for i := range 3 * 3 * 5 {
		a, shape, v := newArena(), solidShapes[i%3], []velocity{{X: 70}, {Y: -70}, {Y: 70}, {X: -200, Y: 500}, {X: 31, Y: -500}}[i/9]
		what := fmt.Sprint("case ", i)
		var platform ecs.Entity
		if kind := i / 3 % 3; kind < 2 {
			platform = a.add(collider{HalfWidth: 32, HalfHeight: 8}, position{X: 32, Y: 8}, velocity{}, ecs.Value(components.Solid{Fixed: true, OneWay: kind == 1}))
		} else {
			platform = a.Spawn(ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(components.Walls{Columns: 2, CellWidth: 32, CellHeight: 16, Filled: []bool{true, true}}))
		}
		top, rider := a.add(solidBox, position{X: 30, Y: -24}, velocity{}, solidFalls), a.add(shape, position{X: 30, Y: -8}, velocity{}, solidFalls)
		a.run(2)
		offset := func(e ecs.Entity) position {
			return position(components.Vec(*a.at.Get(e)).Sub(components.Vec(*a.at.Get(platform))))
		}
		riderAt, topAt := offset(rider), offset(top)
		for n := range 90 {
			if *a.speed.Get(platform) = v; n/30 == 1 {
				*a.speed.Get(platform) = velocity{X: -v.X, Y: -v.Y}
			}
			a.run(1)
			equal(t, fmt.Sprint(what, ": grounds in tick ", n), [2]ecs.Entity{a.ground(rider), a.ground(top)}, [2]ecs.Entity{platform, rider})
			near(t, what+": rider", offset(rider), riderAt)
			near(t, what+": top", offset(top), topAt)
			near(t, what+": relative velocity", position(*a.speed.Get(rider)), position{})
		}
		a.Despawn(top)
		a.speed.Get(rider).Y = -300
		for range 5 {
			a.run(1)
			equal(t, what+": ground after a jump", a.ground(rider), ecs.Entity{})
		}
		equal(t, what+": jumped clear", offset(rider).Y < riderAt.Y-15, true)
	}
}

func TestARiderFallsWhenItsPlatformGoes(t *testing.T) {
	for _, remove := range []func(*arena, ecs.Entity) bool{(*arena).Despawn, func(a *arena, e ecs.Entity) bool { return a.SetEnabled(e, false) }} {
		a := newArena()
		platform, rider := a.add(solidBox, position{}, velocity{}, solidFixed), a.add(solidBox, position{Y: -16}, velocity{}, solidFalls)
		a.run(2)
		remove(a, platform)
		a.run(1)
		equal(t, "ground", a.ground(rider), ecs.Entity{})
		a.expect(t, "rider", rider, position{Y: -16}, velocity{Y: 15})
	}
}

func TestGroundIsZeroForWhatIsNoLongerSolid(t *testing.T) {
	a := newArena()
	a.room(1, 1)
	e := a.add(solidBox, position{X: 8, Y: 8}, velocity{}, solidFalls)
	a.run(1)
	ecs.NewAccessor[components.Solid](a.World).Remove(e)
	a.run(1)
	equal(t, "ground", a.ground(e), ecs.Entity{})
}

func TestALargeCrowdThatSteersInwardsIsNotCrushed(t *testing.T) {
	a := newArena()
	crowd := a.crowd(1000, solidShapes[0])
	for range 400 {
		for _, e := range crowd {
			wanted, v := components.Vec(*a.at.Get(e)).Unit().Scale(-80), components.Vec(*a.speed.Get(e))
			*a.speed.Get(e) = velocity(v.Add(wanted.Sub(v).Scale(0.05)))
		}
		a.run(1)
	}
	if overlap := a.worstOverlap(crowd); overlap > 0.5 {
		t.Errorf("circles 16 wide overlap by %v", overlap)
	}
}

func TestACrowdWhoseVelocitiesAreSetAfreshDoesNotCollapse(t *testing.T) {
	for i, speed := range []float32{200, 120, 60} {
		a := newArena()
		crowd := a.crowd(1000, solidShapes[i])
		for range 200 {
			for _, e := range crowd {
				*a.speed.Get(e) = velocity(components.Vec(*a.at.Get(e)).Unit().Scale(-speed))
			}
			a.run(1)
		}
		if overlap := a.worstOverlap(crowd); overlap >= 8 {
			t.Errorf("%v, 16 wide, overlap by %v at a speed of %v", solidShapes[i], overlap, speed)
		}
	}
}
