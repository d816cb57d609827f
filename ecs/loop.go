package ecs

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/loops"
)

// sharedLoop is every loop of a parallel system. Nothing can wait for one to end, so it is not recorded.
const sharedLoop = ^loops.ID(0)

// enter opens a loop.
func (w *World) enter() loops.ID {
	if debug {
		checkStale(w)
	}
	if w.readOnly {
		if w.sharing == unshared {
			panic(readOnlyRule)
		}
		return sharedLoop
	}
	return w.store.Loops.Begin()
}

// leave ends one loop, and no other: under iter.Pull, one that began later may go on.
func (w *World) leave(loop loops.ID) {
	if !w.store.Loops.EndInnermost(loop) && loop != sharedLoop && !w.store.Loops.End(loop) {
		panic("ecs: a loop outlived the Guard or system that opened it; stop an iter.Pull before that returns")
	}
	if w.store.Unsettled {
		w.settle()
	}
}

// unwind ends a loop and all that began after it, which a panic may have left open.
func (w *World) unwind(loop loops.ID) {
	if w.store.Loops.EndFrom(loop) && w.store.Unsettled {
		w.settle()
	}
}

// exit is leave after a body that returned, and otherwise unwind.
func (w *World) exit(loop loops.ID, returned bool) {
	if returned {
		w.leave(loop)
	} else {
		w.unwind(loop)
	}
}

// asLoop runs body as a loop.
func (w *World) asLoop(body func()) {
	loop, returned := w.enter(), false
	defer func() { w.exit(loop, returned) }()
	body()
	returned = true
}

// readOnlyDuring runs body as a loop in which the world may not change.
func (w *World) readOnlyDuring(body func()) {
	loop, readOnly, sharing := w.enter(), w.readOnly, w.sharing
	w.readOnly, w.sharing = true, unshared
	defer func() {
		w.readOnly, w.sharing = readOnly, sharing
		w.leave(loop)
	}()
	body()
}

// Guard runs fn. If fn panics, Guard closes the loops that it left open and
// lets the panic go on, so that the world is usable at once after a recover, and
// not only from the next tick. The schedule runs each system under Guard.
//
// A tick may run inside a loop, and leaves that open. To tell it from one that a panic
// left, a tick that finds a loop open reads the call stack, which allocates. It ends
// nothing if it is inside a loop over any world, or while one is paused under
// [iter.Pull] or another goroutine waits inside one. Do not tick a world while another
// goroutine is in a loop over it, since that one may not be waiting yet.
func (w *World) Guard(fn func()) {
	defer w.unwind(w.store.Loops.Next())
	fn()
}

// endAbandonedLoops ends the loops that a panic has left open, unless any may still be running.
func (w *World) endAbandonedLoops() {
	if w.store.Loops.Any() && !w.readOnly && !loops.OnStack(mayHoldLoop) {
		w.unwind(0)
	}
}

// mayHoldLoop reports whether a source file is one of this package's, but for those
// that call the game with no loop of their own.
func mayHoldLoop(file string) bool {
	_, here, _, _ := runtime.Caller(0)
	name := path.Base(file)
	return path.Dir(file) == path.Dir(here) && !strings.HasSuffix(name, "_test.go") &&
		!slices.Contains([]string{"events.go", "loop.go", "schedule.go", "schedule_state.go"}, name)
}

const readOnlyRule = "ecs: the function given to Sort, ParallelChunks or SpawnBatch may only write its slices and call Get, Has, Alive, Parent and PoolOf; note what else is needed and do it afterwards"

func (w *World) mustBeWritable() {
	if debug {
		checkStale(w)
	}
	if w.readOnly {
		if w.sharing != unshared {
			panic(parallelRule)
		}
		panic(readOnlyRule)
	}
}

func (w *World) checkOutsideLoop(subject string) error {
	if debug {
		checkStale(w)
	}
	if w.store.Loops.Any() {
		return fault.New(ErrInLoop, "%s cannot run inside a loop or hook; call it after the loop, and use World.Guard around loops that may panic", subject)
	}
	return nil
}

// settle does what has waited for the loops to end, if they all have. It runs no hooks.
func (w *World) settle() {
	if w.store.Loops.Any() {
		return
	}
	w.store.Settle()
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
