package ecs

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Entity is a handle: 8 bytes, comparable, and meaningful only in the world
// that issued it. Once its entity dies it stays dead, even though the ID is
// reused. The zero Entity is never alive.
type Entity struct{ handle core.Handle }

// IsZero reports whether e is the zero Entity.
func (e Entity) IsZero() bool { return e.handle == 0 }

// Index returns a small number that no other live entity has and that stays the
// same while e lives, for indexing a slice beside the world. It is reused, and is at
// most about the highest number of entities that the world has held at once.
func (e Entity) Index() int { return int(e.handle.Index()) }

// String returns the index and which of its lives this is, such as "12v3".
func (e Entity) String() string { return string(e.appendText(make([]byte, 0, 24))) }

// MarshalText returns the text of String.
func (e Entity) MarshalText() ([]byte, error) { return e.AppendText(nil) }

// AppendText appends the text of String to b. It never fails.
func (e Entity) AppendText(b []byte) ([]byte, error) { return e.appendText(b), nil }

func (e Entity) appendText(b []byte) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(b, uint64(e.handle.Index()), 10), 'v'), uint64(e.handle>>33), 10)
}

// UnmarshalText reads the text of String.
func (e *Entity) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "v")
	index, indexErr := strconv.ParseUint(before, 10, 32)
	life, lifeErr := strconv.ParseUint(after, 10, 31)
	if indexErr != nil || lifeErr != nil {
		return fmt.Errorf("ecs: %q is not an entity, which looks like \"12v3\"", text)
	}
	if life > 0 {
		index |= (life<<1 | 1) << 32
	}
	return e.set(index)
}

// MarshalBinary returns 8 bytes: the index, then the generation, each a
// little-endian uint32.
func (e Entity) MarshalBinary() ([]byte, error) { return e.AppendBinary(nil) }

// AppendBinary appends the bytes of MarshalBinary to b. It never fails.
func (e Entity) AppendBinary(b []byte) ([]byte, error) {
	return binary.LittleEndian.AppendUint64(b, uint64(e.handle)), nil
}

// UnmarshalBinary reads the bytes of MarshalBinary.
func (e *Entity) UnmarshalBinary(data []byte) error {
	if len(data) != 8 {
		return fmt.Errorf("ecs: an entity is 8 bytes, not %d", len(data))
	}
	return e.set(binary.LittleEndian.Uint64(data))
}

// set refuses what is never issued.
func (e *Entity) set(bits uint64) error {
	if !core.Handle(bits).Possible() {
		return fmt.Errorf("ecs: no entity has index %d and generation %d", uint32(bits), bits>>32)
	}
	e.handle = core.Handle(bits)
	return nil
}

// entities returns handles as the Entity values that they are laid out as.
func entities(handles []core.Handle) []Entity { return *(*[]Entity)(unsafe.Pointer(&handles)) }

// reserveIDs makes room for n entities at once.
func (w *World) reserveIDs(n int) {
	if w.store.Slots.Reserve(n) {
		w.fitIDs()
	}
}

// growIDs is reserveIDs for when more are likely to follow. It doubles.
func (w *World) growIDs(n int) {
	if n >= w.store.Slots.Cap() {
		n = max(n, min(1<<bits.Len(uint(n))-1, pools.MaxSize))
	}
	w.reserveIDs(n)
}

// fitIDs sizes everything that is held for each ID.
func (w *World) fitIDs() {
	w.store.FitIDs()
	for _, state := range w.linked {
		state.Fit(w.store.Slots.Cap())
	}
	w.deaths.fit()
	w.roster.fit(w.store.Slots.Cap())
}

func (w *World) checkEntityLimit(more int) error {
	if more > pools.MaxSize-w.claimed {
		return fault.Limit("%d more entities, after %d live or reserved, is past the limit of %d in a world", more, w.claimed, pools.MaxSize)
	}
	return nil
}
