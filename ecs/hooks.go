package ecs

import (
	"runtime/pprof"
	"slices"
)

// hooks is replaced, never written, so a hook may add or cancel hooks while the
// list is being run.
type hooks []*hook

type hook struct{ fn func(Entity) } // fn is nil once cancelled

func (w *World) addHook(list *hooks, fn func(Entity), changed func()) (cancel func()) {
	w.mustBeThawed()
	if fn == nil {
		panic("ecs: a hook is nil; to remove one, call the function that adding it returned")
	}
	h := &hook{fn}
	*list = append(slices.Clip(*list), h)
	w.hookCount++
	changed()
	return func() {
		w.mustBeThawed()
		if h.fn == nil {
			return
		}
		h.fn = nil
		w.hookCount--
		*list = slices.DeleteFunc(slices.Clone(*list), func(o *hook) bool { return o == h })
		changed()
	}
}

func (list hooks) run(e Entity) {
	for _, h := range list {
		if h.fn != nil {
			h.fn(e)
		}
	}
}

// OnSpawn adds a hook that runs after each spawn and sees the final values. A
// hook is a loop, and may spawn and despawn; but a spawn from this pool inside
// it never evicts. Hooks run in the order added, until one despawns the entity.
func (p *Pool) OnSpawn(fn func(Entity)) (cancel func()) {
	return p.world.addHook(&p.onSpawn, fn, p.choosePath)
}

// OnDespawn adds a hook that runs once for each death, whatever the cause. The
// entity is then dead to Alive, Despawn, Set and Remove, while Get, Has and
// Parent still work. If a hook panics, the entities that were dying die without
// their remaining hooks.
func (p *Pool) OnDespawn(fn func(Entity)) (cancel func()) {
	return p.world.addHook(&p.onDespawn, fn, p.choosePath)
}

// OnAdd adds an observer that runs whenever an entity gains a T, by Set or by
// being spawned with one, and sees the final values. It is a hook like
// [Pool.OnSpawn], and runs before those.
func (a *Accessor[T]) OnAdd(fn func(Entity)) (cancel func()) {
	return a.world.addHook(&a.component.onAdd, fn, a.world.observersChanged)
}

// OnRemove adds an observer that runs whenever an entity loses its T, by Remove
// or by dying, while Get still returns the value. It is a hook like
// [Pool.OnDespawn], and runs after those.
func (a *Accessor[T]) OnRemove(fn func(Entity)) (cancel func()) {
	return a.world.addHook(&a.component.onRemove, fn, a.world.observersChanged)
}

func (w *World) observersChanged() {
	for _, t := range w.byMask {
		t.observe()
	}
	for _, p := range w.pools[1:] {
		p.choosePath()
	}
}

// enterHook opens a loop for hooks of p; the caller defers leaveHook.
func (p *Pool) enterHook() (depth uint32) {
	p.world.enter()
	p.inHook++
	return p.world.depth - 1
}

func (p *Pool) leaveHook(depth uint32) {
	p.inHook--
	p.world.unwind(depth)
}

// announceSpawn runs the observers and hooks for an entity that was just put into t.
func (p *Pool) announceSpawn(t *table, e Entity) {
	w := p.world
	defer p.leaveHook(p.enterHook())
	for i := 0; t.observed && i < len(t.columns); i++ {
		w.runOnAdd(e, t.columns[i].component)
	}
	for _, h := range p.onSpawn {
		if h.fn != nil && w.Alive(e) {
			h.fn(e)
		}
	}
}

func (w *World) announceAdd(e Entity, c *component) {
	p := w.pools[w.slots.At(e.handle.Index()).pool]
	defer p.leaveHook(p.enterHook())
	w.runOnAdd(e, c)
}

func (w *World) runOnAdd(e Entity, c *component) {
	for _, h := range c.onAdd {
		if h.fn != nil && w.Alive(e) && w.findEdited(e, w.slots.At(e.handle.Index()), c) != nil {
			h.fn(e)
		}
	}
}

// announceDeath runs the hooks and observers for a dying entity.
func (w *World) announceDeath(e Entity, at place) {
	p, t := w.pools[at.pool], w.tables[at.table]
	defer p.leaveHook(p.enterHook())
	p.onDespawn.run(e)
	for i := 0; t.observed && i < len(t.columns); i++ {
		if c := t.columns[i].component; at.flags&edited == 0 || w.editOf(e, c) == nil {
			c.onRemove.run(e)
		}
	}
	if at.flags&edited != 0 {
		for i := w.lastEdit[e.Index()]; i != 0; i = w.edits[i-1].previous {
			if ed := w.edits[i-1]; ed.state == present {
				ed.component.onRemove.run(e)
			} else {
				w.announceRemoval(e, ed.component)
			}
		}
	}
}

// leaks is a pool's share of a pprof profile.
type leaks struct {
	profile *pprof.Profile
	out     map[Entity]struct{}
	cancel  [2]func()
}

type leakKey struct {
	world  *World
	entity Entity
}

// TrackLeaks records in profile, from now on, the stack that spawned each
// entity that is still alive. It is [pools.Pool.TrackLeaks] for entities.
// Restore and Load forget the records.
func (p *Pool) TrackLeaks(profile *pprof.Profile) {
	if l := p.leaks; l != nil {
		p.forgetLeaks()
		l.cancel[0]()
		l.cancel[1]()
		p.leaks = nil
	}
	if profile == nil {
		return
	}
	l := &leaks{profile: profile, out: map[Entity]struct{}{}}
	l.cancel[0] = p.OnSpawn(func(e Entity) {
		l.out[e] = struct{}{}
		profile.Add(leakKey{p.world, e}, 3)
	})
	l.cancel[1] = p.OnDespawn(func(e Entity) {
		delete(l.out, e)
		profile.Remove(leakKey{p.world, e})
	})
	p.leaks = l
}

func (p *Pool) forgetLeaks() {
	if l := p.leaks; l != nil {
		for e := range l.out {
			l.profile.Remove(leakKey{p.world, e})
		}
		clear(l.out)
	}
}
