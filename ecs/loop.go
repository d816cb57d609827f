package ecs

import "fmt"

// loopState is the work that waits for the outermost loop to end.
type loopState struct {
	unsettled bool // some of the rest is not empty
	// frozen is set while user code holds rows that may be staged, or runs on
	// several goroutines. depth is then above 0, so only slow paths need test it.
	frozen       bool
	dirty        []*table // has room for every archetype
	published    int      // the tables before this index are in the matches
	edits        []edit
	lastEdit     []uint32 // by ID: 1 + the index in edits; nil until the first edit
	trimWanted   bool
	shrinkWanted bool

	dying    []Entity // the stack of the running despawns
	unburied int      // entities with the dying flag
}

func (w *World) enter() {
	w.mustBeThawed()
	w.depth++
}

func (w *World) leave() {
	if w.depth > 1 || !w.unsettled && w.depth == 1 {
		w.depth--
	} else {
		w.settle()
	}
}

// unwind closes the loops that were opened above depth.
func (w *World) unwind(depth uint32) {
	if w.depth > depth {
		w.depth = depth + 1
		w.leave()
	}
}

// Guard runs fn. If fn panics, Guard closes the loops that it left open and
// lets the panic go on, so that the world is usable after a recover. The
// schedule runs each system under Guard.
func (w *World) Guard(fn func()) {
	defer w.unwind(w.depth)
	fn()
}

func (w *World) mustBeThawed() {
	if w.frozen {
		panic("ecs: the function given to ParallelChunks or SpawnBatch may only write its slices and call Get, Has, Alive, Parent and PoolOf; note what else is needed and do it afterwards")
	}
}

func (w *World) checkOutsideLoop(call string) error {
	if w.depth > 0 {
		return fmt.Errorf("ecs: %s cannot run inside a loop or hook; call it after the loop, and use World.Guard around loops that may panic", call)
	}
	return nil
}

// touch notes that the main table t has holes, staged rows or growth to settle.
func (w *World) touch(t *table) {
	if !t.dirty {
		t.dirty, w.unsettled = true, true
		w.dirty = append(w.dirty, t)
	}
}

// settle ends the outermost loop. It runs no hooks.
func (w *World) settle() {
	if w.depth == 0 {
		panic("ecs: a loop outlived the Guard or system that opened it; stop an iter.Pull before that returns")
	}
	w.depth, w.unsettled = 0, false
	w.publish()
	for _, t := range w.dirty {
		t.dirty = false
		w.closeHoles(t)
		w.grow(t)
		w.mergeStage(t)
	}
	w.dirty = w.dirty[:0]
	if len(w.edits) > 0 {
		w.applyEdits()
	}
	if w.trimWanted {
		w.trimWanted = false
		for _, p := range w.pools[1:] {
			p.trimAsWanted()
		}
	}
	if w.shrinkWanted {
		w.shrinkWanted = false
		w.Shrink()
	}
	w.verify()
}

func (w *World) closeHoles(t *table) {
	if t.rows.Holes() == 0 {
		return
	}
	had := t.rows.Len()
	t.rows.Fill(func(to, from int, e Entity) {
		w.slots.At(e.handle.Index()).row = uint32(to)
		t.shiftRow(to, from)
	})
	t.parkFrom(t.rows.Len(), had)
}

func (w *World) mergeStage(t *table) {
	stage, first := t.stage, t.rows.Len()
	n := stage.rows.Len()
	if n == 0 {
		return
	}
	for _, e := range stage.rows.Owners() {
		at := w.slots.At(e.handle.Index())
		at.table, at.row = t.index, uint32(t.rows.Take(e))
	}
	for i := range t.columns {
		dst, src := &t.columns[i], &stage.columns[i]
		if !dst.keeps {
			dst.assign(dst.row(first), src.base, n)
			continue
		}
		for row := range n {
			dst.move(dst.row(first+row), src.row(row))
		}
	}
	stage.parkFrom(0, n)
	t.guests, stage.guests = t.guests+stage.guests, 0
}
