package scene

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

const stock = "github.com/respawn-ecs/respawn/components."

// The files in testdata were saved by the first release, and must never be
// rewritten. This is all that each holds, as World.Checksums gives it. A scene
// may gain other parts, and a type that gains a field gets a new sum.
var savedByFormat1 = map[string]struct {
	entities, points int
	parts            map[string]uint64
}{
	"shooter": {550, 0, map[string]uint64{
		"armour":            0xfb907c096f6411aa,
		"entities":          0x9724209cc170ad95,
		"eviction order":    0xd7d06f25cf9cb20f,
		stock + "Animation": 0xb841e925e8b60c0c,
		stock + "Bounded":   0xa80e5d23817f8283,
		stock + "Collider":  0x4ec9b7fb5e183c38,
		stock + "Emitter":   0x09114f0eb59a78bb,
		stock + "Lifetime":  0x4f576717a6c08c79,
		stock + "Position":  0x09b3182d36a78246,
		stock + "Rotation":  0x79febf75f52ed17d,
		stock + "Sprite":    0xb8910be5ea549024,
		stock + "Velocity":  0xd90d4a2575d82630,
		"random":            0x8a8298f7a91def0e,
		"respawn.colliders": 0xc4ef7cb8bc4a5d01,
		"shooter":           0xdb237ce37fdd7d2c,
		"tick":              0x4bb9d3b789c17361,
	}},
	"match3": {154, 90, map[string]uint64{
		"entities":          0x5ee290c16cea79d2,
		"eviction order":    0x281aac7a0621c6f2,
		stock + "Animation": 0x7d74b97689d07514,
		stock + "Lifetime":  0x2ddb4cb028b79cf6,
		stock + "Position":  0xfc3b239a0a66d392,
		stock + "Sprite":    0x12615b4e2e7ac9b6,
		stock + "Velocity":  0x2f9477d358e5816c,
		"match3":            0x01505d95faa2b34c,
		"random":            0x0d1fd441fd40fc8f,
		"tick":              0xb78dfbf8f180733c,
	}},
	"runner": {72, 38, map[string]uint64{
		"entities":          0x2d9cefa57471a43a,
		"eviction order":    0x55d1aba9ad53f01b,
		stock + "Animation": 0x8d72a4afe6589b9b,
		stock + "Bounded":   0x42217ec94cf96bca,
		stock + "Collider":  0x487f642a48f23407,
		stock + "Lifetime":  0xf490a998067ae84e,
		stock + "Position":  0x552c2c4833da49c5,
		stock + "Sprite":    0xc39cc732b748c8c5,
		stock + "Velocity":  0x80211b3671932736,
		"random":            0x0f54f1ecea7d71f0,
		"respawn.colliders": 0x093cbdb12cad5467,
		"runner":            0x3b02a856e52867c6,
		"scrolling":         0x0e84b31c1fb0cbb0,
		"tick":              0xfbd4966cab2daf48,
	}},
	"swarm": {50, 31, map[string]uint64{
		"entities":         0x953c4b2fe5b1a5ed,
		stock + "Lifetime": 0xfdda2a24c3bfb539,
		stock + "Position": 0x4df0dcf80e908817,
		stock + "Sprite":   0xe45e983ebefd6f8a,
		stock + "Velocity": 0xf65106196336b768,
		"random":           0xfc88fd5cd4019ce4,
		"swarm":            0x2fddc0cad35f44f4,
		"tick":             0x187daa6e47436438,
	}},
}

func TestSavesOfFormatVersion1OpenWholeAndPlayOn(t *testing.T) {
	everySavedScene(t, func(t *testing.T, name string) {
		load := func(s *Scene) *Scene {
			check(s.Load(filepath.Join("testdata", name+".v1")))
			return s
		}
		s, want := load(New(name, small)), savedByFormat1[name]
		equal(t, "entities", s.World.Len(), want.entities)
		equal(t, "points", s.Points(), want.points)
		parts := maps.Collect(s.World.Checksums())
		for part, sum := range want.parts {
			equal(t, part, parts[part], sum)
		}

		ecstest.Deterministic(t, s.World, s.Schedule, 60)
		equal(t, "the autopilot goes on scoring", s.play(540).Points() > want.points+400, true)
		another := load(New(name, Options{Seed: 9, Entities: 70}).play(300))
		equal(t, "the future, when loaded over another game", another.play(600).World.Checksum(), s.World.Checksum())
	})
}

func oldRunner() *runner {
	g := newRunner(small)
	check(g.Load(filepath.Join("testdata", "runner.v1")))
	return g
}

func TestTheRunnerOfAnOldSaveStandsJumpsAndScores(t *testing.T) {
	g := oldRunner()
	equal(t, "the save has gravity", g.gravities.Has(g.Player), false)
	equal(t, "the saved colliders hold the player", len(g.collisions.AppendWithin(nil, screen, playerLayer)), 1)
	equal(t, "allocations", ecstest.Allocs(func() { g.play(1) }), 0)

	player, coins := g.Player, g.Coins
	g.Input.Manual, g.NextStretch = true, 1e9
	g.crates.Clear()
	for range 2 {
		g.play(60)
		equal(t, "height at rest", g.positions.Get(player).Y, standY)
		equal(t, "it stands on the floor", g.World.PoolOf(g.gravities.Get(player).Ground), g.floors)
		g.Input.Pressed = true
		g.play(20)
		equal(t, "it would clear two crates", g.positions.Get(player).Y < standY-110, true)
	}
	g.play(60)
	g.Input.Manual, g.NextStretch = false, 0
	g.play(1200)
	equal(t, "the same runner goes on collecting", g.World.Alive(player) && g.Coins > coins+50, true)
}

func TestAnOldSaveOfAGameThatIsOverRestartsOnAFloor(t *testing.T) {
	g := oldRunner()
	g.World.Despawn(g.Player)
	g.Speed, g.Ending.Over = 0, true
	g.play(150)
	equal(t, "height after the restart", g.positions.Get(g.Player).Y, standY)
	equal(t, "solids", ecs.NewQuery1[components.Solid](g.World).Count(), 2)
}
