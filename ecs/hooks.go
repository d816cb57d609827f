package ecs

import (
	"github.com/respawn-ecs/respawn/ecs/internal/hook"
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

// asHook runs body as a loop in which p does not evict. Its hooks and the
// observers of its entities all run so.
func (p *Pool) asHook(body func()) {
	w := p.world
	loop, notices, returned := w.enter(), len(w.notices.stack), false
	p.inHook++
	defer func() {
		if p.inHook--; len(w.notices.stack) > notices {
			w.notices.dropFrom(notices)
		}
		w.exit(loop, returned)
	}()
	body()
	returned = true
}

func (p *Pool) hearsSpawns() bool { return len(p.onSpawn) > 0 || p.home.Observed }

// announceSpawn runs init, if not nil, then the observers and hooks for a new entity.
func (p *Pool) announceSpawn(e Entity, init func(Entity)) {
	w := p.world
	p.asHook(func() {
		observed := w.notices.noteSpawn(e)
		if init != nil {
			init(e)
		}
		if observed {
			w.notices.finishAdds(e, nil)
		}
		for _, h := range p.onSpawn {
			if !h.Cancelled && w.Alive(e) {
				h.Call(e)
			}
		}
	})
}

// hearsDeath reports whether the death of one of p's entities may have hooks to run.
func (p *Pool) hearsDeath(at *table.Place) bool {
	return len(p.onDespawn) > 0 || at.Flags&table.Edited != 0 || p.world.store.Tables[at.Table].Observed
}

// announceDeath runs the hooks, then the observers, for a dying entity.
func (p *Pool) announceDeath(e Entity, at *table.Place) {
	if p.hearsDeath(at) {
		p.asHook(func() {
			runHooks(p.onDespawn, e)
			p.world.notices.announceLosses(e)
		})
	}
}
