package horde

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/neon"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene/scenetest"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

const wisp = `
[wisp]
extends = "bat"
[wisp.components]
Monster = { Share = 100, Speed = 200 }
Sprite = { Tint = "#00ff00" }
`

func (g *Game) census() (live [3]int) {
	for i, name := range [...]string{"ghoul", "bat", "brute"} {
		live[i] = g.World.PoolNamed(name).Stats().Live
	}
	return live
}

func TestKindsKeepTheirSharesInEveryStageWithNoAllocation(t *testing.T) {
	g := scene.Must(New(0, 200, Files{}))
	scenetest.Equal(t, "the first stage", g.census(), [3]int{162, 30, 8})
	for stage := range 13 {
		scenetest.Equal(t, "allocations", ecstest.Allocs(func() { g.enterStage(stage) }), 0)
		scenetest.Equal(t, "the crowd", g.chasers.Count(), 200)
	}
	scenetest.Equal(t, "the last stage", g.census(), [3]int{102, 30, 68})
}

func TestTakesInEachGoodVersionOfAWatchedFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "monsters.toml")
	scene.Check(os.WriteFile(file, monsterFile, 0o666))
	g := scene.Must(New(0, 200, Files{Prefabs: file}))
	defer g.Close()
	save := func(text string) (problem string) {
		scene.Check(os.WriteFile(file, []byte(text), 0o666))
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if reloaded, err := g.Reload(); err != nil {
				return err.Error()
			} else if reloaded {
				return ""
			}
		}
		return "it was not read"
	}
	scenetest.Equal(t, "a new kind", save(string(monsterFile)+wisp), "")
	scenetest.Equal(t, "allocations", ecstest.Allocs(func() { scenetest.Play(g, 1) }), 0)
	wisps := g.World.PoolNamed("wisp")
	scenetest.Equal(t, "its share", wisps.Stats().Live, 100)
	scenetest.Play(g, 1)
	for e, row := range g.chasers.All() {
		if _, _, m, look := row.Get(); g.World.PoolOf(e) == wisps && m.Flash == 0 && !g.burns.Has(e) && !g.slows.Has(e) {
			scenetest.Equal(t, "its speed and tint", m.Speed == 200 && look.Tint == neon.RGB(0x00ff00), true)
		}
	}

	scenetest.Equal(t, "a max below the room that the game made", save(strings.Replace(string(monsterFile), "[bat]", "[bat]\nmax = 7", 1)), "")
	scenetest.Equal(t, "the bats", scenetest.Play(g, 1).World.PoolNamed("bat").Stats().Live, 7)
	scenetest.Equal(t, "no max again", save(string(monsterFile)+wisp), "")
	scenetest.Play(g, 1)

	scenetest.Equal(t, "a misspelt field", strings.Contains(save(strings.Replace(string(monsterFile), "Speed = 62", "Sped = 62", 1)), `the nearest is "Speed"`), true)
	scenetest.Equal(t, "the crowd meanwhile", g.chasers.Count() > 190, true)
	scenetest.Equal(t, "a kind that is too large", strings.Contains(save(string(monsterFile)+wisp+"Collider = { Radius = 900 }"), `"wisp" is left out`), true)
	scenetest.Equal(t, "the others", scenetest.Play(g, 1).World.PoolNamed("wisp").Stats().Live == 0 && g.chasers.Count() > 190, true)
}

func TestPlaysOrRefusesWhateverAFileSays(t *testing.T) {
	for text, refusal := range map[string]string{
		"[imp.components]\nMonster = { Share = 9 }":                                      "it needs a Position",
		wisp + "Health = { Points = 0 }":                                                 "it needs a Health",
		wisp + "Collider = { Layer = 1 }":                                                "it needs a Collider",
		wisp + "Solid = { Mass = -1 }":                                                   "",
		strings.Replace(wisp, "200", "inf", 1):                                           "",
		strings.Replace(wisp, "[wisp.components]", "max = 3\n[wisp.components]", 1):      "",
		strings.Replace(wisp, "[wisp.components]", "max_idle = 3\n[wisp.components]", 1): "",
	} {
		file := filepath.Join(t.TempDir(), "monsters.toml")
		scene.Check(os.WriteFile(file, []byte(string(monsterFile)+text), 0o666))
		s, err := New(0, 100, Files{Prefabs: file})
		if err != nil {
			scenetest.Equal(t, err.Error(), refusal != "" && strings.Contains(err.Error(), refusal), true)
			continue
		}
		scenetest.Equal(t, "the refusal of "+text, "", refusal)
		scenetest.Equal(t, "the hero plays on", scenetest.Play(s, 300).Points() > 0, true)
		s.Close()
	}
}

func TestPlaysOnWhenItsGroundIsGivenNoColumns(t *testing.T) {
	g := scene.Must(New(0, 100, Files{}))
	g.walls.Get(g.level().Ground).Columns = 0
	scenetest.Equal(t, "the hero plays on", scenetest.Play(g, 300).Points() > 0, true)
}
