package ecs

import "github.com/respawn-ecs/respawn/ecs/internal/table"

// deaths runs every death that needs more than Despawn's short path. An entity is
// first marked as dying, which makes it dead to everything but reads. Then those
// that depend on it die, then its hooks run, and then its row and ID are freed.
type deaths struct {
	world *World
	// stack is the entities whose deaths are under way. It stands in for
	// recursion, since a chain of children can be as long as the world.
	stack []Entity
	dying int  // how many have that flag
	quiet bool // a hook has panicked, so no more run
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
	w.changed()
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
	runHooks(p.onDespawn, e)
	if runHooks(d.world.onDespawn, e); t.Observed { // by an observer that a hook added
		d.world.notices.announceLosses(e)
	}
	scope.returned = true
}

func (d *deaths) killLinked(e Entity, at *table.Place, evicted bool) {
	w := d.world
	loop, base, returned := w.enter(), len(d.stack), false
	defer func() {
		if !returned { // those who were dying die without their hooks
			d.quiet = true
			d.finish(base)
			d.quiet = false
		}
		w.exit(loop, returned)
	}()
	d.markDying(e, at, evicted)
	d.stack = append(d.stack, e)
	d.finish(base)
	returned = true
}

// finish frees the entities on the stack above base, each after its dependents.
func (d *deaths) finish(base int) {
	w := d.world
	for len(d.stack) > base {
		e := d.stack[len(d.stack)-1]
		at := w.store.Slots.Get(e.handle)
		switch {
		case at == nil: // freed, perhaps by a hook that despawned an ancestor
			d.stack = d.stack[:len(d.stack)-1]
		case at.Flags&table.Linked != 0 && d.reachDependent(e):
		case !d.quiet && at.Flags&table.Announced == 0:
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
func (d *deaths) reachDependent(e Entity) bool {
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
		case at.Flags&table.Noticed != 0 && !d.quiet && w.notices.finishAdds(next, nil):
		default:
			d.push(next)
		}
		return true
	}
	return false
}

// push starts the death of an entity that dies with another.
func (d *deaths) push(e Entity) {
	if at := d.world.store.Slots.At(e.handle.Index()); at.Flags&table.Dying == 0 {
		d.markDying(e, at, false)
	}
	d.stack = append(d.stack, e)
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
		pool := int(at.Pool)
		for _, state := range w.dropOrder {
			state.Drop(e.handle.Index(), pool)
		}
		at = w.store.Slots.At(e.handle.Index()) // a relation's hooks may have moved the slots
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
