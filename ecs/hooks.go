package ecs

import (
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/hook"
	"github.com/respawn-ecs/respawn/ecs/internal/loops"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

type hooks = hook.List[func(Entity)]

// addHook adds fn to a list, and calls changed then and when it is cancelled.
func addHook[F any](w *World, list *hook.List[F], fn F, isNil bool, changed func()) (cancel func()) {
	w.mustBeWritable()
	if isNil {
		panic("ecs: a hook is nil; to remove one, call the function that adding it returned")
	}
	h := list.Add(fn)
	w.hookCount++
	changed()
	return func() {
		if w.mustBeWritable(); list.Cancel(h) {
			w.hookCount--
			changed()
		}
	}
}

func runHooks(list hooks, e Entity) {
	for _, h := range list {
		if !h.Cancelled {
			h.Call(e)
		}
	}
}

// OnSpawn adds a hook that runs after each spawn and sees the final values. A
// hook is a loop, and may spawn and despawn; but a spawn from this pool inside
// it never evicts. Hooks run in the order added, until one despawns the entity.
func (p *Pool) OnSpawn(fn func(Entity)) (cancel func()) {
	return addHook(p.writableWorld(), &p.onSpawn, fn, fn == nil, p.choosePaths)
}

// OnDespawn adds a hook that runs once for each death, whatever the cause. The
// entity is then dead to Alive, Despawn, Set and Remove, while Get, Has and
// Parent still work. If a hook panics, the entities that were dying die without
// their remaining hooks.
func (p *Pool) OnDespawn(fn func(Entity)) (cancel func()) {
	return addHook(p.writableWorld(), &p.onDespawn, fn, fn == nil, p.choosePaths)
}

// OnSpawn adds a hook for every spawn, from a pool or not. It runs after the
// observers and before the pool's hooks. As an observer does, it hears of the spawn
// even if another hook despawns the entity first.
func (w *World) OnSpawn(fn func(Entity)) (cancel func()) {
	return addHook(w, &w.onSpawn, fn, fn == nil, w.hooksChanged)
}

// OnDespawn adds a hook for every death, like [Pool.OnDespawn]. It runs after those.
func (w *World) OnDespawn(fn func(Entity)) (cancel func()) {
	return addHook(w, &w.onDespawn, fn, fn == nil, w.hooksChanged)
}

// hooksChanged follows a change to the hooks that are not one pool's.
func (w *World) hooksChanged() {
	w.notices.stack = slices.Grow(w.notices.stack, nestedDeaths+w.hookCount)
	for _, p := range w.pools[1:] {
		p.choosePaths()
	}
}

// hookScope is a loop in which a pool does not evict. Its hooks and the observers
// of its entities all run in one.
type hookScope struct {
	pool     *Pool
	loop     loops.ID
	notices  int  // how many there were at its start
	returned bool // its user sets this, unless a panic cuts it short
}

// begin starts the scope, whose end the caller defers. The world is writable.
func (s *hookScope) begin(p *Pool) {
	p.inHook++
	s.pool, s.loop, s.notices = p, p.world.store.Loops.Begin(), len(p.world.notices.stack)
}

// end is always inlined.
func (s *hookScope) end() {
	inline(func() {
		w := s.pool.world
		if s.pool.inHook--; len(w.notices.stack) > s.notices {
			w.notices.dropFrom(s.notices)
		}
		if !w.store.Loops.EndInnermost(s.loop) {
			w.exit(s.loop, s.returned)
		} else if w.store.Unsettled {
			w.settle()
		}
	})
}

// asHook runs body in a scope.
func (p *Pool) asHook(body func()) {
	var scope hookScope
	scope.begin(p)
	defer func() { scope.end() }()
	body()
	scope.returned = true
}

// announceSpawn runs init, if not nil, then the observers and hooks for a new entity in t.
func (p *Pool) announceSpawn(e Entity, t *table.Table, init func(Entity)) {
	w := p.world
	var scope hookScope
	scope.begin(p)
	defer func() { scope.end() }()
	if t.Observed {
		w.notices.noteSpawn(e, t)
	}
	if len(w.onSpawn) > 0 {
		w.notices.push(e, nil, w.onSpawn, false)
	}
	if init != nil {
		init(e)
	}
	if len(w.notices.stack) > scope.notices {
		w.notices.finishAdds(e, nil)
	}
	for _, h := range p.onSpawn {
		if !h.Cancelled && w.Alive(e) {
			h.Call(e)
		}
	}
	scope.returned = true
}

// hearsDeath reports whether the death of one of p's entities may have hooks to run.
func (p *Pool) hearsDeath(at *table.Place) bool {
	return len(p.onDespawn)+len(p.world.onDespawn) > 0 || p.world.notices.concern(at)
}

// runDeathHooks runs the hooks, then the observers, for a dying entity. It is always inlined.
func (p *Pool) runDeathHooks(e Entity) {
	table.Inline(func() {
		runHooks(p.onDespawn, e)
		runHooks(p.world.onDespawn, e)
		if w := p.world; w.notices.concern(w.store.Slots.At(e.handle.Index())) {
			w.notices.announceLosses(e)
		}
	})
}

// news is changes that hooks of type F are to hear of in the order that they
// happened. When a hook makes another, the rest of the older ones are told first.
type news[F any] struct {
	items []newsItem[F]
	told  int // how many of those every hook has heard
}

type newsItem[F any] struct {
	entities [3]Entity
	unheard  hook.List[F]
}

func (n *news[F]) reserve() {
	if n.items == nil {
		n.items = make([]newsItem[F], 0, nestedDeaths)
	}
}

// add notes a change for a list of hooks, if there are any.
func (n *news[F]) add(hooks hook.List[F], a, b, c Entity) {
	if len(hooks) > 0 {
		n.items = append(n.items, newsItem[F]{[3]Entity{a, b, c}, hooks})
	}
}

// tell runs the hooks as those of p. A panic drops what is left.
func (n *news[F]) tell(p *Pool, call func(F, [3]Entity)) {
	defer func() { n.items, n.told = n.items[:0], 0 }()
	p.asHook(func() {
		for n.told < len(n.items) {
			item := &n.items[n.told]
			h := item.unheard[0]
			if item.unheard = item.unheard[1:]; len(item.unheard) == 0 {
				n.told++
			}
			if !h.Cancelled {
				call(h.Call, item.entities)
			}
		}
	})
}
