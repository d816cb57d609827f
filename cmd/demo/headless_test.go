package main

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/games"
)

// entities thins the horde, whose entities cost far more than the swarm's.
func entities(name, usual string) string {
	if name == "horde" {
		return "200"
	}
	return usual
}

func TestEverySceneIsTheSameWithoutVectors(t *testing.T) {
	slow(t)
	portable := build(t, "purego", "-tags", "purego", ".")
	for _, name := range games.Names {
		args := []string{"-headless", "-json", "-scene", name, "-entities", entities(name, "100000")}
		equal(t, name, decode(t, output(t, exec.Command(portable, args...))).Checksum, headless(t, args...).Checksum)
	}
}

func TestEverySceneRunsWithNoAllocation(t *testing.T) {
	for _, name := range games.Names {
		size := entities(name, "100000")
		r := headless(t, "-scene", name, "-ticks", "3600", "-entities", size)
		equal(t, name+" ticks", r.Ticks, 3600)
		equal(t, name+" allocs", r.Allocs, 0)
		equal(t, name+" spawned less despawned", r.Spawned-r.Despawned, int64(r.Entities-headless(t, "-scene", name, "-ticks", "0", "-entities", size).Entities))
		if name == "shooter" {
			equal(t, "it spawned over 50,000", r.Spawned > 50_000, true)
		}
	}
}

func TestASaveGoesOnInANewProcessAsIfNeverStopped(t *testing.T) {
	file := filepath.Join(t.TempDir(), "game.save")
	for _, name := range games.Names {
		headless(t, "-scene", name, "-ticks", "600", "-save", file, "-entities", entities(name, "5000"))
		resumed := headless(t, "-scene", name, "-ticks", "600", "-load", file, "-seed", "9", "-entities", "70")
		equal(t, name, resumed.Checksum, headless(t, "-scene", name, "-ticks", "1200", "-entities", entities(name, "5000")).Checksum)
		equal(t, name+" ticks", resumed.Ticks, 600)
	}
}

func TestOneRunsAdviceRemovesTheNextRunsMisses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sizes.toml")
	misses := func(r report) (n uint64) {
		for _, p := range r.Pools {
			n += p.Misses
		}
		return n
	}
	ok(t, os.WriteFile(file, []byte("[orb]\nwarm = 10\n[enemy]\nwarm = 1\nmax = 2\n[popup]\nwarm = 0\n"), 0o666))
	first := headless(t, "-sizes", file, "-write-sizes", file)
	equal(t, "the first run misses", misses(first) > 1000, true)
	second := headless(t, "-sizes", file)
	equal(t, "misses", misses(second), 0)
	equal(t, "allocs", second.Allocs, 0)
	equal(t, "score", second.Score, first.Score)
}

func TestBadInputGivesOneLineAndTouchesNoFile(t *testing.T) {
	dir := t.TempDir()
	precious := filepath.Join(dir, "precious")
	ok(t, os.WriteFile(precious, []byte("[nobody]\nwarm = 1 # and no save either\n"), 0o666))
	for args, want := range map[string]string{
		"-scene pong":                          `unknown scene "pong"; the scenes are shooter, match3`,
		"-ticks -1":                            "whole number from 0",
		"-ticks 1e3":                           "whole number from 0",
		"-seed x":                              "flag -seed",
		"-entities 5000001":                    "from 1 to 5000000",
		"-entities 0":                          "from 1 to 5000000",
		"-level missing.tmx":                   "missing.tmx",
		"-level precious":                      "-level: ",
		"-level precious -scene swarm":         "cannot go with -scene swarm",
		"-level precious -save precious":       "-save and -level both name precious",
		"-speed 2":                             "not defined: -speed",
		"match3":                               `unexpected argument "match3"`,
		"-screenshot a.png":                    "cannot go with -headless",
		"-cpuprofile precious -save no/such":   "-save: cannot write no/such",
		"-memprofile .":                        "not a plain file",
		"-trace precious -load ./precious":     "-trace and -load both name precious",
		"-cpuprofile precious -load missing":   "missing",
		"-load precious":                       "not a Respawn save",
		"-sizes precious":                      `unknown pool "nobody"`,
		"-cpuprofile precious -pprof :9999999": "-pprof",
	} {
		cmd := demo(t, append([]string{"-headless"}, strings.Fields(args)...)...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		contains(t, out, want)
		equal(t, args+" fails in one line", err != nil && strings.Count(string(out), "\n") == 1, true)
	}
	left, err := os.ReadDir(dir)
	ok(t, err)
	equal(t, "files", len(left), 1)
	text, err := os.ReadFile(precious)
	ok(t, err)
	contains(t, text, "[nobody]")
}

func hideDisplay(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/dev/fb0"); runtime.GOOS != "linux" || err == nil {
		t.Skip("a window cannot be ruled out here")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
}

func TestWithNoDisplayItSaysSoAndRunsHeadless(t *testing.T) {
	hideDisplay(t)
	out, err := demo(t, "-ticks", "100").CombinedOutput()
	ok(t, err)
	contains(t, out, "libx11-6", "Running headless", "shooter: 100 ticks", "p99", "collisions", "EvictOldest", "allocations  0", "too large")
	out, err = demo(t, "-screenshot", filepath.Join(t.TempDir(), "a.png")).CombinedOutput()
	contains(t, out, "needs a display")
	equal(t, "a screenshot fails", err != nil, true)
}

func TestCtrlCStillWritesTheReportAndProfilesSplitBySystem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt")
	}
	dir := t.TempDir()
	cmd := demo(t, strings.Fields("-headless -json -ticks 9000000000000 -pprof :0 -cpuprofile cpu -memprofile heap -trace trace -save game")...)
	cmd.Dir = dir
	r := start(t, cmd)
	address := r.await("pprof is at ")
	contains(t, address, "http://127.0.0.1:")
	page, err := http.Get(address + "heap?seconds=1") // which also gives the CPU profile time
	ok(t, err)
	_, err = io.Copy(io.Discard, page.Body)
	ok(t, err)
	ok(t, page.Body.Close())
	equal(t, "status", page.StatusCode, http.StatusOK)

	ok(t, cmd.Process.Signal(os.Interrupt))
	equal(t, "it ran", r.report().Ticks > 0, true)
	for _, name := range []string{"heap", "trace", "game"} {
		info, err := os.Stat(filepath.Join(dir, name))
		equal(t, name+" is written", err == nil && info.Size() > 100, true)
	}
	contains(t, output(t, exec.Command("go", "tool", "pprof", "-tags", filepath.Join(dir, "cpu"))), "system", "collisions", "input")
}

func TestAnOutputOnAFullDiskIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer func() { _ = full.Close() }()
	for _, flag := range []string{"-cpuprofile", "-memprofile", "-trace"} {
		save := filepath.Join(t.TempDir(), "game")
		cmd := demo(t, "-headless", "-ticks", "10", "-save", save, flag, full.Name())
		out, _ := cmd.CombinedOutput()
		contains(t, out, "shooter: 10 ticks", "demo: "+flag+": ", "no space left")
		equal(t, flag+" exits with", cmd.ProcessState.ExitCode(), 1)
		_, err := os.Stat(save)
		ok(t, err)
	}
	for _, flag := range []string{"-json", "-json=false", "-help"} {
		var complaint strings.Builder
		cmd := demo(t, "-headless", "-ticks", "10", flag)
		cmd.Stdout, cmd.Stderr = full, &complaint
		equal(t, flag+" fails", cmd.Run() != nil, true)
		contains(t, &complaint, "no space left")
	}
}
