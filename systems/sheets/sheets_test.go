package sheets_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/cut"
	"github.com/respawn-ecs/respawn/systems/sheets"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// shaded returns a PNG whose red and green are each pixel's place.
func shaded(width, height int, blue uint8) []byte {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetRGBA(i%width, i/width, color.RGBA{R: uint8(i % width), G: uint8(i / width), B: blue, A: 255})
	}
	var b bytes.Buffer
	must(0, png.Encode(&b, img))
	return b.Bytes()
}

var (
	hero         = string(must(os.ReadFile("testdata/hero.json")))
	things       = string(must(os.ReadFile("testdata/things.json")))
	first, other = shaded(32, 16, 1), shaded(8, 8, 2)
)

func filesWith(data string) fstest.MapFS {
	return fstest.MapFS{"art/a.json": {Data: []byte(data)}, "art/sheet.png": {Data: first}, "art/other.png": {Data: other}}
}

func load(t *testing.T, data string) *sheets.Sheet {
	t.Helper()
	s, err := sheets.Load(filesWith(data), "art/a.json")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const dot = `{"frame":{"x":0,"y":0,"w":1,"h":1}}`

// sheetOf returns a hash of frames with the given names, and more in its "meta".
func sheetOf(meta string, names ...string) string {
	frames := make([]string, len(names))
	for i, name := range names {
		frames[i] = fmt.Sprintf("%q:%s", name, dot)
	}
	return fmt.Sprintf(`{"frames":{%s},"meta":{"image":"sheet.png"%s}}`, strings.Join(frames, ","), meta)
}

func counted(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("a %d.aseprite", i))
	}
	return names
}

// played describes clips as in "walk 1 2 3 x0".
func played(clips ...components.Clip) string {
	var all []string
	for _, c := range clips {
		text := c.Name
		for _, f := range c.Frames {
			text += fmt.Sprint(" ", f.Frame)
		}
		all = append(all, fmt.Sprint(text, " x", c.Repeat))
	}
	return strings.Join(all, ", ")
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestAnAsepriteSheetIsOnePictureWithItsTagsAndPivots(t *testing.T) {
	s, size := load(t, hero), image.Pt(8, 8)
	same(t, "pictures", len(s.Pictures), 1)
	same(t, "frames", s.Pictures[0].Packed, []components.Frame{
		{Region: image.Rect(0, 0, 4, 6), Size: size, Offset: image.Pt(2, 2)},
		{Region: image.Rect(4, 0, 9, 5), Size: size, Offset: image.Pt(1, 3), PivotX: -0.25, PivotY: 0.5},
		{Region: image.Rect(9, 0, 17, 8), Size: size, PivotX: -0.25, PivotY: 0.5},
		{Region: image.Rect(0, 0, 4, 6), Size: size, Offset: image.Pt(3, 2)},
	})
	clip, _ := s.Clip("café")
	same(t, "clip", clip, components.Clip{Name: "café", Image: components.ImageNamed("art/a"), Repeat: 1, Frames: []components.ClipFrame{
		{Frame: 1, Seconds: 0.05}, {Frame: 2, Seconds: 0.25}, {Frame: 3, Seconds: 0.1}, {Frame: 2, Seconds: 0.25}, {Frame: 1, Seconds: 0.05},
	}})
	if _, ok := s.Clip("fly"); ok {
		t.Error("it found a clip that is not there")
	}
}

func TestATexturePackerSheetHasAPictureForEachName(t *testing.T) {
	s := load(t, things)
	frames := []components.Frame{
		{Region: image.Rect(1, 2, 8, 5), Turned: true, Size: image.Pt(6, 9), Offset: image.Pt(2, 1), PivotX: -0.25, PivotY: 0.5},
		{Region: image.Rect(10, 0, 14, 4), Size: image.Pt(4, 4)},
		{Region: image.Rect(16, 0, 22, 9), Size: image.Pt(6, 9)},
	}
	pixels := s.Pictures[0].Image
	same(t, "pictures", s.Pictures, []components.Picture{
		{Name: "art/a", Image: pixels, Packed: frames},
		{Name: "art/a/walk_10.png", Image: pixels, Packed: frames[:1]},
		{Name: "art/a/coin.png", Image: pixels, Packed: frames[1:2]},
		{Name: "art/a/walk_9.png", Image: pixels, Packed: frames[2:]},
	})
	same(t, "clips", played(s.Clips...), "walk 2 0 x0")
	same(t, "seconds", s.Clips[0].Frames[0].Seconds, 0.1)
	same(t, "with anchors", load(t, strings.ReplaceAll(things, "pivot", "anchor")), s)
}

func TestTagsPlayAsInAseprite(t *testing.T) {
	for tag, want := range map[string]string{
		`"to":3`: "1 2 3 x0",
		`"to":3,"direction":"forward","repeat":"3"`:          "1 2 3 x3",
		`"to":3,"direction":"reverse","repeat":1`:            "3 2 1 x1",
		`"to":3,"direction":"pingpong"`:                      "1 2 3 2 x0",
		`"to":3,"direction":"pingpong","repeat":"1"`:         "1 2 3 x1",
		`"to":3,"direction":"pingpong","repeat":"3"`:         "1 2 3 2 1 2 3 x1",
		`"to":3,"direction":"pingpong_reverse"`:              "3 2 1 2 x0",
		`"to":3,"direction":"pingpong_reverse","repeat":"2"`: "3 2 1 2 3 x1",
		`"to":2,"direction":"pingpong"`:                      "1 2 x0",
		`"to":1,"direction":"pingpong","repeat":"4"`:         "1 x4",
	} {
		same(t, tag, played(load(t, sheetOf(`,"frameTags":[{"name":"t","from":1,`+tag+`}]`, counted(12)...)).Clips...), "t "+want)
	}
}

func TestClipsComeFromNamesInTheOrderOfTheirNumbers(t *testing.T) {
	s := load(t, sheetOf("", "z/run (2).png", "a.3", "z/run (1).png", "lone1.png", "a.02", "door", "door"))
	same(t, "clips", played(s.Clips...), "z/run 2 0 x0, a 4 1 x0")
	same(t, "pictures", len(s.Pictures), 7)
}

func TestTagsFitFramesThatAreNamedInOtherWays(t *testing.T) {
	const tags = `,"frameTags":[{"name":"up","from":0,"to":1},{"name":"down","from":2,"to":2}]`
	for _, names := range [][]string{{"1", "2", "3"}, {"up0", "up1", "down0"}, {"x", "y", "z"}, {"hero2", "hero2", "hero2"}} {
		same(t, names[0], played(load(t, sheetOf(tags, names...)).Clips...), "up 0 1 x0, down 2 x0")
	}
}

func TestTagsFitAHashWhoseKeysWereSorted(t *testing.T) {
	swapped := strings.NewReplacer("hero 0", "hero 2", "hero 2", "hero 0").Replace(hero)
	same(t, "first frame", load(t, swapped).Pictures[0].Packed[0].Region, image.Rect(9, 0, 17, 8))
}

func TestInnerPaddingIsLeftOut(t *testing.T) {
	s := load(t, strings.Replace(hero, `"x": 9, "y": 0, "w": 8, "h": 8`, `"x": 9, "y": 0, "w": 12, "h": 12`, 1))
	same(t, "region", s.Pictures[0].Packed[2].Region, image.Rect(11, 2, 19, 10))
}

func TestAmongSlicesTheOneNamedPivotCounts(t *testing.T) {
	s := load(t, strings.Replace(hero, `"hit", "keys": [{`, `"Pivot", "keys": [{"pivot":{"x":8,"y":0},`, 1))
	f := s.Pictures[0].Packed[2]
	same(t, "pivot", []float32{f.PivotX, f.PivotY}, []float32{0.5, -0.5})
}

func TestAClipSpansThePagesOfAMultipack(t *testing.T) {
	const far = `{"filename":"w1","frame":{"x":3,"y":5,"w":1,"h":1}}`
	related := filesWith(`{"animations":{"go":["w1","w2","w1"]},` + sheetOf(`,"related_multi_packs":["b.json"]`, "w2")[1:])
	related["art/b.json"] = &fstest.MapFile{Data: []byte(`{"frames":[` + far + `],"meta":{"image":"other.png","related_multi_packs":["a.json"]}}`)}
	for want, files := range map[string]fs.FS{
		"go 1 0 1 x0": related,
		"w 1 0 x0":    filesWith(`{"textures":[{"image":"sheet.png","frames":{"w2":` + dot + `}},{"frames":[` + far + `],"image":"other.png"}],"meta":{}}`),
	} {
		s := must(sheets.Load(files, "art/a.json"))
		same(t, "clips", played(s.Clips...), want)
		for i, want := range []color.Color{color.RGBA{B: 1, A: 255}, color.RGBA{R: 3, G: 5, B: 2, A: 255}} {
			at := s.Pictures[0].Packed[i].Region.Min
			same(t, "pixel", s.Pictures[0].Image.At(at.X, at.Y), want)
		}
	}
}

func TestAFileAsPeopleSaveItGivesTheSameSheet(t *testing.T) {
	for name, data := range map[string]string{
		"a BOM and CRLF": "\ufeff" + strings.ReplaceAll(hero, "\n", "\r\n"),
		"UTF-16":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(hero)),
		"letter case":    strings.Replace(hero, "sheet.png", "Sheet.PNG", 1),
		"a whole path":   strings.Replace(hero, "sheet.png", `C:\\Users\\me\\sheet.png`, 1),
		"backslashes":    strings.Replace(hero, "sheet.png", `..\\art\\sheet.png`, 1),
		"other numbers":  strings.NewReplacer(`"w": 8`, `"w": 8.0`, `"h": 8`, `"h": "8"`).Replace(hero),
		"null":           strings.Replace(hero, `"scale": "1"`, `"related_multi_packs": null`, 1),
	} {
		same(t, name, load(t, data), load(t, hero))
	}
}

func TestAFaultIsNamedWithItsFileAndPlace(t *testing.T) {
	edit := func(old, with string) string { return strings.Replace(hero, old, with, 1) }
	const tag = `,"frameTags":[{"name":"t","from":0,"to":1}]`
	for want, data := range map[string]string{
		":1:1: it is not JSON":                         "",
		":4:16: it is not JSON":                        edit("false", "no"),
		`:1:1: it has no "frames"`:                     `{"layers":[]}`,
		":1:1: the file should begin with {":           `[]`,
		`:1:11: "frames" should begin with { or [`:     `{"frames":3}`,
		`:2:22: "rotated" of a frame cannot be a JSON`: edit("false", "90"),
		":2:22: a frame cannot be read":                edit("100", `"slow"`),
		":2:22: frame.w is 4.5":                        edit(`"w": 4`, `"w": 4.5`),
		":2:22: frame.y is missing":                    edit(`"y": 0,`, ""),
		":2:22: frame.x is 1e99":                       edit(`"x": 0`, `"x": 1e99`),
		":2:22: duration is -1":                        edit("100", "-1"),
		`has no "frame" rectangle`:                     edit(`"frame"`, `"rect"`),
		"is packed as a polygon":                       edit(`"rotated"`, `"verticesUV":[[0,0]],"rotated"`),
		"(30,0)-(34,6), outside the image of 32 by 16": edit(`"x": 0`, `"x": 30`),
		"(5,2)-(9,8), outside its size of 8 by 8":      edit(`"x": 2`, `"x": 5`),
		`names no "image"`:                             edit(`"image"`, `"picture"`),
		":36:12: open art/gone.png":                    edit("sheet.png", "gone.png"),
		`"../../x.png" is outside the files`:           edit("sheet.png", "../../x.png"),
		`the image "art/a.json" cannot be read`:        edit("sheet.png", "a.json"),
		"8 by 8 pixels, but the data is for one of 32": edit("sheet.png", "other.png"),
		`:42:4: the tag "café" runs from frame 1 to 4`: edit(`"to": 3`, `"to": 4`),
		`the direction "sideways"`:                     edit("pingpong", "sideways"),
		":42:18: the text is not UTF-8":                edit("é", "\xe9"),
		"repeat is -2":                                 edit(`"2"`, `"-2"`),
		`"hit" and "feet" both have a pivot`:           edit(`"keys": [{`, `"keys": [{"pivot":{"x":0,"y":0},`),
		`"a 2.ase" is out of turn`:                     sheetOf(tag, "a 0.ase", "a 2.ase"),
		`"a 1.ase" is out of turn`:                     sheetOf(tag, "a 1.ase", "a 2.ase"),
		`"b 0.ase" is out of turn`:                     sheetOf(tag, "a 0.ase", "a 1.ase", "b 0.ase"),
		`the frame "y", which the sheet lacks`:         `{"animations":{"go":["y"]},` + sheetOf("", "x")[1:],
		`the animation "go" has no frames`:             `{"animations":{"go":[]},` + sheetOf("", "x")[1:],
	} {
		s, err := sheets.Load(filesWith(data), "art/a.json")
		if got := fmt.Sprint(err); s != nil || !strings.HasPrefix(got, "sheets: art/a.json:") || !strings.Contains(got, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := sheets.Load(filesWith(hero), "gone.json"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no file, got %v", err)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestASheetPastALimitIsRefusedInLittleMemory(t *testing.T) {
	vast := slices.Clone(first)
	binary.BigEndian.PutUint64(vast[16:], 10000<<32|10000)
	binary.BigEndian.PutUint32(vast[29:], crc32.ChecksumIEEE(vast[12:29]))
	for want, data := range map[string]string{
		"bytes of JSON":       strings.Repeat(" ", 1<<25+1),
		"65535 frames":        `{"frames":[` + strings.Repeat("{},", 1<<20) + `{}]}`,
		"entries":             `{"slices":[` + strings.Repeat("{},", 1<<20) + `{}]}`,
		"in a frame's name":   sheetOf("", strings.Repeat("x", 1025)),
		"256 pages":           sheetOf(`,"related_multi_packs":[`+strings.Repeat(`"b",`, 256)+`"b"]`, "x"),
		"10000 by 10000":      strings.Replace(hero, "sheet.png", "vast.png", 1),
		"in all its clips":    strings.Replace(hero, `"2"`, `"16000000"`, 1),
		"as wide as the wide": `{"textures":[{"image":"wide.png","frames":[` + dot + `]},{"image":"tall.png","frames":[` + dot + `]}]}`,
	} {
		files := filesWith(data)
		files["art/vast.png"], files["art/wide.png"], files["art/tall.png"] = &fstest.MapFile{Data: vast}, &fstest.MapFile{Data: shaded(9000, 1, 0)}, &fstest.MapFile{Data: shaded(1, 9000, 0)}
		var err error
		used := allocated(func() { _, err = sheets.Load(files, "art/a.json") })
		if !errors.Is(err, ecs.ErrLimit) || !strings.Contains(err.Error(), want) || used > 100<<20 {
			t.Errorf("got %v after %d bytes, want %q", err, used, want)
		}
	}
}

func TestMemoryGrowsWithTheFile(t *testing.T) {
	cost := func(frames int) uint64 {
		data := sheetOf("", counted(frames)...)
		return allocated(func() { same(t, "frames", len(load(t, data).Clips[0].Frames), frames) })
	}
	if small, large := cost(2000), cost(20000); large > 15*small {
		t.Errorf("ten times the frames took %d bytes, against %d", large, small)
	}
}

func TestAGridIsCutIntoItsCells(t *testing.T) {
	grid := components.Grid{Width: 9, Height: 6, Margin: 1, Spacing: 2}
	p := must(sheets.LoadGrid(filesWith(""), "art/sheet.png", grid))
	same(t, "picture", p, components.Picture{Name: "art/sheet", Image: must(png.Decode(bytes.NewReader(first))), Frames: 6, Grid: grid})
	if _, err := sheets.LoadGrid(filesWith(""), "art/other.png", grid); err == nil || !strings.Contains(err.Error(), "art/other.png: its 8 by 8 pixels cannot be cut") {
		t.Errorf("got %v", err)
	}
	if _, err := sheets.LoadGrid(filesWith(""), "gone.png", grid); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no file, got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(hero)
	f.Add(things)
	f.Add(`{"animations":{"go":["x"]},"textures":[{"image":"other.png","frames":[` + dot + `]}],` + sheetOf(`,"related_multi_packs":["a.json"]`, "x")[1:])
	f.Fuzz(func(t *testing.T, data string) {
		s, err := sheets.Load(filesWith(data), "art/a.json")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "sheets: art/a.json:") {
				t.Errorf("no place in %v", err)
			}
			return
		}
		for _, p := range s.Pictures {
			must(cut.Frames(p))
		}
		for _, c := range s.Clips {
			if len(c.Frames) == 0 || slices.ContainsFunc(c.Frames, func(f components.ClipFrame) bool {
				return int(f.Frame) >= len(s.Pictures[0].Packed) || !(f.Seconds >= 0)
			}) {
				t.Errorf("got %+v", c)
			}
		}
	})
}
