package table

// Rows keeps the live rows of a table dense, ahead of the parked ones, and
// records each row's owner. The caller holds the columns and makes in them the
// moves that Rows reports. An owner is never the zero T.
type Rows[T comparable] struct {
	owners []T
	live   int
	holes  []uint32 // has room for every row, so that Pin never allocates
}

// Bind sets the owner column, whose length is the number of rows. It must
// already hold the owners of the live rows.
func (r *Rows[T]) Bind(owners []T) {
	r.owners = owners
	if n := len(owners); n > cap(r.holes) || n < cap(r.holes)/2 {
		r.holes = append(make([]uint32, 0, max(n, min(n, cap(r.holes))*5/4)), r.holes...)
	}
}

// Len returns the number of live rows, with the holes among them.
func (r *Rows[T]) Len() int { return r.live }

// Cap returns the number of rows, live and parked.
func (r *Rows[T]) Cap() int { return len(r.owners) }

// Holes returns how many rows are pinned.
func (r *Rows[T]) Holes() int { return len(r.holes) }

// Owners returns the owner of each live row, and the zero T for each hole.
func (r *Rows[T]) Owners() []T { return r.owners[:r.live:r.live] }

// Take gives the first parked row, of which there must be one, to owner.
func (r *Rows[T]) Take(owner T) (row int) {
	row = r.live
	r.owners[row] = owner
	r.live++
	return row
}

// SetLen makes the first n rows the live ones; the caller writes the owners of
// any that it adds. There must be no holes.
func (r *Rows[T]) SetLen(n int) { r.live = n }

// Release parks the last live row, whose owner moves to row. The two may be
// the same. There must be no holes.
func (r *Rows[T]) Release(row int) (last int, moved T) {
	owners, last := r.owners, r.live-1
	moved = owners[last]
	r.live, owners[row] = last, moved
	return last, moved
}

// Pin makes row a hole: it has no owner, but nothing moves until Fill.
func (r *Rows[T]) Pin(row int) {
	var none T
	r.owners[row] = none
	n := len(r.holes)
	r.holes = r.holes[:n+1]
	r.holes[n] = uint32(row)
}

// Unpin takes back the last Pin, and gives its row to owner.
func (r *Rows[T]) Unpin(owner T) {
	last := len(r.holes) - 1
	r.owners[r.holes[last]], r.holes = owner, r.holes[:last]
}

// Fill closes every hole, calling move for each live row that takes one. The
// rows from Len up to the old Len are parked afterwards.
func (r *Rows[T]) Fill(move func(to, from int, owner T)) {
	var none T
	from := r.live
	r.live -= len(r.holes)
	for _, hole := range r.holes {
		if int(hole) < r.live {
			for from--; r.owners[from] == none; {
				from--
			}
			r.owners[hole] = r.owners[from]
			move(int(hole), from, r.owners[hole])
		}
	}
	r.holes = r.holes[:0]
}
