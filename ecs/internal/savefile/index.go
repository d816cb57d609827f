package savefile

import (
	"github.com/fxamacker/cbor/v2"
)

// World is the contents of a save. Without the bytes of its blobs, it is the
// index with which the body of the file begins.
type World struct {
	Version uint32 `cbor:"-"` // of the file that was read, or 0
	// Packings describes the types whose values are packed, by name.
	Packings map[string]Packing `cbor:"packings,omitempty"`

	Tick      uint64     `cbor:"tick"`
	Slots     Blob       `cbor:"slots"`
	Pools     []Pool     `cbor:"pools"`
	Tables    []Table    `cbor:"tables"`
	Links     Blob       `cbor:"links"` // child and parent IDs, in sibling order
	Resources []Values   `cbor:"resources"`
	Events    []Queue    `cbor:"events"`
	Relations []Relation `cbor:"relations"`
	Sent      []Sent     `cbor:"sent,omitempty"`
	Schedules []Schedule `cbor:"schedules,omitempty"`
	// Switches is pairs of an ID and its links.Switch. It is nil if the file does not tell.
	Switches *Blob `cbor:"switches,omitempty"`
}

// Pool is the budget, statistics and eviction order of one pool.
type Pool struct {
	Name    string    `cbor:"name"`
	Limits  [3]int64  `cbor:"limits"`  // Warm, Max, MaxIdle
	Changed bool      `cbor:"changed"` // the limits are not those it was made with
	Idle    int       `cbor:"idle"`
	Peak    int       `cbor:"peak"`
	Counts  [5]uint64 `cbor:"counts"`           // Hits, Misses, Rejected, Evicted, Disposed
	Ages    Blob      `cbor:"ages"`             // IDs, longest-lived first, if it evicts
	Prefab  []string  `cbor:"prefab,omitempty"` // the types in it, spares too
}

// Table is the entities that have one set of components.
type Table struct {
	Rows     Blob     `cbor:"rows"` // for each row an ID, and 1 + its index in Pools or 0
	Columns  []Column `cbor:"columns"`
	Disabled Blob     `cbor:"disabled"` // empty, or a bit for each row
}

// Column is one component of a table's rows.
type Column struct {
	Values
	// Present is empty, unless the component is a spare. It then has a bit for each
	// row, and there are values only for the rows whose bit is set.
	Present Blob `cbor:"present"`
}

// Values is a list of Go values of one type, as an [Encoder] wrote them.
type Values struct {
	Type    string `cbor:"type"`
	Omitted bool   `cbor:"omitted,omitempty"` // there are no values, as for a type that is not saved
	Tag     bool   `cbor:"tag,omitempty"`     // they are omitted only because the type has no size
	Foreign bool   `cbor:"foreign,omitempty"` // a resource that only Arche code had used
	Zero    bool   `cbor:"zero,omitempty"`    // a resource that may only have been looked at
	Local   bool   `cbor:"local,omitempty"`   // a world need not know the type
	Packed  bool   `cbor:"packed,omitempty"`
	Data    Blob   `cbor:"values"` // packed, or one CBOR item after another
}

// Relation is the links of one type, in the order made.
type Relation struct {
	Values
	Ends Blob `cbor:"ends"` // the source's and target's ID of each
}

// Queue is the pending events of one type.
type Queue struct {
	Values
	Count  int      `cbor:"count"`
	Unread []Unread `cbor:"unread"`
}

// Unread says how many of a queue's last events one reader has yet to read.
type Unread struct {
	Reader string `cbor:"reader"`
	Count  int    `cbor:"count"`
}

// Blob is a long list, of which the index holds only the length. So no count
// can ask for more memory than the bytes behind it account for, and neither
// saving nor loading has to copy it.
type Blob struct {
	Bytes  []byte
	length uint64 // as read from the index
}

// MarshalCBOR writes the length.
func (b Blob) MarshalCBOR() ([]byte, error) { return cbor.Marshal(len(b.Bytes)) }

// UnmarshalCBOR reads the length. [Read] then finds the bytes.
func (b *Blob) UnmarshalCBOR(data []byte) error { return cbor.Unmarshal(data, &b.length) }

// blobs lists the blobs in the order of the file.
func (saved *World) blobs() []*Blob {
	list := []*Blob{&saved.Slots, &saved.Links}
	for i := range saved.Pools {
		list = append(list, &saved.Pools[i].Ages)
	}
	for i := range saved.Tables {
		t := &saved.Tables[i]
		list = append(list, &t.Rows, &t.Disabled)
		for i := range t.Columns {
			list = append(list, &t.Columns[i].Data, &t.Columns[i].Present)
		}
	}
	for i := range saved.Resources {
		list = append(list, &saved.Resources[i].Data)
	}
	for i := range saved.Events {
		list = append(list, &saved.Events[i].Data)
	}
	for i := range saved.Relations {
		list = append(list, &saved.Relations[i].Ends, &saved.Relations[i].Data)
	}
	if saved.Switches != nil {
		list = append(list, saved.Switches)
	}
	return list
}
