// Package links holds what a world knows of each entity ID apart from its
// components: its parent and children, its relations, and its turn to be evicted. Each is a
// [State], which the world handles without knowing which it is.
//
// It may not know of tables, components, hooks or loops. An entity is an ID
// here, and ID 0 stands for none.
//
// To add a State, put it in the world's list, linked, and set the Linked flag on the
// entities that it concerns. Despawn has a short path for those with no flags, so the
// rest pay nothing. Each keeps its order in [Lists]. The hierarchy is not a relation,
// since a child can be its own link, with no value to store.
package links

import (
	"cmp"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// State is something that is held for each entity ID. It takes no memory until
// it is used. A snapshot of it is another value of the same type.
type State interface {
	// Fit makes room for exactly the IDs below n.
	Fit(n int)
	// Shrink gives back any other memory that is neither used nor reserved.
	Shrink()
	// Dependent returns an entity that has to die before id does, or 0.
	Dependent(id uint32) uint32
	// Drop forgets an entity of the given pool. It may have been forgotten already.
	Drop(id uint32, pool int)

	// CheckClonable refuses values that Snapshot could not copy.
	CheckClonable() error
	// Blank returns an empty state to hold a snapshot of this one.
	Blank() State
	// Snapshot copies the IDs below span into a state that came from Blank.
	Snapshot(into State, span int)
	// Restore puts back a snapshot, or empties the state if from is nil. No ID
	// from span on is in use at the call.
	Restore(from State, span int)

	// Save adds the state to a file.
	Save(*savefile.World, Encoder) error
	// Load returns the snapshot that a file holds, and trusts nothing in it.
	Load(*savefile.World, Entities, Decoder) (State, error)
	// Checksum returns a name for the state, and a digest of the IDs below span
	// that a load does not change. That is 0 if it is empty.
	Checksum(span int) (name string, sum uint64)
	// Verify returns an error if the state disagrees with itself or the entities.
	Verify(Entities) error
}

// Entities is what a State may ask about the IDs.
type Entities interface {
	// Span is one more than the highest ID that has been issued.
	Span() int
	// PoolOf returns the number of the entity's pool, or -1 if the ID is free.
	PoolOf(id uint32) int
	// Handle returns the entity's handle, or zero if the ID is free.
	Handle(id uint32) core.Handle
	// Dying reports whether the entity is dead, but not yet dropped.
	Dying(id uint32) bool
	// Disabled reports whether the entity is switched off.
	Disabled(id uint32) bool
	// MarkLinked has the entity's death call Dependent and Drop.
	MarkLinked(id uint32)
}

// Encoder saves n values of a type, or only its name if the type is not saved.
type Encoder func(t *value.Type, n int, at func(i int) unsafe.Pointer) (savefile.Values, error)

// Decoder loads what an Encoder saved.
type Decoder interface {
	// TypeOf returns the values' type, or nil if it is not known.
	TypeOf(savefile.Values) *value.Type
	// Decode returns n values, or none if they are not saved.
	Decode(saved savefile.Values, n int) (value.Array, error)
}

// valueless is the methods of a State that holds nothing but IDs.
type valueless struct{}

func (valueless) Shrink()              {}
func (valueless) CheckClonable() error { return nil }

// markPairs checks a saved list of pairs of linked IDs, and marks them all as linked.
func markPairs(pairs savefile.Words, of string, entities Entities) error {
	if len(pairs)%8 != 0 {
		return fault.Corrupt("the links of %s are cut short", of)
	}
	for i := range pairs.Len() {
		id := pairs.At(i)
		if entities.PoolOf(id) < 0 {
			return fault.Corrupt("a link of %s ends at ID %d, which is dead", of, id)
		}
		entities.MarkLinked(id)
	}
	return nil
}

// orEmpty returns a snapshot of type T, or an empty one for nil.
func orEmpty[T any](from State) *T {
	s, _ := any(from).(*T)
	return cmp.Or(s, new(T))
}

// overwrite copies src to dst, and zeroes whatever else is below span.
func overwrite[T any](dst, src []T, span int) {
	if n := copy(dst, src); n < min(span, len(dst)) {
		clear(dst[n:min(span, len(dst))])
	}
}
