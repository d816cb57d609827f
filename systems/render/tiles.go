package render

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const cellFlips = components.CellFlipX | components.CellFlipY | components.CellFlipDiagonal

// tiles draws the tile layers.
type tiles struct {
	world  *ecs.World
	query  *ecs.Query2[components.Position, components.TileLayer]
	step   float64     // the schedule's, in seconds
	layers []tileLayer // during a Draw, in the order of drawing
	sets   []tileSet   // one for each place in layers
}

type tileLayer struct {
	*components.TileLayer
	entity ecs.Entity
}

// tileSet is what has been worked out from a layer's Tiles. It lasts while they stay the same.
type tileSet struct {
	atlas    *Atlas
	tiles    []components.Tile
	frames   []*frame // nil for a tile that cannot be drawn
	trims    []*trim  // nil for a tile that is whole
	shown    []int    // the tile that stands for each one now
	animated []int
	// How far any picture reaches from the bottom left corner of its cell.
	minX, minY, maxX, maxY float64
}

func newTiles(w *ecs.World) tiles {
	return tiles{world: w, query: ecs.NewQuery2[components.Position, components.TileLayer](w)}
}

// gather returns the layers to draw, in order.
func (t *tiles) gather() []tileLayer {
	t.layers = t.layers[:0]
	for e, row := range t.query.All() {
		if _, l := row.Get(); !l.Hidden && tintOf(l).A > 0 && l.Columns > 0 && l.CellWidth > 0 && l.CellHeight > 0 && finite(l.CellWidth, l.CellHeight) {
			t.layers = append(t.layers, tileLayer{l, e})
		}
	}
	slices.SortFunc(t.layers, func(a, b tileLayer) int {
		return cmp.Or(cmp.Compare(a.Layer, b.Layer), cmp.Compare(a.Order, b.Order), cmp.Compare(a.entity.Index(), b.entity.Index()))
	})
	return t.layers
}

// tintOf takes a copy, since drawing must not change the world.
func tintOf(l *components.TileLayer) color.NRGBA {
	filled := *l
	filled.FillDefaults()
	return filled.Tint
}

func finite(x, y float32) bool { return x*0 == y*0 }

// paint draws what is on screen of layer i, whose top left corner is at.
func (t *tiles) paint(c *Canvas, i int, at components.Position, view components.Camera) {
	if !finite(at.X, at.Y) || !finite(view.X, view.Y) || !finite(view.Zoom, 0) || view.Zoom == 0 {
		return
	}
	t.sets = reaching(t.sets, i)
	l, set := t.layers[i], &t.sets[i]
	set.read(c.atlas, l.Tiles)
	set.animate(float64(t.world.Tick()) * t.step)

	// In float64, neighbours work out the same edge however far they are from the origin.
	width, height := c.Size()
	x, y, zoom := float64(at.X)-float64(view.X), float64(at.Y)-float64(view.Y), float64(view.Zoom)
	cellWidth, cellHeight, tint := float64(l.CellWidth), float64(l.CellHeight), tintOf(l.TileLayer)
	firstColumn, endColumn := cellsInView(x+set.minX, x+set.maxX, cellWidth, float64(width)/zoom, min(l.Columns, len(l.Cells)))
	firstRow, endRow := cellsInView(y+cellHeight+set.minY, y+cellHeight+set.maxY, cellHeight, float64(height)/zoom, (len(l.Cells)-1)/l.Columns+1)
	for row := firstRow; row < endRow; row++ {
		cells := l.Cells[row*l.Columns:]
		for column := firstColumn; column < min(endColumn, len(cells)); column++ {
			cell := cells[column]
			n := int(cell&^cellFlips) - 1
			if n < 0 || n >= len(set.shown) || set.frames[set.shown[n]] == nil {
				continue
			}
			tile, f := &set.tiles[set.shown[n]], set.frames[set.shown[n]]
			across, up := float64(f.width), float64(f.height)
			if cell&components.CellFlipDiagonal != 0 {
				across, up = up, across
			}
			left, bottom := float64(column)*cellWidth+float64(tile.OffsetX), float64(row+1)*cellHeight+float64(tile.OffsetY)
			top, right := bottom-up, left+across
			if cut := set.trims[set.shown[n]]; cut != nil {
				dx, dy := cut.flipped(cell)
				left, top, right, bottom = left+dx, top-dy, right+dx, bottom-dy
			}
			if c.quads >= c.room {
				c.makeRoom()
			}
			c.box(f, float32((x+left)*zoom), float32((y+top)*zoom), float32((x+right)*zoom), float32((y+bottom)*zoom), tint, cell)
		}
	}
}

// flipped returns what the left and the bottom have lost, once a cell has flipped the frame.
func (t *trim) flipped(cell components.Cell) (float64, float64) {
	left, top, right, bottom := t.left, t.top, t.right, t.bottom
	if cell&components.CellFlipDiagonal != 0 {
		left, top, right, bottom = top, left, bottom, right
	}
	if cell&components.CellFlipX != 0 {
		left = right
	}
	if cell&components.CellFlipY != 0 {
		bottom = top
	}
	return float64(left), float64(bottom)
}

// cellsInView returns the range of count cells that can reach a view from 0 to
// length, along one axis, if the pictures of the first lie between low and high.
func cellsInView(low, high, cell, length float64, count int) (first, end int) {
	clamp := func(n float64) int { return int(min(max(n, 0), float64(count))) }
	return clamp(math.Floor((min(length, 0)-high)/cell) + 1), clamp(math.Ceil((max(length, 0) - low) / cell))
}

func (s *tileSet) read(atlas *Atlas, tiles []components.Tile) {
	if s.atlas == atlas && slices.Equal(s.tiles, tiles) {
		return
	}
	*s = tileSet{atlas: atlas, tiles: append(s.tiles[:0], tiles...), frames: s.frames[:0], trims: s.trims[:0], shown: s.shown[:0], animated: s.animated[:0]}
	for i, tile := range tiles {
		var f *frame
		var cut *trim
		if finite(tile.OffsetX, tile.OffsetY) {
			strip := atlas.strip(tile.Image)
			n := strip.pick(tile.Frame)
			whole := &atlas.trims[n]
			if f = &atlas.frames[n]; strip.shifted {
				cut = whole
			}
			x, y, side := float64(tile.OffsetX), float64(tile.OffsetY), float64(max(whole.width, whole.height)) // a flip may swap them
			s.minX, s.minY, s.maxX, s.maxY = min(s.minX, x), min(s.minY, y-side), max(s.maxX, x+side), max(s.maxY, y)
		}
		s.frames, s.trims, s.shown = append(s.frames, f), append(s.trims, cut), append(s.shown, i)
		if tile.Count > 0 && i+1 < len(tiles) {
			s.animated = append(s.animated, i)
		}
	}
}

// animate sets shown for a time in seconds. An animation that takes no time stays on its first tile.
func (s *tileSet) animate(time float64) {
	for _, i := range s.animated {
		steps, length := s.tiles[i+1:min(i+1+int(s.tiles[i].Count), len(s.tiles))], 0.0
		for j := range steps {
			length += microseconds(steps[j].Seconds)
		}
		// The slack is for a step such as a sixtieth of a second, which a Duration rounds down.
		left := math.Mod(math.Round(time*(1e6+0.1)), length)
		s.shown[i] = i + 1
		for j := range steps {
			if left -= microseconds(steps[j].Seconds); left < 0 {
				s.shown[i] += j
				break
			}
		}
	}
}

// microseconds returns a whole number, so that sums are exact.
func microseconds(seconds float32) float64 {
	if !(seconds > 0) {
		return 0
	}
	return math.Round(float64(seconds) * 1e6)
}
