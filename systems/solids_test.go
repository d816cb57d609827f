package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems"
)

// arena is a world that runs Movement, Collisions and Solids.
type arena struct {
	*ecs.World
	schedule   *ecs.Schedule
	collisions *systems.Collisions
	solids     *systems.Solids
	at         *ecs.Accessor[position]
	speed      *ecs.Accessor[velocity]
	gravity    *ecs.Accessor[components.Gravity]
}

const arenaCell = 16

var (
	solidBall    = collider{Radius: 8}
	solidBox     = collider{HalfWidth: 8, HalfHeight: 8}
	solidShapes  = []collider{solidBall, solidBox, {HalfWidth: 5, HalfHeight: 5, Radius: 3}}
	solidFalls   = ecs.Value(components.Gravity{Y: 900})
	solidFixed   = ecs.Value(components.Solid{Fixed: true})
	solidOneWay  = ecs.Value(components.Solid{Fixed: true, OneWay: true})
	solidIsSwept = ecs.Value(components.Swept{})
)

func solidMass(mass float32) ecs.ComponentValue { return ecs.Value(components.Solid{Mass: mass}) }

func solidIn(r *rand.Rand, low, high float32) float32 { return low + float32((high-low)*r.Float32()) }

func solidDistance(a, b position) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) }

func newArena() *arena {
	w := ecs.NewWorld()
	a := &arena{
		World: w, schedule: ecs.NewSchedule(w, time.Second/60), collisions: systems.NewCollisions(w, 400),
		at: ecs.NewAccessor[position](w), speed: ecs.NewAccessor[velocity](w), gravity: ecs.NewAccessor[components.Gravity](w),
	}
	a.solids = systems.NewSolids(w, a.collisions)
	a.schedule.Add("movement", systems.NewMovement(w))
	a.schedule.Add("collisions", a.collisions)
	a.schedule.Add("solids", a.solids)
	return a
}

// add spawns a plain solid, and then gives it more components or other values.
func (a *arena) add(shape collider, at position, v velocity, more ...ecs.ComponentValue) ecs.Entity {
	e := a.Spawn(ecs.Value(shape), ecs.Value(at), ecs.Value(v), solidMass(0))
	for _, value := range more {
		a.SetValue(e, value)
	}
	return e
}

// room spawns walls one cell thick, around a space whose top left corner is at the origin.
func (a *arena) room(columns, rows int) ecs.Entity {
	walls := components.Walls{Columns: columns + 2, CellWidth: arenaCell, CellHeight: arenaCell}
	for y := range rows + 2 {
		for x := range columns + 2 {
			walls.Filled = append(walls.Filled, x == 0 || y == 0 || x > columns || y > rows)
		}
	}
	return a.Spawn(ecs.Value(position{X: -arenaCell, Y: -arenaCell}), ecs.Value(walls))
}

// boxRoom is room with a fixed box for each cell.
func (a *arena) boxRoom(columns, rows int) {
	for y := -1; y <= rows; y++ {
		for x := -1; x <= columns; x++ {
			if x < 0 || y < 0 || x == columns || y == rows {
				a.add(solidBox, position{X: float32(x*arenaCell + 8), Y: float32(y*arenaCell + 8)}, velocity{}, solidFixed)
			}
		}
	}
}

func (a *arena) run(ticks int) {
	for range ticks {
		a.schedule.Tick()
	}
}

func (a *arena) ground(e ecs.Entity) ecs.Entity { return a.gravity.Get(e).Ground }

func (a *arena) expect(t *testing.T, what string, e ecs.Entity, at position, v velocity) {
	t.Helper()
	near(t, what+": position", *a.at.Get(e), at)
	near(t, what+": velocity", position(*a.speed.Get(e)), position(v))
}

func TestSolidsArePushedApartByTheirMasses(t *testing.T) {
	for _, shape := range solidShapes {
		for _, c := range []struct{ left, right, share float32 }{{0, 0, 0.5}, {0, 1, 0.5}, {0, 3, 0.75}, {3, 1, 0.25}, {-1, nan, 0.5}, {inf, 1, 0}} {
			a, what := newArena(), fmt.Sprint(shape, c)
			left := a.add(shape, position{X: -2, Y: -1}, velocity{X: 120, Y: 60}, solidMass(c.left))
			right := a.add(shape, position{X: 12}, velocity{}, solidMass(c.right))
			a.run(1)
			a.expect(t, what, left, position{X: -4 * c.share}, velocity{X: 120 * (1 - c.share), Y: 60})
			a.expect(t, what, right, position{X: 16 - 4*c.share}, velocity{X: 120 * (1 - c.share)})
		}
	}
}

func TestSolidsThatAreAlreadyPartingKeepTheirVelocities(t *testing.T) {
	a := newArena()
	left, right := a.add(solidBall, position{X: 1}, velocity{X: -60}), a.add(solidBall, position{X: 12}, velocity{})
	a.run(1)
	a.expect(t, "left", left, position{X: -2}, velocity{X: -60})
	a.expect(t, "right", right, position{X: 14}, velocity{})
}

func TestOnlyEnabledSolidsWhoseLayersMatchAreInTheWay(t *testing.T) {
	other := collider{Radius: 8, Layer: 2, Mask: 2}
	for name, spawn := range map[string]func(*arena){
		"another layer":        func(a *arena) { a.add(other, position{X: 40}, velocity{}) },
		"fixed, another layer": func(a *arena) { a.add(other, position{X: 40}, velocity{}, solidFixed) },
		"walls, another layer": func(a *arena) { ecs.NewAccessor[components.Walls](a.World).Get(a.room(2, 2)).Layer = 2 },
		"not solid":            func(a *arena) { a.Spawn(ecs.Value(solidBall), ecs.Value(position{X: 40})) },
		"disabled":             func(a *arena) { a.SetEnabled(a.add(solidBall, position{X: 40}, velocity{}), false) },
		"disabled walls":       func(a *arena) { a.SetEnabled(a.room(2, 2), false) },
	} {
		a := newArena()
		spawn(a)
		e := a.add(collider{Radius: 8, Layer: 1, Mask: 1}, position{X: 10, Y: 10}, velocity{X: 60})
		a.run(60)
		a.expect(t, name, e, position{X: 70, Y: 10}, velocity{X: 60})
	}
}

func TestSolidsHeedsWhatHappenedSinceCollisions(t *testing.T) {
	a := newArena()
	var crowd [5]ecs.Entity
	for i := range crowd {
		crowd[i] = a.add(solidBall, position{X: float32(i)}, velocity{}, solidFalls)
	}
	a.collisions.Update(tick)
	a.SetEnabled(crowd[1], false)
	a.Despawn(crowd[2])
	ecs.NewAccessor[components.Solid](a.World).Remove(crowd[3])
	a.at.Get(crowd[4]).X = 100
	a.solids.Update(tick)
	a.expect(t, "the one left", crowd[0], position{}, velocity{Y: 15})
	a.expect(t, "disabled", crowd[1], position{X: 1}, velocity{})
	a.expect(t, "no longer solid", crowd[3], position{X: 3}, velocity{Y: 15})
	a.expect(t, "moved", crowd[4], position{X: 100}, velocity{Y: 15})
}

func TestAFixedSolidNeverGivesWay(t *testing.T) {
	for _, shape := range solidShapes {
		a := newArena()
		post, twin := a.add(shape, position{}, velocity{}, solidFixed), a.add(shape, position{X: 1}, velocity{}, solidFixed)
		ram := a.add(shape, position{X: -100}, velocity{X: 1e5}, solidMass(1e9))
		plough, pushed := a.add(shape, position{Y: 100}, velocity{X: 1800}, solidFixed), a.add(shape, position{X: 20, Y: 100}, velocity{}, solidMass(1e9))
		a.run(1)
		a.expect(t, "post", post, position{}, velocity{})
		a.expect(t, "twin", twin, position{X: 1}, velocity{})
		a.expect(t, "ram", ram, position{X: -16}, velocity{})
		a.expect(t, "plough", plough, position{X: 30, Y: 100}, velocity{X: 1800})
		a.expect(t, "pushed", pushed, position{X: 46, Y: 100}, velocity{X: 1800})
	}
}

func TestTheHigherBounceCounts(t *testing.T) {
	for _, c := range []struct{ own, other, want float32 }{{0.5, 0, 0.5}, {0.25, 0.5, 0.5}, {1, 0, 1}, {7, 0, 1}, {-1, nan, 0}} {
		a, what, own := newArena(), fmt.Sprint(c), ecs.Value(components.Solid{Bounce: c.own})
		a.add(solidBox, position{X: 17}, velocity{}, ecs.Value(components.Solid{Bounce: c.other, Fixed: true}))
		ball, cue := a.add(solidBall, position{}, velocity{X: 120, Y: 6}, own), a.add(solidBall, position{Y: 100}, velocity{X: 120}, own)
		struck := a.add(solidBall, position{X: 17, Y: 100}, velocity{}, ecs.Value(components.Solid{Bounce: c.other}))
		a.run(1)
		near(t, what, position(*a.speed.Get(ball)), position{X: -120 * c.want, Y: 6})
		near(t, what, position{X: a.speed.Get(cue).X, Y: a.speed.Get(struck).X}, position{X: 60 - 60*c.want, Y: 60 + 60*c.want})
	}
}

func TestABouncingBallNeverGainsHeightAndComesToRest(t *testing.T) {
	for _, bounce := range []float32{0.5, 0.9, 1} {
		a := newArena()
		walls, ball := a.room(2, 20), a.add(solidBall, position{X: 16, Y: 200}, velocity{}, solidFalls, ecs.Value(components.Solid{Bounce: bounce}))
		for range 1500 {
			a.run(1)
			if y := a.at.Get(ball).Y; y < 199 {
				t.Fatalf("with a bounce of %v it rose to %v in tick %d", bounce, y, a.Tick())
			}
		}
		if bounce < 1 {
			a.expect(t, fmt.Sprint(bounce), ball, position{X: 16, Y: 312}, velocity{})
			equal(t, "ground", a.ground(ball), walls)
		}
	}
}

func TestSweptSolidsDoNotPassThroughEachOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		a, shape, speed := newArena(), solidShapes[i%3], solidIn(r, 1e3, 1e5)
		row := []ecs.Entity{a.add(shape, position{X: solidIn(r, -200, -20)}, velocity{X: speed}, solidIsSwept)}
		switch i / 3 % 3 {
		case 0:
			row = append(row, a.add(shape, position{}, velocity{}))
		case 1:
			row = append(row, a.add(shape, position{}, velocity{X: -solidIn(r, 0, 1e5)}, solidIsSwept))
		case 2:
			row = append(row, a.add(shape, position{}, velocity{}, solidIsSwept), a.add(shape, position{X: solidIn(r, 20, 200)}, velocity{X: -speed}, solidIsSwept))
		}
		for range 20 {
			a.run(1)
			for j := range row[1:] {
				if left, right := a.at.Get(row[j]), a.at.Get(row[j+1]); right.X-left.X < 12 {
					t.Fatalf("case %d, tick %d: solid %d is at %v and the next at %v", i, a.Tick(), j, *left, *right)
				}
			}
		}
	}
}

func TestOddValuesHarmOnlyTheirOwnSolid(t *testing.T) {
	odd := []float32{nan, inf, -inf, -1, 0, 1e-45, 1e-20, 3e9, -1e20, math.MaxFloat32, -math.MaxFloat32}
	for seed := range uint64(150) {
		a, r := newArena(), rand.New(rand.NewPCG(seed, 3))
		in := func(low, high float32) float32 {
			if r.IntN(6) == 0 {
				return odd[r.IntN(len(odd))]
			}
			return solidIn(r, low, high)
		}
		if seed%2 == 0 {
			a.room(6, 6)
			a.Spawn(ecs.Value(position{X: in(0, 96), Y: in(0, 96)}), ecs.Value(velocity{X: in(0, 9)}),
				ecs.Value(components.Walls{Columns: r.IntN(4) - 1, CellWidth: in(1, 9), CellHeight: in(1, 9), Filled: []bool{true, false, true}}))
		}
		var plain []ecs.Entity
		for i := range 12 {
			plain = append(plain, a.add(solidShapes[i%3], position{X: solidIn(r, 8, 88), Y: solidIn(r, 8, 88)}, velocity{}, solidFalls))
			e := a.add(collider{Radius: in(0, 8), HalfWidth: in(0, 8), HalfHeight: in(0, 8)}, position{X: in(0, 96), Y: in(0, 96)}, velocity{X: in(-99, 99), Y: in(-99, 99)},
				ecs.Value(components.Solid{Mass: in(0, 9), Bounce: in(0, 1), Fixed: i%4 == 0, OneWay: i%5 == 0}), ecs.Value(components.Gravity{X: in(0, 9), Y: in(0, 900)}))
			if i%3 == 0 {
				a.SetValue(e, solidIsSwept)
			}
		}
		movement := systems.NewMovement(a.World)
		for n := range 12 {
			step := ecs.Tick{Dt: float64(min(n%4, 1)) / 60}
			movement.Update(step)
			a.collisions.Update(step)
			a.solids.Update(step)
			for _, e := range plain {
				if at, v := *a.at.Get(e), *a.speed.Get(e); at != *a.at.Get(e) || v.X*0+v.Y*0 != 0 {
					t.Fatalf("seed %d, tick %d: a plain solid is at %v with velocity %v", seed, n, at, v)
				}
			}
		}
	}
}

// arenaOfEverything uses each feature of Solids.
func arenaOfEverything() *arena {
	a, r := newArena(), rand.New(rand.NewPCG(4, 5))
	a.collisions.Reserve(1200)
	a.room(16, 16)
	a.add(collider{HalfWidth: 40, HalfHeight: 2}, position{X: 60, Y: 200}, velocity{X: 20, Y: -30}, solidOneWay)
	a.add(solidBall, position{X: 200, Y: 240}, velocity{X: -50}, solidFixed)
	for i := range 150 {
		e := a.add(solidShapes[i%3], position{X: solidIn(r, 0, 256), Y: solidIn(r, 0, 256)}, velocity{X: solidIn(r, -900, 900)},
			solidFalls, ecs.Value(components.Solid{Mass: solidIn(r, 0, 9), Bounce: float32(i%4) / 4}))
		if i%9 == 0 {
			a.SetValue(e, solidIsSwept)
		}
	}
	return a
}

func TestSolidsRepeatTheirFuture(t *testing.T) {
	a, loaded := arenaOfEverything(), arenaOfEverything()
	ecstest.Deterministic(t, a.World, a.schedule, 40)
	var file bytes.Buffer
	ok(t, a.Save(&file))
	ok(t, loaded.Load(&file))
	a.run(30)
	loaded.run(30)
	equal(t, "checksum after a load", loaded.Checksum(), a.Checksum())
}

func TestSolidsAllocateNothingFromTheFirstTick(t *testing.T) {
	ecstest.NoAllocs(t, arenaOfEverything().schedule, 60)

	a := newArena()
	a.collisions.Reserve(4 * 400)
	crowd := a.crowd(400, solidBall)
	a.schedule.Add("steer", ecs.SystemFunc(func(ecs.Tick) { a.steer(crowd, position{}, 60) }))
	ecstest.NoAllocs(t, a.schedule, 200)
}
