package render

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/playtime"
)

const (
	cellFlips = components.CellFlipX | components.CellFlipY | components.CellFlipDiagonal
	cellTurns = components.CellTurn60 | components.CellTurn120
)

// tiles draws the tile layers.
type tiles struct {
	world  *ecs.World
	query  *ecs.Query2[components.Position, components.TileLayer]
	clock  *playtime.Clock
	step   float64     // the schedule's, in seconds
	layers []tileLayer // during a Draw, in the order of drawing
	sets   []tileSet   // one for each place in layers
}

type tileLayer struct {
	*components.TileLayer
	entity ecs.Entity
}

func newTiles(w *ecs.World) tiles {
	return tiles{world: w, clock: ecs.Resource[playtime.Clock](w), query: ecs.NewQuery2[components.Position, components.TileLayer](w)}
}

// gather returns the layers to draw, in order.
func (t *tiles) gather() []tileLayer {
	t.layers = t.layers[:0]
	for e, row := range t.query.All() {
		if _, l := row.Get(); !l.Hidden && tintOf(l).A > 0 && l.Columns > 0 && len(l.Cells) > 0 && l.CellWidth > 0 && l.CellHeight > 0 && finite(l.CellWidth, l.CellHeight) {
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
func (t *tiles) paint(c *Canvas, i int, at components.Position, view components.Camera, repeat repeats) {
	if !finite(at.X, at.Y) || !finite(view.X, view.Y) || !finite(view.Zoom, 0) || view.Zoom == 0 {
		return
	}
	t.sets = reaching(t.sets, i)
	l, set := t.layers[i].TileLayer, &t.sets[i]
	set.read(c.atlas, l.Tiles)
	set.animate(t.clock.Since(t.world, components.Moment{}, t.step), t.clock.Since(t.world, l.Start, t.step))

	// In float64, neighbours work out the same edge however far they are from the origin.
	p := tilePainter{
		canvas: c, set: set, tint: premultiplied(tintOf(l)), index: ^cellFlips,
		x: float64(at.X) - float64(view.X), y: float64(at.Y) - float64(view.Y), zoom: float64(view.Zoom),
	}
	if p.crisp = view.Zoom > 0 && whole(view.Zoom); p.crisp {
		p.x, p.y = (pixelOf(at.X, view.Zoom)-pixelOf(view.X, view.Zoom))/p.zoom, (pixelOf(at.Y, view.Zoom)-pixelOf(view.Y, view.Zoom))/p.zoom
	}
	g, swing := gridOf(l, repeat), 0.0
	if g.staggered() {
		p.index, swing = p.index&^cellTurns, set.swing
	}
	width, height := c.Size()
	across := reach{p.x + set.minX - swing, p.x + set.maxX + swing, float64(width) / p.zoom}
	down := reach{p.y + g.height + set.minY - swing, p.y + g.height + set.maxY + swing, float64(height) / p.zoom}
	lines := down.steps(g.step).within(g.lines())
	if repeat != (repeats{}) && tooMany(lines.count(), min(across.steps(g.pitch).count(), g.longestLine())) {
		g.repeat = repeats{}
		lines = lines.within(g.lines())
	}
	for n := range lines.count() {
		p.line(&g, g.line(lines.nth(n, l.BottomUp)), across)
	}
}

// tilePainter draws the cells of a layer.
type tilePainter struct {
	canvas     *Canvas
	set        *tileSet
	x, y, zoom float64 // the layer's corner, from the camera's
	tint       rgba
	crisp      bool            // the zoom is whole, so tiles go on whole pixels
	index      components.Cell // the bits of a cell that choose its tile
}

func (p *tilePainter) line(g *grid, line gridLine, across reach) {
	across.low, across.high = across.low+line.left, across.high+line.left
	seen := across.steps(g.pitch).within(line.cells)
	c, set, cells, wraps := p.canvas, p.set, g.Cells, g.repeat != repeats{}
	first, stride := line.row*g.Columns+line.column, line.down*g.Columns+line.right
	// Most tiles are a whole way from the layer's corner, and need no rounding of their own.
	ragged := p.crisp && (set.ragged || !whole(float32(g.pitch)) || line.left != math.Floor(line.left) || line.bottom != math.Floor(line.bottom))
	for k := range seen.count() {
		j := seen.nth(k, g.RightToLeft)
		at := first + j*stride
		if wraps {
			at = wrap(line.row+j*line.down, g.rows)*g.Columns + wrap(line.column+j*line.right, g.Columns)
		}
		if uint(at) >= uint(len(cells)) { // the last row may be short
			continue
		}
		cell := cells[at]
		n := int(cell&p.index) - 1
		if n < 0 || n >= len(set.shown) {
			continue
		}
		n = set.shown[n]
		tile, f := &set.tiles[n], set.frames[n]
		if f == nil {
			continue
		}
		width, height := float64(f.width), float64(f.height)
		if cell&components.CellFlipDiagonal != 0 {
			width, height = height, width
		}
		left, bottom := line.left+float64(j)*g.pitch+float64(tile.OffsetX), line.bottom+float64(tile.OffsetY)
		if ragged {
			left, bottom = nearest(left*p.zoom)/p.zoom, nearest(bottom*p.zoom)/p.zoom
		}
		var lost margins
		if cut := set.trims[n]; cut != nil {
			lost = cut.flipped(cell)
			left, bottom = left+lost.left, bottom-lost.bottom
		}
		top, right := bottom-height, left+width
		if c.quads >= c.room || f.page != c.page {
			c.makeRoom(f.page)
		}
		c.box(f, float32((p.x+left)*p.zoom), float32((p.y+top)*p.zoom), float32((p.x+right)*p.zoom), float32((p.y+bottom)*p.zoom), &p.tint, cell)
		if cell&cellTurns != 0 {
			p.turn(cell, (left-lost.left+right+lost.right)/2, (top-lost.top+bottom+lost.bottom)/2)
		}
	}
}

// turn turns the last quad about a point of the layer.
func (p *tilePainter) turn(cell components.Cell, x, y float64) {
	const root = 0.8660254037844386 // of three quarters
	by := [...]struct{ sin, cos float64 }{{0, 1}, {root, 0.5}, {root, -0.5}, {0, -1}}[cell&cellTurns/components.CellTurn60]
	x, y = (p.x+x)*p.zoom, (p.y+y)*p.zoom
	q := p.canvas.lastQuad()
	for i := range q {
		dx, dy := float64(q[i].DstX)-x, float64(q[i].DstY)-y
		q[i].DstX, q[i].DstY = float32(x+dx*by.cos-dy*by.sin), float32(y+dx*by.sin+dy*by.cos)
	}
}

type margins struct{ left, top, right, bottom float64 }

// flipped returns what each side has lost, once a cell has flipped the frame.
func (t *trim) flipped(cell components.Cell) margins {
	m := margins{float64(t.left), float64(t.top), float64(t.right), float64(t.bottom)}
	if cell&components.CellFlipDiagonal != 0 {
		m = margins{m.top, m.left, m.bottom, m.right}
	}
	if cell&components.CellFlipX != 0 {
		m.left, m.right = m.right, m.left
	}
	if cell&components.CellFlipY != 0 {
		m.top, m.bottom = m.bottom, m.top
	}
	return m
}
