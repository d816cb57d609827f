package tiled_test

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

// sameWorld requires two maps to give the same entities, and the same Level with its pixels.
func sameWorld(t *testing.T, files fs.FS, name string, wantFiles fs.FS, wantName string, options ...tiled.Option) {
	t.Helper()
	read := func(files fs.FS, name string) (*ecs.World, *tiled.Level) {
		w := ecs.NewWorld()
		bats(w, pools.Config{})
		level, err := tiled.Load(w, files, name, options...)
		if err != nil {
			t.Fatal(err)
		}
		return w, level
	}
	w, got := read(files, name)
	other, want := read(wantFiles, wantName)
	same(t, "checksum", w.Checksum(), other.Checksum())
	same(t, "layers", got.Layers, want.Layers)
	same(t, "objects", got.Objects, want.Objects)
	same(t, "pictures", got.Pictures, want.Pictures)
	same(t, "the rest", []any{got.Bounds, got.Background, got.Properties}, []any{want.Bounds, want.Background, want.Properties})
}

func needTiled(t *testing.T) {
	if _, err := exec.LookPath("tiled"); testing.Short() || err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("it runs tiled")
	}
}

// export has Tiled write a map or tileset of the folder dir in a format.
func export(t *testing.T, dir, kind, format, from, to string) error {
	command := exec.CommandContext(t.Context(), "tiled", "--export-"+kind, format, filepath.Join(dir, from), filepath.Join(dir, to))
	home := t.TempDir() // away from the user's own settings
	command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_RUNTIME_DIR="+home)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func TestAMapThatTiledExportsAsJSONGivesTheSameWorld(t *testing.T) {
	needTiled(t)
	maps := pictureMaps()
	maps["sample"] = sample
	for name, text := range maps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(0, os.CopyFS(dir, project(text)))
			must(0, export(t, dir, "map", "json", "maps/a.tmx", "maps/a.tmj"))
			if name == "sample" {
				must(0, export(t, dir, "tileset", "json", "sets/ground.tsx", "sets/ground.tsx"))
			}
			sameWorld(t, os.DirFS(dir), "maps/a.tmj", project(text), "maps/a.tmx")
		})
	}
}

// The other tests' maps leave out IDs that Tiled adds, and use what an older Tiled
// drops. So here it writes the XML too.
func TestTheMapsOfAllOtherTestsGiveTheSameWorldAsJSON(t *testing.T) {
	needTiled(t)
	if os.Getenv("RESPAWN_SLOW") == "" {
		t.Skip("set RESPAWN_SLOW=1 to run it")
	}
	t.Parallel() // and so after those tests
	project(sample)
	for text, files := range projects.Range {
		files := files.(fs.FS)
		if _, err := tiled.Pictures(files, "maps/a.tmx"); err != nil {
			continue // a test of an error
		}
		t.Run(fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text.(string)))), func(t *testing.T) {
			t.Parallel()
			if strings.Contains(text.(string), `type="class"`) {
				t.Skip("Tiled writes a class as XML only if it has its project")
			}
			dir := t.TempDir()
			must(0, os.CopyFS(dir, files))
			if err := export(t, dir, "map", "tmx", "maps/a.tmx", "maps/again.tmx"); err != nil {
				t.Skip("Tiled cannot read it: ", err)
			}
			if _, err := tiled.Pictures(os.DirFS(dir), "maps/again.tmx"); err != nil {
				t.Skip("Tiled has dropped what it needs: ", err)
			}
			must(0, export(t, dir, "map", "json", "maps/a.tmx", "maps/a.tmj"))
			if sameWorld(t, os.DirFS(dir), "maps/a.tmj", os.DirFS(dir), "maps/again.tmx"); t.Failed() {
				t.Log(text)
			}
		})
	}
}
