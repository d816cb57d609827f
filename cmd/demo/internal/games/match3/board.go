package match3

import (
	"iter"
)

const boardSide, gemKinds = 8, 6

// cell is a place on the board, counted along the rows from the top left.
type cell int

const noCell cell = -1

func (c cell) column() int { return int(c) % boardSide }
func (c cell) row() int    { return int(c) / boardSide }

func (c cell) beside(o cell) bool {
	dx, dy := c.column()-o.column(), c.row()-o.row()
	return c != noCell && o != noCell && dx*dx+dy*dy == 1
}

// board is the kind of gem in each cell.
type board [boardSide * boardSide]uint16

// matches has a bit for each cell in a line of three or more of a kind.
func (b *board) matches() (cells uint64) {
	for c := range cell(len(b)) {
		if c.column() >= 2 && b[c] == b[c-1] && b[c] == b[c-2] {
			cells |= 1<<c | 1<<(c-1) | 1<<(c-2)
		}
		if c.row() >= 2 && b[c] == b[c-boardSide] && b[c] == b[c-2*boardSide] {
			cells |= 1<<c | 1<<(c-boardSide) | 1<<(c-2*boardSide)
		}
	}
	return cells
}

// moves lists the swaps that would make a match.
func (b *board) moves() iter.Seq2[cell, cell] {
	return func(yield func(cell, cell) bool) {
		for i := range 2 * cell(len(b)) {
			from, to := i/2, i/2+1+i%2*(boardSide-1)
			if int(to) < len(b) && from.beside(to) && b.swapMatches(from, to) && !yield(from, to) {
				return
			}
		}
	}
}

func (b *board) swapMatches(from, to cell) bool {
	trial := *b
	trial[from], trial[to] = b[to], b[from]
	return trial.matches() != 0
}

func (b *board) countMoves() (n int) {
	for range b.moves() {
		n++
	}
	return n
}
