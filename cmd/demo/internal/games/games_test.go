package games

import (
	"bytes"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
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

// played returns a new game after some ticks.
func played(name string, o Options, ticks int) *scene.Scene {
	s := scene.Must(Open(name, o))
	scenetest.Play(s.Game, ticks)
	return s
}

// gem returns a click on the nth cell of match3's board.
func gem(n int) scene.Click { return scene.At(float32(256+64*(n%8)), float32(64+64*(n/8))) }

// hands returns the input of a tick, in which a player steers, acts, and drags from gem to gem.
func hands(tick uint64) components.Input {
	held := func(tick uint64) (actions components.Actions) {
		for action, down := range map[components.Actions]bool{scene.Point: tick%7 < 5, scene.Finger: tick%200 < 100, scene.Act: tick%130 < 20} {
			if down {
				actions |= action
			}
		}
		return actions
	}
	at := gem(int((tick + 2) / 7 % 63))
	in := components.Input{Held: held(tick - 1), PointerX: int16(at.X), PointerY: int16(at.Y)}
	return in.Then(held(tick)).WithStick(0, components.Vec{X: float32(tick/50%3) - 1, Y: float32(tick/70%3) - 1})
}

func everyScene(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range Names {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func TestNoSceneAllocatesFromItsFirstTick(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		for seed := range uint64(3) {
			s := played(name, sized(name, Options{Seed: seed, Entities: 3000}), 0)
			scenetest.Equal(t, "allocations", ecstest.Allocs(func() { scenetest.Play(s.Game, 7200) }), 0)
		}
	})
}

func TestTheSeedDecidesTheGame(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		first := played(name, sized(name, small), 900).World.Checksum()
		scenetest.Equal(t, "the same seed", played(name, sized(name, small), 900).World.Checksum(), first)
		scenetest.Equal(t, "another seed gives the same", played(name, sized(name, Options{Seed: 2, Entities: 3000}), 900).World.Checksum() == first, false)
	})
}

func TestRollingBackEightTicksOnEveryTickChangesNothing(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := played(name, sized(name, small), 0)
		var history [8]ecs.Snapshot
		for tick := range 1200 {
			if tick >= 8 {
				scene.Check(s.World.Restore(&history[tick%8]))
				scenetest.Play(s.Game, 8)
			}
			scene.Check(s.World.Snapshot(&history[tick%8]))
			scenetest.Play(s.Game, 1)
		}
		straight := played(name, sized(name, small), 1200)
		scenetest.Equal(t, "checksum", s.World.Checksum(), straight.World.Checksum())
		var got, want bytes.Buffer
		scene.Check(s.World.Save(&got))
		scene.Check(straight.World.Save(&want))
		scenetest.Equal(t, "the saves are equal", bytes.Equal(got.Bytes(), want.Bytes()), true)
	})
}

func TestEverySceneIsDeterministic(t *testing.T) {
	ticks := 750 // well into the shooter's first boss
	if testing.Short() {
		ticks = 200
	}
	everyScene(t, func(t *testing.T, name string) {
		s := played(name, sized(name, Options{Seed: 1, Entities: 500}), 0)
		ecstest.Deterministic(t, s.World, s.Schedule, ticks)
	})
}

func TestEverySceneIsDeterministicUnderManualControl(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := played(name, sized(name, Options{Seed: 1, Entities: 500}), 0)
		s.Manual, s.Take = true, func(int) components.Input { return hands(s.World.Tick()) }
		ecstest.Deterministic(t, s.World, s.Schedule, 450)
	})
}

func TestAnotherScenesSaveIsRefused(t *testing.T) {
	everyReleasedScene(t, func(t *testing.T, name string) {
		for _, other := range Names {
			if err := played(other, small, 0).Load(fixture(name)); other != name {
				scenetest.Equal(t, "it says so", err != nil && strings.Contains(err.Error(), "not a save of "+other), true)
			}
		}
	})
}

func TestNoSceneAllocatesUnderAPointer(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		s := played(name, sized(name, small), 0)
		s.Manual, s.Take = true, func(int) components.Input { return hands(s.World.Tick()) }
		scenetest.Equal(t, "allocations", ecstest.Allocs(func() { scenetest.Play(s.Game, 900) }), 0)
	})
}

// A type that is not pinned is saved under its package's path, and could never move.
func TestNoSaveNamesAGamesPackage(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
		var save strings.Builder
		scene.Check(played(name, sized(name, small), 700).World.Save(&save))
		scenetest.Equal(t, "it names the stock components by path", strings.Contains(save.String(), stock), true)
		scenetest.Equal(t, "it names a game's type so", strings.Contains(save.String(), "cmd/demo"), false)
	})
}

func TestNoChecksumDependsOnTheWorkers(t *testing.T) {
	for name, entities := range map[string]int{"swarm": 300_000, "horde": 12_000} {
		alone := played(name, Options{Entities: entities, Workers: 1}, 20).World.Checksum()
		scenetest.Equal(t, name, played(name, Options{Entities: entities, Workers: 3}, 20).World.Checksum(), alone)
	}
}
