package ecs

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/hook"
	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

type linkHooks = hook.List[func(source, target Entity)]

// relation is the untyped core of a Relation, and a links.State that runs hooks.
type relation struct {
	links.Relation
	known            *knownType
	world            *World
	rules            relationRules
	onLink, onUnlink linkHooks
	news             news[func(source, target Entity)]
}

func (r *relation) mustHaveRoom(n int) {
	if n > r.Type.MaxCount() {
		panic(fmt.Sprintf("ecs: %d links of %v are past the limit of %d", n, r.Type.Reflect, r.Type.MaxCount()))
	}
}

func (r *relation) find(source, target Entity) uint32 {
	if !r.world.isLinked(source) || !r.world.isLinked(target) {
		return 0
	}
	return r.Find(source.handle.Index(), target.handle.Index())
}

// link returns where the link's value goes, or nil if an entity is dead.
func (r *relation) link(source, target Entity) unsafe.Pointer {
	w := r.world
	w.mustBeWritable()
	from, to := w.store.Slots.Get(source.handle), w.store.Slots.Get(target.handle)
	if from == nil || to == nil || (from.Flags|to.Flags)&table.Dying != 0 {
		return nil
	}
	if old := r.Out.First(source.handle.Index()); old != 0 {
		if r.Exclusive && len(r.onLink)+len(r.onUnlink) == 0 && r.Redirect(old, target.handle) {
			markLinked(from, to)
			return r.Value(old)
		}
		if link := r.Find(source.handle.Index(), target.handle.Index()); link != 0 {
			return r.Value(link)
		}
		if r.Exclusive {
			r.unlink(old)
		}
	}
	if r.Full() {
		r.mustHaveRoom(r.Len() + 1)
	}
	markLinked(from, to)
	r.news.add(r.onLink, source, target, Entity{})
	return r.Value(r.Add(source.handle, target.handle))
}

func (r *relation) unlink(link uint32) {
	if len(r.onUnlink) > 0 && !r.world.deaths.quiet {
		source, target := r.Ends(link)
		r.news.add(r.onUnlink, Entity{source}, Entity{target}, Entity{})
	}
	r.Remove(link)
}

// announce tells the hooks all the news, as hooks of e's pool.
func (r *relation) announce(e Entity) {
	if r.world.verify(); len(r.news.items) > 0 {
		r.tell(r.world.poolOf(e))
	}
}

func (r *relation) tell(p *Pool) {
	r.news.tell(p, func(hook func(_, _ Entity), e [3]Entity) { hook(e[0], e[1]) })
}

// Drop takes away the links of an entity that is about to be freed. The sources
// that die with it go on the stack of deaths, so that nothing recurses.
func (r *relation) Drop(id uint32, pool int) {
	w := r.world
	for link := r.Any(id); link != 0; link = r.Any(id) {
		source, target := r.Ends(link)
		dies := r.rules&despawnWithTarget != 0 && target.Index() == id && w.Alive(Entity{source})
		if dies && !w.deaths.quiet && w.notices.finishAdds(Entity{source}, nil) {
			continue
		}
		if r.unlink(link); dies {
			w.deaths.push(Entity{source})
		}
		if len(r.news.items) > 0 && !w.deaths.quiet {
			r.tell(w.pools[pool])
		}
	}
}

// Checksum goes by the save name, and leaves out a local relation.
func (r *relation) Checksum(span int) (name string, sum uint64) {
	if !r.known.Local {
		_, sum = r.Relation.Checksum(span)
	}
	return r.known.Name, sum
}
