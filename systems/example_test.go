package systems_test

import (
	"fmt"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func Example() {
	w := ecs.NewWorld()
	bullet := w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Velocity{X: 60}), ecs.Value(components.Collider{Radius: 1}))
	w.Spawn(ecs.Value(components.Position{X: 32}), ecs.Value(components.Collider{HalfWidth: 1.5, HalfHeight: 10}))

	contacts := ecs.EventsOf[systems.Contact](w).NewReader("hits")
	schedule := ecs.NewSchedule(w, time.Second/60)
	schedule.Add("movement", systems.NewMovement(w))
	schedule.Add("collisions", systems.NewCollisions(w, 2))
	schedule.Add("hits", ecs.SystemFunc(func(t ecs.Tick) {
		for range contacts.All() {
			w.Despawn(bullet)
			fmt.Println("hit in tick", t.N)
		}
	}))
	for range 60 {
		schedule.Tick()
	}
	// Output: hit in tick 29
}
