package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

const flipX, flipY, flipDiagonal = 1 << 31, 1 << 30, 1 << 29

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// art is a PNG in which neighbours differ, so that any shift or flip shows. Some pixels are magenta.
func art(width, height, seed int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y := i%width, i/width
		c := color.NRGBA{R: uint8(x*37 + seed*90), G: uint8(y*53 + seed*20), B: uint8(x*y*11 + 40), A: 255}
		if (x+2*y)%7 == 0 {
			c = color.NRGBA{R: 255, B: 255, A: 255}
		}
		img.SetNRGBA(x, y, c)
	}
	var out bytes.Buffer
	must(0, png.Encode(&out, img))
	return out.Bytes()
}

const (
	// ground has 8 tiles of 8 by 8. The second is solid, and the seventh is animated.
	ground = `<tileset firstgid="1" source="../sets/ground.tsx"/>`
	// things is a collection of images that are not square, with a gap in its IDs.
	things = `<tileset firstgid="20" name="things" tilewidth="12" tileheight="16"><tileoffset x="2" y="-1"/>
<tile id="0"><image source="../art/tall.png" width="6" height="16"/></tile>
<tile id="5" type="Crate"><properties><property name="hp" type="int" value="3"/><property name="loot" value="gold"/></properties>
<image source="../art/wide.png" width="12" height="4"/></tile></tileset>`
)

// project returns a game's files, with text as maps/a.tmx.
func project(text string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, data := range map[string][]byte{
		"maps/a.tmx":          []byte(text),
		"sets/img/ground.png": art(42, 22, 0), "art/tall.png": art(6, 16, 1), "art/wide.png": art(12, 4, 2), "art/soft.png": soft(), "art/block.png": art(12, 16, 3),
		"sets/ground.tsx": []byte(`<tileset name="ground" tilewidth="8" tileheight="8" margin="2" spacing="2" tilecount="8" columns="4">
<image source="img/ground.png" trans="ff00ff" width="42" height="22"/>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="6"><animation><frame tileid="7" duration="100"/><frame tileid="4" duration="300"/></animation></tile></tileset>`),
		"templates/bush.tx": []byte(`<template><tileset firstgid="50" source="../sets/ground.tsx"/>
<object name="bush" type="plant" gid="52" width="16" height="8"><properties>
<property name="hp" value="1"/><property name="sound" type="file" value="rustle.wav"/></properties></object></template>`),
	} {
		files[name] = &fstest.MapFile{Data: data}
	}
	if os.Getenv("RESPAWN_SLOW") != "" && strings.Contains(text, "<map") && len(text) < 1<<16 {
		projects.Store(text, files)
	}
	return files
}

// projects has the files of each small map that a test has made, by the map's text.
var projects sync.Map

func tmx(attributes string, body ...string) string {
	return fmt.Sprintf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.8\" orientation=\"orthogonal\" tilewidth=\"8\" tileheight=\"8\" %s>\n%s\n</map>\n", attributes, strings.Join(body, "\n"))
}

// small is a map of 3 by 2 cells, with both tilesets.
func small(body ...string) string {
	return tmx(`width="3" height="2"`, append([]string{ground, things}, body...)...)
}

func csv(gids ...uint32) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(gids), "[]"), " ", ",")
}

func packed(compression string, gids ...uint32) string {
	var out bytes.Buffer
	raw := must(binary.Append(nil, binary.LittleEndian, gids))
	var w io.WriteCloser
	switch compression {
	case "":
		return base64.StdEncoding.EncodeToString(raw)
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w = must(zstd.NewWriter(&out))
	}
	must(w.Write(raw))
	must(0, w.Close())
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

// encodings returns the gids as a <data> in each format.
func encodings(gids ...uint32) map[string]string {
	var tiles string
	for _, gid := range gids {
		tiles += strings.Replace(fmt.Sprintf(`<tile gid="%d"/>`, gid), ` gid="0"`, "", 1)
	}
	all := map[string]string{"xml": "<data>" + tiles + "</data>", "csv": "<data encoding=\"csv\">\n" + csv(gids...) + "\n</data>"}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		all["base64"+c] = fmt.Sprintf("<data encoding=\"base64\" compression=%q>\n   %s\n  </data>", c, packed(c, gids...))
	}
	return all
}

func layer(attributes string, columns int, gids ...uint32) string {
	return fmt.Sprintf(`<layer width="%d" height="%d" %s><data encoding="csv">%s</data></layer>`, columns, len(gids)/columns, attributes, csv(gids...))
}

func property(name, value string) string {
	return fmt.Sprintf(`<properties><property name=%q value=%q/></properties>`, name, value)
}

func load(t *testing.T, w *ecs.World, text string) *tiled.Level {
	t.Helper()
	level, err := tiled.Load(w, project(text), "maps/a.tmx")
	if err != nil {
		t.Fatal(err)
	}
	return level
}

func get[T any](w *ecs.World, e ecs.Entity) T { return *ecs.NewAccessor[T](w).Get(e) }

// sample has some of everything.
var sample = small(
	property("title", "Café"),
	layer(`name="floor"`, 3, 1, 2, 7, 20|flipDiagonal, 0, 3|flipX),
	`<group offsetx="4" opacity="0.5"><imagelayer><image source="../art/wide.png"/></imagelayer>`,
	`<objectgroup name="actors"><object id="1" type="bat" x="8" y="8" width="4" height="6"/>`,
	`<object id="2" gid="7" x="1" y="9"/><object id="3" template="../templates/bush.tx" x="2" y="3"/>`,
	`<object id="4" x="1" y="1"><polygon points="0,0 4,0 4,2"/></object></objectgroup></group>`)
