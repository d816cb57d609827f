package tiled_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

// pixelsByName fails if a name is there twice, as an atlas does.
func pixelsByName(t *testing.T, pictures []components.Picture) map[string][]color.Color {
	t.Helper()
	all := map[string][]color.Color{}
	for _, p := range pictures {
		same(t, "the earlier "+p.Name, all[p.Name], nil)
		b := p.Image.Bounds()
		for i := range b.Dx() * b.Dy() {
			all[p.Name] = append(all[p.Name], color.RGBAModel.Convert(p.Image.At(b.Min.X+i%b.Dx(), b.Min.Y+i/b.Dx())))
		}
	}
	return all
}

func TestARepaintedMapKeepsThePicturesOfItsSaves(t *testing.T) {
	const scaled = `<tileset firstgid="40" tilerendersize="grid"><tile id="3"><image source="../art/tall.png" trans="ff00ff"/></tile></tileset>`
	read := func(body ...string) (*ecs.World, fstest.MapFS, *tiled.Level) {
		w, files := ecs.NewWorld(), project(small(append([]string{scaled}, body...)...))
		return w, files, must(tiled.Load(w, files, "maps/a.tmx"))
	}
	w, _, before := read(layer("", 3, 1, 2, 7, 8, 20, 43), `<objectgroup><object gid="7"/><object gid="25"/><object gid="43"/></objectgroup>`)
	var saved []components.Image
	for _, tile := range get[components.TileLayer](w, before.Layers[0].Entity).Tiles {
		saved = append(saved, tile.Image)
	}
	for _, o := range before.Objects {
		saved = append(saved, get[components.Sprite](w, o.Entity).Image)
	}
	_, files, after := read(layer("", 1, 3))
	for _, pictures := range [][]components.Picture{after.Pictures, must(tiled.Pictures(files, "maps/a.tmx"))} {
		same(t, "pixels", pixelsByName(t, pictures), pixelsByName(t, before.Pictures))
		for _, id := range saved {
			same(t, fmt.Sprint("has ", id), slices.ContainsFunc(pictures, func(p components.Picture) bool { return components.ImageNamed(p.Name) == id }), true)
		}
	}
}

func TestUnusedTilesAreAllKeptAndCannotFailALoad(t *testing.T) {
	var sheet bytes.Buffer
	must(0, png.Encode(&sheet, image.NewPaletted(image.Rect(0, 0, 2048, 4096), color.Palette{color.Black})))
	files := project("")
	for _, name := range []string{"a", "b"} {
		files["maps/"+name+".png"] = &fstest.MapFile{Data: sheet.Bytes()}
		files["maps/"+name+".tmx"] = &fstest.MapFile{Data: []byte(tmx(`width="1" height="1"`,
			`<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="gone.png"/></tileset>`,
			`<tileset firstgid="9" tilewidth="64" tileheight="64"><image source="`+name+`.png"/></tileset>`, layer("", 1, 2056)))}
	}
	for _, names := range [][]string{{"maps/a.tmx"}, {"maps/a.tmx", "maps/b.tmx"}} {
		pictures := must(tiled.Pictures(files, names...))
		same(t, "pictures", len(pictures), 2048*len(names))
		same(t, "the last map's own", pictures[len(names)-1].Name, strings.TrimSuffix(names[len(names)-1], "tmx")+"png#1984,4032,64x64")
	}
}

func TestSparesStopAtTheirLimitAndUsedPicturesDoNot(t *testing.T) {
	var sheet bytes.Buffer
	must(0, png.Encode(&sheet, image.NewPaletted(image.Rect(0, 0, 4000, 4000), color.Palette{color.Black})))
	files, names := project(""), []string{}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		files["maps/"+name+".png"], names = &fstest.MapFile{Data: sheet.Bytes()}, append(names, "maps/"+name+".tmx")
		files["maps/"+name+".tmx"] = &fstest.MapFile{Data: []byte(tmx(`width="1" height="1"`,
			`<tileset firstgid="1" tilewidth="500" tileheight="500"><image source="`+name+`.png"/></tileset>`, layer("", 1, 64)))}
	}
	pictures := must(tiled.Pictures(files, names...))
	same(t, "pictures", len(pictures), 4*4096*4096/(502*502))
	same(t, "the last map's own", pictures[4].Name, "maps/e.png#3500,3500,500x500")
}

func TestAnyPathToAMapGivesTheSameWorld(t *testing.T) {
	dir, want := t.TempDir(), ecs.NewWorld()
	must(0, os.CopyFS(filepath.Join(dir, "game"), project(sample)))
	t.Chdir(filepath.Join(dir, "game", "maps"))
	pixels := pixelsByName(t, must(tiled.LoadFile(want, "a.tmx")).Pictures)
	must(0, os.CopyFS(filepath.Join(dir, "copy"), project(sample)))
	t.Chdir(dir)
	for _, path := range []string{"game/maps/a.tmx", "./game/art/../MAPS/a.tmx", filepath.Join(dir, "copy", "maps", "a.tmx")} {
		w := ecs.NewWorld()
		got := pixelsByName(t, must(tiled.LoadFile(w, path)).Pictures)
		same(t, path, w.Checksum(), want.Checksum())
		for name := range pixels {
			same(t, name, got[name], pixels[name])
		}
	}
	// Saves with the path in their names, as Load gives them, have their pictures too.
	got := pixelsByName(t, must(tiled.LoadFile(ecs.NewWorld(), "game/maps/a.tmx")).Pictures)
	for name, want := range pixelsByName(t, must(tiled.Pictures(os.DirFS(dir), "game/maps/a.tmx"))) {
		same(t, name, got[name], want)
	}
}

func TestAnAnimatedTileNeedsNoPictureOfItsOwn(t *testing.T) {
	const tile = `<tile id="99"><animation><frame tileid="0" duration="50"/><frame tileid="1" duration="50"/></animation></tile>`
	for _, pictures := range []string{
		`<image source="../art/tall.png"/>`,
		`<tile id="0"><image source="../art/tall.png"/></tile><tile id="1"><image source="../art/wide.png"/></tile>`,
	} {
		w, text := ecs.NewWorld(), tmx(`width="1" height="1"`, `<tileset firstgid="1" tilewidth="6" tileheight="8">`, pictures, tile, `</tileset>`,
			layer("", 1, 100), `<objectgroup><object gid="100"/></objectgroup>`)
		level := must(tiled.Load(w, project(text), "maps/a.tmx"))
		tiles := get[components.TileLayer](w, level.Layers[0].Entity).Tiles
		same(t, "tiles", []any{tiles[0].Count, tiles[0].Image == tiles[1].Image, tiles[1].Image == tiles[2].Image}, []any{uint16(2), true, false})
		same(t, "the object's width", level.Objects[0].Width, 6)
		_, err := tiled.Load(w, project(strings.Replace(text, `tileid="0"`, `tileid="99"`, 1)), "maps/a.tmx")
		same(t, "with itself as a frame", strings.Contains(fmt.Sprint(err), "no picture for its tile 99"), true)
	}
}

func TestAnAnimationThatRestsKeepsThePicturesOfItsSaves(t *testing.T) {
	read := func(first, second int, objects string) map[string][]color.Color {
		return pixelsByName(t, load(t, ecs.NewWorld(), tmx(`width="1" height="1"`,
			`<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="../art/wide.png"/><tile id="0"><animation>`,
			fmt.Sprintf(`<frame tileid="0" duration="%d"/><frame tileid="1" duration="0"/><frame tileid="2" duration="%d"/>`, first, second),
			`</animation></tile></tileset><objectgroup>`, objects, `</objectgroup>`)).Pictures)
	}
	for _, duration := range []int{0, 50} {
		same(t, "without the object", read(duration, duration, ""), read(duration, duration, `<object gid="1"/>`))
	}
	passingOver := fmt.Sprintf("art/wide.png#0,0,4x4+%08x", crc32.ChecksumIEEE([]byte("art/wide.png#0,0,4x4art/wide.png#8,0,4x4")))
	same(t, "the pixels of "+passingOver, len(read(50, 50, `<object gid="1"/>`)[passingOver]), 2*4*4)
}
