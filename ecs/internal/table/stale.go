package table

import (
	"bytes"
	"reflect"
	"slices"
	"sync"
	"unsafe"
	"weak"
)

// Stale finds the use of pointers that were kept too long, for the debug build. While a
// pointer is valid it leads to the real value, as a loop's rows do. When it expires, its
// column moves to new memory and the old is filled with poison. So a read through it gets
// nonsense, and a write spoils the poison. The store's memory must be a [Heap].
type Stale struct {
	mutex   sync.Mutex // Note and Written run in parallel loops
	lent    []*lentArray
	byBase  map[unsafe.Pointer]*lentArray
	changed bool

	traps []trap // the oldest first
	turn  int    // the last of the older traps to have been looked at
	// The bytes that Expire and Written have gone through, beyond their allowance.
	moved, compared int
}

// lentArray is values that pointers have been handed out to.
type lentArray struct {
	of         *Component
	block      *Block // nil for the pending values
	base       unsafe.Pointer
	rows, live int
	from, to   uintptr // the bytes that the pointers lead to are among these
	beforeLoop bool    // one was handed out with no loop open
}

// trap is those bytes of an expired array.
type trap struct {
	of     *Component
	poison []byte
	size   uintptr
	start  weak.Pointer[byte] // lasts as long as a pointer is kept
	recent *byte              // the same, so that a write is seen even if its pointer then goes
}

const (
	// allowance is the bytes that a call may go through on average. Larger arrays
	// are moved, and looked at, only in some calls.
	allowance = 64 << 10
	// recentTraps is how many are looked at in every call. As many of the others take turns.
	recentTraps = 16
)

// Note records that p, which Find returned for an entity, has been handed out.
func (k *Stale) Note(s *Store, at *Place, c *Component, p unsafe.Pointer) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	now := lentArray{of: c, base: c.pending.Base, rows: c.pending.Cap}
	if b := s.Tables[at.Table].blockOf(at.Flags); c.EntryFor(at).column >= 0 {
		now = lentArray{of: c, block: b, base: b.Column(c).Base, rows: b.Rows.Cap(), live: b.Rows.Len()}
	}
	a, offset := k.byBase[now.base], uintptr(p)-uintptr(now.base)
	if a == nil {
		if k.byBase == nil {
			k.byBase = map[unsafe.Pointer]*lentArray{}
		}
		a, now.from = new(lentArray), offset
		*a, k.lent, k.byBase[now.base] = now, append(k.lent, a), a
	}
	a.from, a.to = min(a.from, offset), max(a.to, offset+c.Size)
	if s.Loops.Any() {
		s.Unsettled = true // so that Expire follows the loop's end
	} else {
		a.beforeLoop = true
	}
}

// Change ends the life of every pointer, at the next Expire outside a loop.
func (k *Stale) Change(s *Store) {
	if k.changed = len(k.lent) > 0; k.changed && s.Loops.Any() {
		s.Unsettled = true
	}
}

// Expire poisons the arrays to which no valid pointer is left. No loop is open.
func (k *Stale) Expire() {
	k.moved = max(0, k.moved-allowance)
	changed := k.changed || slices.ContainsFunc(k.lent, func(a *lentArray) bool {
		return a.beforeLoop && a.block.Rows.Len() != a.live // as by a bulk call
	})
	k.lent = slices.DeleteFunc(k.lent, func(a *lentArray) bool {
		if a.beforeLoop && !changed {
			return false
		}
		if delete(k.byBase, a.base); k.moved < allowance {
			k.moved += a.rows * int(a.of.Size)
			a.moveOut()
			k.setTrap(a)
		}
		return true
	})
	k.changed = false
}

// moveOut gives the values new memory, unless growth has.
func (a *lentArray) moveOut() {
	clone := func() unsafe.Pointer {
		base := a.of.Alloc(a.rows)
		a.of.Assign(base, a.base, a.rows)
		return base
	}
	switch {
	case a.block == nil && a.of.pending.Base == a.base:
		a.of.pending.Base = clone()
	case a.block != nil && a.block.Column(a.of).Base == a.base:
		arrays := a.block.Arrays()
		arrays.Bases[a.of.In[a.block.Table.Index].column] = clone()
		a.block.Bind(arrays)
	}
}

func (k *Stale) setTrap(a *lentArray) {
	c, start := a.of, (*byte)(unsafe.Add(a.base, a.from))
	c.Poison(a.base, a.rows)
	k.traps = append(k.traps, trap{c, bytes.Clone(c.Bytes(a.base, 1)), a.to - a.from, weak.Make(start), start})
	if old := len(k.traps) - 1 - recentTraps; old >= 0 {
		k.traps[old].recent = nil
	}
	if len(k.traps) == cap(k.traps) {
		k.traps = slices.DeleteFunc(k.traps, func(t trap) bool { return t.start.Value() == nil })
		k.traps = slices.Grow(k.traps, len(k.traps))
	}
}

// Written returns the type of a value that has been written through an expired pointer, once, or else nil.
func (k *Stale) Written() reflect.Type {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.compared = max(0, k.compared-allowance)
	older := len(k.traps) - recentTraps
	for n := 0; n < min(len(k.traps), 2*recentTraps) && k.compared < 2*recentTraps*allowance; n++ {
		i := len(k.traps) - 1 - n
		if n >= recentTraps {
			k.turn = (k.turn + 1) % older
			i = k.turn
		}
		t := k.traps[i]
		if start := t.start.Value(); start != nil {
			k.compared += int(t.size)
			if rows, one := unsafe.Slice(start, t.size), len(t.poison); !bytes.HasPrefix(rows, t.poison) || !bytes.HasPrefix(rows, rows[one:]) {
				k.traps = slices.Delete(k.traps, i, i+1)
				return t.of.Reflect
			}
		}
	}
	return nil
}

// Heap is a [Memory] that keeps no hold on the columns, so that they can be moved.
type Heap struct{}

// Extend is part of [Memory].
func (Heap) Extend(t *Table, rows int) Arrays {
	size := t.MinRows()
	for size < rows {
		size *= 2
	}
	return t.copied(size)
}
