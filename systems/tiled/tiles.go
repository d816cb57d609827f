package tiled

import (
	"cmp"
	"iter"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Tiles finds the tiles at a point, such as a ladder or lava. It reads only the
// world, so it needs no [Level], and is right after a rollback or the load of a save.
type Tiles struct {
	layers *ecs.Query3[components.Position, components.TileLayer, components.Legend]
}

// PlacedTile is a tile in a cell of a layer.
type PlacedTile struct {
	_     struct{}
	Class string
	// Properties belongs to the world, so do not change it.
	Properties Properties
	// Layer is the name of its layer. Entity has that layer's TileLayer, and Cell is an index in its Cells.
	Layer  string
	Entity ecs.Entity
	Cell   int
	// Centre is the middle of the cell.
	Centre components.Position
}

// NewTiles may be called before any level is loaded.
func NewTiles(w *ecs.World) *Tiles {
	return &Tiles{ecs.NewQuery3[components.Position, components.TileLayer, components.Legend](w)}
}

// At gives the tile of each enabled layer, hidden or not, whose cell holds p, from the top one down.
// A loop over it allocates nothing, and may change the world.
func (t *Tiles) At(p components.Position) iter.Seq[PlacedTile] {
	return func(yield func(PlacedTile) bool) {
		tile, last, found := t.under(p, nil)
		for found && yield(tile) {
			tile, last, found = t.under(p, &last)
		}
	}
}

// Find returns the top tile of a class at p, or false if there is none.
func (t *Tiles) Find(p components.Position, class string) (PlacedTile, bool) {
	for tile := range t.At(p) {
		if tile.Class == class {
			return tile, true
		}
	}
	return PlacedTile{}, false
}

// height is a layer's place in the order of drawing.
type height struct {
	layer int8
	order int32
	index int
}

func (h height) below(o height) bool {
	return cmp.Or(cmp.Compare(h.layer, o.layer), cmp.Compare(h.order, o.order), cmp.Compare(h.index, o.index)) < 0
}

// under returns the top tile at p, of those that are below a height if there is one.
func (t *Tiles) under(p components.Position, last *height) (tile PlacedTile, top height, found bool) {
	for e, row := range t.layers.All() {
		corner, l, legend := row.Get()
		h := height{l.Layer, l.Order, e.Index()}
		if last != nil && !h.below(*last) || found && h.below(top) {
			continue
		}
		cell, inside := l.CellAt(*corner, p)
		const number = components.CellTurn60 - 1 // the bits under the flips and turns
		if !inside || l.Cells[cell]&number == 0 {
			continue
		}
		tile, top, found = PlacedTile{Layer: legend.Name, Entity: e, Cell: cell, Centre: l.CellCentre(*corner, cell)}, h, true
		if i := int(l.Cells[cell]&number) - 1; i < len(legend.Tiles) {
			tile.Class, tile.Properties = legend.Tiles[i].Class, legend.Tiles[i].Properties
		}
	}
	return tile, top, found
}

// describe notes what t is, if the map says, for a cell of a layer.
func (r *reader) describe(at *element, legend *components.Legend, cell components.Cell, t *tile) {
	if t.class == "" && len(t.properties) == 0 {
		return
	}
	for len(legend.Tiles) < int(cell) {
		legend.Tiles = append(legend.Tiles, components.TileKind{})
	}
	legend.Tiles[cell-1] = components.TileKind{Class: t.class, Properties: r.properties(&element{file: at.file}, t.properties)}
}
