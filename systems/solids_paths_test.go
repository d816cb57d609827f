package systems_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

func (a *arena) touching(e, other ecs.Entity) bool {
	for o := range a.collisions.Overlaps() {
		if geoPair(o.A, o.B) == geoPair(e, other) {
			return true
		}
	}
	return false
}

func (a *arena) sensor(shape collider, at position) ecs.Entity {
	return a.Spawn(ecs.Value(shape), ecs.Value(at))
}

// thinWalls are the kinds of thing, 4 thick and with their left sides at 0, that stop a hero.
var thinWalls = map[string]func(*arena) ecs.Entity{
	"walls": func(a *arena) ecs.Entity {
		return a.Spawn(ecs.Value(position{Y: -400}), ecs.Value(components.Walls{Columns: 1, CellWidth: 4, CellHeight: 400, Filled: []bool{true, true}}))
	},
	"fixed": func(a *arena) ecs.Entity {
		return a.add(collider{HalfWidth: 2, HalfHeight: 400}, position{X: 2}, velocity{}, solidFixed)
	},
	"heavy": func(a *arena) ecs.Entity {
		return a.add(collider{HalfWidth: 2, HalfHeight: 400}, position{X: 2}, velocity{}, solidMass(1e12))
	},
}

func TestNothingIsTouchedOrFoundBeyondAWall(t *testing.T) {
	for name, build := range thinWalls {
		for i := range 3 * 3 * 2 * 2 {
			a, speed := newArena(), []float32{300, 900, 3e4}[i/3%3]
			wall, hero := build(a), a.add(solidShapes[i%3], position{X: -9}, velocity{})
			spike := a.sensor(collider{HalfWidth: 300, HalfHeight: 300}, position{X: 304.01})
			if i/9%2 == 1 {
				a.SetValue(hero, solidIsSwept)
			}
			if i/18 == 1 {
				a.SetValue(spike, solidFixed)
			}
			for range 20 {
				*a.speed.Get(hero) = velocity{X: speed, Y: 30}
				a.run(1)
				what := fmt.Sprint(name, ", case ", i, ", tick ", a.Tick())
				equal(t, what+": touches the wall and the spike", [2]bool{a.touching(hero, wall), a.touching(hero, spike)}, [2]bool{true, false})
				equal(t, what+": on its side", a.at.Get(hero).X < -7.9, true)
				if name != "heavy" {
					equal(t, what+": found beyond", slices.Contains(a.collisions.AppendWithin(nil, components.Rect{MinX: 1, MinY: -99, MaxX: 999, MaxY: 99}, 1), hero), false)
				}
			}
		}
	}
}

func TestASweptSolidTouchesWhatIsOnItsBentPath(t *testing.T) {
	a := newArena()
	a.room(20, 10)
	hero := a.add(solidBall, position{X: 10, Y: 52}, velocity{X: 60 * 300, Y: 60 * 300}, solidIsSwept)
	onPath, onChord := a.sensor(collider{Radius: 1}, position{X: 150, Y: 155}), a.sensor(collider{Radius: 1}, position{X: 160, Y: 102})
	a.run(1)
	equal(t, "touches", [2]bool{a.touching(hero, onPath), a.touching(hero, onChord)}, [2]bool{true, false})
}

func TestABounceIsAContact(t *testing.T) {
	for _, build := range thinWalls {
		a := newArena()
		wall, ball := build(a), a.add(solidBall, position{X: -30, Y: 390}, velocity{X: 3000, Y: 1200}, ecs.Value(components.Solid{Bounce: 1}))
		a.run(1) // it slides off the end
		equal(t, "touched", a.touching(ball, wall), true)
	}
}

func TestThePathOfAShotBeginsAtTheMuzzle(t *testing.T) {
	for _, order := range []string{"emitters movement collisions", "movement emitters collisions", "movement collisions emitters"} {
		w := ecs.NewWorld()
		schedule := ecs.NewSchedule(w, time.Second/60)
		all := map[string]ecs.System{"emitters": systems.NewEmitters(w), "movement": systems.NewMovement(w), "collisions": systems.NewCollisions(w, 64)}
		for name := range strings.FieldsSeq(order) {
			schedule.Add(name, all[name])
		}
		shots := newPool(t, w, "shot", pools.Config{Warm: 64}, ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(collider{Radius: 1, Layer: 2, Mask: 1}), solidIsSwept)
		w.Spawn(ecs.Value(position{}), ecs.Value(components.Emitter{Pool: shots, Interval: 0.12, Speed: 3000}))
		w.Spawn(ecs.Value(position{X: -10}), ecs.Value(collider{HalfWidth: 2, HalfHeight: 50, Layer: 1}))
		ahead := w.Spawn(ecs.Value(position{X: 4}), ecs.Value(collider{HalfWidth: 1, HalfHeight: 50, Layer: 1}))
		contacts, hit := ecs.EventsOf[systems.Contact](w).NewReader("test"), map[ecs.Entity]bool{}
		for range 300 {
			schedule.Tick()
			for c := range contacts.All() {
				equal(t, order+": what is hit", c.B, ahead)
				hit[c.A] = true
			}
		}
		equal(t, order+": shots that hit what is ahead", len(hit), 42)
		ecstest.Deterministic(t, w, schedule, 30)
	}
}

func TestAPathIsWhereMovementTookABody(t *testing.T) {
	for name, c := range map[string]struct {
		between func(a *arena, shot ecs.Entity)
		hits    int
	}{
		"left alone":  {func(*arena, ecs.Entity) {}, 1},
		"clamped":     {func(a *arena, shot ecs.Entity) { a.at.Get(shot).X = 70 }, 1},
		"stopped":     {func(a *arena, shot ecs.Entity) { *a.speed.Get(shot) = velocity{} }, 1},
		"put away":    {func(a *arena, shot ecs.Entity) { a.at.Get(shot).X = 550 }, 0},
		"moved twice": {func(a *arena, _ ecs.Entity) { systems.NewMovement(a.World).Update(tick) }, 1},
		"replaced":    {func(a *arena, shot ecs.Entity) { a.Clone(shot); a.Despawn(shot) }, 0},
	} {
		a := newArena()
		a.sensor(collider{Radius: 1, Layer: 1}, position{X: 50})
		a.sensor(collider{Radius: 1, Layer: 1}, position{X: 500})
		shot := a.Spawn(ecs.Value(position{}), ecs.Value(velocity{X: 6000}), ecs.Value(collider{Layer: 2, Mask: 1}), solidIsSwept)
		systems.NewMovement(a.World).Update(tick)
		c.between(a, shot)
		var snapshot ecs.Snapshot
		ok(t, a.Snapshot(&snapshot))
		for range 2 {
			a.collisions.Update(tick)
			equal(t, name, len(slices.Collect(a.collisions.Overlaps())), c.hits)
			ok(t, a.Restore(&snapshot))
		}
	}
}

func frozenArena() *arena {
	a := newArena()
	for _, name := range []string{"movement", "collisions", "solids"} {
		a.schedule.Remove(name)
	}
	a.schedule.Add("movement", systems.NewMovement(a.World, ecs.Without[frozen]()))
	a.schedule.Add("collisions", a.collisions)
	a.schedule.Add("solids", a.solids)
	return a
}

func TestWhatMovementSkipsStaysWhereItIs(t *testing.T) {
	for name, build := range arenaRooms {
		a := frozenArena()
		build(a, 6, 6)
		enemy := a.add(solidBox, position{X: 40, Y: 40}, velocity{X: 900}, solidFalls, ecs.Value(frozen{}))
		a.add(solidBox, position{X: 300}, velocity{X: 60, Y: -60}, solidFixed, ecs.Value(frozen{}))
		rider := a.add(solidBox, position{X: 300, Y: -16}, velocity{}, solidFalls)
		a.run(600)
		near(t, name+": enemy", *a.at.Get(enemy), position{X: 40, Y: 40})
		a.expect(t, name+": on a frozen lift", rider, position{X: 300, Y: -16}, velocity{})
	}
}

func TestWhatMovementSkipsKeepsItsVelocity(t *testing.T) {
	for _, character := range []bool{false, true} {
		a, v := frozenArena(), velocity{X: 30, Y: -60}
		room := a.room(20, 20)
		flying := a.add(solidBox, position{X: 40, Y: 40}, v, solidFalls, ecs.Value(frozen{}))
		standing := a.add(solidBox, position{X: 100, Y: 312}, velocity{}, solidFalls, ecs.Value(frozen{}))
		free := a.add(solidBox, position{X: 200, Y: 40}, velocity{}, solidFalls)
		spark, loose := a.Spawn(ecs.Value(position{}), ecs.Value(v), ecs.Value(components.Gravity{Y: 900}), ecs.Value(frozen{})), a.Spawn(ecs.Value(position{}), ecs.Value(v), ecs.Value(components.Gravity{Y: 900}))
		if character {
			a.SetValue(flying, ecs.Value(components.Character{}))
			a.SetValue(standing, ecs.Value(components.Character{}))
		}
		ecstest.NoAllocs(t, a.schedule, 60)
		ecstest.Deterministic(t, a.World, a.schedule, 60)
		a.expect(t, "frozen in the air", flying, position{X: 40, Y: 40}, v)
		a.expect(t, "frozen on the floor", standing, position{X: 100, Y: 312}, velocity{})
		equal(t, "its ground", a.gravity.Get(standing).Ground, room)
		a.expect(t, "frozen, and no solid", spark, position{}, v)
		if fell := get[velocity](a.World, loose).Y; fell < 800 || !a.gravity.Get(loose).Ground.IsZero() {
			t.Errorf("what is neither frozen nor solid falls at %v, on %v", fell, a.gravity.Get(loose).Ground)
		}
		a.expect(t, "not frozen", free, position{X: 200, Y: 312}, velocity{})

		a.schedule.Remove("movement")
		a.schedule.Remove("collisions")
		a.schedule.Remove("solids")
		a.schedule.Add("the rest", systems.NewMovement(a.World, ecs.Without[frozen]()))
		a.schedule.Add("the frozen", systems.NewMovement(a.World, ecs.With[frozen]()))
		a.schedule.Add("the frozen again", systems.NewMovement(a.World, ecs.With[frozen](), ecs.Without[components.Solid]()))
		a.schedule.Add("collisions", a.collisions)
		a.schedule.Add("solids", a.solids)
		a.run(1)
		a.expect(t, "moved by a second Movement", flying, position{X: 40.5, Y: 39}, velocity{X: 30, Y: -45})
		a.expect(t, "moved by two, it falls once", spark, position{X: 1, Y: -2}, velocity{X: 30, Y: -45})
	}
}

func TestARiderKeepsItsContactsWhereverItsLiftGoes(t *testing.T) {
	for i := range 3 * 3 * 4 * 2 {
		a, v := newArena(), []velocity{{Y: 70}, {Y: 900}, {X: 133, Y: -41}, {X: -700, Y: 300}}[i/9%4]
		a.schedule.Add("touches", systems.NewTouches(a.World, a.collisions))
		var lift ecs.Entity
		if kind := i / 3 % 3; kind < 2 {
			lift = a.add(collider{HalfWidth: 32, HalfHeight: 8}, position{X: 32, Y: 8}, velocity{}, ecs.Value(components.Solid{Fixed: true, OneWay: kind == 1}))
		} else {
			lift = a.Spawn(ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(components.Walls{Columns: 2, CellWidth: 32, CellHeight: 16, Filled: []bool{true, true}}))
		}
		rider, top := a.add(solidShapes[i%3], position{X: 30, Y: -8}, velocity{}, solidFalls), a.add(solidBox, position{X: 30, Y: -24}, velocity{}, solidFalls)
		if i >= 36 {
			a.SetValue(rider, solidIsSwept)
		}
		ended := ecs.EventsOf[systems.TouchEnded](a.World).NewReader("test")
		a.run(2)
		*a.speed.Get(lift) = v
		for range 60 {
			a.run(1)
			equal(t, fmt.Sprint("case ", i, ", tick ", a.Tick()), [2]bool{a.touching(rider, lift), a.touching(top, rider)}, [2]bool{true, true})
		}
		equal(t, "touches ended", len(slices.Collect(ended.All())), 0)
	}
}

func TestASolidThatWalksCarriesItsRiders(t *testing.T) {
	for i := range 3 * 3 * 2 * 2 {
		a, speed := newArena(), []float32{60, 400}[i/9%2]
		a.room(12, 6)
		top := a.add(solidBox, position{X: 20, Y: 56}, velocity{}, solidFalls)
		rider, walker := a.add(solidShapes[i%3], position{X: 20, Y: 72}, velocity{}, solidFalls), a.add(solidShapes[i/3%3], position{X: 20, Y: 88}, velocity{}, solidFalls)
		end := float32(184)
		if i >= 18 { // it is stopped by what its riders pass over
			a.add(collider{HalfWidth: 8, HalfHeight: 6}, position{X: 184, Y: 90}, velocity{}, solidFalls)
			end = 168
		}
		a.run(2)
		for n := range 200 {
			a.speed.Get(walker).X = speed * float32(min(1, (199-n)/10))
			a.run(1)
			what, x := fmt.Sprint("case ", i, ", tick ", a.Tick()), a.at.Get(walker).X
			equal(t, what+": grounds", [2]ecs.Entity{a.ground(rider), a.ground(top)}, [2]ecs.Entity{walker, rider})
			equal(t, what+": contact", a.touching(rider, walker), true)
			equal(t, fmt.Sprint(what, ": they keep up, at ", x, *a.at.Get(rider), *a.at.Get(top)), solidDistance(*a.at.Get(rider), position{X: x, Y: 72})+solidDistance(*a.at.Get(top), position{X: x, Y: 56}) < 0.05, true)
		}
		equal(t, "it got there", solidDistance(*a.at.Get(walker), position{X: end, Y: 88}) < 0.05, true)
	}
}

func TestAStackThatIsPushedAsOneStaysTogether(t *testing.T) {
	a := newArena()
	a.room(30, 6)
	lower, upper := a.add(solidBox, position{X: 40, Y: 88}, velocity{}, solidFalls), a.add(solidBox, position{X: 40, Y: 72}, velocity{}, solidFalls)
	hero := a.add(collider{HalfWidth: 8, HalfHeight: 16}, position{X: 8, Y: 80}, velocity{}, solidFalls, solidMass(80))
	for range 120 {
		a.speed.Get(hero).X = 90
		a.run(1)
	}
	equal(t, fmt.Sprint(*a.at.Get(lower), *a.at.Get(upper)), a.at.Get(lower).X > 150 && solidDistance(*a.at.Get(lower), *a.at.Get(upper)) < 16.05, true)
}

func TestARiderThatAWallHeldDoesNotSlideAfterwards(t *testing.T) {
	a := newArena()
	lift, rider := a.add(collider{HalfWidth: 99, HalfHeight: 8}, position{}, velocity{X: 60}, solidFixed), a.add(solidBox, position{Y: -16}, velocity{}, solidFalls)
	a.add(solidBox, position{X: 26, Y: -20}, velocity{}, solidFixed)
	a.run(30)
	*a.speed.Get(lift) = velocity{}
	a.run(30)
	a.expect(t, "rider", rider, position{X: 10, Y: -16}, velocity{})
}

func TestWhatIsPutElsewhereHasLeftItsGround(t *testing.T) {
	for before := range 3 {
		a := newArena()
		a.add(solidBox, position{}, velocity{X: 30, Y: -200}, solidFixed)
		hero := a.add(solidBox, position{Y: -16}, velocity{}, solidFalls)
		a.run(5)
		for i, s := range []ecs.System{systems.NewMovement(a.World), a.collisions, a.solids} {
			if i == before {
				*a.at.Get(hero), *a.speed.Get(hero) = position{X: 500}, velocity{}
			}
			s.Update(tick)
		}
		a.expect(t, fmt.Sprint("before system ", before), hero, position{X: 500}, velocity{Y: 15})
	}
}

func TestAHeavyPusherStopsWithTheCratesAtAWall(t *testing.T) {
	for name, build := range arenaRooms {
		for i := range 3 * 3 * 3 * 2 {
			a, mass, speed, crates := newArena(), []float32{1, 80, 1e9}[i%3], []float32{120, 300, 5000}[i/3%3], []int{1, 2, 6}[i/9%3]
			build(a, 12, 2)
			hero := a.add(solidBox, position{X: 8, Y: 24}, velocity{}, solidMass(mass))
			row := []ecs.Entity{hero}
			for n := range crates {
				row = append(row, a.add(solidBox, position{X: float32(40 + 20*n), Y: 24}, velocity{}))
			}
			for _, e := range row[:len(row)*(i/27)] {
				a.SetValue(e, solidFalls)
			}
			for range 150 {
				a.speed.Get(hero).X = speed
				a.run(1)
			}
			for n, e := range row {
				a.expect(t, fmt.Sprint(name, ", case ", i, ", solid ", n), e, position{X: float32(184 - 16*(crates-n)), Y: 24}, velocity{})
			}
		}
	}
}

func TestNothingGetsThroughAGapThatItDoesNotFit(t *testing.T) {
	for name, build := range arenaRooms {
		for i := range 3 * 4 * 3 * 2 {
			a, gap, speed := newArena(), []float32{24, 30, 31}[i%3], []float32{60, 300, 2000, 1e5}[i/3%4]
			build(a, 20, 6)
			radius := (96 - gap) / 2
			switch i / 12 % 3 {
			case 0:
				a.add(collider{Radius: radius}, position{X: 160, Y: radius}, velocity{}, solidFixed)
			case 1:
				a.add(collider{Radius: 200}, position{X: 160, Y: 96 - gap - 200}, velocity{}, solidFixed)
			case 2: // it gives way, but has nowhere to go
				a.add(collider{Radius: radius}, position{X: 160, Y: radius}, velocity{})
				a.add(solidBox, position{X: 168 + radius, Y: radius}, velocity{}, solidFixed)
				a.add(solidBox, position{X: 152 - radius, Y: radius - 6}, velocity{}, solidFixed)
			}
			disc := a.add(collider{Radius: 16}, position{X: 16, Y: 80}, velocity{}, solidMass(80))
			if i >= 36 {
				a.SetValue(disc, solidFalls)
			}
			for range 200 {
				a.speed.Get(disc).X = speed
				a.run(1)
				equal(t, fmt.Sprint(name, ", case ", i, ", tick ", a.Tick(), ": short of the gap at ", *a.at.Get(disc)), a.at.Get(disc).X < 160, true)
			}
		}
	}
}

func TestNothingCreepsThroughAGapThatItNearlyFits(t *testing.T) {
	a := newArena()
	a.room(20, 6)
	a.add(collider{Radius: 200}, position{X: 160, Y: 96 - 31.9 - 200}, velocity{}, solidFixed)
	disc := a.add(collider{Radius: 16}, position{X: 16, Y: 80}, velocity{})
	var stopped position
	for n := range 3000 {
		a.speed.Get(disc).X = 300
		if a.run(1); n == 100 {
			stopped = *a.at.Get(disc)
		}
	}
	equal(t, fmt.Sprint("from ", stopped, " to ", *a.at.Get(disc)), stopped.X < 155 && solidDistance(stopped, *a.at.Get(disc)) < 0.05, true)
}

func TestAPistonCrushesNothingThroughAnything(t *testing.T) {
	for name, build := range thinWalls {
		for _, speed := range []float32{60, 500, 3000} {
			a := newArena()
			build(a)
			first, second := a.add(solidBox, position{X: -60}, velocity{}), a.add(solidBox, position{X: -30}, velocity{})
			piston := a.add(collider{HalfWidth: 200, HalfHeight: 200}, position{X: -280}, velocity{X: speed}, solidFixed)
			for a.at.Get(piston).X < -200 {
				a.run(1)
				if p, q := a.at.Get(first), a.at.Get(second); q.X-p.X < 11.9 || name != "heavy" && q.X > -7.9 {
					t.Fatalf("%s, speed %v, tick %d: they are at %v and %v", name, speed, a.Tick(), *p, *q)
				}
			}
		}
	}
}

func TestASolidWithNoMaskStandsOnWallsWithNoLayer(t *testing.T) {
	for name, build := range arenaRooms {
		a := newArena()
		build(a, 2, 2)
		e := a.add(collider{Radius: 8, Layer: 2}, position{X: 8, Y: 8}, velocity{}, solidFalls)
		a.run(60)
		a.expect(t, name, e, position{X: 8, Y: 24}, velocity{})
		equal(t, name+": contact", a.touching(e, a.ground(e)), true)
	}
}

func TestSweptBulletsPassUpThroughWhatIsOneWay(t *testing.T) {
	for _, speed := range []float32{-6000, -100, 100, 6000} {
		a, hits := newArena(), 0
		ledge := a.add(collider{HalfWidth: 40, HalfHeight: 2}, position{}, velocity{}, solidOneWay)
		shot := a.Spawn(ecs.Value(position{Y: -speed / 7}), ecs.Value(velocity{Y: speed}), ecs.Value(collider{Radius: 1}), solidIsSwept)
		for range 20 {
			if a.run(1); a.touching(shot, ledge) {
				hits++
			}
		}
		equal(t, fmt.Sprint("hit at ", speed), hits > 0, speed > 0)
	}
}

func TestASecondCollisionsOrTouchesPanicsWithTheRule(t *testing.T) {
	a := newArena()
	systems.NewTouches(a.World, a.collisions)
	for _, again := range []func(){func() { systems.NewCollisions(a.World, 1) }, func() { systems.NewTouches(a.World, a.collisions) }} {
		func() {
			defer func() { equal(t, "the rule", strings.Contains(fmt.Sprint(recover()), "can have only one"), true) }()
			again()
		}()
	}
}

func TestAParallelMovementNotesItsPaths(t *testing.T) {
	w := ecs.NewWorld(ecs.WithWorkers(2))
	schedule := ecs.NewSchedule(w, time.Second/60)
	schedule.AddParallel("movement", func(w *ecs.World) ecs.SystemFunc { return systems.NewMovement(w).Update })
	collisions := systems.NewCollisions(w, 2)
	schedule.Add("collisions", collisions)
	w.Spawn(ecs.Value(position{X: 50}), ecs.Value(collider{Radius: 1}))
	w.Spawn(ecs.Value(position{}), ecs.Value(velocity{X: 6000}), ecs.Value(collider{}), solidIsSwept)
	schedule.Tick()
	equal(t, "contacts", len(slices.Collect(collisions.Overlaps())), 1)
	ecstest.Deterministic(t, w, schedule, 3)
}
