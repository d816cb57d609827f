package tiled_test

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

const oneCell = `width="1" height="1"`

// objectsAlone returns a map that has one layer of objects, and needs no other file.
func objectsAlone(inside ...string) fstest.MapFS {
	return fstest.MapFS{"maps/a.tmx": {Data: []byte(tmx(oneCell, group(inside...)))}}
}

func TestATileIsAWallOfItsCollisionShapes(t *testing.T) {
	const half = `<object y="4" width="8" height="4"/>`
	for inside, want := range map[string]string{
		group(half):                                      ".... .... #### ####",
		solid + group(half):                              ".... .... #### ####",
		property("solid", "false") + group(half):         ".... .... .... ....",
		solid + group(`<object x="1"><point/></object>`): "#### #### #### ####",
		group(`<object x="1" y="1"><point/></object><object x="3" y="3"/>`):                            ".... .... .... ....",
		group(half, `<object width="2" height="2"/>`):                                                  "#... .... #### ####",
		group(half, `<object width="2" height="2">`+property("solid", "false")+`</object>`):            ".... .... #### ####",
		group(`<object width="8" height="8"><ellipse/></object>`):                                      ".##. #### #### .##.",
		group(`<object width="8" height="4"><capsule/></object>`):                                      "#### #### .... ....",
		group(`<object x="4" width="6" height="2" rotation="90"/>`):                                    ".#.. .#.. .#.. ....",
		group(`<object x="0.5" y="-0.5" width="9" height="1.4" rotation="45"/>`):                       "#... .#.. ..#. ....",
		group(outline("polygon", "0,0 2,0 2,6 6,6 6,0 8,0 8,8 0,8 0,0")):                               "#..# #..# #..# ####",
		group(outline("polygon", "0,0.5 8,7.5 8,0.5 0,7.5")):                                           ".... #..# #..# ....",
		group(outline("polyline", "0,0.95 6.95,0.95 6.95,8")):                                          "#### ...# ...# ...#",
		group(`<object y="2.95" width="4"/>`):                                                          ".... ##.. .... ....",
		group(`<object x="2" y="2"><polygon points="0,0 2,0 2,2 0,2"/></object>`, `<object gid="0"/>`): ".... .#.. .... ....",
	} {
		a := newArena()
		load(t, a.World, tmx(oneCell, shaped("", inside), layer("", 1, 1)))
		same(t, inside, a.picture(point{}, 2, 4, 4), want)
	}
}

// The tile is not square, overhangs its cell and has an offset, and its picture is placed as the tests of pixels show.
func TestShapesAreFlippedWithTheirTile(t *testing.T) {
	set := `<tileset firstgid="1"><tileoffset x="2" y="-2"/><tile id="0"><image source="../art/tall.png"/>` + hook + `</tile></tileset>`
	for flips := range uint32(8) {
		gid := 1 | flips<<29
		want := [][]byte{[]byte("###"), []byte("#..")}
		for len(want) < 8 {
			want = append(want, []byte("..."))
		}
		if gid&flipDiagonal != 0 {
			want = [][]byte{[]byte("##......"), []byte("#......."), []byte("#.......")}
		}
		var rows []string
		for _, row := range want {
			if gid&flipX != 0 {
				slices.Reverse(row)
			}
			rows = append(rows, string(row))
		}
		if gid&flipY != 0 {
			slices.Reverse(rows)
		}
		for name, body := range map[string]string{"cell": layer("", 1, gid), "object": group(fmt.Sprintf(`<object gid="%d" y="8"/>`, gid))} {
			if name == "object" && gid&flipDiagonal != 0 {
				continue
			}
			a := newArena()
			load(t, a.World, tmx(oneCell, set, body))
			same(t, fmt.Sprint(name, flips), a.picture(point{X: 2, Y: float32(6 - 2*len(rows))}, 2, len(rows[0]), len(rows)), strings.Join(rows, " "))
		}
	}
}

func TestShapesFollowTheirTilesetAndTheirMap(t *testing.T) {
	bar := group(`<object x="3" y="0" width="2" height="2"/>`) // at the top
	hexagons := layouts[5]
	for name, c := range map[string]struct {
		text   string
		in, no point
	}{
		"scaled to the grid": {tmx(oneCell, `<tileset firstgid="1" tilerendersize="grid"><tile id="0"><image source="../art/tall.png"/>`+
			group(`<object x="3" y="8" width="3" height="8"/>`)+`</tile></tileset>`, layer("", 1, 1)), point{X: 7.9, Y: 4.1}, point{X: 3.9, Y: 5}},
		"an isometric tileset": {tmx(oneCell, shaped(`<grid orientation="isometric" width="8" height="4"/>`, group(`<object width="4" height="2"/>`)), layer("", 1, 1)),
			point{X: 6, Y: 6}, point{X: 2, Y: 6}},
		"a hexagon at 60 degrees":  {laidOut(hexagons, tmx(oneCell, shaped("", bar), layer("", 1, 1|flipDiagonal))), point{X: 6.6, Y: 2.5}, point{X: 1, Y: 4}},
		"a hexagon at 120 degrees": {laidOut(hexagons, tmx(oneCell, shaped("", bar), layer("", 1, 1|1<<28))), point{X: 6.6, Y: 5.5}, point{X: 4, Y: 1}},
		"a layer that is not solid": {tmx(oneCell, shaped("", bar), `<group>`+property("solid", "false")+layer("", 1, 1)+`</group>`, layer("", 1, 1|flipY)),
			point{X: 4, Y: 7}, point{X: 4, Y: 1}},
	} {
		a := newArena()
		load(t, a.World, c.text)
		a.play(1)
		same(t, name, []bool{a.solidAt(c.in), a.solidAt(c.no)}, []bool{true, false})
	}
}

func TestTheShapesOfLayersAreJoined(t *testing.T) {
	a, whole := newArena(), group(`<object width="8" height="8"/>`)
	load(t, a.World, tmx(`width="2" height="1"`, shaped("", hook, whole), layer("", 2, 1, 1), layer("", 2, 1|flipX|flipY, 2)))
	same(t, "walls", a.picture(point{}, 2, 8, 4), "###.#### #...#### ...##### .#######")
	for _, row := range ecs.NewQuery1[components.Walls](a.World).All() {
		same(t, "a shape that fills its cell is a plain block", row.Get().ShapeOf, []uint16{1, 0})
	}
}

func TestAnyOutlineIsFilledByTheEvenOddRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		corners, points := make([]image.Point, 3+random.IntN(14)), ""
		for i := range corners {
			corners[i] = image.Pt(random.IntN(9+round), random.IntN(9+round))
			points += fmt.Sprintf("%d,%d ", corners[i].X, corners[i].Y)
		}
		inside := func(p point) (in bool) {
			for i, a := range corners {
				b := corners[(i+1)%len(corners)]
				if (float32(a.Y) > p.Y) != (float32(b.Y) > p.Y) && p.X < float32(a.X)+(p.Y-float32(a.Y))*float32(b.X-a.X)/float32(b.Y-a.Y) {
					in = !in
				}
			}
			return in
		}
		a := newArena()
		must(tiled.Load(a.World, objectsAlone(solid, outline("polygon", points)), "maps/a.tmx"))
		a.play(1)
		for range 100 {
			if p := (point{X: random.Float32() * float32(9+round), Y: random.Float32() * float32(9+round)}); a.solidAt(p) != inside(p) {
				t.Fatalf("%v in %s: got %v", p, points, !inside(p))
			}
		}
	}
}

func TestACharacterWalksOverRampsWithoutCatching(t *testing.T) {
	for name, slope := range map[string]string{
		"polygons": ramp, "lines": group(outline("polyline", "0,8 8,0")), "concave": group(outline("polygon", "0,8 4,4.2 8,0 8,8")),
	} {
		a := newArena()
		load(t, a.World, tmx(`width="9" height="3"`, shaped("", solid, slope), layer("", 9,
			0, 0, 0, 2, 1, 2|flipX, 0, 0, 0,
			0, 0, 2, 1, 1, 1, 2|flipDiagonal|flipX, 0, 0,
			1, 1, 1, 1, 1, 1, 1, 1, 1)))
		hero := a.hero(point{X: 4, Y: 14}, falls, walks)
		a.play(5)
		for tick := 1; tick <= 128; tick++ {
			a.velocity(hero).X = 30
			if a.play(1); get[components.Gravity](a.World, hero).Ground.IsZero() {
				t.Fatalf("%s: in the air at %v", name, get[point](a.World, hero))
			}
			if tick == 64 {
				near(t, name+", on top", get[point](a.World, hero), point{X: 36, Y: -2})
			}
		}
		near(t, name, get[point](a.World, hero), point{X: 68, Y: 14})
		ecstest.Deterministic(t, a.World, a.Schedule, 5)
	}
}

func TestJoinsBetweenShapedTilesCatchNobody(t *testing.T) {
	set := shaped("", group(`<object y="4" width="8" height="4"/>`), group(outline("polygon", "0,4 8,4 8,8 5,8 4,5 3,8 0,8")),
		group(outline("polyline", "0,4 3,4 8,4")), oneWay+group(`<object y="4" width="8" height="1"/>`))
	floor := []uint32{1, 1 | flipX, 2, 2 | flipX, 3, 3 | flipY, 4, 4, 1, 2}
	var objects []string
	for i, gid := range floor {
		objects = append(objects, fmt.Sprintf(`<object gid="%d" x="%d" y="8"/>`, gid, 8*i))
	}
	for kind, body := range map[string]string{"cells": layer("", 10, floor...), "objects": group(objects...)} {
		for who, more := range map[string][]ecs.ComponentValue{
			"box": {falls}, "character": {falls, walks}, "ball": {falls, ecs.Value(components.Collider{Radius: 2, Layer: 2, Mask: 1})},
		} {
			a := newArena()
			load(t, a.World, tmx(`width="10" height="1"`, set, body))
			hero := a.hero(point{X: 4, Y: 1}, more...)
			a.play(10)
			for _, leg := range [][2]float32{{36, 76}, {-36, 4}} {
				a.velocity(hero).X = leg[0]
				a.play(120)
				near(t, kind+", "+who, get[point](a.World, hero), point{X: leg[1], Y: 2})
			}
		}
	}
}

func TestAHeroJumpsUpThroughWhatIsOneWayAndStandsOnIt(t *testing.T) {
	const top, side = `<object width="8" height="2">`, `<object x="7" width="1" height="8"/>`
	for name, body := range map[string]string{
		"a tile":                   shaped("", oneWay) + layer("", 1, 1),
		"a layer":                  shaped("") + `<group>` + oneWay + layer("", 1, 1) + `</group>`,
		"one of a tile's shapes":   shaped("", group(top+oneWay+`</object>`, side)) + layer("", 1, 1),
		"a ledge over a post":      shaped("", oneWay, group(side)) + layer("", 1, 1) + layer("", 1, 2),
		"a rectangle":              group(top + oneWay + `</object>`),
		"a tile object":            shaped("", oneWay) + group(`<object gid="1" y="8"/>`),
		"a shape of a tile object": shaped("", group(top+oneWay+`</object>`, side)) + group(`<object gid="1" y="8"/>`),
	} {
		a := newArena()
		level := load(t, a.World, tmx(oneCell, body))
		hero := a.hero(point{X: 3, Y: 12}, falls, walks)
		a.velocity(hero).Y = -130
		a.play(60)
		near(t, name, get[point](a.World, hero), point{X: 3, Y: -2})
		post := strings.Contains(body, side)
		same(t, name+": the post, and whether it blocks", []bool{a.solidAt(point{X: 7.5, Y: 6}), level.Blocked(image.Point{})}, []bool{post, post})
	}
}

func TestSolidTilesFillTheirCellsInEveryOrientation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, orientation := range layouts {
		for _, first := range []image.Point{{}, {X: -3, Y: 1}} {
			gids := make([]uint32, 5*4)
			for i := range gids {
				gids[i] = 1 + random.Uint32N(2)
			}
			a := newArena()
			level := load(t, a.World, laidOut(orientation, tmx(`width="5" height="4" infinite="1"`, ground,
				fmt.Sprintf(`<layer><data encoding="csv"><chunk x="%d" y="%d" width="5" height="4">%s</chunk></data></layer>`, first.X, first.Y, csv(gids...)))))
			a.play(1)
			b, walls := level.Bounds, level.Walls()
			for range 500 {
				p := point{X: b.MinX + random.Float32()*(b.MaxX-b.MinX), Y: b.MinY + random.Float32()*(b.MaxY-b.MinY)}
				cell, inside := level.CellAt(p)
				want := inside && gids[(cell.Y-first.Y)*5+cell.X-first.X] == 2
				if a.solidAt(p) != want || inside && level.Blocked(cell) != want {
					t.Fatalf("%s from %v: %v, in %v, should be solid: %v", orientation, first, p, cell, want)
				}
				back, _ := level.CellAt(level.CellCentre(cell))
				same(t, "the cell of its centre", back, cell)
			}
			for i, filled := range walls.Filled {
				p := walls.CellCentre(point{X: b.MinX, Y: b.MinY}, i)
				if cell, inside := level.CellAt(p); filled != (!inside || level.Blocked(cell)) {
					t.Fatalf("%s: Walls has %v at %v", orientation, filled, p)
				}
			}
			same(t, "outside", level.Blocked(first.Sub(image.Pt(1, 0))), true)
		}
	}
}

func TestAHexagonStopsAHero(t *testing.T) {
	a := newArena()
	level := load(t, a.World, laidOut(layouts[4], tmx(`width="3" height="1"`, ground, layer("", 3, 1, 1, 2))))
	hero := a.hero(level.CellCentre(image.Point{}))
	a.velocity(hero).X = 300
	a.play(30)
	near(t, "at its side", get[point](a.World, hero), point{X: 18, Y: 4})
}

func TestCellsThatShapesReachIntoAreBlocked(t *testing.T) {
	set := shaped("", group(`<object x="1" y="1" width="1" height="1"/>`), group(`<object x="-0.2" y="-6" width="8.4" height="14"/>`))
	level := load(t, ecs.NewWorld(), tmx(`width="4" height="3"`, set, layer("", 4, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0),
		group(`<object y="17" width="16" height="1">`+solid+`</object>`, `<object x="24" y="16" width="8" height="8"/>`)))
	same(t, "filled", level.Walls().Filled, []bool{0: true, 2: true, 6: true, 8: true, 9: true, 11: false})
}

func TestShapesPastALimitAreRefused(t *testing.T) {
	var tangle strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&tangle, "%d,%d ", i%2*1000, i*7919%20011)
	}
	w := ecs.NewWorld()
	_, err := tiled.Load(w, objectsAlone(`<object>`+solid+`<polygon points="`+tangle.String()+`"/></object>`), "maps/a.tmx")
	if !errors.Is(err, ecs.ErrLimit) || !strings.Contains(err.Error(), "maps/a.tmx:") || w.Len() != 0 {
		t.Errorf("%v, with %d entities", err, w.Len())
	}
}

func FuzzShapes(f *testing.F) {
	f.Add([]byte{0, 0, 8, 0, 3, 3, 8, 8, 0, 8}, float32(1), float32(30), uint8(0))
	f.Fuzz(func(t *testing.T, corners []byte, scale, degrees float32, choice uint8) {
		var points string
		for i := 1; i < min(len(corners), 80); i += 2 {
			points += fmt.Sprintf("%v,%v ", scale*float32(int8(corners[i-1])), scale*float32(int8(corners[i])))
		}
		shape := group(solid, fmt.Sprintf(`<object rotation="%v"><polygon points=%q/></object>`, degrees, points))
		files, a := maps.Clone(project("")), newArena()
		files["maps/a.tmx"] = &fstest.MapFile{Data: []byte(laidOut(layouts[int(choice)%len(layouts)],
			tmx(`width="2" height="1"`, shaped("", shape), layer("", 2, 1, 1|uint32(choice>>4)<<28), shape)))}
		if level, err := tiled.Load(a.World, files, "maps/a.tmx"); err == nil {
			a.play(1)
			a.Despawn(level.Root)
		}
		same(t, "entities left", a.Len(), 0)
	})
}
