package ecs

import (
	"bytes"
	"encoding/binary"
)

// Debug reports whether the invariant checks are built in.
const Debug = debug

// CheckInvariants runs those checks in any build.
func (w *World) CheckInvariants() error { return w.checkInvariants() }

// Age moves the live entity e to the last life but n of its slot.
func (w *World) Age(e Entity, n uint32) Entity {
	data, _ := w.slots.MarshalBinary()
	binary.LittleEndian.PutUint32(data[4+4*e.Index():], 1<<32-1-2*n)
	old := w.slots
	must(w, w.slots.UnmarshalBinary(data))
	for i := range uint32(old.Span()) {
		*w.slots.At(i) = *old.At(i)
	}
	w.reserveIDs(w.claimed)
	w.fitIDArrays()
	aged := Entity{w.slots.Handle(e.handle.Index())}
	at := w.slots.Get(aged.handle)
	w.tables[at.table].rows.Owners()[at.row] = aged
	return aged
}

// CopyAsBytes makes the world move T as Arche would: with no write barriers.
// It must come before T's first table.
func CopyAsBytes[T any](w *World) { typeOf[T](w).pointers = false }

// Seal puts a valid header before a body.
func Seal(body []byte) []byte { return bytes.Join(must(seal(body)), nil) }

// SavedWorld is a save, decoded.
type SavedWorld = savedWorld

// Bytes lets a test change a blob.
func (b *blob) Bytes() *[]byte { return &b.bytes }

// Rewrite returns a well-formed save with changed contents.
func Rewrite(file []byte, change func(*SavedWorld)) []byte {
	saved := must(readSave(bytes.NewReader(file)))
	change(saved)
	return bytes.Join(must(saved.encode()), nil)
}
