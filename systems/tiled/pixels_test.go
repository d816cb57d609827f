package tiled_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// pictureMaps are drawn by the renderer and by Tiled. Those whose names start
// with "blended" may differ by rounding, those with "turned" by a pixel's step, and the rest not at all.
func pictureMaps() map[string]string {
	const size = `width="12" height="8"`
	fill := func(gid func(i uint32) uint32) (gids []uint32) {
		for i := range uint32(12 * 8) {
			gids = append(gids, gid(i))
		}
		return gids
	}
	flipped := fill(func(i uint32) uint32 { return 1 + i%6 | i/12<<29 })
	floor := layer("", 12, flipped...)
	// sparse has a tile in each of the eight flips, away from the edges.
	sparse := func(attributes string, gid uint32) string {
		return layer(attributes, 12, fill(func(i uint32) uint32 {
			if x, y := i%12, i/12; x%2 == 1 && x < 9 && (y == 2 || y == 5) {
				return gid | (x/2+y/5*4)<<29
			}
			return 0
		})...)
	}
	objects := func(attributes string) string {
		return `<objectgroup ` + attributes + `><object id="1" gid="1" x="12" y="24" width="16" height="16"/><object id="2" gid="20" x="14" y="22"/>` +
			fmt.Sprintf(`<object id="3" gid="%d" x="40" y="30" width="24" height="12"/><object id="4" gid="%d" x="70" y="30"/>`, uint32(25|flipX), 20|flipY) +
			fmt.Sprintf(`<object id="5" gid="20" x="20" y="40" rotation="90"/><object id="6" gid="%d" x="70" y="40" rotation="180"/>`, 25|flipY) +
			`<object id="7" template="../templates/bush.tx" x="70" y="60"/><object id="8" gid="2" x="2" y="60" visible="0"/></objectgroup>`
	}
	chunk := func(x, y int) string {
		gids := make([]uint32, 256)
		for i := range gids {
			gids[i] = flipped[(i+x+2*y+99)%len(flipped)]
		}
		return fmt.Sprintf(`<chunk x="%d" y="%d" width="16" height="16">%s</chunk>`, x, y, packed("zlib", gids...))
	}
	all := map[string]string{
		"collection": tmx(size, ground, things, floor, sparse("", 20), sparse("", 25)),
		"large tiles": tmx(size, `<tileset firstgid="1" name="large" tilewidth="20" tileheight="10" spacing="1">
<tileoffset x="-3" y="4"/><image source="../sets/img/ground.png" width="42" height="22"/></tileset>`, sparse("", 4)),
		"groups":   tmx(size, ground, things, floor, `<group offsetx="5" offsety="1">`, sparse(`offsety="2"`, 25), `<group visible="0">`, sparse("", 20), `</group></group>`),
		"animated": tmx(size, ground, sparse("", 7), `<objectgroup><object id="1" gid="7" x="75" y="30" width="16" height="16"/></objectgroup>`),
		"objects":  tmx(size, ground, things, floor, objects(""), sparse("", 25)),
		"by index": tmx(size, ground, things, objects(`draworder="index"`)),
		"images": tmx(size, ground, floor, `<imagelayer offsetx="7" offsety="9"><image source="../sets/img/ground.png" trans="ff00ff"/></imagelayer>`,
			`<imagelayer offsetx="5" offsety="20" repeatx="1"><image source="../art/wide.png"/></imagelayer>`, sparse("", 1)),
		"infinite": tmx(size+` infinite="1"`, ground, `<layer `+size+`><data encoding="base64" compression="zlib">`, chunk(-16, -16), chunk(0, 0), chunk(-16, 0), `</data></layer>`),
		"blended":  tmx(size, ground, things, floor, `<group opacity="0.8">`, sparse(`opacity="0.5"`, 20), sparse(`tintcolor="#ff8040"`, 25), objects(""), `</group>`),
	}
	for name, data := range encodings(flipped...) {
		all[name] = tmx(size, ground, `<layer `+size+`>`, data, `</layer>`)
	}
	for _, anchor := range []string{"topleft", "center", "bottom", "right"} {
		all[anchor] = tmx(size, ground, strings.Replace(things, "name=", `objectalignment="`+anchor+`" name=`, 1), objects(""))
	}
	// The tiles of rests come to rest before, at once and after the picture is taken.
	const rests = `<tileset firstgid="1" name="rests" tilewidth="8" tileheight="8"><image source="../sets/img/ground.png"/>
<tile id="0"><animation><frame tileid="3" duration="40"/><frame tileid="4" duration="0"/><frame tileid="5" duration="500"/></animation></tile>
<tile id="1"><animation><frame tileid="6" duration="0"/><frame tileid="7" duration="100"/></animation></tile>
<tile id="7"><animation><frame tileid="5" duration="0"/></animation></tile>
<tile id="2"><animation><frame tileid="8" duration="200"/><frame tileid="9" duration="0"/></animation></tile></tileset>`
	all["rests"] = tmx(size, rests, sparse("", 1), sparse(`offsety="8"`, 2), sparse(`offsetx="8"`, 3),
		`<objectgroup><object id="1" gid="1" x="80" y="10"/><object id="2" gid="2" x="80" y="20"/><object id="3" gid="3" x="80" y="30"/></objectgroup>`)
	all["a frame of another size"] = tmx(size, `<tileset firstgid="1" name="sizes" tilewidth="12" tileheight="16"><tile id="1"><image source="../art/wide.png"/></tile>
<tile id="0"><image source="../art/block.png"/><animation><frame tileid="1" duration="500"/></animation></tile></tileset>`, layer("", 12, append(make([]uint32, 94), 1, 0)...))
	all["repeated both ways"] = tmx(size, `<imagelayer offsetx="5" offsety="3" repeatx="1" repeaty="1"><image source="../art/tall.png"/></imagelayer>`,
		`<imagelayer offsetx="30" offsety="9" repeaty="1"><image source="../art/wide.png"/></imagelayer>`)

	// These overlap, so the order shows. Turned hexagons are sampled otherwise, and tested apart.
	const large = `<tileset firstgid="1" name="large" tilewidth="14" tileheight="11"><image source="../sets/img/ground.png" trans="ff00ff"/></tileset>`
	for name, attributes := range orientations() {
		gids := flipped
		if strings.HasPrefix(name, "hexagonal") {
			gids = fill(func(i uint32) uint32 { return 1 + i%6 | i/12<<30 })
			all["turned "+name] = oriented(attributes, size, `<tileset firstgid="1" name="soft" tilewidth="12" tileheight="10"><image source="../art/soft.png"/></tileset>`,
				layer("", 12, fill(func(i uint32) uint32 { return 1 | i%17<<28 })...))
		}
		all[name] = oriented(attributes, size, large, things, layer("", 12, gids...), layer(`offsetx="3"`, 12, append(make([]uint32, 95), 20)...))
		if !strings.HasPrefix(name, "orthogonal") {
			all["objects on "+name] = oriented(attributes, size, things, fmt.Sprintf(`<objectgroup><object id="1" gid="20" x="32" y="24"/>
<object id="2" gid="25" x="32" y="28" width="24" height="8"/><object id="3" gid="%d" x="48" y="32" rotation="90"/></objectgroup>`, uint32(20|flipX)))
			data := func(x, y int) string {
				return fmt.Sprintf(`<chunk x="%d" y="%d" width="16" height="16">%s</chunk>`, x, y, csv(slices.Repeat(gids, 4)[x+16:][:256]...))
			}
			// With any other height, tmxrasterizer cuts an isometric picture out off its centre.
			all["infinite "+name] = oriented(attributes, `width="12" height="0" infinite="1"`, large, `<layer `+size+`><data encoding="csv">`, data(-16, -16), data(0, 0), data(-16, 0), `</data></layer>`)
		}
	}
	return all
}

// orientations returns the attributes of maps of each orientation and render order.
func orientations() map[string]string {
	all := map[string]string{"isometric": `orientation="isometric" renderorder="left-up"`}
	for _, order := range []string{"right-down", "right-up", "left-down", "left-up"} {
		all["orthogonal "+order] = fmt.Sprintf(`orientation="orthogonal" renderorder=%q`, order)
	}
	for _, orientation := range []string{"staggered", "hexagonal"} {
		for _, axis := range []string{"x", "y"} {
			for _, index := range []string{"odd", "even"} {
				all[orientation+" "+axis+" "+index] = fmt.Sprintf(`orientation=%q staggeraxis=%q staggerindex=%q hexsidelength="4" renderorder="left-up"`, orientation, axis, index)
			}
		}
	}
	return all
}

// oriented is like tmx, with cells of 12 by 8.
func oriented(orientation, attributes string, body ...string) string {
	return strings.Replace(tmx(attributes, body...), `orientation="orthogonal" tilewidth="8"`, orientation+` tilewidth="12"`, 1)
}

// soft is a PNG whose colours change slowly, and differently along each axis.
func soft() []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 12, 10))
	for i := range 120 {
		img.SetNRGBA(i%12, i/12, color.NRGBA{R: uint8(i % 12 * 20), G: uint8(i / 12 * 20), B: 90, A: 255})
	}
	var out bytes.Buffer
	must(0, png.Encode(&out, img))
	return out.Bytes()
}

func TestALevelIsDrawnAsTiledDrawsIt(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	for _, tool := range []string{"Xvfb", "tiled", "tmxrasterizer"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("RESPAWN_NEED_WINDOW") == "" {
			t.Skipf("it needs %s, which is not installed", tool)
		}
	}
	dir, files, maps := t.TempDir(), project(""), pictureMaps()
	draw := []string{"run", "./testdata/draw", dir}
	for name, text := range maps {
		files["maps/"+name+".tmx"] = &fstest.MapFile{Data: []byte(text)}
		draw = append(draw, "maps/"+name+".tmx")
	}
	must(0, os.CopyFS(dir, files))
	startDisplay(t)
	run(t, "go", draw...)
	t.Setenv("QT_QPA_PLATFORM", "offscreen")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"} { // away from the user's own settings
		t.Setenv(name, t.TempDir())
	}
	for name := range maps {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(dir, "maps", name+".tmx")
			if strings.Contains(maps[name], "template=") { // which tmxrasterizer cannot read
				run(t, "tiled", "--export-map", "--detach-templates", "tmx", file, file)
			}
			run(t, "tmxrasterizer", "--no-smoothing", "--advance-animations", "150", file, file+".want.png")
			tolerance, edges := 0, 0.0
			if strings.HasPrefix(name, "blended") {
				tolerance = 3
			} else if strings.HasPrefix(name, "turned") {
				tolerance, edges = 20, 0.02
			}
			compare(t, decode(file+".png"), decode(file+".want.png"), tolerance, edges)
		})
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", program, err, out)
	}
}

func startDisplay(t *testing.T) {
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	announced := must(server.StdoutPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	var display int
	must(fmt.Fscan(announced, &display))
	t.Setenv("DISPLAY", fmt.Sprintf(":%d", display))
}

func decode(file string) image.Image {
	return must(png.Decode(bytes.NewReader(must(os.ReadFile(file)))))
}

// compare allows Tiled's picture to be larger, as it is where layers have offsets.
// A share of the pixels, for the edges of turned pictures, may be past the tolerance.
func compare(t *testing.T, got, want image.Image, tolerance int, edges float64) {
	if !got.Bounds().In(want.Bounds()) {
		t.Fatalf("ours is %v, and Tiled's %v", got.Bounds(), want.Bounds())
	}
	wrong, painted := 0, 0
	for y := range got.Bounds().Dy() {
		for x := range got.Bounds().Dx() {
			a, b := color.RGBAModel.Convert(got.At(x, y)).(color.RGBA), color.RGBAModel.Convert(want.At(x, y)).(color.RGBA)
			gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
			if max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B), gap(a.A, b.A)) > tolerance {
				if wrong++; wrong <= 3 {
					t.Logf("at %d,%d ours is %v, and Tiled's %v", x, y, a, b)
				}
			}
			if b.A != 0 {
				painted++
			}
		}
	}
	if float64(wrong) > edges*float64(painted) || painted == 0 {
		t.Errorf("%d pixels differ, and Tiled painted %d", wrong, painted)
	}
}
