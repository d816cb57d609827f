package ecs

// nestedDeaths is how deep hooks can despawn before World.dying has to grow.
const nestedDeaths = 64

// Despawn kills e, after its children, and reports whether it was alive. Its ID
// and row go back to its pool.
func (w *World) Despawn(e Entity) bool {
	at := w.slots.Get(e.handle)
	if at == nil {
		return false
	}
	// Calls are most of the cost, so the common case is one flat function.
	p := w.pools[at.pool]
	if uint32(at.flags)|p.slow != 0 || w.frozen || !p.budget.Keep() {
		return w.despawnSlowly(e, at)
	}
	t, row := w.tables[at.table], int(at.row)
	if w.depth > 0 && t == p.home {
		t.rows.Pin(row)
		w.touch(t)
	} else {
		last, moved := t.rows.Release(row)
		w.slots.At(moved.handle.Index()).row = uint32(row)
		shift[[8]byte](t.sized.of8, row, last)
		shift[[16]byte](t.sized.of16, row, last)
		shift[[4]byte](t.sized.of4, row, last)
		if len(t.sized.other) > 0 {
			t.shiftOther(row, last)
		}
	}
	if !w.slots.Release(e.handle) {
		w.reserveIDs(w.claimed)
	}
	w.verify()
	return true
}

func (w *World) despawnSlowly(e Entity, at *place) bool {
	w.mustBeThawed()
	if at.flags&dying != 0 {
		return false
	}
	w.kill(e, false)
	w.verify()
	return true
}

// kill is the whole of a live entity's death. An eviction keeps its place in
// the budget.
func (w *World) kill(e Entity, evicted bool) {
	at := w.slots.At(e.handle.Index())
	if at.flags&(kin|edited) == 0 && len(w.pools[at.pool].onDespawn) == 0 && !w.tables[at.table].observed {
		w.condemn(e, at, evicted)
		w.bury(e, at)
		return
	}
	w.enter()
	base := len(w.dying)
	defer w.endDeaths(base, w.depth-1)
	w.condemn(e, at, evicted)
	w.dying = append(w.dying, e)
	w.reap(base, true)
}

// endDeaths finds the stack above base empty, unless a hook panicked.
func (w *World) endDeaths(base int, depth uint32) {
	w.reap(base, false)
	w.unwind(depth)
}

// reap buries the entities on the stack above base, children first. It keeps
// its own stack because a chain of children can be as long as the world.
func (w *World) reap(base int, hooks bool) {
	for len(w.dying) > base {
		e := w.dying[len(w.dying)-1]
		at := w.slots.Get(e.handle)
		switch {
		case at == nil: // buried, perhaps by a hook that despawned an ancestor
			w.dying = w.dying[:len(w.dying)-1]
		case at.flags&kin != 0 && w.family.firstChild(e) != 0:
			w.reachChild(Entity{w.slots.Handle(w.family.firstChild(e))})
		case hooks && at.flags&lastRite == 0:
			at.flags |= lastRite
			w.announceDeath(e, *at)
		default:
			w.bury(e, at)
		}
	}
}

func (w *World) reachChild(child Entity) {
	at := w.slots.At(child.handle.Index())
	if at.flags&lastRite != 0 {
		// Its own hook is despawning an ancestor, and will bury it on return.
		w.family.detach(child.handle.Index())
		return
	}
	if at.flags&dying == 0 {
		w.condemn(child, at, false)
	}
	w.dying = append(w.dying, child)
}

// condemn makes e dead to everything but reads.
func (w *World) condemn(e Entity, at *place, evicted bool) {
	at.flags |= dying
	w.unburied++
	p := w.pools[at.pool]
	if p.evicts {
		p.ages.Remove(w.ages, e.handle.Index())
	}
	if at.pool == 0 {
		w.claimed--
	} else if !evicted && !p.budget.Keep() {
		p.unclaim(p.budget.Release(1))
	}
	if t := w.tables[at.table]; w.depth > 0 && t.main == t {
		t.rows.Pin(int(at.row))
		w.touch(t)
	}
}

// bury gives back the row and ID of a condemned entity.
func (w *World) bury(e Entity, at *place) {
	t := w.tables[at.table]
	if at.flags&guest != 0 {
		t.guests--
	}
	if at.flags&kin != 0 {
		w.family.detach(e.handle.Index())
	}
	if w.depth == 0 || t.main != t {
		w.release(t, int(at.row))
	}
	w.unburied--
	if !w.slots.Release(e.handle) {
		w.reserveIDs(w.claimed)
	}
}
