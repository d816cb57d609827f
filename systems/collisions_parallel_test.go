package systems_test

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func TestSearchesRunAtOnceAfterARestore(t *testing.T) {
	w := ecs.NewWorld(ecs.WithWorkers(3))
	defer w.Close()
	c := systems.NewCollisions(w, 5000)
	for i := range 5000 {
		w.Spawn(ecs.Value(components.Position{X: float32(10 * i)}), ecs.Value(components.Collider{Radius: 1, Layer: 1}))
	}
	c.Update(ecs.Tick{Dt: 1})
	search := func(entities []ecs.Entity, at []components.Position) {
		for i, e := range entities {
			if got, _ := c.Nearest(at[i], 2, 1); got != e {
				t.Errorf("the nearest to %v is %v, want %v", at[i], got, e)
				return
			}
		}
	}
	s := ecs.NewSchedule(w, time.Second)
	for range 2 {
		s.AddParallel("search", func(w *ecs.World) ecs.SystemFunc {
			q := ecs.NewQuery1[components.Position](w)
			return func(ecs.Tick) { q.Chunks(search) }
		}, ecs.ReadOnly[components.Position]())
	}
	var state ecs.Snapshot
	if err := w.Snapshot(&state); err != nil {
		t.Fatal(err)
	}
	for _, run := range []func(){s.Tick, func() { ecs.NewQuery1[components.Position](w).ParallelChunks(search) }} {
		if err := w.Restore(&state); err != nil {
			t.Fatal(err)
		}
		run()
	}
}
