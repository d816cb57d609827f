package systems_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems"
)

// wild returns a world with every stock system, and entities whose every number
// comes from the given function.
func wild(t *testing.T, n int, f func() float32) (*ecs.World, *ecs.Schedule) {
	w := ecs.NewWorld()
	shots := newPool(t, w, "shot", pools.Config{Warm: 50, Max: 50, Overflow: pools.EvictOldest}, ecs.Value(position{}), ecs.Value(velocity{}), ecs.Value(collider{Radius: 1}))
	var last ecs.Entity
	for i := range n {
		e := w.Spawn(
			ecs.Value(position{X: f(), Y: f()}), ecs.Value(velocity{X: f(), Y: f()}), ecs.Value(rotation{Angle: f()}),
			ecs.Value(components.Attachment{X: f(), Y: f(), Angle: f()}), ecs.Value(collider{Radius: f(), HalfWidth: f(), HalfHeight: f()}),
			ecs.Value(components.Emitter{Pool: shots, Interval: f(), Wait: f(), Aim: f(), Spin: f(), Spread: f(), Speed: f(), Offset: f()}),
			ecs.Value(components.Animation{Count: 3, Rate: f(), Elapsed: f(), Once: i%2 == 0}), ecs.Value(components.Sprite{Image: components.ImageNamed("dot")}),
		)
		switch i % 4 {
		case 0:
			ok(t, w.SetParent(e, last))
		case 1:
			ecs.NewAccessor[components.Bounded](w).Set(e, components.Bounded{Edge: components.Edge(i % 3), Margin: f()})
		case 2:
			ecs.NewAccessor[lifetime](w).Set(e, lifetime{Remaining: f()})
		}
		last = e
	}
	ecs.Register[components.Camera](w)
	s := ecs.NewSchedule(w, time.Second/60)
	s.Add("emitters", systems.NewEmitters(w))
	s.Add("movement", systems.NewMovement(w))
	s.Add("follow", systems.NewFollow(w))
	s.Add("bounds", systems.NewBounds(w, components.Rect{MaxX: 100, MaxY: 100}))
	collisions := systems.NewCollisions(w, 0)
	s.Add("collisions", collisions)
	s.Add("search", ecs.SystemFunc(func(ecs.Tick) { collisions.AppendWithin(nil, components.Rect{MinX: -inf, MaxX: 1e38, MaxY: inf}, 1) }))
	s.Add("animation", systems.NewAnimation(w))
	s.Add("lifecycle", systems.NewLifecycle(w))
	return w, s
}

func TestNoNumberHangsOrCrashesTheStockSystems(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	awkward := []float32{nan, inf, -inf, math.MaxFloat32, -math.MaxFloat32, 1e-45, float32(math.Copysign(0, -1)), 0, 1, 1, 7, 50, -3, 1e20, 3e9}
	w, s := wild(t, 400, func() float32 { return awkward[r.IntN(len(awkward))] })
	contacts, count := ecs.EventsOf[systems.Contact](w).NewReader("test"), 0
	for range 10 {
		s.Tick()
		for range contacts.All() {
			count++
		}
	}
	equal(t, "the sane still collide", count > 0, true)
	for _, row := range ecs.NewQuery1[components.Sprite](w).All() {
		equal(t, "the frame is one of the three", row.Get().Frame < 3, true)
	}
}

func TestEveryStockComponentAndSystemGoesOnFromASave(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	run := func(w *ecs.World, s *ecs.Schedule) []byte {
		for range 30 {
			s.Tick()
		}
		var file bytes.Buffer
		ok(t, w.Save(&file))
		return file.Bytes()
	}
	w, s := wild(t, 40, r.Float32)
	ecs.Resource[components.Camera](w).Zoom = 2
	middle, want := run(w, s), run(w, s)
	w, s = wild(t, 1, r.Float32)
	ok(t, w.Load(bytes.NewReader(middle)))
	equal(t, "the same save 30 ticks on", bytes.Equal(run(w, s), want), true)
}
