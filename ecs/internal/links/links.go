// Package links holds what a world knows of each entity ID apart from its
// components: its parent and children, and its turn to be evicted. Each is a
// [State], which the world handles without knowing which it is.
//
// It may not know of tables, components, hooks or loops. An entity is an ID
// here, and ID 0 stands for none.
package links

import "github.com/respawn-ecs/respawn/ecs/internal/savefile"

// State is something that is held for each entity ID. It takes no memory until
// it is used. A snapshot of it is another value of the same type.
type State interface {
	// Fit makes room for exactly the IDs below n.
	Fit(n int)
	// Dependent returns an entity that has to die before id does, or 0.
	Dependent(id uint32) uint32
	// Drop forgets an entity of the given pool. It may have been forgotten already.
	Drop(id uint32, pool int)

	// Blank returns an empty state to hold a snapshot of this one.
	Blank() State
	// Snapshot copies the IDs below span into a state that came from Blank.
	Snapshot(into State, span int)
	// Restore puts back a snapshot, or empties the state if from is nil. No ID
	// from span on is in use at the call.
	Restore(from State, span int)

	// Save adds the state to a file.
	Save(*savefile.World) error
	// Load returns the snapshot that a file holds, and trusts nothing in it.
	Load(*savefile.World, Entities) (State, error)
	// Verify returns an error if the state disagrees with itself or the entities.
	Verify(Entities) error
}

// Entities is what a State may ask about the IDs.
type Entities interface {
	// Span is one more than the highest ID that has been issued.
	Span() int
	// PoolOf returns the number of the entity's pool, or -1 if the ID is free.
	PoolOf(id uint32) int
	// Dying reports whether the entity is dead, but not yet dropped.
	Dying(id uint32) bool
	// MarkLinked has the entity's death call Dependent and Drop.
	MarkLinked(id uint32)
}

// overwrite copies src to dst, and zeroes whatever else is below span.
func overwrite[T any](dst, src []T, span int) {
	if n := copy(dst, src); n < min(span, len(dst)) {
		clear(dst[n:min(span, len(dst))])
	}
}
