package table

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Component is a type in its role as a column.
type Component struct {
	// In is, by table index, how to reach this component in that table.
	In []Entry
	*value.Type
	Index int
	// Simple is set unless it is Deep, or has defaults or observers.
	Simple bool

	edges    []*edge     // by table index: the move that adds it or removes it
	pending  value.Array // the values of the adds that wait for the loop's end
	reserved int         // how many of those Store.Reserve has made room for
	observed bool
	sortedAs string // its Name, as of the last time that no loop was open
}

// Entry is one component in one table.
type Entry struct {
	// Base is the start of its column, or nil if there is none, or it has no rows.
	Base unsafe.Pointer
	// Unless is the flags of an entity for which Base does not give the answer.
	Unless Flags
	column int16 // its index in the table, or -1
}

// EntryFor returns the entry for an entity's table.
func (c *Component) EntryFor(at *Place) *Entry {
	// In has an element for every table, so there is no need to check.
	return value.Cell[Entry](unsafe.Pointer(unsafe.SliceData(c.In)), int(at.Table))
}

// Column returns the component's index among the table's columns, or -1.
func (e *Entry) Column() int { return int(e.column) }

// Spare returns the mark for the component's absence, or 0 if it is no spare here.
func (e *Entry) Spare() Marks { return e.Unless.Marks() }

// Mask is a set of components.
type Mask [4]uint64

// Has reports whether c is in the set.
func (m *Mask) Has(c *Component) bool { return m[c.Index>>6]>>(c.Index&63)&1 != 0 }

// Add puts c in the set.
func (m *Mask) Add(c *Component) { m[c.Index>>6] |= 1 << (c.Index & 63) }

// Toggle puts c in the set, or takes it out if it is there.
func (m *Mask) Toggle(c *Component) { m[c.Index>>6] ^= 1 << (c.Index & 63) }

// And returns the components that are in both sets.
func (m Mask) And(o Mask) Mask { return Mask{m[0] & o[0], m[1] & o[1], m[2] & o[2], m[3] & o[3]} }

// Or returns the components that are in either set.
func (m Mask) Or(o Mask) Mask { return Mask{m[0] | o[0], m[1] | o[1], m[2] | o[2], m[3] | o[3]} }

// Less returns the components of m that are not in o.
func (m Mask) Less(o Mask) Mask { return Mask{m[0] &^ o[0], m[1] &^ o[1], m[2] &^ o[2], m[3] &^ o[3]} }

// Shape tells tables apart.
type Shape struct {
	Columns Mask
	// Spares are those of the columns that a row may do without.
	Spares Mask
}

// Each lists the components of a set, by index.
func (s *Store) Each(m Mask) iter.Seq[*Component] {
	return func(yield func(*Component) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(s.Components[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}
