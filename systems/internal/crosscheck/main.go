// Command crosscheck plays the stock systems and prints the parts of the world's
// checksum after each. Every platform must print the same, which .ci/platforms
// checks. It links no Ebitengine, so it runs wherever Go does.
//
// To cover a new system, add it to newSchedule and its components to populate.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

const side = 400 // of the region

func main() {
	out := bufio.NewWriter(os.Stdout)
	play(out, "tame", 0, time.Second/60, 240)
	play(out, "uneven", 0, 23*time.Millisecond, 60)
	play(out, "mixed", 5, time.Second/60, 30)
	play(out, "wild", 50, time.Second/60, 15)
	check(out.Flush())
}

func play(out io.Writer, name string, awkwardPercent int, step time.Duration, ticks int) {
	w, d := ecs.NewWorld(), dice{rand.New(rand.NewPCG(1, uint64(ticks))), awkwardPercent}
	s := newSchedule(w, d, step)
	populate(w, d)
	populateSolids(w, d)
	for range ticks {
		s.TickFunc(func(system string) {
			for part, sum := range w.Checksums() {
				_, _ = fmt.Fprintf(out, "%s, tick %d, after %s: %s %016x\n", name, w.Tick(), system, part, sum) // Flush reports it
			}
		})
	}
}

func newSchedule(w *ecs.World, d dice, step time.Duration) *ecs.Schedule {
	s, collisions, lifecycle := ecs.NewSchedule(w, step), systems.NewCollisions(w, 0), systems.NewLifecycle(w)
	s.Add("emitters", systems.NewEmitters(w))
	s.Add("movement", systems.NewMovement(w))
	s.Add("follow", systems.NewFollow(w))
	s.Add("bounds", systems.NewBounds(w, components.Rect{MaxX: side, MaxY: side}))
	s.Add("collisions", collisions)
	s.Add("contacts", keepEvents[systems.Contact](w))
	s.Add("overlaps", keep(w, func() []systems.Overlap { return slices.Collect(collisions.Overlaps()) }))
	s.Add("touches", systems.NewTouches(w, collisions))
	s.Add("touches begun", keepEvents[systems.TouchBegan](w))
	s.Add("touches ended", keepEvents[systems.TouchEnded](w))
	s.Add("solids", systems.NewSolids(w, collisions))
	s.Add("casts and nearest", keep(w, func() (hits []systems.Hit) {
		for i := range 8 {
			hit, _ := collisions.Cast(d.position(), d.position(), d.in(0, float32(i%2*9)), 1<<(i%4))
			nearest, _ := collisions.Nearest(d.position(), d.in(0, 60), 1<<(i%4))
			hits = append(hits, hit, systems.Hit{Entity: nearest})
			hits = collisions.AppendHits(hits, d.position(), d.position(), d.in(0, float32(i%2*9)), 1<<(i%4), nearest)
		}
		return hits
	}))
	s.Add("region query", keep(w, func() []ecs.Entity {
		return collisions.AppendWithin(nil, components.Rect{MinX: d.in(0, 200), MinY: d.in(0, 200), MaxX: d.in(200, side), MaxY: d.in(200, side)}, 3)
	}))
	s.Add("camera", keep(w, func() []components.Position {
		camera := components.Camera{X: d.in(-side, side), Y: d.in(-side, side), Zoom: d.in(0.1, 4)}
		x, y := camera.ToScreen(d.position())
		return []components.Position{{X: x, Y: y}, camera.ToWorld(x, y)}
	}))
	addCameras(w, s, d)
	addAnimation(w, s, d)
	s.Add("layouts", keep(w, d.cells))
	s.Add("delays", ecs.SystemFunc(func(t ecs.Tick) {
		for e := range w.Entities() {
			if uint64(e.Index()%200) == t.N {
				lifecycle.DespawnAfter(e, time.Duration(d.Int64N(int64(9*time.Second))))
			}
		}
	}))
	s.Add("lifecycle", lifecycle)
	return s
}

func populate(w *ecs.World, d dice) {
	shots, err := ecs.NewPool(w, "shot", ecs.Prefab{
		ecs.Value(components.Position{}), ecs.Value(components.Velocity{}), ecs.Value(components.Rotation{}), ecs.Value(components.Bounded{}),
		ecs.Value(components.Collider{Radius: 2, Layer: 4}), ecs.Value(components.Lifetime{Remaining: 0.7}),
	}, pools.Config{Max: 500, Overflow: pools.EvictOldest})
	check(err)
	var last ecs.Entity
	for i := range 300 {
		values := []ecs.ComponentValue{
			ecs.Value(d.position()), ecs.Value(components.Rotation{Angle: d.in(-7, 7)}), ecs.Value(components.Sprite{}),
			ecs.Value(components.Collider{Radius: d.in(0, 6), HalfWidth: d.in(0, 6), HalfHeight: d.in(0, 6), Layer: 1 << d.IntN(2), Mask: d.Uint32N(8)}),
			ecs.Value(components.Animation{Count: 7, Rate: d.in(-90, 90), Elapsed: d.in(0, 1), Once: i%7 == 0}),
		}
		attached := i%5 >= 3
		if attached {
			values = append(values, ecs.Value(components.Attachment{X: d.in(-30, 30), Y: d.in(-30, 30), Angle: d.in(-7, 7)}))
		} else {
			values = append(values, ecs.Value(components.Velocity{X: d.in(-300, 300), Y: d.in(-300, 300)}),
				ecs.Value(components.Bounded{Edge: components.Wrap + components.Edge(i%2), Margin: d.in(-9, 9)}))
		}
		if i%3 == 0 {
			values = append(values, ecs.Value(components.Emitter{
				Pool: shots, Count: uint16(i % 4), Interval: d.in(0.01, 0.6), Wait: d.in(0, 0.2),
				Aim: d.in(-7, 7), Spin: d.in(-1, 1), Spread: d.in(0, 1), Speed: d.in(0, 400), Offset: d.in(0, 20),
			}))
		}
		if i%100 == 1 {
			values = append(values, ecs.Value(components.CameraTarget{
				Width: d.in(50, 500), Height: d.in(50, 500), Bounds: components.Rect{MinX: d.in(-9, 9), MaxX: side, MaxY: d.in(0, side)},
			}))
		}
		if i%4 == 0 {
			values = append(values, ecs.Value(components.Lifetime{Remaining: d.in(0, 9)}))
		}
		if i%20 == 2 { // timers that go by a clock
			values = append(values, ecs.Value(components.Lifetime{Remaining: d.in(30, 70) * float32(i*i)}), ecs.Value(components.Emitter{Pool: shots, Wait: d.in(2, 9), Interval: 600}),
				ecs.Value(components.Animation{Count: 7, Rate: 1e-5, Elapsed: d.in(7e4, 6e5)}))
		}
		if i%10 == 3 {
			values = append(values, ecs.Value(components.Animation{Clip: components.ClipNamed(clipNames[i%3]), Rate: d.in(-3, 3), Elapsed: d.in(0, 1), Once: i%7 == 0}))
		}
		e := w.Spawn(values...)
		if attached {
			check(w.SetParent(e, last))
		}
		last = e
	}
}

// populateSolids adds walls, solids and swept bullets, on a layer of their own.
func populateSolids(w *ecs.World, d dice) {
	const columns, layer = 20, 8
	walls := components.Walls{Columns: columns, CellWidth: side / columns, CellHeight: 19.7, Layer: layer}
	for i := range columns * columns {
		walls.Filled = append(walls.Filled, i%columns == 0 || i%columns == columns-1 || i/columns == columns-1 || d.IntN(12) == 0)
	}
	walls.Shapes = []components.CellShape{{OneWay: true}, {Polygons: []components.Polygon{d.polygon(0, 20)}}, {Polygons: []components.Polygon{d.polygon(-3, 23)}, OneWay: true}}
	for range columns * (columns - 1) {
		walls.ShapeOf = append(walls.ShapeOf, uint16(d.IntN(6)))
	}
	w.Spawn(ecs.Value(components.Position{X: 0.1}), ecs.Value(walls))
	w.Spawn(ecs.Value(d.position()), ecs.Value(components.Velocity{X: d.in(-20, 20), Y: d.in(-20, 20)}),
		ecs.Value(components.Walls{Columns: 2, CellWidth: d.in(5, 30), CellHeight: d.in(5, 30), Layer: layer, Filled: []bool{true, false, true}}))
	for i := range 150 {
		shape, speed, fixed := components.Collider{Layer: layer, Mask: layer}, float32(90), i%11 == 0
		if i%3 != 0 {
			shape.Radius = d.in(2, 9)
		}
		if i%3 != 1 {
			shape.HalfWidth, shape.HalfHeight = d.in(2, 9), d.in(2, 9)
		}
		values := []ecs.ComponentValue{ecs.Value(d.position()), ecs.Value(shape)}
		if i%5 == 2 {
			values = append(values, ecs.Value(d.polygon(-12, 12)), ecs.Value(components.Rotation{Angle: d.in(-7, 7)}))
		}
		if i%7 == 0 {
			values, speed = append(values, ecs.Value(components.Swept{})), 4000
		}
		if i%14 != 0 {
			values = append(values, ecs.Value(components.Solid{Mass: d.in(0, 9), Bounce: d.in(-1, 1), Fixed: fixed, OneWay: i%22 == 11 || i%25 == 0}))
		}
		if !fixed && i%4 != 0 {
			values = append(values, ecs.Value(components.Gravity{X: d.in(-50, 50), Y: d.in(300, 900)}))
		}
		if i%6 == 1 || i%9 == 2 {
			values = append(values, ecs.Value(components.Character{StepUp: d.in(-2, 9), DropThrough: i%5 == 0}))
		}
		w.Spawn(append(values, ecs.Value(components.Velocity{X: d.in(-speed, speed), Y: d.in(-speed, speed)}))...)
	}
}

// kept is a resource that brings what is not state into the checksum.
type kept[T any] struct{ Values []T }

func (k *kept[T]) CopyFrom(src *kept[T]) { k.Values = append(k.Values[:0], src.Values...) }

// keep returns a system that puts a function's results in the world. Each use
// needs its own T.
func keep[T any](w *ecs.World, results func() []T) ecs.SystemFunc {
	k := ecs.Resource[kept[T]](w)
	return func(ecs.Tick) { k.Values = results() }
}

func keepEvents[T any](w *ecs.World) ecs.SystemFunc {
	reader := ecs.EventsOf[T](w).NewReader("crosscheck")
	return keep(w, func() (events []T) {
		for event := range reader.All() {
			events = append(events, event)
		}
		return events
	})
}

// dice gives numbers, of which a share are those that processors treat differently.
type dice struct {
	*rand.Rand
	awkwardPercent int
}

var awkward = []float32{
	math.Float32frombits(0x7fc00000), math.Float32frombits(0xffc00123), math.Float32frombits(0x7f800456), // the last NaN signals
	float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32, -math.MaxFloat32, 3e9, -3e9, 1e20, 1e-45, -1e-39, 0, math.Float32frombits(1 << 31),
}

func (d dice) in(low, high float32) float32 {
	if d.IntN(100) < d.awkwardPercent {
		return awkward[d.IntN(len(awkward))]
	}
	return low + float32((high-low)*d.Float32())
}

func (d dice) position() components.Position {
	return components.Position{X: d.in(0, side), Y: d.in(0, side)}
}

func (d dice) polygon(low, high float32) components.Polygon {
	p := components.Polygon{Count: uint8(3 + d.IntN(6))}
	for i := range p.Count {
		p.Points[i] = components.Vec{X: d.in(low, high), Y: d.in(low, high)}
	}
	return p
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
