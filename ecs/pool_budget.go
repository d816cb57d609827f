package ecs

import (
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// A pool's budget only counts. This file backs the counts with rows and IDs.

// room is how many more the world's limits let the pool claim.
func (p *Pool) room() int { return min(pools.MaxSize-p.world.claimed, p.home.Limit-p.home.Claimed()) }

// claim follows a change of n in the live and idle. After a rise, the caller makes the rows and IDs.
func (p *Pool) claim(n int) {
	p.home.Pooled += n
	p.world.claimed += n
	p.made += n
	p.promisedAll = p.made <= p.warmed
	if share := min(p.made, p.warmed); share != p.promised {
		p.home.Promise(share - p.promised)
		p.promised = share
	}
}

// expect makes the rows and IDs that n spawns will claim, in one step instead of many.
func (p *Pool) expect(n int) {
	w := p.world
	if misses := min(p.budget.Room(n-p.budget.Idle()), p.room()); misses > 0 && !w.store.Loops.Any() {
		w.growIDs(w.claimed + misses)
		w.store.Expect(p.home, misses)
	}
}

// release makes n live entities idle, as far as the budget keeps them.
func (p *Pool) release(n int) { p.claim(-p.budget.Release(n)) }

// admit gets a live place from the budget, if it can. The caller must fill it
// before it runs any hook.
func (p *Pool) admit() bool {
	return p.admitFree(1) == 1 || p.evicts && p.inHook == 0 && p.admitByEviction()
}

// admitFree is admit for up to n, with no eviction, and returns how many.
func (p *Pool) admitFree(n int) int {
	got := p.budget.HitUpTo(n)
	if got < n {
		if missed := min(p.budget.Room(n-got), p.room()); missed > 0 {
			p.budget.Miss(missed)
			p.claim(missed)
			p.world.growIDs(p.world.claimed)
			p.world.store.Claim(p.home)
			got += missed
		}
	}
	return got
}

// evictSimply is admitByEviction, if the oldest has no hooks, links or changes.
func (p *Pool) evictSimply() bool {
	w := p.world
	if !p.despawnsSimply || p.inHook > 0 || p.budget.Room(1) > 0 {
		return false
	}
	h := w.store.Slots.Handle(w.ages.Oldest(int(p.index)))
	if h == 0 || !isPlain(w.store.Slots.At(h.Index())) {
		return false
	}
	p.budget.Evict()
	w.freeSimply(p, h, w.store.Slots.At(h.Index()))
	return true
}

// admitByEviction counts the victim's place as live while its hooks run, so
// that they cannot take it.
func (p *Pool) admitByEviction() (admitted bool) {
	w := p.world
	oldest := w.ages.Oldest(int(p.index))
	if oldest == 0 || p.budget.Room(1) > 0 {
		return false
	}
	defer func() {
		if !admitted { // a hook panicked
			p.release(1)
		}
	}()
	p.budget.Evict()
	w.deaths.kill(Entity{w.store.Slots.Handle(oldest)}, true)
	return true
}

// forget takes some entities, whose IDs have been released at once, off p's books.
func (p *Pool) forget(dead []core.Handle) {
	w := p.world
	for i := 0; p.evicts && i < len(dead); i++ {
		w.ages.Remove(dead[i].Index(), int(p.index))
	}
	if p.index == 0 {
		w.claimed -= len(dead)
	} else {
		p.release(len(dead))
	}
}
