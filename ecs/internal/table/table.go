package table

import (
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Table holds the entities of one [Shape].
type Table struct {
	// Block is the main rows, which queries walk.
	Block
	// Pooled is the live and idle entities of the pools whose home this is, wherever
	// the live are now, and Guests is the rows of entities with the [Guest] flag.
	// Outside a loop there are main rows for both, so nothing takes a pool's idle rows.
	Pooled, Guests int
	expected       int    // guests that Reserve has made room for
	visitors       uint64 // the Home.bit of every pool that may have a guest here
	Index          uint16

	// Observed is set if a column has observers; see Store.Observe.
	Observed bool
	// Deep is set if a column's type is.
	Deep bool

	// dirty is set from the first change in a loop until Settle. The main rows from
	// seen on, and then the rows of the stage, are the unseen ones.
	dirty       bool
	seen        int
	versionSeen uint64 // of the marks, when it became dirty
	lastHole    int
	disabled    int      // rows with that mark
	remarked    []uint32 // the rows of the Remarked; has room for every row

	// Stage takes the spawns of a loop that outgrow the main rows, which cannot
	// grow meanwhile. It is empty unless they are full.
	Stage Block
	// promised is the rows of the stage that are set aside for warmed pools.
	promised int
	wanted   int // main rows to make at the next Grow, beyond the claimed
	warm     int // main rows whose pages should be in memory
	touched  int // those whose pages are

	Shape Shape
	// ByName is the components of the columns, in the order of their save names.
	ByName []*Component
	// Limit is the most rows that pools.MaxBytes allows.
	Limit       int
	models      []model
	selections  []*Selection
	reservedFor uint64 // the Home.bit of the pools that Reserve has made room for
}

// Seen returns the number of main rows that loops can see, holes included.
func (t *Table) Seen() int {
	if t.dirty {
		return t.seen
	}
	return t.Rows.Len()
}

// HoleFrom reports whether there may be a hole at or after a row, which is not 0.
func (t *Table) HoleFrom(row int) bool { return t.lastHole >= row }

// Unseen returns how many entities have been spawned here in the open loops.
func (t *Table) Unseen() int { return t.Rows.Len() - t.Seen() + t.Stage.Rows.Len() }

// UnseenAt returns one of those. Only the last changes its number, when it takes
// that of one who has gone.
func (t *Table) UnseenAt(i int) core.Handle {
	if i += t.Seen(); i < t.Rows.Len() {
		return t.Rows.Owners()[i]
	}
	return t.Stage.Rows.Owners()[i-t.Rows.Len()]
}

// Claimed is the main rows that t needs once the loops have ended.
func (t *Table) Claimed() int { return t.Pooled + t.Guests }

// CheckRoom returns an error if t cannot have more rows claimed.
func (t *Table) CheckRoom(more int) error {
	if more > t.Limit-t.Claimed() {
		return fault.Limit("%d more rows, after %d, is past the limit of %d for these components, since a column holds at most %d bytes; keep large data behind a pointer",
			more, t.Claimed(), t.Limit, int64(pools.MaxBytes))
	}
	return nil
}

// BytesToReserve is about what one more idle entity takes: a main row, a row of
// the stage and an ID.
func (t *Table) BytesToReserve() int64 {
	n := int64(64)
	for _, c := range t.Columns {
		n += 2 * int64(c.Size)
	}
	return n
}

// blockOf returns the block that holds the row of an entity with these flags.
func (t *Table) blockOf(flags Flags) *Block {
	if flags&Staged != 0 {
		return &t.Stage
	}
	return &t.Block
}
