package ecs

import (
	"errors"
	"fmt"
	"iter"
)

// WithHierarchy reserves the hierarchy's memory, 44 bytes an entity, along with
// each pool's warm-up. Without it the first SetParent allocates that.
func WithHierarchy() WorldOption { return WorldOption{startTree} }

func startTree(w *World) {
	w.tree.Start()
	w.deaths.fit()
}

// SetParent makes child the last child of parent; a zero parent detaches it.
// Children die before their parent, each back into its own pool. A dead child
// or parent, or a cycle, is an error.
func (w *World) SetParent(child, parent Entity) error {
	w.mustBeWritable()
	c, p := child.handle.Index(), parent.handle.Index()
	switch {
	case child.IsZero():
		return errors.New("ecs: SetParent: the child is the zero Entity, which is dead; a spawn that was refused returns it")
	case !w.Alive(child):
		return fmt.Errorf("ecs: SetParent: the child %v is dead", child)
	case parent.IsZero():
		w.reparent(child, parent)
		return nil
	case !w.Alive(parent):
		return fmt.Errorf("ecs: SetParent: the parent %v is dead", parent)
	case !w.tree.Started():
		startTree(w)
	}
	if w.tree.Parent(c) != p && w.tree.Within(p, c) {
		return fmt.Errorf("ecs: SetParent: %v as the parent of %v would make a cycle", parent, child)
	}
	w.reparent(child, parent)
	return nil
}

func (w *World) reparent(child, parent Entity) {
	c, p, before := child.handle.Index(), parent.handle.Index(), w.Parent(child)
	if w.tree.Detach(c); p != 0 {
		w.tree.Attach(c, p)
		markLinked(w.store.Slots.At(c), w.store.Slots.At(p))
	}
	if before != parent && len(w.onParent) > 0 {
		w.parentNews.add(w.onParent, child, before, parent)
		w.parentNews.tell(w.poolOf(child), func(hook func(_, _, _ Entity), e [3]Entity) { hook(e[0], e[1], e[2]) })
	}
}

// OnParent adds a hook that runs after SetParent has given an entity another
// parent; before or now is zero for none. It does not run for deaths. It is a hook
// like [Pool.OnSpawn], and hears of changes in the order that they happened.
func (w *World) OnParent(fn func(child, before, now Entity)) (cancel func()) {
	return addHook(w, &w.onParent, fn, fn == nil, w.parentNews.reserve)
}

// Parent returns e's parent, or zero if it has none or is dead.
func (w *World) Parent(e Entity) Entity {
	if !w.isLinked(e) {
		return Entity{}
	}
	return Entity{w.store.Slots.Handle(w.tree.Parent(e.handle.Index()))}
}

// Children loops over e's children in the order that they were attached. It
// leaves out those that die or leave before their turn, and those that are
// attached after it starts.
func (w *World) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { w.eachChild(e, yield) }
}

// Inlined in another package, the call of a generic would put yield on the heap.
//
//go:noinline
func (w *World) eachChild(e Entity, yield func(Entity) bool) {
	walk(w, nil, &w.tree.Children, e, func(child Entity, _ *struct{}) bool { return yield(child) })
}
