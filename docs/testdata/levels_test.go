package page

import (
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

func TestEnteringALevelUnloadsTheLast(t *testing.T) {
	files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="2" height="2" tilewidth="8" tileheight="8">
<objectgroup><object name="start" type="flag" x="2" y="4" width="2" height="2"/></objectgroup></map>`)}}
	w := ecs.NewWorld()
	flags, err := ecs.NewPool(w, "flag", ecs.Prefab{ecs.Value(components.Position{})}, pools.Config{Max: 1})
	ok(t, err)
	hero := w.Spawn()
	ok(t, enter(w, hero, files, "a.tmx"))
	ok(t, enter(w, hero, files, "a.tmx"))
	equal(t, "flags", flags.Stats().Live, 1)
	equal(t, "the hero's place", *ecs.NewAccessor[components.Position](w).Get(hero), components.Position{X: 3, Y: 5})
	equal(t, "the camera's bounds", ecs.NewAccessor[components.CameraTarget](w).Get(hero).Bounds, components.Rect{MaxX: 16, MaxY: 16})
}

func TestALedgeIsAsLargeAsItsRectangleAndAMisspeltOneIsAnError(t *testing.T) {
	for class, known := range map[string]bool{"ledge": true, "legde": false} {
		files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="9" height="9" tilewidth="8" tileheight="8">
<objectgroup><object type="` + class + `" width="64" height="6"/></objectgroup></map>`)}}
		w := ecs.NewWorld()
		components.Register(w)
		ok(t, prefabs.Read(w, strings.NewReader(pageTOML)))
		level, err := tiled.Load(w, files, "a.tmx")
		ok(t, err)
		equal(t, class+" is known", arm(w, level, ecs.NewAccessor[components.Lifetime](w)) == nil, known)
		if known {
			equal(t, "its shape", *ecs.NewAccessor[components.Collider](w).Get(level.Objects[0].Entity), components.Collider{HalfWidth: 32, HalfHeight: 3, Layer: 1})
		}
	}
}

func TestOpenGroundIsTheMiddleOfEachCellOfAMapWithNoWalls(t *testing.T) {
	files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="2" height="1" tilewidth="8" tileheight="6"/>`)}}
	level, err := tiled.Load(ecs.NewWorld(), files, "a.tmx")
	ok(t, err)
	equal(t, "open ground", [2]components.Position(openGround(level)), [2]components.Position{{X: 4, Y: 3}, {X: 12, Y: 3}})
}

func TestAForeignMapHasItsWallsAndALadderIsFound(t *testing.T) {
	files := fstest.MapFS{"a.tmx": {Data: []byte(`<map width="2" height="1" tilewidth="8" tileheight="8">
<objectgroup name="Collision"><object width="8" height="8"/></objectgroup></map>`)}}
	w := ecs.NewWorld()
	level, err := loadForeign(w, files, "a.tmx")
	ok(t, err)
	equal(t, "blocked", [2]bool{level.Blocked(image.Pt(0, 0)), level.Blocked(image.Pt(1, 0))}, [2]bool{true, false})

	w.Spawn(ecs.Value(components.Position{}), ecs.Value(components.Legend{Tiles: []components.TileKind{{Class: "ladder"}}}),
		ecs.Value(components.TileLayer{Columns: 2, CellWidth: 8, CellHeight: 8, Cells: []components.Cell{2, 1}}))
	tiles := tiled.NewTiles(w)
	equal(t, "on a ladder", [2]bool{onLadder(tiles, components.Position{X: 4}), onLadder(tiles, components.Position{X: 12})}, [2]bool{false, true})
}
