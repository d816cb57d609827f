package ecs

import (
	"math"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/pools"
)

// Despawn kills e, after its children, and reports whether it was alive. Its ID
// and row go back to its pool.
func (w *World) Despawn(e Entity) bool {
	at := w.store.Slots.Get(e.handle)
	if at == nil {
		return false
	}
	// Calls are most of the cost, so the common case is one flat function.
	p := w.pools[at.Pool]
	if !isPlain(at) || !p.despawnsSimply || p.evicts || w.store.Loops.Any() || e.handle >= lastLife || !p.budget.Keep() {
		return w.despawnFully(p, e, at)
	}
	w.store.Slots.Release(e.handle)
	w.store.SwapRemove(&p.home.Block, int(at.Row))
	w.verify()
	return true
}

// lastLife is the lowest handle whose death retires its ID.
const lastLife = pools.Handle(math.MaxUint32) << 32

func (w *World) despawnFully(p *Pool, e Entity, at *table.Place) bool {
	switch {
	case !isPlain(at) || w.readOnly || p.home.Observed || !p.budget.Keep():
		return w.deaths.despawn(e, at)
	case p.despawnsSimply:
		w.freeSimply(p, e.handle, at)
	default:
		w.deaths.killPlain(e, at, p)
	}
	w.verify()
	return true
}

// isPlain reports whether an entity is in its pool's table, with nothing under way.
func isPlain(at *table.Place) bool { return at.Flags&^(table.Placed|table.SpareFlags) == 0 }

// freeSimply is the death of a plain entity that nothing hears of, but for the
// budget. It is always inlined.
func (w *World) freeSimply(p *Pool, h pools.Handle, at *table.Place) {
	inline(func() {
		s := &w.store
		if p.evicts {
			w.ages.Remove(h.Index(), int(p.index))
		}
		switch t, row := p.home, int(at.Row); {
		case !s.Loops.Any():
			s.SwapRemove(&t.Block, row)
		case row < t.Seen():
			s.Pin(t, row)
		default:
			s.Vacate(at)
		}
		if !s.Slots.Release(h) {
			w.reserveIDs(w.claimed)
		}
	})
}

// inline is table.Inline for code that uses that in its turn.
func inline(body func()) { body() }

// deaths runs every death that needs more than that. An entity is first marked
// as dying, which makes it dead to everything but reads. Then those that depend
// on it die, then its hooks run, and then its row and ID are freed.
type deaths struct {
	world *World
	// stack is the entities whose deaths are under way. It stands in for
	// recursion, since a chain of children can be as long as the world.
	stack []Entity
	dying int // how many have that flag
}

// nestedDeaths is how deep hooks can despawn before the stack has to grow.
const nestedDeaths = 64

// fit gives the stack room for the longest chain that there can be.
func (d *deaths) fit() {
	n := nestedDeaths
	if d.world.mayHaveLinks() {
		n += d.world.store.Slots.Cap()
	}
	if cap(d.stack) != n && len(d.stack) <= n {
		d.stack = append(make([]Entity, 0, n), d.stack...)
	}
}

// makeRoom is for n spawns from the hooks of a death: the dying have given up
// their places in the budgets, but still hold their IDs.
func (d *deaths) makeRoom(n int) {
	if d.dying > 0 {
		d.world.reserveIDs(d.world.store.Slots.Len() + n)
	}
}

func (d *deaths) despawn(e Entity, at *table.Place) bool {
	w := d.world
	w.mustBeWritable()
	if at.Flags&table.Dying != 0 {
		return false
	}
	if at.Flags&table.Noticed != 0 {
		if w.notices.finishAdds(e, nil); !w.Alive(e) {
			return true
		}
	}
	d.kill(e, false)
	w.verify()
	return true
}

// kill is the whole of a live entity's death. An evicted one leaves its place in
// the budget taken.
func (d *deaths) kill(e Entity, evicted bool) {
	w := d.world
	at := w.store.Slots.At(e.handle.Index())
	switch p := w.pools[at.Pool]; {
	case at.Flags&table.Linked != 0:
		d.killLinked(e, at, evicted)
	case p.hearsDeath(at):
		d.killAlone(e, at, p, evicted)
	default:
		d.markDying(e, at, evicted)
		d.free(e, at)
	}
}

// killAlone is killLinked for an entity with no dependents, and so needs no stack.
func (d *deaths) killAlone(e Entity, at *table.Place, p *Pool, evicted bool) {
	w := d.world
	var scope hookScope
	scope.begin(p)
	defer func() {
		d.free(e, w.store.Slots.At(e.handle.Index()))
		scope.end()
	}()
	d.markDying(e, at, evicted)
	p.runDeathHooks(e)
	scope.returned = true
}

// killPlain is killAlone for a plain entity that the budget has taken back. It is
// the usual death with a hook, so it is flat, and settles nothing unless the hook
// changes something.
func (d *deaths) killPlain(e Entity, at *table.Place, p *Pool) {
	s, t := &d.world.store, p.home
	outermost := !s.Loops.Any()
	var scope hookScope
	scope.begin(p)
	defer func() {
		at := s.Slots.At(e.handle.Index())
		if outermost && !s.Unsettled && s.Loops.EndOnly(scope.loop) {
			p.inHook--
			s.Unpin(t, e.handle)
			s.SwapRemove(&t.Block, int(at.Row))
			d.release(e)
			return
		}
		s.Unsettled = true
		d.free(e, at)
		scope.end()
	}()
	d.noteDying(e, at, p)
	if int(at.Row) < t.Seen() {
		s.Pin(t, int(at.Row))
	}
	s.Unsettled = !outermost
	if runHooks(p.onDespawn, e); t.Observed { // by an observer that a hook added
		d.world.notices.announceLosses(e)
	}
	scope.returned = true
}

func (d *deaths) killLinked(e Entity, at *table.Place, evicted bool) {
	w := d.world
	loop, base, returned := w.enter(), len(d.stack), false
	defer func() {
		if !returned { // those who were dying die without their hooks
			d.finish(base, false)
		}
		w.exit(loop, returned)
	}()
	d.markDying(e, at, evicted)
	d.stack = append(d.stack, e)
	d.finish(base, true)
	returned = true
}

// finish frees the entities on the stack above base, each after its dependents.
func (d *deaths) finish(base int, hooks bool) {
	w := d.world
	for len(d.stack) > base {
		e := d.stack[len(d.stack)-1]
		at := w.store.Slots.Get(e.handle)
		switch {
		case at == nil: // freed, perhaps by a hook that despawned an ancestor
			d.stack = d.stack[:len(d.stack)-1]
		case at.Flags&table.Linked != 0 && d.reachDependent(e, hooks):
		case hooks && at.Flags&table.Announced == 0:
			at.Flags |= table.Announced
			if p := w.pools[at.Pool]; p.hearsDeath(at) {
				p.asHook(func() { p.runDeathHooks(e) })
			}
		default:
			d.free(e, at)
		}
	}
}

// reachDependent takes one step towards the death of an entity that has to die
// before e, and reports whether there is one.
func (d *deaths) reachDependent(e Entity, hooks bool) bool {
	w := d.world
	for _, state := range w.linked {
		id := state.Dependent(e.handle.Index())
		if id == 0 {
			continue
		}
		at, next := w.store.Slots.At(id), Entity{w.store.Slots.Handle(id)}
		switch {
		case at.Flags&table.Announced != 0:
			// Its own hook is despawning e, and will free it on return.
			state.Drop(id, int(at.Pool))
		case at.Flags&table.Noticed != 0 && hooks && w.notices.finishAdds(next, nil):
		default:
			if at.Flags&table.Dying == 0 {
				d.markDying(next, at, false)
			}
			d.stack = append(d.stack, next)
		}
		return true
	}
	return false
}

func (d *deaths) markDying(e Entity, at *table.Place, evicted bool) {
	w := d.world
	p := w.pools[at.Pool]
	d.noteDying(e, at, p)
	if at.Pool == 0 {
		w.claimed--
	} else if !evicted && !p.budget.Keep() {
		p.release(1)
	}
	w.store.Hide(at)
}

func (d *deaths) noteDying(e Entity, at *table.Place, p *Pool) {
	table.Inline(func() {
		at.Flags |= table.Dying
		if d.dying++; p.evicts {
			d.world.ages.Remove(e.handle.Index(), int(p.index))
		}
	})
}

func (d *deaths) free(e Entity, at *table.Place) {
	w := d.world
	if at.Flags&table.Linked != 0 {
		for _, state := range w.linked {
			state.Drop(e.handle.Index(), int(at.Pool))
		}
	}
	w.store.Vacate(at)
	d.release(e)
}

func (d *deaths) release(e Entity) {
	table.Inline(func() {
		if d.dying--; !d.world.store.Slots.Release(e.handle) {
			d.world.reserveIDs(d.world.claimed)
		}
	})
}
