package scene

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/ecstest"
)

const wisp = `
[wisp]
extends = "bat"
[wisp.components]
Monster = { Share = 100, Speed = 200 }
Sprite = { Tint = "#00ff00" }
`

func (g *horde) census() (live [3]int) {
	for i, name := range [...]string{"ghoul", "bat", "brute"} {
		live[i] = g.World.PoolNamed(name).Stats().Live
	}
	return live
}

func TestHordeKindsKeepTheirSharesInEveryStageWithNoAllocation(t *testing.T) {
	g := must(newHorde(Options{Entities: 200}))
	equal(t, "the first stage", g.census(), [3]int{162, 30, 8})
	for stage := range 13 {
		equal(t, "allocations", ecstest.Allocs(func() { g.enterStage(stage) }), 0)
		equal(t, "the crowd", g.chasers.Count(), 200)
	}
	equal(t, "the last stage", g.census(), [3]int{102, 30, 68})
}

func TestHordeTakesInEachGoodVersionOfAWatchedFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "monsters.toml")
	check(os.WriteFile(file, monsterFile, 0o666))
	g := must(newHorde(Options{Entities: 200, Prefabs: file}))
	defer g.Close()
	save := func(text string) (problem string) {
		check(os.WriteFile(file, []byte(text), 0o666))
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if reloaded, err := g.Reload(); err != nil {
				return err.Error()
			} else if reloaded {
				return ""
			}
		}
		return "it was not read"
	}
	equal(t, "a new kind", save(string(monsterFile)+wisp), "")
	equal(t, "allocations", ecstest.Allocs(func() { g.play(1) }), 0)
	wisps := g.World.PoolNamed("wisp")
	equal(t, "its share", wisps.Stats().Live, 100)
	g.play(1)
	for e, row := range g.chasers.All() {
		if _, _, m, look := row.Get(); g.World.PoolOf(e) == wisps && m.Flash == 0 && !g.burns.Has(e) && !g.slows.Has(e) {
			equal(t, "its speed and tint", m.Speed == 200 && look.Tint == rgb(0x00ff00), true)
		}
	}

	equal(t, "a max below the room that the game made", save(strings.Replace(string(monsterFile), "[bat]", "[bat]\nmax = 7", 1)), "")
	equal(t, "the bats", g.play(1).World.PoolNamed("bat").Stats().Live, 7)
	equal(t, "no max again", save(string(monsterFile)+wisp), "")
	g.play(1)

	equal(t, "a misspelt field", strings.Contains(save(strings.Replace(string(monsterFile), "Speed = 62", "Sped = 62", 1)), `the nearest is "Speed"`), true)
	equal(t, "the crowd meanwhile", g.chasers.Count() > 190, true)
	equal(t, "a kind that is too large", strings.Contains(save(string(monsterFile)+wisp+"Collider = { Radius = 900 }"), `"wisp" is left out`), true)
	equal(t, "the others", g.play(1).World.PoolNamed("wisp").Stats().Live == 0 && g.chasers.Count() > 190, true)
}

func TestHordePlaysOrRefusesWhateverAFileSays(t *testing.T) {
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
		check(os.WriteFile(file, []byte(string(monsterFile)+text), 0o666))
		s, err := Open("horde", Options{Entities: 100, Prefabs: file})
		if err != nil {
			equal(t, err.Error(), refusal != "" && strings.Contains(err.Error(), refusal), true)
			continue
		}
		equal(t, "the refusal of "+text, "", refusal)
		equal(t, "the hero plays on", s.play(300).Points() > 0, true)
		s.Close()
	}
}

func TestHordePlaysOnWhenItsGroundIsGivenNoColumns(t *testing.T) {
	g := must(newHorde(Options{Entities: 100}))
	g.walls.Get(g.level().Ground).Columns = 0
	equal(t, "the hero plays on", g.play(300).Points() > 0, true)
}
