package ecs

import (
	"errors"
	"fmt"
	"iter"

	"github.com/respawn-ecs/respawn/pools"
)

// family is the hierarchy, by ID. Its arrays are nil until the first link, and
// zero for every ID that has no relatives.
type family struct {
	parents  []uint32
	children []pools.List
	siblings []pools.Link

	cursors []cursor // a stack, for the running Children loops
	watched []uint32 // by ID: 1 + the index of the innermost cursor over its children
}

// cursor is the children that one loop has yet to visit, from next to last.
// detach keeps both ends among the children.
type cursor struct {
	parent, next, last uint32
	outer              uint32 // as in watched, the one before it with the same parent
	closed             bool
}

// WithHierarchy reserves the hierarchy's memory, 32 bytes an entity, along with
// each pool's warm-up. Without it the first SetParent allocates that.
func WithHierarchy() WorldOption { return WorldOption{(*World).startFamily} }

func (w *World) startFamily() {
	if w.family.parents == nil {
		w.family = family{parents: []uint32{}, children: []pools.List{}, siblings: []pools.Link{}, watched: []uint32{}, cursors: make([]cursor, 0, 64)}
		w.fitIDArrays()
	}
}

func (f *family) fit(n int) {
	if f.parents != nil && n != len(f.parents) {
		f.parents, f.children, f.siblings = refit(f.parents, n), refit(f.children, n), refit(f.siblings, n)
		f.watched = refit(f.watched, n)
	}
}

func (f *family) firstChild(e Entity) uint32 { return f.children[e.Index()].Front() }

func (f *family) attach(child, parent uint32) {
	f.parents[child] = parent
	f.children[parent].PushBack(f.siblings, child)
}

func (f *family) detach(child uint32) {
	if parent := f.parents[child]; parent != 0 {
		for i := f.watched[parent]; i != 0; i = f.cursors[i-1].outer {
			f.skip(&f.cursors[i-1], child)
		}
		f.children[parent].Remove(f.siblings, child)
		f.parents[child], f.siblings[child] = 0, pools.Link{}
	}
}

// skip moves an end of c that is at child past it.
func (f *family) skip(c *cursor, child uint32) {
	switch {
	case c.next == child && c.last == child:
		c.next, c.last = 0, 0
	case c.next == child:
		c.next = f.siblings[child].Next()
	case c.last == child:
		c.last = f.siblings[child].Previous()
	}
}

// following returns the ID after i in a parents-first walk of root's tree, or 0.
func (f *family) following(i, root uint32) uint32 {
	if child := f.children[i].Front(); child != 0 {
		return child
	}
	for ; i != root; i = f.parents[i] {
		if next := f.siblings[i].Next(); next != 0 {
			return next
		}
	}
	return 0
}

// within reports whether i is root or a descendant of it. It climbs from i, but
// no more steps than root's tree has members, so that a long chain is built in
// linear time from either end.
func (f *family) within(i, root uint32) bool {
	for member := root; i != 0 && member != 0; i, member = f.parents[i], f.following(member, root) {
		if i == root {
			return true
		}
	}
	return false
}

// SetParent makes child the last child of parent; a zero parent detaches it.
// Children die before their parent, each back into its own pool. A dead child
// or parent, or a cycle, is an error.
func (w *World) SetParent(child, parent Entity) error {
	w.mustBeThawed()
	switch {
	case child.IsZero():
		return errors.New("ecs: SetParent: the child is the zero Entity, which is dead; a spawn that was refused returns it")
	case !w.Alive(child):
		return fmt.Errorf("ecs: SetParent: the child %v is dead", child)
	case !parent.IsZero() && !w.Alive(parent):
		return fmt.Errorf("ecs: SetParent: the parent %v is dead", parent)
	case w.Parent(child) == parent:
		return nil
	}
	w.startFamily()
	c, p := child.handle.Index(), parent.handle.Index()
	if w.family.within(p, c) {
		return fmt.Errorf("ecs: SetParent: %v as the parent of %v would make a cycle", parent, child)
	}
	w.family.detach(c)
	if p != 0 {
		w.family.attach(c, p)
		w.slots.At(c).flags |= kin
		w.slots.At(p).flags |= kin
	}
	return nil
}

// Parent returns e's parent, or zero if it has none or is dead.
func (w *World) Parent(e Entity) Entity {
	if at := w.slots.Get(e.handle); at == nil || at.flags&kin == 0 {
		return Entity{}
	}
	return Entity{w.slots.Handle(w.family.parents[e.Index()])}
}

// Children loops over e's children in the order that they were attached. It
// leaves out those that die or leave before their turn, and those that are
// attached after it starts.
func (w *World) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { w.eachChild(e, yield) }
}

func (w *World) eachChild(e Entity, yield func(Entity) bool) {
	if at := w.slots.Get(e.handle); at == nil || at.flags&kin == 0 {
		return
	}
	w.enter()
	f, parent := &w.family, e.handle.Index()
	mine, depth := len(f.cursors), w.depth-1
	f.cursors = append(f.cursors, cursor{parent: parent, next: f.children[parent].Front(), last: f.children[parent].Back(), outer: f.watched[parent]})
	f.watched[parent] = uint32(mine + 1)
	defer func() {
		f.close(mine)
		w.unwind(depth)
	}()
	for f.cursors[mine].next != 0 {
		i := f.cursors[mine].next
		f.skip(&f.cursors[mine], i)
		at := w.slots.At(i)
		if t := w.tables[at.table]; t.main == t && at.flags&dying == 0 && !yield(Entity{w.slots.Handle(i)}) {
			return
		}
	}
}

// close ends a cursor. Under iter.Pull it may not be the top one, and then waits.
func (f *family) close(i int) {
	f.cursors[i].closed = true
	for top := len(f.cursors) - 1; top >= 0 && f.cursors[top].closed; top-- {
		f.watched[f.cursors[top].parent] = f.cursors[top].outer
		f.cursors = f.cursors[:top]
	}
}
