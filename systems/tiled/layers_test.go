package tiled_test

import (
	"image/color"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestEveryEncodingGivesTheSameCells(t *testing.T) {
	for name, data := range encodings(3, 0, 3|flipX, 20|flipX|flipY|flipDiagonal, 3|1<<28, 1) {
		w := ecs.NewWorld()
		level := load(t, w, small(`<layer width="3" height="2">`+data+`</layer>`))
		same(t, name, get[components.TileLayer](w, level.Layers[0].Entity).Cells, []components.Cell{1, 0, 1 | flipX, 2 | flipX | flipY | flipDiagonal, 1, 3})
	}
}

func TestChunksAtNegativeCoordinatesLoadInTheirPlaces(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, tmx(`width="30" height="20" infinite="1"`, ground, `<layer width="30" height="20"><data encoding="csv">
<chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="0" y="0" width="2" height="1">2,1</chunk></data></layer>
<layer width="30" height="20"><data encoding="csv"/></layer>`))
	same(t, "bounds", level.Bounds, components.Rect{MinX: -16, MinY: -8, MaxX: 16, MaxY: 8})
	same(t, "corner", get[components.Position](w, level.Layers[0].Entity), components.Position{X: -16, Y: -8})
	same(t, "cells", get[components.TileLayer](w, level.Layers[0].Entity).Cells, []components.Cell{1, 2, 0, 0, 0, 0, 2, 1})
	same(t, "walls", wallsOf(w), map[components.Position]string{{X: -16, Y: -8}: ".#....#."})
	same(t, "as one grid", level.Walls().Filled, []bool{1: true, 6: true, 7: false})
}

func wallsOf(w *ecs.World) map[components.Position]string {
	grids := map[components.Position]string{}
	for _, row := range ecs.NewQuery2[components.Position, components.Walls](w).All() {
		at, walls := row.Get()
		for _, filled := range walls.Filled {
			grids[*at] += map[bool]string{true: "#", false: "."}[filled]
		}
	}
	return grids
}

func TestSolidTilesAndLayersFillOneGridForEachOffset(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, small(layer("", 3, 2|flipY, 1, 1, 1, 1, 1),
		`<group visible="0">`, property("Solid", "True"), layer("", 3, 0, 0, 0, 0, 0, 1), `</group>`,
		layer(`offsetx="3"`, 3, 0, 2, 0, 0, 0, 0)))
	same(t, "walls", wallsOf(w), map[components.Position]string{{}: "#....#", {X: 3}: ".#...."})
	same(t, "as one grid", level.Walls(), components.Walls{Columns: 3, CellWidth: 8, CellHeight: 8, Filled: []bool{true, true, false, false, false, true}})
	same(t, "moved by over half a cell, and partly off the map", load(t, w, small(layer(`offsetx="5"`, 3, 2, 0, 2, 0, 0, 0))).Walls().Filled, []bool{1: true, 5: false})
	same(t, "with none", load(t, w, small()).Walls().Filled, make([]bool, 6))
}

func TestLayersAreDrawnInTheOrderOfTheFile(t *testing.T) {
	w, tiles := ecs.NewWorld(), layer("", 3, 1, 1, 1, 1, 1, 1)
	level := load(t, w, small(tiles, `<objectgroup><object/></objectgroup>`, tiles, `<objectgroup><object gid="1"/></objectgroup>`, tiles,
		`<group>`, property("layer", "5"), tiles, `</group>`, tiles, `<objectgroup>`, property("layer", "9"), `</objectgroup>`, tiles))
	var got [][2]int32
	for _, l := range level.Layers {
		if l := ecs.NewAccessor[components.TileLayer](w).Get(l.Entity); l != nil {
			got = append(got, [2]int32{int32(l.Layer), l.Order})
		}
	}
	same(t, "Layer and Order", got, [][2]int32{{-100, 0}, {-100, 2}, {-99, 4}, {5, 5}, {5, 6}, {10, 8}})
	same(t, "the sprite's Layer", get[components.Sprite](w, level.Objects[1].Entity).Layer, -100)
}

func TestALayerWithNoAlphaIsHiddenAndNotUntinted(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, small(`<group opacity="0.5" tintcolor="#ff8000">`, layer(`opacity="0.5"`, 1, 1), layer(`opacity="0" tintcolor="#000000"`, 1, 1), `</group>`))
	same(t, "tint", get[components.TileLayer](w, level.Layers[0].Entity).Tint, color.NRGBA{R: 255, G: 128, A: 64})
	same(t, "hidden", get[components.TileLayer](w, level.Layers[1].Entity).Hidden, true)
}

func TestLevelsShareTheNamesOfPicturesAndListWhatTheyUseFirst(t *testing.T) {
	files := project(small(layer("", 2, 1, 7)))
	files["b.tmx"] = project(tmx(`width="2" height="1"`, `<tileset firstgid="9" source="SETS\Ground.tsx"/>`, layer("", 2, 9, 10)))["maps/a.tmx"]
	var names []string
	for _, p := range must(tiled.Pictures(files, "maps/a.tmx", "b.tmx")) {
		names = append(names, p.Name)
	}
	// Saves hold the hashes of these names, so they may never change.
	const sheet = "sets/img/ground.png-ff00ff#"
	same(t, "names", names, []string{
		sheet + "2,2,8x8", sheet + "22,12,8x8", sheet + "32,12,8x8", sheet + "2,12,8x8", sheet + "12,2,8x8",
		sheet + "22,2,8x8", sheet + "32,2,8x8", sheet + "12,12,8x8", sheet + "32,12,8x8+582f71d9", "art/tall.png#0,0,6x16", "art/wide.png#0,0,12x4",
	})
}

func TestTilesMayBePartsOfImagesOrScaledToTheGrid(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, tmx(`width="1" height="1"`, `<tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit">
<tile id="0" x="1" y="2" width="4" height="2"><image source="../art/tall.png"/></tile></tileset>`, layer("", 2, 1, 1|flipDiagonal)))
	fitted := components.ImageNamed("art/tall.png#1,2,4x2@8x4")
	same(t, "tiles", get[components.TileLayer](w, level.Layers[0].Entity).Tiles, []components.Tile{{Image: fitted, OffsetY: -2}, {Image: fitted, OffsetX: 2}})
	same(t, "pixel", level.Pictures[0].Image.At(7, 3), color.Color(color.NRGBA{R: 4*37 + 90, G: 3*53 + 20, B: 4*3*11 + 40, A: 255}))
}

func TestParallaxIsMultipliedThroughGroupsAndOnlyWhereItIsUsed(t *testing.T) {
	w := ecs.NewWorld()
	level := load(t, w, tmx(`width="1" height="1" parallaxoriginx="30" parallaxoriginy="-4"`, ground,
		`<group parallaxx="0.5" parallaxy="2">`, layer(`parallaxx="0.5"`, 1, 1), `<objectgroup parallaxy="0"/>`, layer(`parallaxx="2" parallaxy="0.5"`, 1, 1), `</group>`,
		`<imagelayer repeaty="1" offsetx="3"><image source="../art/wide.png"/></imagelayer>`))
	for i, want := range []*components.Parallax{
		{FollowX: 0.75, FollowY: -1, OriginX: 30, OriginY: -4}, {FollowX: 0.5, FollowY: 1, OriginX: 30, OriginY: -4}, nil, {OriginX: 30, OriginY: -4, RepeatY: true},
	} {
		same(t, "parallax", ecs.NewAccessor[components.Parallax](w).Get(level.Layers[i].Entity), want)
	}
}

func TestEachBlendModeIsReadAndAGroupHasNone(t *testing.T) {
	for name := range strings.FieldsSeq("add multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion") {
		w := ecs.NewWorld()
		level := load(t, w, small(`<group mode="add">`, layer(`mode="`+name+`"`, 1, 1), layer(`mode="normal"`, 1, 1), `</group>`))
		same(t, name, strings.ToLower(get[components.Blend](w, level.Layers[0].Entity).Mode.String()), "blend"+strings.ReplaceAll(name, "-", ""))
		same(t, "a normal layer has a Blend", ecs.NewAccessor[components.Blend](w).Has(level.Layers[1].Entity), false)
	}
}

func TestALookThatCannotBeDrawnIsAnError(t *testing.T) {
	const size = `width="1" height="1"`
	for text, want := range map[string]string{
		small(`<objectgroup mode="hue"/>`):                                          `mode is "hue"; make it one of normal, add,`,
		small(`<group parallaxx="1e7"><objectgroup parallaxx="1e7"/></group>`):      "the parallax factor is",
		tmx(size + ` renderorder="inwards"`):                                        `:2: renderorder is "inwards"`,
		oriented(`orientation="oblique" skewx="2"`, size):                           `:2: orientation is "oblique"`,
		oriented(`orientation="staggered" staggeraxis="z"`, size):                   `:2: staggeraxis is "z"`,
		oriented(`orientation="hexagonal" staggeraxis="y" hexsidelength="9"`, size): ":2: tiles of 12 by 8 are too small",
	} {
		if _, err := tiled.Load(ecs.NewWorld(), project(text), "maps/a.tmx"); err == nil || !strings.Contains(err.Error(), "maps/a.tmx:") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
