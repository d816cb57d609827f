package scene

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

const stock = "github.com/respawn-ecs/respawn/components."

// The files in testdata were saved by the first release, and must never be
// rewritten. This is all that each holds, as World.Checksums gives it. A scene
// may gain other parts.
var savedByFormat1 = map[string]struct {
	entities, points int
	parts            map[string]uint64
}{
	"shooter": {550, 0, map[string]uint64{
		"armour":            0x98b9330c4ad0440e,
		"entities":          0x01a00affbe32c737,
		"eviction order":    0x3c5e399c174c7e20,
		stock + "Animation": 0x6c5a4ea2ff2f213a,
		stock + "Bounded":   0x41ed5345b674a151,
		stock + "Collider":  0xdd67a4f902f1b12b,
		stock + "Emitter":   0x514d234c98972eea,
		stock + "Lifetime":  0xf8c555d368daada4,
		stock + "Position":  0x20c44a05ce5c725d,
		stock + "Rotation":  0x25fe38be1ca6ef87,
		stock + "Sprite":    0xa217e17533935e58,
		stock + "Velocity":  0x48cbf0bbc9b067c8,
		"random":            0x05ba2621a01edee9,
		"respawn.colliders": 0xb531a00ca61aaf56,
		"shooter":           0x1798f36817752125,
		"tick":              0x9f5c52a38e01423d,
	}},
	"match3": {154, 90, map[string]uint64{
		"entities":          0x2cd9125745554598,
		"eviction order":    0xba201fd238b51e80,
		stock + "Animation": 0x44ab39180873a585,
		stock + "Lifetime":  0xed4bd51842b0e610,
		stock + "Position":  0x1752eddd0d3a5312,
		stock + "Sprite":    0x07448579f5ff99d5,
		stock + "Velocity":  0x5f4343319303d44e,
		"match3":            0x0bbb75fdd401fe18,
		"random":            0xc262ba50c1c855b0,
		"tick":              0xbeabe4c73fd723c3,
	}},
	"runner": {72, 38, map[string]uint64{
		"entities":          0x1221d85b298d7114,
		"eviction order":    0x672d631c89315944,
		stock + "Animation": 0x3c451fe6172d1926,
		stock + "Bounded":   0xfcd4a041e0d811f7,
		stock + "Collider":  0xd1fd0b6d479b5219,
		stock + "Lifetime":  0x9eabcabc8875089c,
		stock + "Position":  0x0d2b04fc52a7c819,
		stock + "Sprite":    0x64001f744dc2720c,
		stock + "Velocity":  0x5fe7863e1df75107,
		"random":            0xcb0aa75c84a8851e,
		"respawn.colliders": 0x862fddbaca7a3cce,
		"runner":            0xd14be9613de778d5,
		"scrolling":         0x7e764903dcfce7cb,
		"tick":              0x9139a56609a0e9bf,
	}},
	"swarm": {50, 31, map[string]uint64{
		"entities":         0x9a4b088dd4cbb7d7,
		stock + "Lifetime": 0x2a44eeb897682761,
		stock + "Position": 0xf160cac0cad1e8f5,
		stock + "Sprite":   0x35c91fa25ae0234f,
		stock + "Velocity": 0xde87dc534add3176,
		"random":           0xf7aba74b0eb2aa14,
		"swarm":            0x9f65ed50b5cf1c1a,
		"tick":             0x5e9bed84925ef4fe,
	}},
}

func TestSavesOfFormatVersion1OpenWholeAndPlayOn(t *testing.T) {
	everyScene(t, func(t *testing.T, name string) {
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
