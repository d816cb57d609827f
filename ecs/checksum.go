package ecs

import (
	"iter"
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Checksum digests the world's state, so that peers can tell when theirs differ:
// the handles, each entity's pool, the components, links, resources and tick, and how
// many events of each type have been sent, but nothing [Local] and no stock Camera. It is
// the same on every platform, and allocates nothing unless a value holds a map.
//
// Unexported fields count, and fields tagged cbor:"-" or ecs:"shared" do not. A pointer
// counts by what it leads to, if that is plain data, and a *Pool by its name. It does
// not depend on the order of rows, on pools' sizes or statistics, or on what events hold.
//
// Which entities are disabled counts, as do the hierarchy and the order of eviction.
// The order in which IDs will be reused does not, nor do readers, watchers, how far
// each schedule has come, padding, capacity, or whether an empty slice or map is nil.
// An interface counts by what it holds. Of a func, a channel, or an untagged pointer to
// what a save would refuse, only whether it is nil counts.
func (w *World) Checksum() (sum uint64) {
	eachPart(w, func(_ string, part uint64) { sum += part })
	return sum
}

// Checksums lists the parts of [World.Checksum] by name, in order, to find what
// differs. A type has its save name, and is left out if the world holds nothing of
// it. The other parts are "entities", "eviction order", "hierarchy", "pools"
// and "tick". Unlike Checksum, it allocates.
func (w *World) Checksums() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		parts := map[string]uint64{}
		eachPart(w, func(name string, part uint64) { parts[name] += part })
		for _, name := range slices.Sorted(maps.Keys(parts)) {
			if !yield(name, parts[name]) {
				return
			}
		}
	}
}

// eachPart calls sum with pieces of the checksum, and the name that each counts under.
func eachPart(w *World, sum func(name string, piece uint64)) {
	if sum("entities", 0); w.store.Loops.Any() {
		sumByID(w, sum)
	} else {
		for _, t := range w.store.Tables {
			sumTable(w, t, sum)
		}
	}
	add := func(name string, part uint64) { sum(name, digest.Mix(digest.String(name), part)) }
	add("tick", w.tick)
	// A product, so that the count from before a load and the count since add up.
	sent := func(name string, n uint64) { sum(name, n*(digest.Mix(digest.String(name))|1)) }
	for _, carried := range w.carried.Sent {
		sent(carried.Type, carried.Count)
	}
	for _, k := range w.queues {
		if !k.Local && k.queue.Sent > 0 {
			sent(k.Name, k.queue.Sent)
		}
	}
	for _, state := range w.linked {
		if name, part := state.Checksum(w.store.Slots.Span()); part != 0 {
			add(name, part)
		}
	}
	for _, r := range w.resources.list {
		// A zero resource is no different from one that has not been asked for yet.
		if !r.Local {
			if part := r.packer.Hash(r.At, 1, 0); part != r.zeroHash {
				add(r.Name, part)
			}
		}
	}
}

// The seeds of what an entity is apart from its components.
const enabledSeed, disabledSeed = 1, 2

func entitySeed(marks table.Marks) uint64 {
	if marks&table.Disabled != 0 {
		return disabledSeed
	}
	return enabledSeed
}

// sumTable sums each value under its entity's handle, so that the result does not
// depend on which table or row it has.
func sumTable(w *World, t *table.Table, sum func(name string, piece uint64)) {
	var room [512]uint64
	for first := 0; first < t.Rows.Len(); first += len(room) {
		owners := t.Rows.Owners()[first:]
		keys := room[:min(len(room), len(owners))]
		digest.Keys(keys, owners)
		for from, to := 0, 0; to < len(keys); from = to {
			n, marks := t.Alike(first+from, len(keys)-from, table.Disabled)
			to = from + n
			sum("entities", digest.SumKeys(keys[from:to], entitySeed(marks)))
		}
		sumPools(w, t, owners, keys, sum)
		for i := range t.Columns {
			c := &t.Columns[i]
			k := w.types.inColumn(c).known
			for from, to := 0, 0; to < len(keys) && !k.Local; from = to {
				n, absent := t.Alike(first+from, len(keys)-from, c.In[t.Index].Spare())
				if to = from + n; absent == 0 {
					sum(k.Name, k.packer.Sum(keys[from:to], c.Row(first+from), k.nameHash))
				}
			}
		}
	}
}

// sumPools sums the pools of some of a table's entities.
func sumPools(w *World, t *table.Table, owners []core.Handle, keys []uint64, sum func(name string, piece uint64)) {
	var piece uint64
	if p := w.poolOf(Entity{owners[0]}); t.Guests == 0 && t.Pooled == p.made { // they are all p's
		piece = digest.Total(keys) * p.nameHash
	} else {
		for i, key := range keys {
			piece += key * w.poolOf(Entity{owners[i]}).nameHash
		}
	}
	if piece != 0 {
		sum("pools", piece)
	}
}

// sumByID is for inside a loop, where the tables lag behind the accessors.
func sumByID(w *World, sum func(name string, piece uint64)) {
	s := &w.store
	for id := range uint32(s.Slots.Span()) {
		h, at := s.Slots.Handle(id), s.Slots.At(id)
		if !w.Alive(Entity{h}) {
			continue
		}
		key := []uint64{digest.Key(uint64(h))}
		sum("entities", digest.SumKeys(key, entitySeed(at.Flags.Marks())))
		if at.Pool != 0 {
			sum("pools", key[0]*w.pools[at.Pool].nameHash)
		}
		for c := range s.Possible(h) {
			if v, k := s.Find(h, at, c), w.types.components[c.Index].known; v != nil && !k.Local {
				sum(k.Name, k.packer.Sum(key, v, k.nameHash))
			}
		}
	}
}
