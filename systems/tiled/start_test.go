package tiled_test

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestATileLayerStartsWhenItsLevelIsLoaded(t *testing.T) {
	w := ecs.NewWorld()
	s := ecs.NewSchedule(w, time.Second/4)
	s.Add("animation", ecs.When(func() bool { return w.Tick() >= 2 }, systems.NewAnimation(w)))
	for range 8 {
		s.Tick()
	}
	level := must(tiled.Load(w, project(small(layer("", 3, 7, 0, 0, 0, 0, 0))), "maps/a.tmx"))
	same(t, "start", get[components.TileLayer](w, level.Layers[0].Entity).Start, components.Moment{Seconds: 1.5, Tick: 8})
}
