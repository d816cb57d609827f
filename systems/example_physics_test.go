package systems_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

// A hero drops to the floor, walks to a wall, jumps up through a one-way platform
// and rides it over the wall to a coin.
func Example_platformer() {
	const levelLayer, heroLayer, coinLayer = 1, 2, 4
	w := ecs.NewWorld()
	tiles := components.Walls{Columns: 10, CellWidth: 16, CellHeight: 16, Layer: levelLayer}
	for _, cell := range strings.Join([]string{
		"..........",
		"..........",
		"....#.....",
		"##########",
	}, "") {
		tiles.Filled = append(tiles.Filled, cell == '#')
	}
	floor := w.Spawn(ecs.Value(components.Position{}), ecs.Value(tiles))
	platform := w.Spawn(ecs.Value(components.Position{X: 56, Y: 18}), ecs.Value(components.Velocity{}),
		ecs.Value(components.Collider{HalfWidth: 16, HalfHeight: 2, Layer: levelLayer}), ecs.Value(components.Solid{Fixed: true, OneWay: true}))
	coin := w.Spawn(ecs.Value(components.Position{X: 130, Y: 8}), ecs.Value(components.Collider{Radius: 3.5, Layer: coinLayer}))
	hero := w.Spawn(ecs.Value(components.Position{X: 8, Y: 8}), ecs.Value(components.Velocity{}),
		ecs.Value(components.Collider{HalfWidth: 4, HalfHeight: 8, Layer: heroLayer, Mask: levelLayer | coinLayer}),
		ecs.Value(components.Solid{}), ecs.Value(components.Gravity{Y: 900}))

	positions, velocities := ecs.NewAccessor[components.Position](w), ecs.NewAccessor[components.Velocity](w)
	gravities, touches := ecs.NewAccessor[components.Gravity](w), ecs.EventsOf[systems.TouchBegan](w).NewReader("coins")
	report := func(what string) {
		at := positions.Get(hero)
		fmt.Printf("%s at %.0f, %.0f\n", what, at.X, at.Y)
	}

	schedule, collisions := ecs.NewSchedule(w, time.Second/60), systems.NewCollisions(w, 8)
	schedule.Add("controls", ecs.SystemFunc(func(t ecs.Tick) {
		switch v := velocities.Get(hero); gravities.Get(hero).Ground {
		case floor:
			if v.X = 60; t.N == 90 {
				report("jumps from beside the wall")
				v.X, v.Y = 0, -270
			}
		case platform:
			if v := velocities.Get(platform); v.X == 0 {
				report("lands on the platform")
				v.X = 60
			}
		}
	}))
	schedule.Add("movement", systems.NewMovement(w))
	schedule.Add("collisions", collisions)
	schedule.Add("touches", systems.NewTouches(w, collisions))
	schedule.Add("solids", systems.NewSolids(w, collisions))
	schedule.Add("coins", ecs.SystemFunc(func(ecs.Tick) {
		for touch := range touches.All() {
			if touch.B == coin && w.Despawn(coin) {
				report("is carried to the coin")
			}
		}
	}))
	for range 240 {
		schedule.Tick()
	}
	// Output:
	// jumps from beside the wall at 60, 40
	// lands on the platform at 60, 8
	// is carried to the coin at 123, 8
}
