package ecs

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

// family is the hierarchy, by ID. Its arrays are nil until the first link, and
// zero for every ID that has no relatives.
type family struct {
	parents  []uint32
	children []pools.List
	siblings []pools.Link
	// listed is a stack of the children that running Children loops will visit.
	listed []Entity
}

// WithHierarchy reserves the hierarchy's memory, 36 bytes an entity, along with
// each pool's warm-up. Without it the first SetParent allocates that.
func WithHierarchy() WorldOption { return WorldOption{(*World).startFamily} }

func (w *World) startFamily() {
	if w.family.parents == nil {
		w.family = family{parents: []uint32{}, children: []pools.List{}, siblings: []pools.Link{}}
		w.fitIDArrays()
	}
}

func (f *family) fit(n int) {
	if f.parents != nil && n != len(f.parents) {
		f.parents, f.children, f.siblings = refit(f.parents, n), refit(f.children, n), refit(f.siblings, n)
		f.listed = slices.Grow(append([]Entity(nil), f.listed...), n)
	}
}

func (f *family) firstChild(e Entity) uint32 { return f.children[e.Index()].Front() }

func (f *family) attach(child, parent uint32) {
	f.parents[child] = parent
	f.children[parent].PushBack(f.siblings, child)
}

func (f *family) detach(child uint32) {
	if parent := f.parents[child]; parent != 0 {
		f.children[parent].Remove(f.siblings, child)
		f.parents[child], f.siblings[child] = 0, pools.Link{}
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
// attached after it starts. It lists them all first, even if the loop ends early.
func (w *World) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { w.eachChild(e, yield) }
}

func (w *World) eachChild(e Entity, yield func(Entity) bool) {
	if at := w.slots.Get(e.handle); at == nil || at.flags&kin == 0 {
		return
	}
	w.enter()
	f := &w.family
	start := len(f.listed)
	for i := f.firstChild(e); i != 0; i = f.siblings[i].Next() {
		if t := w.tables[w.slots.At(i).table]; t.main == t {
			f.listed = append(f.listed, Entity{w.slots.Handle(i)})
		}
	}
	end, depth := len(f.listed), w.depth-1
	defer func() {
		if len(f.listed) == end {
			f.listed = f.listed[:start]
		}
		w.unwind(depth)
	}()
	for i := start; i < end; i++ {
		if child := f.listed[i]; w.Alive(child) && w.Parent(child) == e && !yield(child) {
			return
		}
	}
}
