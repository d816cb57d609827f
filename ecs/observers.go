package ecs

import (
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// OnAdd adds an observer that runs whenever an entity gains a T, by Set or by
// being spawned with one, and sees the final values. It is a hook like
// [Pool.OnSpawn], and runs before those. For each entity, OnAdd and OnRemove
// alternate: if a hook despawns the entity or removes its T, the observers that
// have yet to hear of the add hear of it first.
func (a *Accessor[T]) OnAdd(fn func(Entity)) (cancel func()) {
	return a.component.observe(a.world, &a.component.onAdd, fn)
}

// OnRemove adds an observer that runs whenever an entity loses its T, by Remove
// or by dying, while Get still returns the value. It is a hook like
// [Pool.OnDespawn], and runs after those.
func (a *Accessor[T]) OnRemove(fn func(Entity)) (cancel func()) {
	return a.component.observe(a.world, &a.component.onRemove, fn)
}

func (c *component) observe(w *World, list *hooks, fn func(Entity)) (cancel func()) {
	return addHook(w, list, fn, fn == nil, func() {
		w.store.Observe(c.Component, len(c.onAdd)+len(c.onRemove) > 0)
		w.hooksChanged()
	})
}

// notice is an add or a removal that observers are being told of, one by one.
// Any of them may undo it, and the rest must then hear of it first.
type notice struct {
	entity    Entity
	component *component // nil for the spawn itself
	unheard   hooks
	// removing is set for a removal, which is carried out when the notice is
	// dropped, until a Set or a death calls it off.
	removing bool
	first    bool // it gave the entity the Noticed flag
}

// notices is those of the running hooks. A hookScope drops the ones that were added within it.
type notices struct {
	world *World
	stack []notice
}

func (n *notices) push(e Entity, c *component, unheard hooks, removing bool) int {
	at := n.world.store.Slots.Get(e.handle)
	n.stack = append(n.stack, notice{e, c, unheard, removing, at.Flags&table.Noticed == 0})
	at.Flags |= table.Noticed
	return len(n.stack) - 1
}

func (n *notices) dropFrom(i int) {
	for s := &n.world.store; len(n.stack) > i; {
		top := n.stack[len(n.stack)-1]
		n.stack = n.stack[:len(n.stack)-1]
		at := s.Slots.Get(top.entity.handle)
		if at != nil && top.first {
			at.Flags &^= table.Noticed
		}
		if at != nil && top.removing {
			s.Remove(top.entity.handle, at, top.component.Component)
		}
	}
}

// tell runs the observers that have yet to hear of a notice, and reports whether there were any.
func (n *notices) tell(i int) (told bool) {
	for ; len(n.stack[i].unheard) > 0; told = true {
		next := n.stack[i].unheard[:1]
		n.stack[i].unheard = n.stack[i].unheard[1:]
		runHooks(next, n.stack[i].entity)
	}
	return told
}

// firstOf returns the index of e's first notice, or the length of the stack.
func (n *notices) firstOf(e Entity) int {
	if at := n.world.store.Slots.Get(e.handle); at == nil || at.Flags&table.Noticed == 0 {
		return len(n.stack)
	}
	i := len(n.stack) - 1
	for n.stack[i].entity != e || !n.stack[i].first {
		i--
	}
	return i
}

// finishAdds tells of e's add of c, or of any component if c is nil, and reports
// whether an observer had yet to hear.
func (n *notices) finishAdds(e Entity, c *component) (told bool) {
	for i := n.firstOf(e); i < len(n.stack); i++ {
		if it := &n.stack[i]; it.entity == e && !it.removing && (c == nil || it.component == c) {
			told = n.tell(i) || told
		}
	}
	return told
}

// removal returns the index of the notice that e is losing c, or -1.
func (n *notices) removal(e Entity, c *component) int {
	for i := n.firstOf(e); i < len(n.stack); i++ {
		if it := &n.stack[i]; it.entity == e && it.removing && it.component == c {
			return i
		}
	}
	return -1
}

// noteSpawn adds a notice for each observed component of a new entity in t.
func (n *notices) noteSpawn(e Entity, t *table.Table) {
	for _, column := range t.ByName {
		if c := n.world.types.components[column.Index]; len(c.onAdd) > 0 && n.has(e, c) {
			n.push(e, c, c.onAdd, false)
		}
	}
}

// concern reports whether an entity may have a component with observers.
func (n *notices) concern(at *table.Place) bool {
	return at.Flags&table.Edited != 0 || n.world.store.Tables[at.Table].Observed
}

func (n *notices) has(e Entity, c *component) bool {
	s := &n.world.store
	at := s.Slots.Get(e.handle)
	return at != nil && s.Find(e.handle, at, c.Component) != nil
}

func (n *notices) announceAdd(e Entity, c *component) {
	n.world.poolOf(e).asHook(func() { n.tell(n.push(e, c, c.onAdd, false)) })
}

// addAfterNotices is component.add for a live entity that has notices. If it is
// losing c, the observers all hear of that, and then it gains c anew.
func (n *notices) addAfterNotices(e Entity, c *component) (dst unsafe.Pointer, added bool) {
	i := n.removal(e, c)
	if i >= 0 && n.tell(i) {
		return c.add(n.world, e)
	}
	if i >= 0 {
		n.stack[i].removing = false
	}
	s := &n.world.store
	dst, added = s.Add(e.handle, s.Slots.Get(e.handle), c.Component)
	return dst, added || i >= 0
}

// removeWithNotice is the whole of component.remove, observers included.
func (n *notices) removeWithNotice(e Entity, c *component) bool {
	n.world.mustBeWritable()
	if n.finishAdds(e, c); !n.world.Alive(e) || !n.has(e, c) || n.removal(e, c) >= 0 {
		return false
	}
	n.world.poolOf(e).asHook(func() {
		// This changes nothing yet, but e will move before any that the observers edit.
		n.world.store.Queue(e.handle, c.Component)
		n.tell(n.push(e, c, c.onRemove, true))
	})
	return true
}

// announceLosses tells the observers of each component of a dying entity.
func (n *notices) announceLosses(e Entity) {
	for column := range n.world.store.Possible(e.handle) {
		c := n.world.types.components[column.Index]
		if i := n.removal(e, c); i >= 0 {
			n.tell(i)
		} else if len(c.onRemove) > 0 && n.has(e, c) {
			runHooks(c.onRemove, e)
		}
	}
}
