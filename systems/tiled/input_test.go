package tiled_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestAMapReadsTheSameHoweverItWasSaved(t *testing.T) {
	w := ecs.NewWorld()
	load(t, w, sample)
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, text := range map[string]string{
		"a byte order mark": "\ufeff" + sample,
		"CRLF":              strings.ReplaceAll(sample, "\n", "\r\n"),
		"blank lines":       "\n\n" + strings.NewReplacer("\n", "\n\n", "2,7,", "2, 7,\n\n").Replace(sample),
		"UTF-16":            must(utf16.String(strings.Replace(sample, "UTF-8", "UTF-16", 1))),
		"Windows-1252":      must(charmap.Windows1252.NewEncoder().String(strings.Replace(sample, "UTF-8", "windows-1252", 1))),
		"letter case":       strings.NewReplacer("csv", "CSV", "orthogonal", "Orthogonal", "wide.png", "Wide.PNG", "offsetx", "offsetX").Replace(sample),
		"backslashes":       strings.ReplaceAll(sample, "../art/", `..\art\`),
		"a DOCTYPE":         strings.Replace(sample, "<map", `<!DOCTYPE map SYSTEM "map.dtd"><map`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			other := ecs.NewWorld()
			same(t, "title", load(t, other, text).Properties.Text("Title"), "Café")
			same(t, "checksum", other.Checksum(), w.Checksum())
		})
	}
}

func TestAnErrorSaysWhatToChangeAndLeavesTheWorldAlone(t *testing.T) {
	data := func(data string) string { return small(`<layer width="3" height="2">` + data + `</layer>`) }
	picture := func(source string) string { return small(`<imagelayer><image source="` + source + `"/></imagelayer>`) }
	for _, c := range []struct {
		text, says string
		is         error
	}{
		{strings.Replace(sample, "orthogonal", "round", 1), `maps/a.tmx:2: orientation is "round"; make it one of orthogonal, isometric, staggered, hexagonal`, nil},
		{"", "not one XML document", nil},
		{sample[:len(sample)/2], "save it again", nil},
		{"<tileset/>", "a <map> is needed", nil},
		{small(`<tileset firstgid="90" source="gone.tsx"/>`), "maps/gone.tsx", fs.ErrNotExist},
		{small(`<objectgroup><object template="gone.tx"/></objectgroup>`), "maps/gone.tx", fs.ErrNotExist},
		{picture("gone.png"), "maps/gone.png", fs.ErrNotExist},
		{picture("a.tmx"), "save it as PNG", nil},
		{picture("../../up.png"), "outside the files", nil},
		{picture("/art/wide.png"), "relative path", nil},
		{picture(`C:\art\wide.png`), "relative path", nil},
		{tmx(`width="5000" height="5000"`), "16777216 cells", ecs.ErrLimit},
		{tmx(`infinite="1"`, `<layer><data><chunk x="-9000" y="-9000" width="1" height="1"/><chunk width="1" height="1"/></data></layer>`), "9001 by 9001", ecs.ErrLimit},
		{tmx(`infinite="1"`, `<layer><data><chunk x="-9000" y="-9000" width="1" height="1"><tile/></chunk></data></layer><layer><data><chunk width="1" height="1"><tile/></chunk></data></layer>`), "9001 by 9001", ecs.ErrLimit},
		{small(strings.Repeat("<group>", 200)), "inside each other", ecs.ErrLimit},
		{small(strings.Repeat(`<objectgroup><object gid="1"/></objectgroup>`, 229)), "past 127", ecs.ErrLimit},
		{data(`<data encoding="base64" compression="zstd">` + packed("zstd", make([]uint32, 1<<20)...) + `</data>`), "goes past the 6 cells", nil},
		{data(encodings(make([]uint32, 7)...)["base64gzip"]), "goes past the 6 cells", nil},
		{data(encodings(1)["csv"]), "fills 1 of the 6", nil},
		{data(`<data encoding="base64" compression="zlib">AAAA</data>`), "damaged", nil},
		{data(`<data encoding="base64" compression="lz4"/>`), "choose gzip", nil},
		{small(layer("", 1, 9)), `"ground" (sets/ground.tsx:1) has no picture for its tile 8`, nil},
		{tmx(`width="1" height="1"`, layer("", 1, 1)), "add its tileset", nil},
		{small(`<objectgroup><object x="NaN"/></objectgroup>`), "make it a number", nil},
		{small(`<group>`, property("layer", "top"), `</group>`), "from -128 to 127", nil},
		{small(`<objectgroup><object type="bat"/><object type="bat"/></objectgroup>`), `"bat" has room for 1, and the map has 2`, ecs.ErrLimit},
	} {
		w := ecs.NewWorld()
		bats(w, pools.Config{Max: 2}).Spawn()
		before := w.Checksum()
		_, err := tiled.Load(w, project(c.text), "maps/a.tmx")
		if err == nil || !strings.Contains(err.Error(), c.says) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("got %v, want %q", err, c.says)
		}
		same(t, c.says, w.Checksum(), before)
	}
	if _, err := tiled.Load(ecs.NewWorld(), project(""), "b.tmx"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "tiled: open b.tmx") {
		t.Error(err)
	}
}

func TestLoadFileTakesAnyPathAndFollowsReferencesOutOfItsFolder(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, project(strings.Replace(sample, "../art/tall.png", filepath.Join(dir, "art", "Tall.png")[len(filepath.VolumeName(dir)):], 1))))
	t.Chdir(filepath.Join(dir, "maps"))
	for _, path := range []string{"a.tmx", "../maps/./A.tmx", filepath.Join(dir, "maps", "a.tmx")} {
		level := must(tiled.LoadFile(ecs.NewWorld(), path))
		same(t, path, len(level.Objects) == 4 && strings.HasPrefix(level.Pictures[0].Name, "../sets/img/"), true)
	}
	gone := filepath.Join(dir, "gone.tmx")
	if _, err := tiled.LoadFile(ecs.NewWorld(), gone); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), gone) {
		t.Error(err)
	}
}

func TestALevelIsTakenBackIfAHookUsesUpItsPool(t *testing.T) {
	w := ecs.NewWorld()
	pool := bats(w, pools.Config{Max: 2})
	pool.OnSpawn(func(ecs.Entity) { pool.Spawn() })
	_, err := tiled.Load(w, project(small(`<objectgroup><object type="bat"/><object type="bat"/></objectgroup>`)), "maps/a.tmx")
	if !errors.Is(err, ecs.ErrLimit) || w.Len() != 1 {
		t.Fatalf("%v, with %d entities where only the hook's should be", err, w.Len())
	}
}

func FuzzLoad(f *testing.F) {
	files := project("")
	set := files["sets/ground.tsx"].Data
	f.Add([]byte(sample), set)
	f.Add([]byte(sample), []byte(oldGround))
	f.Add([]byte(sampleJSON), set)
	f.Add([]byte(sampleJSON), []byte(oldGround))
	f.Add([]byte(`{"infinite":true,"tilewidth":8,"tileheight":8,"tilesets":[{"firstgid":1,"source":"../sets/ground.tsx"}],
"properties":[{"name":"a","value":[{"type":"class","value":{"b":1}}]}],"layers":[{"type":"objectgroup","objects":[{"text":{"text":"a"}}]},
{"type":"tilelayer","compression":"zlib","chunks":[{"x":-2,"y":0,"width":2,"height":1,"data":"`+packed("zlib", 2, 7)+`"}]}]}`), []byte(oldGround))
	for _, text := range pictureMaps() {
		f.Add([]byte(text), set)
	}
	f.Fuzz(func(t *testing.T, text, set []byte) {
		files["maps/a.tmx"].Data, files["sets/ground.tsx"].Data = text, set
		w := ecs.NewWorld()
		bats(w, pools.Config{Max: 1})
		before := w.Checksum()
		level, err := tiled.Load(w, files, "maps/a.tmx")
		if err != nil {
			same(t, "checksum", w.Checksum(), before)
			return
		}
		must(0, w.Snapshot(new(ecs.Snapshot)))
		must(0, w.Save(io.Discard))
		w.Despawn(level.Root)
		same(t, "entities left", w.Len(), 0)
	})
}
