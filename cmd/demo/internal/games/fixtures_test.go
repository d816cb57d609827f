package games

import (
	"cmp"
	"maps"
	"path/filepath"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

const stock = "github.com/respawn-ecs/respawn/components."

// The games' testdata were saved by the first release that had each scene, and must never be
// rewritten. This is all that each holds, as World.Checksums gives it. A scene
// may gain other parts, and a type that gains a field gets a new sum.
var releasedSaves = map[string]struct {
	format           string
	entities, points int
	parts            map[string]uint64
}{
	"shooter": {"v1", 550, 0, map[string]uint64{
		"armour":            0xfb907c096f6411aa,
		"entities":          0x9724209cc170ad95,
		"eviction order":    0xd7d06f25cf9cb20f,
		stock + "Animation": 0x5e95ac7402abe321,
		stock + "Bounded":   0xa80e5d23817f8283,
		stock + "Collider":  0x4ec9b7fb5e183c38,
		stock + "Emitter":   0x6e5240c247d64d43,
		stock + "Lifetime":  0x4f576717a6c08c79,
		stock + "Position":  0x09b3182d36a78246,
		stock + "Rotation":  0x79febf75f52ed17d,
		stock + "Sprite":    0x293c63df463278cc,
		stock + "Velocity":  0xd90d4a2575d82630,
		"random":            0x8a8298f7a91def0e,
		"respawn.colliders": 0xf8dfa0eae0324ad1,
		"shooter":           0xdb237ce37fdd7d2c,
		"tick":              0x4bb9d3b789c17361,
	}},
	"match3": {"v1", 154, 90, map[string]uint64{
		"entities":          0x5ee290c16cea79d2,
		"eviction order":    0x281aac7a0621c6f2,
		stock + "Animation": 0xddf2b00505699a02,
		stock + "Lifetime":  0x2ddb4cb028b79cf6,
		stock + "Position":  0xfc3b239a0a66d392,
		stock + "Sprite":    0x0c9ee5308322d3d7,
		stock + "Velocity":  0x2f9477d358e5816c,
		"match3":            0x01505d95faa2b34c,
		"random":            0x0d1fd441fd40fc8f,
		"tick":              0xb78dfbf8f180733c,
	}},
	"runner": {"v1", 72, 38, map[string]uint64{
		"entities":          0x2d9cefa57471a43a,
		"eviction order":    0x55d1aba9ad53f01b,
		stock + "Animation": 0x87ead5a40ecc3416,
		stock + "Bounded":   0x42217ec94cf96bca,
		stock + "Collider":  0x487f642a48f23407,
		stock + "Lifetime":  0xf490a998067ae84e,
		stock + "Position":  0x552c2c4833da49c5,
		stock + "Sprite":    0x1aa6751c0d44b6fa,
		stock + "Velocity":  0x80211b3671932736,
		"random":            0x0f54f1ecea7d71f0,
		"respawn.colliders": 0x8b5e9d6692be13fe,
		"runner":            0x3b02a856e52867c6,
		"scrolling":         0x0e84b31c1fb0cbb0,
		"tick":              0xfbd4966cab2daf48,
	}},
	"swarm": {"v1", 50, 31, map[string]uint64{
		"entities":         0x953c4b2fe5b1a5ed,
		stock + "Lifetime": 0xfdda2a24c3bfb539,
		stock + "Position": 0x4df0dcf80e908817,
		stock + "Sprite":   0x6bf2469beb925c95,
		stock + "Velocity": 0xf65106196336b768,
		"random":           0xfc88fd5cd4019ce4,
		"swarm":            0x2fddc0cad35f44f4,
		"tick":             0x187daa6e47436438,
	}},
	"horde": {"v2", 300, 68, map[string]uint64{
		"bolt":                 0xdf713ba23c3bd376,
		"burn":                 0x2717c3c420639404,
		"entities":             0x7a2a242aab3837b6,
		"eviction order":       0x023d90e10f1b1d2e,
		stock + "Animation":    0x0b2bae7401f0f7b3,
		stock + "Camera":       0x078bc678fc5a1cf8,
		stock + "CameraTarget": 0x0e706b001ff60833,
		stock + "Collider":     0xb6e818bff09e6d71,
		stock + "Lifetime":     0x425c2d0e22bea6c8,
		stock + "Position":     0xc4a90f86a5673ca5,
		stock + "Rotation":     0xf8e5fd3ba364f3cc,
		stock + "Solid":        0x1d7d8ea9a3b06784,
		stock + "Sprite":       0x976d7aa03bf9a4a1,
		stock + "Swept":        0x9670b053224e41b6,
		stock + "TileLayer":    0x7c410c4593a3bbd8,
		stock + "Velocity":     0xca0ce615c223b949,
		stock + "Walls":        0x3e0996ebf9968844,
		"health":               0x8aea3b4d808fad83,
		"hierarchy":            0xede92c6f6c22712e,
		"horde":                0xe60c3b822b3f4475,
		"hunts":                0xb35bb352e215ac22,
		"missile":              0xf8b5f133df367b7c,
		"monster":              0x4e4d992ac9979876,
		"pickup":               0x976a2fb01f6c6d78,
		"random":               0x1fff7e76e9486813,
		"respawn.colliders":    0x331210f0f9f0c222,
		"slow":                 0x8ac400ed66eb3366,
		"tick":                 0x22c684adee214b7b,
	}},
	"platformer": {"v3", 59, 190, map[string]uint64{
		"entities":             0x3d058db04bcb4815,
		"eviction order":       0x34d70874979e5bfc,
		stock + "Animation":    0x8816ef25d2f7b9f3,
		stock + "CameraTarget": 0x4ad3fdd09ce777ef,
		stock + "Character":    0x6e49cbc9aa0628a1,
		stock + "Collider":     0xb48a3a41ddc80675,
		stock + "Gravity":      0xa73da6fbcacec20d,
		stock + "Inputs":       0x994bd38800196766,
		stock + "Legend":       0x98136af2b7e86d50,
		stock + "Lifetime":     0xf3f71056a2044387,
		stock + "Parallax":     0xa743652ce8034cc6,
		stock + "Position":     0xa408ae7438413c3d,
		stock + "Solid":        0x6b9642b627f04228,
		stock + "Sprite":       0x2d39cb428c349025,
		stock + "TileLayer":    0x184c3b0e938acfd4,
		stock + "Velocity":     0xcef74b68852ed629,
		stock + "Walls":        0xdbc15a9bf280651c,
		"github.com/respawn-ecs/respawn/systems.Contact": 0xc9751a67670c8556,
		"hero":              0x61b6c4b88ed29727,
		"hierarchy":         0x4ff9af7bfeba316f,
		"patrol":            0xa95594293e728b9d,
		"platformer":        0x5cf2024ce40fe49c,
		"pools":             0xfb4116f57152465f,
		"random":            0x5c5d087d27e0414c,
		"respawn.colliders": 0x1c14e7613f9e685b,
		"tick":              0xa70292757934d8c9,
	}},
	"arena": {"v3", 375, 190, map[string]uint64{
		"arena":             0x7162b4d08d6a8674,
		"barrel":            0x1740dc8b2e49b627,
		"cues":              0xb09638db108c7510,
		"entities":          0x9bd13ae7065c21cd,
		"eviction order":    0xbd16da8f0895061a,
		stock + "Animation": 0x6cf7349d520e8b55,
		stock + "Collider":  0x773dd099ea49ae3a,
		stock + "Inputs":    0x340cc67a1fc43c68,
		stock + "Lifetime":  0xc4e0e8c8fcbff263,
		stock + "Position":  0xf53ecd78ada7d33e,
		stock + "Rotation":  0xdd1556f0298d38c3,
		stock + "Solid":     0x2bf103ecd323de1c,
		stock + "Sprite":    0x2bf2157dd197a2a3,
		stock + "Velocity":  0x53146a701552bd25,
		stock + "Walls":     0x40322bbc330c5058,
		"github.com/respawn-ecs/respawn/ecs/netplay.Seats":  0xcc007d0e69b3d2d4,
		"github.com/respawn-ecs/respawn/systems.Contact":    0x0b11cc4b48bac75e,
		"github.com/respawn-ecs/respawn/systems.TouchBegan": 0x27e0988fd3e6a4b9,
		"github.com/respawn-ecs/respawn/systems.TouchEnded": 0x8469ae182532386b,
		"pools":             0x1358824d5db9e992,
		"random":            0xf370e8d5edc6a1b6,
		"respawn.colliders": 0x03efa4e09678443f,
		"slug":              0x3a225835afafe73c,
		"tick":              0xa70292757934d8c9,
	}},
}

func fixture(name string) string {
	return filepath.Join(name, "testdata", name+"."+releasedSaves[name].format)
}

func everyReleasedScene(t *testing.T, test func(t *testing.T, name string)) {
	for name := range releasedSaves {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

// cameraSum returns the part that a camera would be, if checksums counted it.
func cameraSum(c components.Camera) uint64 {
	w := ecs.NewWorld()
	ecs.Register[[3]float32](w, ecs.SaveAs(stock+"Camera"))
	*ecs.Resource[[3]float32](w) = [3]float32{c.X, c.Y, c.Zoom}
	return maps.Collect(w.Checksums())[stock+"Camera"]
}

func TestReleasedSavesOpenWholeAndPlayOn(t *testing.T) {
	everyReleasedScene(t, func(t *testing.T, name string) {
		load := func(s *scene.Scene) *scene.Scene {
			scene.Check(s.Load(fixture(name)))
			return s
		}
		s, want := load(played(name, small, 0)), releasedSaves[name]
		scenetest.Equal(t, "entities", s.World.Len(), want.entities)
		scenetest.Equal(t, "points", s.Points(), want.points)
		parts := maps.Collect(s.World.Checksums())
		parts[stock+"Camera"] = cameraSum(*ecs.Resource[components.Camera](s.World))
		for part, sum := range want.parts {
			scenetest.Equal(t, part, parts[part], sum)
		}

		ecstest.Deterministic(t, s.World, s.Schedule, 60)
		gain := cmp.Or(map[string]int{"horde": 20, "platformer": 100, "arena": 100}[name], 400) // points differ in worth
		scenetest.Equal(t, "the autopilot goes on scoring", scenetest.Play(s.Game, 540).Points() > want.points+gain, true)
		another := load(played(name, Options{Seed: 9, Entities: 70}, 300))
		scenetest.Equal(t, "the future, when loaded over another game", scenetest.Play(another.Game, 600).World.Checksum(), s.World.Checksum())
	})
}

// In these saves a zero Scale or Tint stands for its default.
func TestEverySpriteOfAReleasedSaveShows(t *testing.T) {
	everyReleasedScene(t, func(t *testing.T, name string) {
		s := played(name, small, 0)
		scene.Check(s.Load(fixture(name)))
		scenetest.Play(s.Game, 2)
		sprites := ecs.NewQuery1[components.Sprite](s.World)
		scenetest.Equal(t, "it has sprites", sprites.Count() > 0, true)
		for e, row := range sprites.All() {
			look := *row.Get()
			if look.FillDefaults(); look.Scale*look.ScaleX*look.ScaleY == 0 || look.Tint.A == 0 {
				t.Fatalf("%v is %+v", e, look)
			}
		}
	})
}
