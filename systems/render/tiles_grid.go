package render

import "github.com/respawn-ecs/respawn/components"

// grid sees a tile layer of any layout as level lines of evenly spaced cells,
// which is the order of drawing. Its places agree with the layer's CellCentre.
type grid struct {
	*components.TileLayer
	rows        int
	repeat      repeats
	height      float64 // of a cell
	step, pitch float64 // from a line to the next, and from a cell to the next in its line
}

// gridLine is a line of a grid, whose cells are numbered from left to right.
type gridLine struct {
	left, bottom float64 // of cell 0, from the layer's corner
	column, row  int     // of cell 0
	right, down  int     // what each cell adds to those
	cells        span    // those that there are
}

func gridOf(l *components.TileLayer, repeat repeats) grid {
	width, height, side := float64(l.CellWidth), float64(l.CellHeight), 0.0
	if l.Side > 0 {
		side = float64(l.Side)
	}
	g := grid{TileLayer: l, rows: (len(l.Cells)-1)/l.Columns + 1, repeat: repeat, height: height, step: height, pitch: width}
	switch l.Layout {
	case components.Isometric:
		g.step = height / 2
	case components.StaggerOddRows, components.StaggerEvenRows:
		g.step = (height + min(side, height)) / 2
	case components.StaggerOddColumns, components.StaggerEvenColumns:
		g.step, g.pitch = height/2, width+min(side, width)
	default:
	}
	return g
}

func (g *grid) staggered() bool {
	return g.Layout >= components.StaggerOddRows && g.Layout <= components.StaggerEvenColumns
}

// extent returns the columns and rows that there are.
func (g *grid) extent() (columns, rows span) {
	return spanOf(min(g.Columns, len(g.Cells)), g.repeat.x), spanOf(g.rows, g.repeat.y)
}

// lines returns the lines that there are.
func (g *grid) lines() span {
	switch columns, rows := g.extent(); g.Layout {
	case components.Isometric:
		return span{columns.first + rows.first, columns.end + rows.end - 1}
	case components.StaggerOddColumns, components.StaggerEvenColumns:
		return span{2 * rows.first, 2 * rows.end}
	default:
		return rows
	}
}

// longestLine returns at least as many cells as any line has.
func (g *grid) longestLine() int {
	columns, rows := g.extent()
	if g.Layout == components.Isometric {
		return min(columns.count(), rows.count())
	}
	return columns.count()
}

func (g *grid) line(n int) gridLine {
	columns, rows := g.extent()
	line := gridLine{bottom: float64(n)*g.step + g.height, row: n, right: 1, cells: columns}
	shifted := n & 1
	if g.Layout == components.StaggerEvenRows || g.Layout == components.StaggerEvenColumns {
		shifted ^= 1
	}
	switch g.Layout {
	case components.Isometric:
		line.left, line.down = float64(g.rows-1-n)*g.pitch/2, -1
		line.cells = columns.within(span{n - rows.end + 1, n - rows.first + 1})
	case components.StaggerOddRows, components.StaggerEvenRows:
		line.left = float64(shifted) * g.pitch / 2
	case components.StaggerOddColumns, components.StaggerEvenColumns: // a row is two lines
		line.left, line.column, line.row, line.right = float64(shifted)*g.pitch/2, shifted, n>>1, 2
		line.cells = span{columns.first / 2, (columns.end - shifted + 1) / 2}
	default:
	}
	return line
}

// wrap returns n modulo count, which is never negative.
func wrap(n, count int) int {
	if n %= count; n < 0 {
		return n + count
	}
	return n
}
