package scene

import (
	"bytes"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

var small = Options{Seed: 1, Entities: 3000}

// sized thins the horde, whose entities cost far more than the swarm's.
func sized(name string, o Options) Options {
	if name == "horde" {
		o.Entities = min(o.Entities, 150)
	}
	return o
}

func (s *Scene) play(ticks int) *Scene {
	for range ticks {
		s.Schedule.Tick()
	}
	return s
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func everyScene(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range Names {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func TestNoSceneAllocatesFromItsFirstTick(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		for seed := range uint64(3) {
			s := New(name, sized(name, Options{Seed: seed, Entities: 3000}))
			equal(t, "allocations", ecstest.Allocs(func() { s.play(7200) }), 0)
		}
	})
}

func TestTheSeedDecidesTheGame(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		first := New(name, sized(name, small)).play(900).World.Checksum()
		equal(t, "the same seed", New(name, sized(name, small)).play(900).World.Checksum(), first)
		equal(t, "another seed gives the same", New(name, sized(name, Options{Seed: 2, Entities: 3000})).play(900).World.Checksum() == first, false)
	})
}

func TestRollingBackEightTicksOnEveryTickChangesNothing(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := New(name, sized(name, small))
		var history [8]ecs.Snapshot
		for tick := range 1200 {
			if tick >= 8 {
				check(s.World.Restore(&history[tick%8]))
				s.play(8)
			}
			check(s.World.Snapshot(&history[tick%8]))
			s.play(1)
		}
		straight := New(name, sized(name, small)).play(1200)
		equal(t, "checksum", s.World.Checksum(), straight.World.Checksum())
		var got, want bytes.Buffer
		check(s.World.Save(&got))
		check(straight.World.Save(&want))
		equal(t, "the saves are equal", bytes.Equal(got.Bytes(), want.Bytes()), true)
	})
}

func TestEverySceneIsDeterministic(t *testing.T) {
	ticks := 750 // well into the shooter's first boss
	if testing.Short() {
		ticks = 200
	}
	everyScene(t, func(t *testing.T, name string) {
		s := New(name, sized(name, Options{Seed: 1, Entities: 500}))
		ecstest.Deterministic(t, s.World, s.Schedule, ticks)
	})
}

func TestEverySceneIsDeterministicUnderManualControl(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := New(name, sized(name, Options{Seed: 1, Entities: 500}))
		check(s.Schedule.AddBefore("input", "player's hands", ecs.SystemFunc(func(t ecs.Tick) {
			c := cell(t.N / 7 % 63)
			s.Input = Input{Manual: true, X: float32(t.N/50%3) - 1, Held: t.N%200 < 20, Pressed: t.N%130 == 0, Grab: c.click(), Drop: (c + 1).click(), Hold: c.click()}
		})))
		ecstest.Deterministic(t, s.World, s.Schedule, 450)
	})
}

func TestAnotherScenesSaveIsRefused(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		for _, other := range Names {
			if err := New(other, small).Load(fixture(name)); other != name {
				equal(t, "it says so", err != nil && strings.Contains(err.Error(), "not a save of "+other), true)
			}
		}
	})
}
