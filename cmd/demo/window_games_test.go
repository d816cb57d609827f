package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// savedShooter returns a save that is 600 ticks into a game.
func savedShooter(t *testing.T) (file string, r report) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "game.save")
	return file, headless(t, "-ticks", "600", "-save", file)
}

func TestWindowKeepsTheFlagsFilesForTheirOwnScene(t *testing.T) {
	file, saved := savedShooter(t)
	sizes := filepath.Join(t.TempDir(), "sizes.toml")
	p := sitDown(t, "shooter", "-load", file, "-save", file, "-write-sizes", sizes)
	p.Look()
	p.do("key Tab")
	p.await("playing match3")
	p.do("key shift+Tab")
	p.await("playing shooter")
	equal(t, "the score on coming back", p.Look().Points(), saved.Score)
	p.do("key Tab")
	p.await("playing match3")
	equal(t, "the last scene", p.quit().Scene, "match3")
	equal(t, "the save", headless(t, "-load", file, "-ticks", "0").Checksum, saved.Checksum)
	headless(t, "-sizes", sizes, "-ticks", "0") // which refuses another scene's pools
}

func TestWindowStaysInAGameThatCannotBeSaved(t *testing.T) {
	folder := t.TempDir()
	p := sitDown(t, "shooter", "-save", filepath.Join(folder, "game.save"))
	ok(t, os.Remove(folder))
	p.do("key Tab")
	p.await("staying in shooter")
	equal(t, "scene", p.Look().Name, "shooter")
}

func TestWithNoDisplayItReplacesNoSaveOrRecording(t *testing.T) {
	hideDisplay(t)
	file, _ := savedShooter(t)
	before, err := os.ReadFile(file)
	ok(t, err)
	for _, args := range [][]string{{"-load", file, "-save", file}, {"-save", file}, {"-record", file}} {
		cmd := demo(t, args...)
		out, _ := cmd.CombinedOutput()
		contains(t, out, "needs a display", "is left as it is", "add -headless")
		equal(t, "status", cmd.ProcessState.ExitCode(), 1)
		after, err := os.ReadFile(file)
		ok(t, err)
		equal(t, args[0]+" leaves the file", string(after) == string(before), true)
	}
}

func TestWindowALoadedGameWaitsForThePlayer(t *testing.T) {
	file, _ := savedShooter(t)
	p := sitDown(t, "shooter", "-load", file)
	for _, key := range []string{"Left", "F2"} {
		playtest.Waits(t, p)
		from := p.Look().World.Tick()
		p.do("key %s", key)
		playtest.Until(p, func(s *scene.Scene) bool { return s.World.Tick() > from })
		p.do("key F9")
		p.await("loaded")
	}
	equal(t, "with -ticks it does not wait", decode(t, output(t, demo(t, "-load", file, "-ticks", "5", "-json"))).Ticks, 5)
}

func TestWindowKeepsTheGameAndTheBestScore(t *testing.T) {
	file, saved := savedShooter(t)
	p := sitDown(t, "shooter", "-load", file)
	playtest.ClickButton(p, "shooter")
	equal(t, "the score after a click on its own scene", p.Look().Points(), saved.Score)
	p.do("key F8")
	p.await("playing shooter")
	s := p.Look()
	equal(t, "the score after a restart", s.Points(), 0)
	equal(t, "the best after a restart", *s.BestScore, saved.Score)

	p.do("key Tab")
	p.await("playing match3")
	p.do("key shift+Tab")
	p.await("playing shooter")
	equal(t, "the best is kept through another scene", *p.Look().BestScore >= saved.Score, true)

	fresh := scene.Must(games.Open("shooter", games.Options{}))
	ok(t, fresh.World.SaveFile(filepath.Join(p.Dir, "respawn-shooter.save")))
	p.do("key F9")
	p.await("loaded")
	equal(t, "the best is kept through a load", *p.Look().BestScore >= saved.Score, true)
}

func TestEverySceneSaysHowKeysPlayIt(t *testing.T) {
	for _, name := range games.Names {
		equal(t, name+" has keys", scene.Must(games.Open(name, games.Options{Entities: 1})).Guide.Keys != "", true)
	}
	for _, b := range newButtons() {
		equal(t, b.name+" has a key", b.group != "tools" || b.key != "", true)
	}
}
