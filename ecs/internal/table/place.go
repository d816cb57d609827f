package table

import "github.com/respawn-ecs/respawn/pools/core"

// Place is what an entity's slot holds.
type Place struct {
	Row   uint32
	Table uint16
	Pool  uint16 // 0 for an entity that has none
	Flags Flags
}

// Flags are the reasons why an entity needs more than the shortest path, and
// above those its [Marks] as accessors see them.
type Flags uint32

// This package sets those down to Remarked, and its user the rest.
const (
	Guest    Flags = 1 << iota // its row is not one that its pool reserves
	Placed                     // set for every entity, so that one test of Entry.Unless also finds a missing column
	Staged                     // its row is in the table's stage
	Edited                     // it has adds or removes that wait for the loop's end
	Remarked                   // its row has yet to take on its marks

	Linked    // it has, or has had, links to other entities
	Clearing  // a running Clear has yet to reach it
	Dying     // it is dead, but can be read until its hooks have run
	Announced // it is dying, and its hooks have started
	Noticed   // observers are being told that it gained or lost a component
)

// Marks is what a row leaves out although its table has it: a bit for each spare
// component that is absent, and [Disabled].
type Marks uint16

const (
	// MaxSpares is the most spare columns in a table.
	MaxSpares = 15
	// Disabled hides a row from the queries that do not ask for it.
	Disabled Marks = 1 << MaxSpares
	// SpareFlags are the flags that stand for absent spares.
	SpareFlags = Flags(Disabled-1) << 16
)

// Marks returns the marks among f.
func (f Flags) Marks() Marks { return Marks(f >> 16) }

// Flags returns m as flags.
func (m Marks) Flags() Flags { return Flags(m) << 16 }

// NewPlace returns the place of a new entity in b, but for its row.
func (s *Store) NewPlace(b *Block, pool uint16, marks Marks) Place {
	at := Place{Table: b.Table.Index, Pool: pool, Flags: Placed | marks.Flags()}
	if s.Homes[pool].Table != b.Table {
		at.Flags |= Guest
	}
	if b == &b.Table.Stage {
		at.Flags |= Staged
	}
	return at
}

// IDs is some slots as package links sees them.
type IDs struct{ *core.Slots[Place] }

// PoolOf returns the number of the entity's pool, or -1 if the ID is free.
func (v IDs) PoolOf(id uint32) int {
	if v.Handle(id) == 0 {
		return -1
	}
	return int(v.At(id).Pool)
}

// Dying reports whether the entity has that flag.
func (v IDs) Dying(id uint32) bool { return v.At(id).Flags&Dying != 0 }

// Disabled reports whether the entity has that mark.
func (v IDs) Disabled(id uint32) bool { return v.At(id).Flags.Marks()&Disabled != 0 }

// MarkLinked gives the entity the flag Linked.
func (v IDs) MarkLinked(id uint32) { v.At(id).Flags |= Linked }
