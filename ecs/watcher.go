package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/loops"
	"github.com/respawn-ecs/respawn/ecs/internal/watch"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Watcher finds the entities whose T has changed, by comparing each with a copy.
// So it sees a write through any pointer, and nothing else in the world pays for it.
//
// It is not part of the world's state: after Restore or Load it reports just what
// differs. That suits health bars, indexes and replication. Gameplay that must
// replay exactly uses [Events] instead.
type Watcher[T any] struct {
	world   *World
	watcher *watch.Watcher
	loop    loops.ID // its latest
}

// Change is one entity's T as it was last reported, and as it is. The pointers are
// valid for one turn of the loop.
type Change[T any] struct {
	// Old is nil for an entity that is new, and New for one that has gone: it is
	// dead, has lost its T, or no longer matches the options.
	Old, New *T
}

// NewWatcher returns a watcher of the entities that have a T and match the
// options, to which they are all new. It has room for the rows that pools have
// reserved so far, and allocates when tables have grown.
//
// Its copy takes 8 bytes and a T for each row, and as much again is set aside for
// entities that have moved.
func NewWatcher[T any](w *World, options ...QueryOption) *Watcher[T] {
	c := must(componentOf[T](w))
	q := newQuery(w, append([]QueryOption{With[T]()}, options...), c)
	w.building.askCopier(c.Deep)
	return &Watcher[T]{world: w, watcher: watch.New(&w.store, q.match, c.Component)}
}

// Changes loops over the entities that differ from what this watcher last
// reported, each once, with all that have gone before any other. What a break
// leaves, and what the loop's body changes, comes at the next call at the latest.
//
// Floats are compared by their bits, strings and what a value owns by their
// contents, and other pointers by address. It panics inside a
// loop over its own Changes.
//
// So in a slice indexed by [Entity.Index], a dead entity leaves its place before a new
// one takes it. One that came and went between two calls is not listed. Padding is not
// compared.
func (w *Watcher[T]) Changes() iter.Seq2[Entity, Change[T]] {
	return func(yield func(Entity, Change[T]) bool) { w.changes(yield) }
}

func (w *Watcher[T]) changes(yield func(Entity, Change[T]) bool) {
	if w.loop == sharedLoop || w.world.store.Loops.IsOpen(w.loop) {
		panic(fmt.Sprintf("ecs: a watcher of %v is already in a loop over its Changes; make a second one", reflect.TypeFor[T]()))
	}
	loop, returned := w.world.enter(), false
	defer func() {
		w.loop = 0
		w.world.exit(loop, returned)
	}()
	w.loop = loop
	w.watcher.Changes(func(h core.Handle, before, now unsafe.Pointer) bool {
		return yield(Entity{h}, Change[T]{(*T)(before), (*T)(now)}) // both are of the column's type
	})
	returned = true
}
