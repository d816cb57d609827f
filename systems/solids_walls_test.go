package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const solidSeeds = 60

// arenaRooms are the two ways to build a room out of separate pieces.
var arenaRooms = map[string]func(a *arena, columns, rows int){
	"walls": func(a *arena, columns, rows int) { a.room(columns, rows) },
	"boxes": (*arena).boxRoom,
}

// steer sends solids towards a point.
func (a *arena) steer(crowd []ecs.Entity, to position, speed float32) {
	for _, e := range crowd {
		*a.speed.Get(e) = velocity(components.Vec(to).Sub(components.Vec(*a.at.Get(e))).Unit().Scale(speed))
	}
}

// depthIn returns how far a solid reaches into the cell that it is deepest in.
func (a *arena) depthIn(walls, e ecs.Entity) (depth float64) {
	grid, corner, shape, at := get[components.Walls](a.World, walls), a.at.Get(walls), get[collider](a.World, e), a.at.Get(e)
	for i, filled := range grid.Filled {
		if filled {
			x := math.Abs(float64(at.X)-float64(corner.X)-float64(i%grid.Columns*arenaCell+8)) - 8 - float64(shape.HalfWidth)
			y := math.Abs(float64(at.Y)-float64(corner.Y)-float64(i/grid.Columns*arenaCell+8)) - 8 - float64(shape.HalfHeight)
			depth = max(depth, float64(shape.Radius)-math.Hypot(max(x, 0), max(y, 0))-min(max(x, y), 0))
		}
	}
	return depth
}

// expectInside fails if a solid is in the walls of a square room, or beyond them.
func (a *arena) expectInside(t *testing.T, what string, walls ecs.Entity, side float32, solids ...ecs.Entity) {
	t.Helper()
	for _, e := range solids {
		if at, depth := *a.at.Get(e), a.depthIn(walls, e); !(depth < 1e-3 && min(at.X, at.Y) > -1e-3 && max(at.X, at.Y) < side+1e-3) {
			t.Fatalf("%s, tick %d: %v is at %v, %v deep in walls", what, a.Tick(), get[collider](a.World, e), at, depth)
		}
	}
}

func TestASolidSlidesOverSeams(t *testing.T) {
	for name, build := range arenaRooms {
		for i := range 2 * 2 * 2 * 3 * 3 * 2 {
			upright, far, back, shape, press, width := i&1 != 0, i&2 != 0, i&4 != 0, solidShapes[i/8%3], []float32{0, 37, 5000}[i/24%3], 1+2*(i/72)
			turn := func(along, across float32) position {
				if upright {
					return position{X: across, Y: along}
				}
				return position{X: along, Y: across}
			}
			a, size, along, across, speed := newArena(), turn(12, float32(width)), float32(8), float32(8), []float32{60, 97}[i%5%2]
			build(a, int(size.X), int(size.Y))
			if press = -press; far {
				across, press = float32(width*arenaCell-8), -press
			}
			if back {
				along, speed = 184, -speed
			}
			e := a.add(shape, turn(along, across), velocity{})
			for range 70 {
				*a.speed.Get(e), along = velocity(turn(speed, press)), a.at.Get(e).X+speed/60
				if upright {
					along = a.at.Get(e).Y + speed/60
				}
				a.run(1)
				a.expect(t, fmt.Sprint(name, ", case ", i, ", tick ", a.Tick()), e, turn(along, across), velocity(turn(speed, 0)))
			}
		}
	}
}

func TestNoSolidEndsATickInWallsOrBeyondThem(t *testing.T) {
	for seed := range uint64(solidSeeds) {
		a, r := newArena(), rand.New(rand.NewPCG(seed, 6))
		walls := a.room(7, 7)
		filled := get[components.Walls](a.World, walls).Filled
		for range seed % 4 * 4 { // pillars, and corridors as wide as a solid
			filled[(2+r.IntN(5))*9+2+r.IntN(5)] = true
		}
		var crowd []ecs.Entity
		for i := range 30 {
			shape := solidShapes[i%3]
			if i%2 == 0 {
				k := solidIn(r, 0, 1) * float32(min(i, 1))
				shape = collider{Radius: k * shape.Radius, HalfWidth: k * shape.HalfWidth, HalfHeight: k * shape.HalfHeight}
			}
			e := a.add(shape, position{X: solidIn(r, 8, 104), Y: 8}, velocity{}, ecs.Value(components.Solid{Mass: []float32{1e-3, 1, 1e6}[r.IntN(3)], Bounce: float32(seed % 2)}))
			if crowd = append(crowd, e); seed%3 == 0 {
				a.SetValue(e, solidFalls)
			}
			if i%7 == 0 {
				a.SetValue(e, solidIsSwept)
			}
		}
		ram := a.add(collider{HalfWidth: 20, HalfHeight: 30, Radius: float32(seed % 3)}, position{X: -99}, velocity{}, solidFixed)
		for n := range 40 {
			if n%4 != 3 {
				a.steer(crowd, position{X: solidIn(r, -99, 211), Y: solidIn(r, -99, 211)}, []float32{60, 900, 2e4, 1e6, 1e8}[r.IntN(5)])
			}
			if seed%5 < 2 {
				a.steer([]ecs.Entity{ram}, position{X: solidIn(r, 0, 112), Y: solidIn(r, 0, 112)}, 2000)
			}
			a.run(1)
			a.expectInside(t, fmt.Sprint("seed ", seed), walls, 112, crowd...)
		}
	}
}

func TestASolidInsideWallsLeavesThemInOneTick(t *testing.T) {
	for seed := range uint64(5 * solidSeeds) {
		a, r := newArena(), rand.New(rand.NewPCG(seed, 7))
		walls := a.room(7, 7)
		e := a.add(solidShapes[seed%3], position{X: solidIn(r, -16, 128), Y: solidIn(r, -16, 128)}, velocity{X: solidIn(r, -99, 99)})
		for range 8 {
			a.run(1)
			if depth := a.depthIn(walls, e); !(depth < 1e-3) {
				t.Fatalf("seed %d, tick %d: it is %v deep at %v", seed, a.Tick(), depth, *a.at.Get(e))
			}
			for filled, n := get[components.Walls](a.World, walls).Filled, 0; n < 20; n++ {
				filled[r.IntN(len(filled))] = true
			}
		}
	}
}

func TestACellFilledOnASolidDoesNotPutItOutOfTheRoom(t *testing.T) {
	for i := range 3 * 9 * 25 {
		a, column, row := newArena(), i/3%3, i/9%3
		walls := a.room(3, 3)
		e := a.add(solidShapes[i%3], position{X: float32(8 + i/27%5*8), Y: float32(8 + i/135*8)}, velocity{})
		get[components.Walls](a.World, walls).Filled[(row+1)*5+column+1] = true
		a.run(1)
		a.expectInside(t, fmt.Sprint("case ", i), walls, 48, e)
	}
}

func TestAFixedSolidCrushesNothingIntoWalls(t *testing.T) {
	for i := range 3 * 3 * 3 {
		a := newArena()
		walls := a.room(6, 6)
		e := a.add(solidShapes[i%3], position{X: 60, Y: 88}, velocity{}, solidFalls)
		a.add(solidShapes[i/3%3], position{X: 20, Y: 85}, velocity{X: []float32{60, 500, 9000}[i/9]}, solidFixed)
		for range 100 {
			a.run(1)
			a.expectInside(t, fmt.Sprint("case ", i), walls, 96, e)
		}
	}
}
