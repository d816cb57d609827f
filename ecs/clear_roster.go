package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// roster lets one look through a table serve the Clear of every pool that shares it.
// Spawns and despawns do not keep it up to date: a pool's list is checked when it is
// used, and holds if it leads to as many of the pool's entities as are alive.
type roster struct {
	sharers []uint16 // how many pools have each table as their home
	wanted  bool     // some table has more than fewSharers; until then the rest is empty
	first   []uint32 // an ID for each pool
	next    []uint32 // by ID, another of the same pool and table
	rows    []uint32 // a stack of those that running Clears have found
}

// fewSharers may each look through their table.
const fewSharers = 16

// enrol counts a new pool.
func (r *roster) enrol(p *Pool) {
	w, home := p.world, p.home.Index
	r.sharers, r.first = value.Lengthen(r.sharers, len(w.store.Tables)), value.Lengthen(r.first, int(p.index)+1)
	r.sharers[home]++
	r.wanted = r.wanted || r.sharers[home] > fewSharers
	r.fit(w.store.Slots.Cap())
}

func (r *roster) fit(ids int) {
	if r.wanted && len(r.next) != ids {
		r.next, r.rows = value.Resize(r.next, ids), make([]uint32, 0, ids)
	}
}

// clear despawns the entities of a pool that has few of its table's rows, in the
// order of clearSeen. It does nothing, and returns false, unless loops see all at home.
func (r *roster) clear(p *Pool) bool {
	t, live := p.home, p.Stats().Live
	if !r.wanted || live > t.Seen()/4 || live > cap(r.rows)-len(r.rows) {
		return false
	}
	rows := r.rowsOf(p)
	if len(rows) < live {
		r.list(p.world, t)
		if rows = r.rowsOf(p); len(rows) < live {
			return false
		}
	}
	below := len(r.rows)
	r.rows = r.rows[:below+live]
	defer func() { r.rows = r.rows[:min(below, len(r.rows))] }()
	for _, row := range slices.Backward(rows) {
		clearing{p.world, p}.despawn(t.Rows.Owners()[row])
	}
	return true
}

// list makes the lists of all the pools whose home is t.
func (r *roster) list(w *World, t *table.Table) {
	for _, h := range t.Rows.Owners()[:t.Seen()] {
		if at := w.store.Slots.Get(h); at != nil && at.Flags&(table.Dying|table.Guest) == 0 {
			r.next[h.Index()], r.first[at.Pool] = r.first[at.Pool], h.Index()
		}
	}
}

// rowsOf returns the rows of p's that its list leads to, in order, above the stack.
func (r *roster) rowsOf(p *Pool) []uint32 {
	s, rows := &p.world.store, r.rows[len(r.rows):]
	for id, live := r.first[p.index], p.Stats().Live; len(rows) < live && int(id) < s.Slots.Span(); id = r.next[id] {
		at := s.Slots.Get(s.Slots.Handle(id))
		if at == nil || at.Pool != p.index || at.Table != p.home.Index || at.Flags&table.Dying != 0 || !s.Seen(at) {
			break
		}
		rows = append(rows, at.Row)
	}
	slices.Sort(rows)
	return slices.Compact(rows) // an old list may go round in a circle
}
