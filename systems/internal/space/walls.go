package space

import "math"

// Walls is a grid whose filled cells act as one shape.
type Walls struct {
	// At is its top left corner, and Cell the size of a cell.
	At, Cell Vec
	Columns  int
	// Filled goes row by row. The last row may be short.
	Filled []bool

	shapeOf  []uint16
	shapes   []Cell
	overhang Vec // the most that a hull reaches out of its cell
	noOneWay bool
}

// Valid reports whether it has cells, of a positive and finite size.
func (w *Walls) Valid() bool {
	return w.Columns > 0 && len(w.Filled) > 0 && w.Cell.X > 0 && w.Cell.Y > 0 && w.At.Add(w.Cell).Finite()
}

// spot is a column and a row.
type spot [2]int

func (v Vec) axis(i int) float64 {
	if i == 0 {
		return v.X
	}
	return v.Y
}

func (w *Walls) size() spot {
	return spot{min(w.Columns, len(w.Filled)), (len(w.Filled)-1)/w.Columns + 1}
}

func (w *Walls) bounds() Box { return Box{w.At, w.corner(w.size())} }

func (w *Walls) corner(s spot) Vec {
	return w.At.Add(Vec{float64(float64(s[0]) * w.Cell.X), float64(float64(s[1]) * w.Cell.Y)})
}

func (w *Walls) shape(s spot) Shape {
	half := w.Cell.Scale(0.5)
	return Shape{At: w.corner(s).Add(half), Half: half}
}

func (w *Walls) filled(s spot) bool {
	i := int64(s[1])*int64(min(w.Columns, len(w.Filled))) + int64(s[0]) // Columns alone could overflow it
	return s[0] >= 0 && s[0] < w.Columns && s[1] >= 0 && i < int64(len(w.Filled)) && w.Filled[i]
}

// cellSlack is a share of a cell. It allows for rounding, and for a cell that only touches.
const cellSlack = 0x1p-24

// cells returns the first and last cell along an axis that touch the stretch from
// low to high. There is none if first is above last.
func (w *Walls) cells(axis int, low, high float64) (first, last int) {
	n, at, size := float64(w.size()[axis]), w.At.axis(axis), w.Cell.axis(axis)
	from, to := math.Floor((low-at)/size-cellSlack), math.Floor((high-at)/size+cellSlack)
	if !(from < n && to >= 0) {
		return 1, 0
	}
	return int(greater(from, 0)), int(lesser(to, n-1))
}

// eachFilled visits the filled cells that could reach into an area.
func (w *Walls) eachFilled(area Box, visit func(spot) (more bool)) {
	area = area.Grown(w.overhang)
	left, right := w.cells(0, area.Min.X, area.Max.X)
	top, bottom := w.cells(1, area.Min.Y, area.Max.Y)
	for y := top; y <= bottom && left <= right; y++ {
		row := w.Filled[y*w.Columns:]
		for x := left; x <= right && x < len(row); x++ {
			if row[x] && !visit(spot{x, y}) {
				return
			}
		}
	}
}

// AnyIn reports whether a filled cell could reach into an area. It is eachFilled written
// flat, since nearly every body asks it in every tick.
func (w *Walls) AnyIn(area Box) bool {
	area = area.Grown(w.overhang)
	columns := float64(min(w.Columns, len(w.Filled)))
	left, right := (area.Min.X-w.At.X)/w.Cell.X-cellSlack, (area.Max.X-w.At.X)/w.Cell.X+cellSlack
	top, bottom := (area.Min.Y-w.At.Y)/w.Cell.Y-cellSlack, (area.Max.Y-w.At.Y)/w.Cell.Y+cellSlack
	if !(left < columns && right >= 0 && top < float64(len(w.Filled)) && bottom >= 0) {
		return false
	}
	first, last := int64(greater(left, 0)), int64(lesser(right, columns-1))
	step, cells := int64(columns), int64(len(w.Filled))
	row, end := step*int64(greater(top, 0)), step*int64(lesser(bottom, float64(cells)))
	if uint64(last-first) <= 1 && uint64(end-row) <= uint64(step) && end+last < cells { // the loops would often be mispredicted
		return Bit(w.Filled[row+first])|Bit(w.Filled[row+last])|Bit(w.Filled[end+first])|Bit(w.Filled[end+last]) != 0
	}
	for end = min(end, cells-1); row <= end; row += step {
		for i := row + first; i <= min(row+last, cells-1); i++ {
			if w.Filled[i] {
				return true
			}
		}
	}
	return false
}

// EachSurface visits the pieces of the surface that are within a distance of s, or
// that it overlaps, as Shape.Separation gives them. It reports whether s overlaps a
// cell by more than that distance, which it may do with no surface near. A one-way cell
// counts only where s is on top of it.
func (w *Walls) EachSurface(s Shape, within float64, visit func(normal Vec, gap float64)) (sunk bool) {
	w.eachPiece(s.Bounds().Grown(Vec{within, within}), func(at spot, piece Shape, oneWay bool) {
		normal, gap := s.Separation(piece)
		if oneWay && (!FromAbove(normal) || gap < -2*within) {
			return
		}
		if sunk = sunk || gap < -within && !oneWay; gap <= within && !w.covered(at, piece, normal) && !s.MeetsAtCorner(piece, within) {
			visit(normal, gap)
		}
	})
	return sunk
}

// MeetsAtCorner reports whether two shapes with sharp corners have only those
// within a distance of each other, so that neither is in the other's way.
func (s Shape) MeetsAtCorner(o Shape, within float64) bool {
	if s.Hull != nil || o.Hull != nil {
		return s.Radius+o.Radius == 0 && s.hullsMeetAtCorner(o, within)
	}
	apart := s.At.Sub(o.At).Abs().Sub(s.Half.Add(o.Half))
	return s.Radius+o.Radius == 0 && apart.X >= -within && apart.Y >= -within && lesser(s.Half.X, s.Half.Y) > within
}

// Sweep is Shape.Sweep against the filled cells. A shape that overlaps them from the
// start gets the normal and depth of the surface that it is deepest in. A one-way
// cell is met only by a shape that lands on it.
func (w *Walls) Sweep(s Shape, path Vec) (first Meeting, met bool) {
	// Most paths are short, and have no filled cell near.
	if step := path.Abs(); step.X <= w.Cell.X && step.Y <= w.Cell.Y && !w.AnyIn(s.Bounds().Along(path)) {
		return first, false
	}
	if first, met, _ = w.overlap(s, false); met || path == (Vec{}) {
		return first, met
	}
	extent := s.Reach().Add(w.overhang)
	enter, leave, _ := w.bounds().Grown(extent).clip(s.At, path)
	if enter, leave = greater(enter, 0), lesser(leave, 1); !(enter <= leave) {
		return first, false
	}
	// It goes through strips of cells across the axis along which it moves the most.
	along, across := 0, 1
	if math.Abs(path.Y)*w.Cell.X > math.Abs(path.X)*w.Cell.Y {
		along, across = 1, 0
	}
	covers := func(axis int, from, to float64) (int, int) {
		a, b := s.At.axis(axis)+float64(path.axis(axis)*from), s.At.axis(axis)+float64(path.axis(axis)*to)
		reach := extent.axis(axis) + float64(math.Abs(path.axis(axis))*to*0x1p-48)
		return w.cells(axis, lesser(a, b)-reach, greater(a, b)+reach)
	}
	low, high := covers(along, enter, leave)
	for n := 0; n <= high-low; n++ {
		var at spot
		if at[along] = low + n; path.axis(along) < 0 {
			at[along] = high - n
		}
		strip := w.shape(at).Bounds().Grown(extent)
		from, to := slab(s.At.axis(along), path.axis(along), strip.Min.axis(along), strip.Max.axis(along))
		if met && from > first.Fraction {
			break
		}
		next, last := covers(across, greater(from, 0), lesser(to, 1))
		for at[across] = next; at[across] <= last; at[across]++ {
			if !w.filled(at) {
				continue
			}
			c, pieces := w.pieces(at)
			for i := range pieces {
				piece := w.piece(at, c, i)
				m, hit := s.Sweep(path, piece)
				if !hit || c.OneWay && !w.lands(m, s, path, piece) {
					continue
				}
				// At a seam two cells are met at once, and the one whose side is open wins.
				if w.covered(at, piece, m.Normal) || c.Whole && w.underSlope(at, m.Normal) {
					m.Fraction += seamDelay
				}
				if !met || m.Fraction < first.Fraction {
					first, met = m, true
				}
			}
		}
	}
	first.Fraction = lesser(first.Fraction, 1)
	return first, met
}

// Meet is Body.Meet for the walls.
func (w *Walls) Meet(b *Body) (Meeting, bool) {
	m, met := w.Sweep(b.Start())
	// A swept body may end on them by no more than a rounding, and any but a bullet in a one-way cell.
	if !met && (b.Swept || len(w.shapes) > 0) {
		m, met, _ = w.overlap(b.Shape(), !b.bullet())
		m.Fraction = float64(Bit(b.Swept))
	}
	return m, met
}

// seamDelay is more than the rounding of a fraction.
const seamDelay = 0x1p-40

// overlap returns the side of a cell that s is deepest in. It is open, and so a
// part of the surface, unless s is nearer to a seam in every cell that it touches.
func (w *Walls) overlap(s Shape, oneWayToo bool) (deepest Meeting, met, open bool) {
	w.eachPiece(s.Bounds(), func(at spot, piece Shape, oneWay bool) {
		if oneWay && !oneWayToo {
			return
		}
		if m, touches := s.Sweep(Vec{}, piece); touches {
			if surface := !w.covered(at, piece, m.Normal); !met || surface && !open || surface == open && m.Depth > deepest.Depth {
				deepest, met, open = m, true, surface
			}
		}
	})
	return deepest, met, open
}

// WayOut returns a normal and depth that take s clear of all the cells that are not
// one-way, if it touches any. It costs more than Sweep, whose answer may lead into another cell.
func (w *Walls) WayOut(s Shape) (Meeting, bool) {
	m, met, open := w.overlap(s, false)
	if !met {
		return m, false
	}
	slack := float64(greater(w.Cell.X, w.Cell.Y) * 4 * cellSlack)
	moved := s
	moved.At = s.At.Add(m.Normal.Scale(m.Depth))
	if !open || w.EachSurface(moved, slack, func(Vec, float64) {}) {
		if way := w.Escape(s, slack).Sub(s.At); way != (Vec{}) {
			m.Normal, m.Depth = Shape{At: way}.Separation(Shape{})
		}
	}
	return m, true
}

// Escape returns a place where s overlaps no cell by more than slack. It is the
// nearest of those in which s is level with its own place or with the edge of a
// cell, along each axis.
func (w *Walls) Escape(s Shape, slack float64) Vec {
	// A point that stood on an edge would count as in the cell, so it is given a size.
	s = Shape{At: s.At, Half: Vec{greater(s.Reach().X, slack), greater(s.Reach().Y, slack)}}
	inner := Shape{Half: s.Half.Sub(Vec{slack, slack})}
	best, least := s.At, math.Inf(1)
	try := func(at Vec) {
		if inner.At = at; at.Sub(s.At).Length() < least && !w.blocks(inner) {
			best, least = at, at.Sub(s.At).Length()
		}
	}
	// Step n along an axis is the nth edge in that direction that s could stand clear of.
	step := func(axis, n int) float64 {
		at, reach, origin, size := s.At.axis(axis), s.Reach().axis(axis), w.At.axis(axis), w.Cell.axis(axis)
		switch {
		case n > 0:
			return origin + float64((math.Floor((at-reach-origin)/size)+float64(n))*size) + reach
		case n < 0:
			return origin + float64((math.Ceil((at+reach-origin)/size)+float64(n))*size) - reach
		}
		return at
	}
	// Past nearRings it looks only along the axes, where the grid's edge ends the search.
	const nearRings = 8
	size, shortest := w.size(), lesser(w.Cell.X, w.Cell.Y)
	for ring := 1; ring <= max(size[0], size[1])+1 && float64(float64(ring-1)*shortest) < least; ring++ {
		side := ring
		if ring > nearRings {
			side = 0
		}
		for i := -side; i <= side; i++ {
			for _, n := range [...]spot{{i, -ring}, {-ring, i}, {ring, i}, {i, ring}} {
				try(Vec{step(0, n[0]), step(1, n[1])})
			}
		}
	}
	if bounds := w.bounds().Grown(s.Reach().Add(w.overhang)); math.IsInf(least, 1) { // s is wider than the whole grid
		return Vec{s.At.X, bounds.Min.Y}
	}
	return best
}
