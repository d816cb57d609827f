package render

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems"
)

func TestTilesStopAndRewindWithTheAnimationSystem(t *testing.T) {
	s, playing := newStudio(t), false
	s.schedule.Add("animation", ecs.When(func() bool { return playing }, systems.NewAnimation(s.world)))
	s.world.Spawn(ecs.Value(position{}), ecs.Value(filled(1, tile{Count: 2}, tile{Seconds: 0.1}, tile{Seconds: 0.03, OffsetX: 1})))
	var start ecs.Snapshot
	if err := s.world.Snapshot(&start); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		for tick, played := 0, 0; tick < 100; tick++ {
			if playing = tick/17%2 == 1; playing {
				played++
			}
			near(t, "the tile shown", s.frame(t, step)[0][0].DstX, float32(played%13/10))
		}
		if err := s.world.Restore(&start); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAnAnimationThatRestsPlaysFromItsLayersStart(t *testing.T) {
	for _, system := range []bool{false, true} {
		s, layer := newStudio(t), filled(1, tile{Count: 2}, tile{Seconds: 0.1}, tile{OffsetX: 1})
		now := func() components.Moment { return components.Moment{Tick: s.world.Tick()} }
		if system {
			animation := systems.NewAnimation(s.world)
			s.schedule.Add("animation", animation)
			now = animation.Now
		}
		for range 777 {
			s.schedule.Tick()
		}
		layer.Start = now()
		s.world.Spawn(ecs.Value(position{}), ecs.Value(layer))
		for tick := 1; tick < 30; tick++ {
			near(t, "the tile shown", s.frame(t, step)[0][0].DstX, float32(min(tick/10, 1)))
		}
	}
}
