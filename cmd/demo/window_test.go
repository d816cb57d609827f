package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/playtest"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
)

// startDisplay gives the test an X server of its own, just as large as the window.
func startDisplay(t *testing.T) {
	t.Helper()
	needTool(t, "Xvfb")
	needTool(t, "xdotool")
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", fmt.Sprintf("%dx%dx24", scene.Width, scene.Height+barHeight))
	pipe, err := server.StdoutPipe()
	ok(t, err)
	ok(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(pipe).ReadString('\n')
	ok(t, err)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

// player works a demo in a window, and sees its state through F5.
type player struct{ *running }

func sitDown(t *testing.T, name string, args ...string) player {
	t.Helper()
	startDisplay(t)
	program := build(t, "demo", ".")
	patience, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(patience, program, append(args, "-json", "-entities", "500", "-scene", name)...)
	cmd.Dir = t.TempDir()
	p := player{start(t, cmd)}
	output(t, exec.CommandContext(patience, "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Respawn$", "windowfocus", "--sync"))
	return p
}

func (p player) do(format string, args ...any) {
	p.t.Helper()
	output(p.t, exec.Command("xdotool", strings.Fields(fmt.Sprintf(format, args...))...))
}

func (p player) Look() *scene.Scene {
	p.t.Helper()
	p.do("key F5")
	name := strings.TrimSuffix(p.await("saved respawn-"), ".save")
	s := scene.Must(games.Open(name, games.Options{Entities: 1}))
	ok(p.t, s.Load(filepath.Join(p.Dir, "respawn-"+name+".save")))
	return s
}

func (p player) quit() report {
	p.t.Helper()
	p.do("key Escape")
	return p.report()
}

func tickOf(s *scene.Scene) (n uint64) {
	probe := ecs.NewSchedule(s.World, scene.Step)
	probe.Add("probe", ecs.SystemFunc(func(t ecs.Tick) { n = t.N }))
	probe.Tick()
	return n
}

func TestWindowKeysTakeOverFromTheAutopilot(t *testing.T) {
	p := sitDown(t, "shooter")
	playtest.Until(p, func(s *scene.Scene) bool { return len(playtest.PlacesOf(s, "shot")) > 0 })
	p.do("keydown Up keydown Left")
	playtest.Until(p, func(s *scene.Scene) bool {
		ship := playtest.PlacesOf(s, "ship")
		return len(ship) == 1 && ship[0].X < 30 && ship[0].Y < 30 && len(playtest.PlacesOf(s, "shot")) == 0
	})
	p.do("keydown space")
	playtest.Until(p, func(s *scene.Scene) bool { return len(playtest.PlacesOf(s, "shot")) > 0 })
	equal(t, "scene", p.quit().Scene, "shooter")
}

func TestWindowSpaceJumps(t *testing.T) {
	p := sitDown(t, "runner", "-autopilot=false")
	playtest.Until(p, func(s *scene.Scene) bool {
		p.do("key space")
		at := playtest.PlacesOf(s, "player")
		return len(at) == 1 && at[0].Y < 400
	})
}

func TestWindowKeysMoveAndPauseTheHero(t *testing.T) {
	p := sitDown(t, "horde", "-autopilot=false")
	from := playtest.PlacesOf(p.Look(), "hero")[0]
	p.do("keydown Left")
	playtest.Until(p, func(s *scene.Scene) bool { return playtest.PlacesOf(s, "hero")[0].X < from.X-20 })
	p.do("key p")
	playtest.UntilStill(p, true)
	equal(t, "scene", p.quit().Scene, "horde")
}

func TestWindowMouseSwapsGems(t *testing.T) {
	p := sitDown(t, "match3", "-autopilot=false")
	playtest.Until(p, func(s *scene.Scene) bool { return tickOf(s) > 100 })
	equal(t, "score before the clicks", p.Look().Points(), 0)
	for _, at := range playtest.ScoringSwap() {
		p.do("mousemove %d %d", int(at.X), int(at.Y))
		p.Look() // a frame passes
		p.do("click 1")
		from := tickOf(p.Look())
		playtest.Until(p, func(s *scene.Scene) bool { return tickOf(s) > from })
	}
	playtest.Until(p, func(s *scene.Scene) bool { return s.Points() >= 30 })
}

func TestWindowRewindsLoadsAndSwitchesScenes(t *testing.T) {
	p := sitDown(t, "swarm")
	playtest.Until(p, func(s *scene.Scene) bool { return tickOf(s) > 90 })
	file := filepath.Join(p.Dir, "respawn-swarm.save")
	later, err := os.ReadFile(file)
	ok(t, err)
	p.do("keydown r")
	playtest.Until(p, func(s *scene.Scene) bool { return tickOf(s) < 45 })
	ok(t, os.WriteFile(file, later, 0o666))
	p.do("key F9") // with R still down, so that no tick runs
	p.await("loaded")
	equal(t, "it is at the saved tick again", tickOf(p.Look()) > 90, true)
	p.do("keyup r key Tab")
	p.await("playing horde")
	p.do("key Tab")
	p.await("playing platformer")
	p.do("key Tab")
	p.await("playing arena")
	p.do("key Tab")
	p.await("playing shooter")
	p.do("key F9")
	p.await("no such file")
	p.do("key shift+Tab")
	equal(t, "the scene before the first", p.await("playing "), "arena")
	equal(t, "scene", p.quit().Scene, "arena")
}

func screenshot(t *testing.T, args ...string) (image.Image, report) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "shot.png")
	r := decode(t, output(t, demo(t, append(args, "-screenshot", file, "-json")...)))
	data, err := os.ReadFile(file)
	ok(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	ok(t, err)
	return picture, r
}

// count returns how many pixels between the score and the help line pass the test.
func count(picture image.Image, test func(color.RGBA) bool) (n int) {
	for i := 100 * scene.Width; i < (scene.Height-30)*scene.Width; i++ {
		if test(color.RGBAModel.Convert(picture.At(i%scene.Width, i/scene.Width)).(color.RGBA)) {
			n++
		}
	}
	return n
}

func TestWindowDrawsEverySceneAndPlaysItAsHeadlessDoes(t *testing.T) {
	startDisplay(t)
	for _, name := range games.Names {
		picture, r := screenshot(t, "-scene", name, "-ticks", "300", "-entities", "5000")
		equal(t, name+" size", picture.Bounds().Size(), image.Pt(scene.Width, scene.Height))
		equal(t, name+" has bright sprites", count(picture, func(c color.RGBA) bool { return c.R > 220 }) > 500, true)
		equal(t, name, r.Checksum, headless(t, "-scene", name, "-ticks", "300", "-entities", "5000").Checksum)
	}
	equal(t, "ticks in real time", decode(t, output(t, demo(t, "-ticks", "30", "-json"))).Checksum, headless(t, "-ticks", "30").Checksum)
}

func TestWindowF1OpensTheOverlay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shot.png")
	// With the overlay open a screenshot draws its last ticks, which leaves time to close it.
	p := sitDown(t, "runner", "-overlay", "-screenshot", file, "-ticks", "160")
	p.do("key F1")
	p.report()
	data, err := os.ReadFile(file)
	ok(t, err)
	closed, err := png.Decode(bytes.NewReader(data))
	ok(t, err)
	open, _ := screenshot(t, "-scene", "runner", "-overlay", "-ticks", "20")
	gauge := func(c color.RGBA) bool { return c == color.RGBA{R: 52, G: 88, B: 140, A: 255} }
	equal(t, "gauges are drawn", count(open, gauge) > 100, true)
	equal(t, "gauge pixels after F1", count(closed, gauge), 0)
}

func TestWindowAllocationsDoNotGrowWithTheSprites(t *testing.T) {
	slow(t)
	startDisplay(t)
	// Ebitengine's own count wavers by a few, and on a busy machine sometimes by
	// more. One for each batch would be 24 more in every run.
	var allocs [3]int
	for range 3 {
		rows := strings.Split(string(output(t, exec.Command("go", "run", "-C", "../../benchmarks", "./sprites"))), "\n")[2:5]
		for i, row := range rows {
			_, err := fmt.Sscan(strings.Split(row, "|")[5], &allocs[i])
			ok(t, err)
		}
		if allocs[2] <= allocs[0]+10 {
			return
		}
	}
	t.Errorf("allocations a frame for 500, 5,000 and 50,000 sprites: %v", allocs)
}
