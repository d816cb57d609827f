package tiled_test

import (
	"bytes"
	"fmt"
	"image"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/systems/tiled"
)

// cave has a crate over a floor in the cell 1,1, and nothing in 0,0.
var cave = small(layer(`name="floor"`, 3, 0, 7, 2, 1, 1, 1), layer(`name="things" visible="0"`, 3, 0, 0, 7, 0, 25|flipX|flipDiagonal, 0),
	`<imagelayer repeatx="1" repeaty="1"><image source="../art/wide.png"/></imagelayer>`)

func tilesAt(tiles *tiled.Tiles, p point) (found []string) {
	for tile := range tiles.At(p) {
		found = append(found, fmt.Sprintf("%s %d %s %s", tile.Layer, tile.Cell, tile.Class, tile.Properties.Text("loot")))
	}
	return found
}

var crateOnFloor = []string{"things 4 Crate gold", "floor 4  "}

func TestTheTilesAtAPointComeFromTheTopDown(t *testing.T) {
	for _, orientation := range layouts {
		w := ecs.NewWorld()
		tiles := tiled.NewTiles(w)
		level := load(t, w, laidOut(orientation, cave))
		centre := level.CellCentre(image.Pt(1, 1))
		p := point{X: centre.X + 1, Y: centre.Y - 2}
		same(t, orientation, tilesAt(tiles, p), crateOnFloor)
		for class, layer := range map[string]string{"Crate": "things", "": "floor", "ladder": ""} {
			tile, found := tiles.Find(p, class)
			same(t, "one of the class "+class+" is found", found, layer != "")
			same(t, "its layer", tile.Layer, layer)
		}
		same(t, "an empty cell", tilesAt(tiles, level.CellCentre(image.Point{})), nil)
		same(t, "outside", tilesAt(tiles, point{X: -1}), nil)
		for tile := range tiles.At(p) {
			same(t, "centre", tile.Centre, centre)
			get[components.TileLayer](w, tile.Entity).Cells[tile.Cell] = 0
			break
		}
		same(t, "with the top one erased", tilesAt(tiles, p), crateOnFloor[1:])
		w.SetTreeEnabled(level.Root, false)
		same(t, "switched off", tilesAt(tiles, p), nil)
	}
}

func TestTilesAreFoundAfterARollbackAndInAFreshWorld(t *testing.T) {
	w, fresh, p := ecs.NewWorld(), ecs.NewWorld(ecs.WithHierarchy()), point{X: 12, Y: 12}
	tiles, level := tiled.NewTiles(w), load(t, w, cave)
	var snapshot ecs.Snapshot
	var save bytes.Buffer
	must(0, w.Snapshot(&snapshot))
	must(0, w.Save(&save))
	w.Despawn(level.Root)
	load(t, w, small(layer(`name="other"`, 3, 2, 2, 2, 2, 2, 2)))
	must(0, w.Restore(&snapshot))
	same(t, "restored", tilesAt(tiles, p), crateOnFloor)

	components.Register(fresh)
	must(0, fresh.Load(&save))
	same(t, "loaded", tilesAt(tiled.NewTiles(fresh), p), crateOnFloor)
}

func TestAskingForTilesAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the checks of respawn_debug allocate")
	}
	w := ecs.NewWorld()
	tiles, level := tiled.NewTiles(w), load(t, w, laidOut(layouts[4], cave))
	var snapshot ecs.Snapshot
	var hp float64
	ask := func() {
		hp = 0
		cell, _ := level.CellAt(level.CellCentre(image.Pt(1, 1)))
		for tile := range tiles.At(level.CellCentre(cell)) {
			if !tile.Properties.Bool("isLadder") && !level.Blocked(cell) {
				hp += tile.Properties.Number("HP", 10)
			}
		}
		must(0, w.Snapshot(&snapshot))
		must(0, w.Restore(&snapshot))
	}
	ask()
	same(t, "allocations", ecstest.Allocs(ask), 0)
	same(t, "the sum", hp, 13)
}
