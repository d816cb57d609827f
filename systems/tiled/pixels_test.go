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
	"strings"
	"testing"
	"testing/fstest"
)

// pictureMaps are drawn by the renderer and by Tiled. Those whose names start
// with "blended" may differ by rounding, and the rest not at all.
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
	return all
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
			tolerance := 0
			if strings.HasPrefix(name, "blended") {
				tolerance = 3
			}
			compare(t, decode(file+".png"), decode(file+".want.png"), tolerance)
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
func compare(t *testing.T, got, want image.Image, tolerance int) {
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
					t.Errorf("at %d,%d ours is %v, and Tiled's %v", x, y, a, b)
				}
			}
			if b.A != 0 {
				painted++
			}
		}
	}
	if wrong > 0 || painted == 0 {
		t.Errorf("%d pixels differ, and Tiled painted %d", wrong, painted)
	}
}
