package tiled_test

import (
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

// export has Tiled write a map or tileset in a format.
func export(t *testing.T, kind, format, from, to string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "tiled", "--export-"+kind, format, from, to)
	home := t.TempDir() // away from the user's own settings
	command.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "XDG_RUNTIME_DIR="+home)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("tiled: %v: %s", err, out)
	}
}

func TestAMapThatTiledExportsAsJSONGivesTheSameWorld(t *testing.T) {
	if _, err := exec.LookPath("tiled"); testing.Short() || err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
		t.Skip("it runs tiled")
	}
	maps := pictureMaps()
	maps["sample"] = sample
	for name, text := range maps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(0, os.CopyFS(dir, project(text)))
			at := func(name string) string { return filepath.Join(dir, name) }
			export(t, "map", "json", at("maps/a.tmx"), at("maps/a.tmj"))
			if name == "sample" || strings.Contains(name, "animated") {
				export(t, "tileset", "json", at("sets/ground.tsx"), at("sets/ground.tsx"))
			}
			sameWorld(t, os.DirFS(dir), "maps/a.tmj", project(text), "maps/a.tmx")
		})
	}
}
