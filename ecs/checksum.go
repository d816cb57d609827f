package ecs

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
)

// Checksum digests the world's state, so that peers can tell when theirs differ:
// the handles, components, links, resources and tick, but nothing [Local]. It is
// the same on every platform, and allocates nothing unless a value holds a map.
//
// Unexported fields count, and fields tagged cbor:"-" do not. Of a pointer, func or
// interface only whether it is nil counts, but a *Pool counts by its name. It does
// not depend on the order of rows, on budgets or statistics, or on pending events.
func (w *World) Checksum() (sum uint64) {
	var rows rowSummer
	sum = rows.sum(w, nil)
	eachSingle(w, func(name string, part uint64) { sum += digest.Mix(digest.String(name), part) })
	return sum
}

// Checksums lists the parts of [World.Checksum] by name, in order, to find what
// differs. A type has its save name, and is left out if the world holds nothing of
// it. The other parts are "entities", "eviction order", "hierarchy" and "tick".
// It is slower than Checksum, and allocates.
func (w *World) Checksums() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		var rows rowSummer
		parts := map[string]uint64{"entities": rows.sum(w, &component{})}
		for _, c := range w.types.components {
			if part := rows.sum(w, c); part != 0 {
				parts[c.known.name] += part
			}
		}
		eachSingle(w, func(name string, part uint64) { parts[name] += part })
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			if !yield(name, parts[name]) {
				return
			}
		}
	}
}

// eachSingle calls add with the digest of everything that is not in rows, and not empty.
func eachSingle(w *World, add func(name string, part uint64)) {
	add("tick", digest.Mix(w.tick))
	for _, state := range w.linked {
		if name, part := state.Checksum(w.store.Slots.Span()); part != 0 {
			add(name, part)
		}
	}
	for _, r := range w.resources.list {
		// A zero resource is no different from one that has not been asked for yet.
		if !r.local {
			if part := r.packer.Hash(r.value, 1, 0); part != r.zeroHash {
				add(r.name, part)
			}
		}
	}
}

func newPackers() *digest.Packers {
	return digest.NewPackers(map[reflect.Type]func(unsafe.Pointer) uint64{reflect.TypeFor[*Pool](): func(at unsafe.Pointer) uint64 {
		if p := *(**Pool)(at); p != nil {
			return digest.String(p.name)
		}
		return 0
	}})
}

var handlePacker = newPackers().For(reflect.TypeFor[pools.Handle]())

// rowSummer adds up a hash for each entity, of its handle and its components'
// names and values. So the sum does not depend on which table or row it has.
type rowSummer struct {
	rows  digest.Rows
	world *World
	only  *component
	seed  uint64
	taken bool // the row has a column beside the handles
}

// sum takes all components if only is nil. Otherwise it takes just that one, and
// the entities that have it; if only is blank, it takes the entities alone.
func (s *rowSummer) sum(w *World, only *component) (sum uint64) {
	s.world, s.only = w, only
	if w.store.Loops.Any() {
		return s.sumByID()
	}
	for i := range w.store.Sorted() {
		v := &w.store.Sorted()[i]
		t, split := v.Table, table.Marks(0)
		if only != nil && only.Component != nil && !t.Shape.Columns.Has(only.Component) {
			continue
		}
		if t.Marks != nil {
			split = ^split
		}
		for from, to, n := 0, 0, t.Rows.Len(); to < n; {
			from, to = v.Run(to, n, n, split)
			owners := t.Rows.Owners()[from:to]
			marks := w.store.Slots.At(owners[0].Index()).Flags.Marks()
			for j := range t.Columns {
				if c := &t.Columns[j]; c.In[t.Index].Spare()&marks == 0 {
					s.add(c.Component, c.Row(from))
				}
			}
			sum += s.finish(owners, marks)
		}
	}
	return sum
}

// sumByID is for inside a loop, where the tables lag behind the accessors.
func (s *rowSummer) sumByID() (sum uint64) {
	store := &s.world.store
	for id := range uint32(store.Slots.Span()) {
		h := store.Slots.Handle(id)
		if !s.world.Alive(Entity{h}) {
			continue
		}
		at := store.Slots.At(id)
		for c := range store.Possible(h) {
			if v := store.Find(h, at, c); v != nil {
				s.add(c, v)
			}
		}
		sum += s.finish(store.OwnerCell(at), at.Flags.Marks())
	}
	return sum
}

func (s *rowSummer) add(column *table.Component, first unsafe.Pointer) {
	if c := s.world.types.components[column.Index]; !c.known.local && (s.only == nil || s.only == c) {
		s.rows.Add(c.known.packer, first)
		s.seed, s.taken = s.seed+c.known.nameHash, true
	}
}

func (s *rowSummer) finish(owners []pools.Handle, marks table.Marks) uint64 {
	seed, taken := s.seed, s.taken
	s.seed, s.taken = 0, false
	if s.only == nil || s.only.Component == nil {
		seed += uint64(marks & table.Disabled)
	} else if !taken {
		return 0
	}
	s.rows.Add(handlePacker, unsafe.Pointer(&owners[0]))
	return s.rows.Sum(len(owners), seed)
}
