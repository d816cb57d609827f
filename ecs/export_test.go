package ecs

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

// Debug reports whether the invariant checks are built in.
const Debug = debug

// CheckInvariants runs those checks in any build.
func (w *World) CheckInvariants() error { return checkInvariants(w) }

// Age moves the live entity e to the last life but n of its slot.
func (w *World) Age(e Entity, n uint32) Entity {
	slots := &w.store.Slots
	data, _ := slots.MarshalBinary()
	binary.LittleEndian.PutUint32(data[4+4*e.Index():], 1<<32-1-2*n)
	old := *slots
	check(slots.UnmarshalBinary(data))
	for i := range uint32(old.Span()) {
		*slots.At(i) = *old.At(i)
	}
	w.reserveIDs(w.claimed)
	w.fitIDs()
	aged := slots.Handle(e.handle.Index())
	at := slots.Get(aged)
	w.store.Tables[at.Table].Rows.Owners()[at.Row] = aged
	return Entity{aged}
}

// CopyAsBytes makes the world move T as Arche would: with no write barriers.
// It must come before T's first table.
func CopyAsBytes[T any](w *World) { typeOf[T](w).Pointers = false }

// Rewrite returns a well-formed save with changed contents.
func Rewrite(file []byte, change func(*savefile.World)) []byte {
	saved := must(savefile.Read(bytes.NewReader(file)))
	change(saved)
	return must(io.ReadAll(must(saved.Encode())))
}

// Fence makes any look at the rows of e's table panic, until lift is called.
func (w *World) Fence(e Entity) (lift func()) {
	rows := &w.store.Tables[w.store.Slots.Get(e.handle).Table].Rows
	kept := *rows
	rows.Bind(nil)
	return func() { *rows = kept }
}

// IDs encodes which handles are current, and which come next.
func (w *World) IDs() []byte { return must(w.store.Slots.MarshalBinary()) }

// Listed returns how many of its entities Clear would find without a look through the table.
func (p *Pool) Listed() int { return len(p.world.roster.rowsOf(p)) }

// UseRoster chooses how Clear finds the entities of pools that share a table.
func (w *World) UseRoster(use bool) { w.roster.wanted = use }
