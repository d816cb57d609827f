package tiled_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

// sampleJSON is sample, as Tiled 1.9 and later spell it.
var sampleJSON = `{"type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": false,
"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
"properties": [{"name": "title", "type": "string", "value": "Café"}],
"tilesets": [{"firstgid": 1, "source": "..\/sets\/ground.tsx"},
 {"firstgid": 20, "name": "things", "tilewidth": 12, "tileheight": 16, "tileoffset": {"x": 2, "y": -1}, "tiles": [
  {"id": 0, "image": "../art/tall.png"},
  {"id": 5, "class": "Crate", "image": "../art/wide.png", "properties": [{"name": "hp", "type": "int", "value": 3}]}]}],
"layers": [{"type": "tilelayer", "name": "floor", "width": 3, "height": 2, "x": 0, "y": 0, "visible": true,
  "data": [` + sampleCells + `]},
 {"type": "group", "offsetx": 4, "opacity": 0.5, "layers": [{"type": "imagelayer", "image": "../art/wide.png"},
  {"type": "objectgroup", "name": "actors", "objects": [{"id": 1, "class": "bat", "x": 8, "y": 8, "width": 4, "height": 6, "ellipse": false},
   {"id": 2, "gid": 7, "x": 1, "y": 9}, {"id": 3, "template": "../templates/bush.tx", "x": 2, "y": 3},
   {"id": 4, "x": 1, "y": 1, "polygon": [{"x": 0, "y": 0}, {"x": 4, "y": 0}, {"x": 4, "y": 2}]}]}]}]}`

var (
	sampleGIDs  = []uint32{1, 2, 7, 20 | flipDiagonal, 0, 3 | flipX}
	sampleCells = csv(sampleGIDs...)
)

// oldGround is the tileset ground as Tiled wrote it before 1.0, with no type and with objects for lists.
const oldGround = `{"name": "ground", "tilewidth": 8, "tileheight": 8, "margin": 2, "spacing": 2,
"image": "img\/ground.png", "imagewidth": 42, "imageheight": 22, "transparentcolor": "#ff00ff", "properties": {},
"tiles": {"6": {"terrain": [0, 0, -1, 0], "animation": [{"tileid": 7, "duration": 100}, {"tileid": 4, "duration": 300}]}},
"tileproperties": {"1": {"solid": "true"}}, "tilepropertytypes": {"1": {"solid": "bool"}}, "terrains": [{"name": "mud", "tile": -1}]}`

const oldBush = `{"type": "template", "tileset": {"firstgid": 50, "source": "../sets/ground.tsx"},
"object": {"name": "bush", "type": "plant", "gid": 52, "width": 16, "height": 8,
"properties": {"hp": 1, "sound": "rustle.wav"}, "propertytypes": {"hp": "int", "sound": "file"}}}`

func TestJSONGivesTheWorldThatXMLGivesHoweverItWasSaved(t *testing.T) {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sampleJSON) }
	texts := map[string]string{
		"XML": sample, "JSON": sampleJSON,
		"a byte order mark and CRLF": "\ufeff\r\n" + edit("\n", "\r\n\r\n"),
		"UTF-16":                     must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sampleJSON)),
		"letter case":                edit("tilelayer", "TileLayer", `"layers"`, `"Layers"`, "offsetx", "offsetX"),
		"from a script":              edit("[1,2,", "[1.0,2e0,", `"width": 3`, `"width": "3"`, `"ellipse": false`, `"text": null, "properties": []`, "é", `\u00e9`),
		"cells in quotes":            edit("[1,2,", `["1","2",`),
		"old": edit(`"type": "map", "version": "1.10"`, `"version": 1`, `"class"`, `"type"`,
			`[{"name": "title", "type": "string", "value": "Café"}]`, `{"title": "Café"}`),
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		texts["base64"+c] = edit("["+sampleCells+"]", fmt.Sprintf(`%q, "encoding": "base64", "compression": %q`, packed(c, sampleGIDs...), c))
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			files := project(text) // the files keep the names of XML
			sameWorld(t, files, "maps/a.tmx", project(sample), "maps/a.tmx")
			files["sets/ground.tsx"].Data, files["templates/bush.tx"].Data = []byte(oldGround), []byte(oldBush)
			sameWorld(t, files, "maps/a.tmx", project(sample), "maps/a.tmx")
		})
	}
}

func TestAnErrorInJSONGivesItsFileLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{`"opacity": 0.5,`, `"opacity": 0.5,,`, "maps/a.tmx:10: invalid character ','"},
		{`"y": 2}]}]}]}]}`, ``, "maps/a.tmx:13: unexpected end of JSON"},
		{`"y": 2}]}]}]}]}`, `"y": 2}]}]}]}]} {}`, "maps/a.tmx:13: invalid character '{' after top-level value"},
		{"é", "\xe9", "maps/a.tmx:3: the text is not UTF-8"},
		{`"tilewidth": 8`, `"tilewidth": 0.5`, `maps/a.tmx:2: the tilewidth of <map> is "0.5"`},
		{`"offsetx": 4`, "\n" + `"offsetx": {}`, `maps/a.tmx:11: offsetx is "{…}"`},
		{`"imagelayer"`, `"picture"`, `maps/a.tmx:10: the layer's type is "picture"`},
		{`"objects": [`, `"objects": [7, `, `maps/a.tmx:11: an item of objects is "7"; make it an object`},
		{`"objects": [`, `"objects": true, "o": [`, `maps/a.tmx:11: objects is "true"; make it an array of objects`},
		{`[1,2,`, `[[1,2],`, `maps/a.tmx:9: the tile ID "[1"`},
		{`"data": [`, `"data": 7, "d": [`, `maps/a.tmx:9: data is "7"; make it an array of numbers`},
		{`"../art/tall.png"`, `"https://example.com/a.png"`, "maps/a.tmx:6: \"https://example.com/a.png\" is outside the files"},
		{`{"type"`, `var cave = {"type"`, `JSON object, and begins "var cave = `},
		{`[1,2,`, `[-1,2,`, `maps/a.tmx:9: the tile ID "-1"`},
		{`[1,2,`, `[2,`, "maps/a.tmx:9: the data fills 5 of the 6"},
		{`{"x": 4, "y": 0}`, `{"x": 4}`, `maps/a.tmx:13: a point's y is ""`},
		{`"../art/tall.png"`, `"gone.png"`, "maps/a.tmx:6: open maps/gone.png"},
		{`"type": "map"`, `"type": "tileset"`, "it holds a <tileset>, where a <map> is needed"},
		{sampleJSON, `{"type": "world", "maps": []}`, "maps/a.tmx: this JSON is no map"},
		{sampleJSON, `[]`, "not one XML document or JSON object"},
	} {
		w := ecs.NewWorld()
		_, err := tiled.Load(w, project(strings.Replace(sampleJSON, c[0], c[1], 1)), "maps/a.tmx")
		if err == nil || !strings.Contains(err.Error(), c[2]) || w.Len() > 0 {
			t.Errorf("got %v and %d entities, want %q", err, w.Len(), c[2])
		}
	}
}

// vast says that its map is of a gigabyte.
type vast struct{ fs.FS }

type vastFile struct {
	fs.File
	fs.FileInfo
}

func (v vast) Open(name string) (fs.File, error) {
	file := must(v.FS.Open(name))
	return vastFile{file, must(file.Stat())}, nil
}
func (f vastFile) Stat() (fs.FileInfo, error) { return f, nil }
func (vastFile) Size() int64                  { return 1 << 30 }

func TestAFilePastALimitIsRefusedBeforeMemoryIsSpentOnIt(t *testing.T) {
	head := `{"type": "map", "tilewidth": 8, "tileheight": 8, `
	for says, files := range map[string]fs.FS{
		"JSON values;":      project(head + `"layers": [` + strings.Repeat("{},", 1<<21) + "{}]}"),
		"XML elements":      project("<map>" + strings.Repeat("<a/>", 1<<22)),
		"XML attributes":    project("<map " + strings.Repeat("=", 1<<24+1)),
		"inside each other": project(head + `"layers": ` + strings.Repeat("[", 1<<20)),
		"16777216 cells":    project(head + `"width": 5000, "height": 5000, "layers": []}`),
		"bytes of files":    vast{project(sampleJSON)},
	} {
		var err error
		spent := allocated(func() { _, err = tiled.Load(ecs.NewWorld(), files, "maps/a.tmx") })
		if !errors.Is(err, ecs.ErrLimit) || !strings.Contains(err.Error(), says) || spent > 100<<20 {
			t.Errorf("got %v after %d bytes, want %q", err, spent, says)
		}
	}
}

// usualMap has three layers of 100 columns, and two objects for each row.
func usualMap(format string, rows int) fstest.MapFS {
	gids := make([]uint32, 100*rows)
	for i := range gids {
		gids[i] = uint32(i * i % 9)
	}
	if format == "XML" {
		return project(tmx(fmt.Sprintf(`width="100" height="%d"`, rows), ground, strings.Repeat(layer("", 100, gids...), 3), `<objectgroup>`,
			strings.Repeat(`<object id="1" name="a" type="bat" x="8" y="8" width="4" height="6">`+property("hp", "3")+"</object>\n", 2*rows), `</objectgroup>`))
	}
	size := fmt.Sprintf(`"width": 100, "height": %d`, rows)
	object := `{"id": 1, "name": "a", "type": "bat", "x": 8, "y": 8, "width": 4, "height": 6, "properties": [{"name": "hp", "value": "3"}]}`
	return project(`{"tilewidth": 8, "tileheight": 8, ` + size + `, "tilesets": [{"firstgid": 1, "source": "../sets/ground.tsx"}], "layers": [` +
		strings.Repeat(`{"type": "tilelayer", `+size+`, "data": [`+csv(gids...)+"]},\n", 3) +
		`{"type": "objectgroup", "objects": [` + strings.Repeat(object+",\n", 2*rows-1) + object + `]}]}`)
}

func TestMemoryGrowsInStepWithTheMap(t *testing.T) {
	sameWorld(t, usualMap("JSON", 100), "maps/a.tmx", usualMap("XML", 100), "maps/a.tmx")
	for _, format := range []string{"XML", "JSON"} {
		spent := func(rows int) uint64 {
			files := usualMap(format, rows)
			return allocated(func() { must(tiled.Load(ecs.NewWorld(), files, "maps/a.tmx")) })
		}
		if usual, large := spent(100), spent(1000); large > 13*usual {
			t.Errorf("%s: %d bytes, and %d for ten times the map", format, usual, large)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, format := range []string{"XML", "JSON"} {
		for _, rows := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/100x%d", format, rows), func(b *testing.B) {
				files := usualMap(format, rows)
				b.ReportAllocs()
				for b.Loop() {
					must(tiled.Load(ecs.NewWorld(), files, "maps/a.tmx"))
				}
			})
		}
	}
}
