//go:build !wasm

package prefabs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
)

// game watches a file in a folder of its own.
type game struct {
	*testing.T
	dir     string
	world   *ecs.World
	watcher *prefabs.Watcher
}

func newGame(t *testing.T) *game { return &game{T: t, dir: t.TempDir(), world: newWorld()} }

func (g *game) at(name string) string { return filepath.Join(g.dir, name) }

func (g *game) write(name, text string) {
	ok(g, os.MkdirAll(filepath.Dir(g.at(name)), 0o700))
	ok(g, os.WriteFile(g.at(name), []byte(text), 0o600))
}

// link makes or replaces a symbolic link.
func (g *game) link(name, target string) {
	if err := os.Symlink(target, g.at("new link")); err != nil {
		g.Skip(err)
	}
	if _, err := os.Lstat(g.at("new link")); err != nil { // Wine reports success, and makes none
		g.Skip(err)
	}
	ok(g, os.Rename(g.at("new link"), g.at(name)))
}

func (g *game) watch(name string) {
	var err error
	g.watcher, err = prefabs.Watch(g.world, g.at(name))
	ok(g, err)
	g.Cleanup(func() { ok(g, g.watcher.Close()) })
}

func (g *game) points() int { return int(spawned[Health](g.world, "bat").Points) }

// until only gives up so that a fault does not hang the tests.
func (g *game) until(what string, done func() bool) {
	g.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			g.Fatal("never saw", what)
		}
	}
}

func (g *game) awaitPoints(want int) {
	g.Helper()
	g.until("the new values", func() bool {
		reloaded, _ := g.watcher.Poll()
		return reloaded && g.points() == want
	})
}

func (g *game) awaitError() (err error) {
	g.Helper()
	g.until("an error", func() bool {
		_, err = g.watcher.Poll()
		return err != nil
	})
	return err
}

func TestEveryWayOfSavingIsSeenAgainAndAgain(t *testing.T) {
	const name = "data/kinds.toml"
	for way, save := range map[string]func(g *game, text string){
		"in place": func(g *game, text string) { g.write(name, text) },
		"by renaming": func(g *game, text string) {
			g.write("data/.tmp", text)
			ok(g, os.Rename(g.at("data/.tmp"), g.at(name)))
		},
		"after a backup": func(g *game, text string) {
			ok(g, os.Rename(g.at(name), g.at(name+"~")))
			g.write(name, text)
		},
		"long after truncating": func(g *game, text string) {
			before := g.points()
			g.write(name, "")
			g.until("the empty file", g.watcher.Pending)
			_, err := g.watcher.Poll()
			ok(g, err)
			equal(g, "meanwhile", g.points(), before)
			g.write(name, text)
		},
		"long after deleting": func(g *game, text string) {
			ok(g, os.Remove(g.at(name)))
			equal(g, "missing", errors.Is(g.awaitError(), fs.ErrNotExist), true)
			g.write(name, text)
		},
		"long after deleting the folder": func(g *game, text string) {
			ok(g, os.RemoveAll(g.at("data")))
			equal(g, "missing", errors.Is(g.awaitError(), fs.ErrNotExist), true)
			g.write(name, text)
		},
		"in a new folder of the same name": func(g *game, text string) {
			ok(g, os.Rename(g.at("data"), filepath.Join(g.TempDir(), "old")))
			g.write(name, text)
		},
	} {
		for _, watched := range []string{name, "link.toml"} {
			t.Run(way+" "+watched, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					g := newGame(t)
					g.write(name, bat("", 1))
					g.link("link.toml", name)
					g.watch(watched)
					for points := 2; points <= 3; points++ {
						save(g, bat("", points))
						g.awaitPoints(points)
					}
				})
			})
		}
	}
}

func TestALinkOnTheWayMayBePointedElsewhere(t *testing.T) {
	g := newGame(t)
	g.write("one/kinds.toml", bat("", 1))
	g.write("two/kinds.toml", bat("", 2))
	g.link("current", "one")
	g.link("one/link.toml", "../current/kinds.toml")
	g.watch("one/link.toml")
	g.link("current", g.at("two"))
	g.awaitPoints(2)
	g.write("two/kinds.toml", bat("", 3))
	g.awaitPoints(3)
	g.link("current", "current")
	equal(t, "a circle of links", strings.Contains(g.awaitError().Error(), "link.toml"), true)
	g.link("current", "one")
	g.awaitPoints(1)
}

func TestItReadsWhatReadFileDoesFromAFolderEnteredThroughALink(t *testing.T) {
	g := newGame(t)
	g.write("kinds.toml", bat("", 1))
	g.write("real/kinds.toml", bat("", 2))
	g.write("real/inside/other", "")
	g.link("shortcut", "real/inside")
	t.Chdir(g.at("shortcut"))
	for i, path := range []string{"../kinds.toml", g.at("shortcut") + "/../kinds.toml"} {
		var err error
		g.watcher, err = prefabs.Watch(g.world, path)
		ok(t, err)
		equal(t, path, g.points(), 2+i)
		g.write("real/kinds.toml", bat("", 3+i))
		g.awaitPoints(3 + i)
		ok(t, g.watcher.Close())
	}
}

func TestAFolderFarAboveMayBeSwappedForAnother(t *testing.T) {
	g := newGame(t)
	g.write("game/data/kinds/kinds.toml", bat("", 1))
	g.write("next/data/kinds/kinds.toml", bat("", 2))
	g.watch("game/data/kinds/kinds.toml")
	ok(t, errors.Join(os.Rename(g.at("game"), g.at("last")), os.Rename(g.at("next"), g.at("game"))))
	g.awaitPoints(2)
}

func TestAFileThatIsStillBeingWrittenIsNotApplied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t)
		g.write("kinds.toml", bat("", 1))
		g.watch("kinds.toml")
		for _, points := range []int{1, 12, 123, 1234, 12345, 123456} { // each would be a right file
			g.write("kinds.toml", bat("", points))
			time.Sleep(prefabs.Period - time.Millisecond)
			equal(t, "pending", g.watcher.Pending(), false)
		}
		g.awaitPoints(123456)
		g.write("kinds.toml", bat("", 123456))
		time.Sleep(10 * prefabs.Period)
		equal(t, "after the same again", g.watcher.Pending(), false)
		g.write("kinds.toml", bat("", 123))
		g.awaitPoints(123)
	})
}

func TestABrokenFileGivesAnErrorThenTheOldValuesThenOnceMendedTheNew(t *testing.T) {
	g := newGame(t)
	g.write("kinds.toml", bat("", 1))
	g.watch("kinds.toml")
	g.write("kinds.toml", bat("wram = 1", 2))
	if err := g.awaitError(); !strings.Contains(err.Error(), "kinds.toml: line 2: [bat] wram") {
		t.Error(err)
	}
	_, err := g.watcher.Poll()
	ok(t, err)
	equal(t, "meanwhile", g.points(), 1)
	g.write("kinds.toml", bat("", 3))
	g.until("the change", g.watcher.Pending)
	equal(t, "before the poll", g.points(), 1)
	g.awaitPoints(3)
}

func TestWatchingAllocatesNothingWhileNothingChanges(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		t.Skip("here each look at the file allocates")
	}
	g := newGame(t)
	g.write("kinds.toml", strings.Repeat("# more than one read\n", 2000)+bat("", 1))
	g.watch("kinds.toml")
	time.Sleep(time.Millisecond) // the first sleep makes a timer
	equal(t, "allocations", ecstest.Allocs(func() {
		for range 30 {
			time.Sleep(prefabs.Period / 10)
			if reloaded, err := g.watcher.Poll(); reloaded || err != nil {
				t.Error(reloaded, err)
			}
		}
	}), 0)
	ok(t, g.watcher.Close()) // and again at the end
}

func TestWatchRefusesAFileThatCannotBeReadAndChangesNothing(t *testing.T) {
	g := newGame(t)
	g.write("broken.toml", enemies+"wram = 1")
	before := state(t, g.world)
	for name, words := range map[string]string{"broken.toml": "wram", "missing/kinds.toml": "kinds.toml", ".": "not a regular file"} {
		if watcher, err := prefabs.Watch(g.world, g.at(name)); watcher != nil || err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	equal(t, "the world", state(t, g.world), before)
}
