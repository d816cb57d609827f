package tiled

import (
	"image"
	"strings"

	"github.com/respawn-ecs/respawn/components"
)

// layout is where a map's cells lie in the world.
type layout struct {
	kind      components.Layout
	size      components.Vec // of the box around a cell
	side      float32
	hexagonal bool // which changes the meaning of a cell's flips
	order     string
	height    int // the map's, in cells, which sets how far right an isometric one starts
}

// readLayout comes after r.cell is set.
func (r *reader) readLayout(m *element) layout {
	l := layout{size: vec(r.cell)}
	switch orientation := r.choice(m, "orientation", "orthogonal", "isometric", "staggered", "hexagonal"); orientation {
	case "orthogonal": // the others have one order in Tiled, whatever the map says
		l.order = r.choice(m, "renderorder", "right-down", "right-up", "left-down", "left-up")
	case "isometric":
		l.kind, l.height = components.Isometric, r.whole(m, "height", 0)
	case "staggered", "hexagonal":
		var side image.Point
		if l.hexagonal = orientation == "hexagonal"; l.hexagonal {
			side.Y = r.whole(m, "hexsidelength", 0)
		}
		l.kind, l.side = components.StaggerOddRows, float32(side.Y)
		if r.choice(m, "staggeraxis", "y", "x") == "x" {
			l.kind, side = components.StaggerOddColumns, image.Pt(side.Y, 0)
		}
		if r.choice(m, "staggerindex", "odd", "even") == "even" {
			l.kind++
		}
		// Tiled gives up a pixel to keep the corners on whole ones.
		l.size = vec(r.cell.Sub(side).Div(2).Mul(2).Add(side))
		if side.X > r.cell.X || side.Y > r.cell.Y || l.size.X == 0 || l.size.Y == 0 {
			r.failf(m, "tiles of %d by %d are too small for this orientation, with sides of %v; make them larger", r.cell.X, r.cell.Y, l.side)
		}
	}
	return l
}

// layer returns a tile layer, without its Cells, for a box of the map's cells, and its corner.
func (l layout) layer(box image.Rectangle) (components.TileLayer, components.Vec) {
	tiles := components.TileLayer{Columns: box.Dx(), CellWidth: l.size.X, CellHeight: l.size.Y, Layout: l.kind, Side: l.side}
	tiles.RightToLeft, tiles.BottomUp = strings.HasPrefix(l.order, "left"), strings.HasSuffix(l.order, "up")
	first := box.Min.Y
	if l.kind >= components.StaggerOddColumns {
		first = box.Min.X
	}
	if l.kind >= components.StaggerOddRows && first&1 != 0 {
		tiles.Layout ^= 1 // what is odd in the map is even in the layer
	}
	b := l.bounds(box)
	return tiles, components.Vec{X: b.MinX, Y: b.MinY}
}

// flipsOf returns the flips and turns of a cell that has a global ID.
func (l layout) flipsOf(gid uint32) components.Cell {
	if !l.hexagonal {
		return components.Cell(gid & flips)
	}
	cell := components.Cell(gid &^ idBits)
	if cell&components.CellFlipDiagonal != 0 {
		cell ^= components.CellFlipDiagonal | components.CellTurn60
	}
	return cell
}

// bounds returns the rectangle around a box of the map's cells.
func (l layout) bounds(box image.Rectangle) components.Rect {
	from, to, step, half := box.Min, box.Max, l.size, l.size.Scale(0.5)
	var extra components.Vec
	switch l.kind {
	case components.Orthogonal:
	case components.Isometric:
		from, to = image.Pt(from.X-to.Y+l.height, from.X+from.Y), image.Pt(to.X-from.Y+l.height, to.X+to.Y)
		step = half
	case components.StaggerOddRows, components.StaggerEvenRows:
		step.Y = float32((step.Y + l.side) / 2)
		extra = components.Vec{X: half.X, Y: l.size.Y - step.Y}
	default:
		step.X = float32((step.X + l.side) / 2)
		extra = components.Vec{X: l.size.X - step.X, Y: half.Y}
	}
	low, high := times(vec(from), step), times(vec(to), step).Add(extra)
	return components.Rect{MinX: low.X, MinY: low.Y, MaxX: high.X, MaxY: high.Y}
}

// project returns where in the world an object's X and Y are. On an isometric
// map they run along the cells' sides, each of which counts as a cell's height.
func (l layout) project(p components.Vec) components.Vec {
	if l.kind != components.Isometric {
		return p
	}
	return l.slant(p).Add(components.Vec{X: l.size.X}.Scale(float32(l.height) / 2))
}

// slant is like project for a distance, such as from an object to one of its points.
func (l layout) slant(v components.Vec) components.Vec {
	if l.kind != components.Isometric {
		return v
	}
	return components.Vec{X: float32((v.X-v.Y)*l.size.X) / l.size.Y, Y: v.X + v.Y}.Scale(0.5)
}
