package tiled

import (
	"image"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func (r *reader) newTileLayer(e *element, s style, grid layout, box image.Rectangle) (components.TileLayer, components.Vec) {
	l, corner := grid.layer(box)
	size := box.Size()
	l.Layer, l.Order = r.drawnIn(e), int32(len(r.layers))
	l.Tint, l.Hidden = s.look()
	if r.spend(e, &r.cellCount, size, maxCells, "cells in all its layers") {
		l.Cells = make([]components.Cell, size.X*size.Y)
	}
	return l, corner
}

func (r *reader) tileLayer(e *element, s style) ecs.Prefab {
	data := e.first("data")
	var chunks []*element
	var box image.Rectangle
	if data != nil {
		chunks, box = slices.Collect(data.all("chunk")), r.extent(data)
		if len(chunks) == 0 && !r.infinite {
			chunks, box = []*element{data}, r.box(e)
		}
	}
	l, corner := r.newTileLayer(e, s, r.layout, box)
	type kind struct {
		cell components.Cell
		tile *tile
	}
	kinds, kindBits := map[uint32]kind{}, r.kindBits()
	solids, legend := &solidCells{style: s, box: box}, components.Legend{Name: e.text("name")}
	var decoded int // chunks may overlap, so their cells are counted too
	for _, chunk := range chunks {
		part := box
		if chunk != data {
			part = r.box(chunk)
		}
		if !r.spend(chunk, &decoded, part.Size(), maxCells, "cells in a layer's chunks") {
			return nil
		}
		for i, gid := range r.gids(data, chunk, part.Dx()*part.Dy()) {
			if gid&idBits == 0 {
				continue
			}
			k, known := kinds[gid&kindBits]
			if !known {
				t := r.globalTile(chunk, r.tilesets, gid)
				if t == nil {
					return nil
				}
				k = kind{components.Cell(len(l.Tiles) + 1), t}
				r.describe(chunk, &legend, k.cell, t)
				kinds[gid&kindBits], l.Tiles = k, r.appendTile(l.Tiles, chunk, t, gid&kindBits > idBits)
			}
			at := part.Min.Sub(box.Min).Add(image.Pt(i%part.Dx(), i/part.Dx()))
			l.Cells[at.Y*l.Columns+at.X] = k.cell | r.layout.flipsOf(gid)
			r.putSolid(chunk, solids, at.Y*l.Columns+at.X, k.tile, gid)
		}
	}
	return ecs.Prefab{position(s.offset.Add(corner)), ecs.Value(l), ecs.Value(legend)}
}

// kindBits returns the bits of a global ID that choose a Tile. Where a picture may leave gaps
// in its box, a diagonal flip swaps those, and so needs a Tile with another offset.
func (r *reader) kindBits() uint32 {
	for _, set := range r.tilesets {
		if set.word("fillmode") == "preserve-aspect-fit" && !r.layout.hexagonal {
			return idBits | uint32(components.CellFlipDiagonal)
		}
	}
	return idBits
}

// appendTile appends t, and after it the frames of its animation, which take its size.
func (r *reader) appendTile(tiles []components.Tile, at *element, t *tile, diagonal bool) []components.Tile {
	frames, box := r.frames(t), r.boxOf(t)
	head := r.inBox(at, t, box, diagonal)
	head.Count = uint16(len(frames))
	tiles = append(tiles, head)
	for _, f := range frames {
		step := r.inBox(at, f.tile, box, diagonal)
		step.Seconds = float32(f.milliseconds) / 1000
		tiles = append(tiles, step)
	}
	return tiles
}

// boxOf returns the size that t is fitted to in a tile layer.
func (r *reader) boxOf(t *tile) image.Point {
	if r.choice(t.set.element, "tilerendersize", "tile", "grid") == "grid" {
		return r.cell
	}
	return t.region.Size()
}

// inBox returns t as a tile layer draws it at a size.
func (r *reader) inBox(at *element, t *tile, box image.Point, diagonal bool) components.Tile {
	size, offset := t.region.Size(), t.set.offset
	if size != box {
		fitted, gap := t.fit(vec(box))
		if diagonal {
			gap.X, gap.Y = gap.Y, gap.X
		}
		offset = times(offset, components.Vec{X: fitted.X / float32(size.X), Y: fitted.Y / float32(size.Y)}).Add(components.Vec{X: gap.X, Y: -gap.Y})
		size = image.Pt(max(1, int(fitted.X+0.5)), max(1, int(fitted.Y+0.5)))
	}
	return components.Tile{Image: r.picture(at, size, t), OffsetX: offset.X, OffsetY: offset.Y}
}

func (r *reader) imageLayer(e *element, s style) ecs.Prefab {
	at := s.offset.Add(components.Vec{X: r.number(e, "x", 0), Y: r.number(e, "y", 0)}) // the offset of old maps
	source := e.first("image")
	if source == nil || source.text("source") == "" && source.first("data") == nil {
		return ecs.Prefab{position(at)}
	}
	var t tile
	t.name, t.sheet = r.image(source)
	if t.region = t.sheet.Bounds(); t.region.Empty() {
		r.failf(source, "the image has no pixels; choose another")
		return nil
	}
	size := t.region.Size()
	picture := r.picture(e, size, &t)
	if across, down := r.repeats(e); across || down {
		l, _ := r.newTileLayer(e, s, layout{size: vec(size)}, image.Rect(0, 0, 1, 1))
		l.Cells, l.Tiles = []components.Cell{1}, []components.Tile{{Image: picture}}
		return ecs.Prefab{position(at), ecs.Value(l)}
	}
	sprite := components.Sprite{Image: picture, Layer: r.drawnIn(e)}
	sprite.Tint, sprite.Hidden = s.look()
	r.depth++
	return ecs.Prefab{position(at.Add(vec(size).Scale(0.5))), ecs.Value(sprite)}
}

func position(at components.Vec) ecs.ComponentValue { return ecs.Value(components.Position(at)) }
