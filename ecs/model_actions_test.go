package ecs_test

import (
	"slices"

	"github.com/respawn-ecs/respawn/pools"
)

// An action is one kind of step. Its weights say how often each style of script takes it.
type action struct {
	weights [styles]int
	run     func(p *player, pool int)
}

const (
	everything = iota
	meddling   // hooks that undo what the next hooks have yet to hear of
	unheard    // no hooks and few open loops, which is where the fast paths are
	linking    // many links, and hooks that hear of them
	watching   // many changes between the calls of watchers
	styles
)

type often = [styles]int

func actions() []action {
	return slices.Concat(coreActions(), untypedActions(), editActions(), prefabActions(), relationActions(), watcherActions(), tickActions())
}

func coreActions() []action {
	return []action{
		{often{6, 2, 10, 12, 10}, func(p *player, pool int) { p.note("spawn", pool, p.spawn(pool, p.next(100))) }},
		{often{2, 2, 0, 1, 1}, func(p *player, pool int) {
			p.note("spawnFunc", pool, p.spawnFunc(pool, func(e int) { p.nested("init", e) }))
		}},
		{often{1, 1, 2, 2, 2}, func(p *player, _ int) { p.note("one-off", p.spawn(noPool, p.next(100))) }},
		{often{1, 0, 2, 1, 2}, func(p *player, pool int) { p.note("batch", pool, p.batch(pool, p.next(7), p.next(100))) }},
		{often{3, 4, 3, 3, 5}, func(p *player, _ int) { p.note("despawn", p.despawn(p.entity())) }},
		{often{3, 6, 5, 2, 5}, func(p *player, _ int) { p.note("set", p.set(p.entity(), p.kind(), p.next(100))) }},
		{often{2, 6, 3, 1, 4}, func(p *player, _ int) { p.note("remove", p.remove(p.entity(), p.kind())) }},
		{often{3, 4, 0, 3, 1}, func(p *player, _ int) { p.note("parent", p.setParent(p.entity(), p.entity())) }},
		// With few parents, each has many children, and gets the same one twice.
		{often{2, 1, 0, 1, 0}, func(p *player, _ int) { p.note("adopt", p.setParent(p.entity(), p.hub())) }},
		{often{1, 2, 0, 1, 0}, func(p *player, _ int) { p.note("despawn parent", p.despawn(p.parent(p.entity()))) }},
		{often{2, 0, 3, 1, 1}, func(p *player, _ int) {
			p.loop(p.filter(), p.next(2) == 0, p.body)
			p.note("loop")
		}},
		{often{2, 1, 3, 1, 2}, func(p *player, _ int) {
			p.setAll(p.filter(), p.kind(), p.next(100))
			p.note("setAll")
		}},
		{often{1, 1, 2, 0, 1}, func(p *player, _ int) {
			p.removeAll(p.filter(), p.kind())
			p.note("removeAll")
		}},
		{often{1, 1, 1, 0, 1}, func(p *player, _ int) {
			p.despawnAll(p.filter())
			p.note("despawnAll")
		}},
		{often{1, 0, 0, 0, 0}, func(p *player, _ int) {
			p.children(p.parent(p.entity()), p.body)
			p.note("children")
		}},
		{often{2, 2, 0, 3, 1}, func(p *player, _ int) { p.pull(p.next(pulls)) }},
		{often{4, 2, 0, 6, 3}, func(p *player, _ int) { p.stopPulling(p.next(pulls)) }},
		{often{1, 1, 1, 1, 1}, func(p *player, _ int) {
			p.clearing = !p.exact
			p.clear(p.next(len(modelPools)+1) - 1)
			p.clearing = false
			p.note("clear", p.quiet)
		}},
		{often{1, 0, 1, 0, 1}, func(p *player, pool int) { p.note("warm", p.warmUp(pool, p.next(40))) }},
		{often{1, 0, 1, 0, 1}, func(p *player, pool int) { p.note("trim", p.trim(pool, p.next(3))) }},
		{often{1, 0, 1, 0, 0}, func(p *player, pool int) {
			c := pools.Config{Warm: p.next(4), Max: p.next(7), MaxIdle: p.next(5), Overflow: modelPools[pool].config.Overflow}
			p.note("configure", c, p.configure(pool, c))
		}},
		{often{1, 0, 1, 1, 3}, func(p *player, _ int) {
			p.shrink()
			p.note("shrink")
		}},
		{often{1, 1, 0, 1, 1}, func(p *player, pool int) { p.hook(pool, p.listener()) }},
		{often{3, 3, 0, 2, 0}, func(p *player, _ int) { p.subscribeTo(p.next(topics), p.next(ears), p.listener()) }},
		{often{2, 0, 0, 1, 1}, func(p *player, _ int) {
			if p.depth == 0 {
				p.observe(p.next(pairs), p.kind(), p.listener())
			}
		}},
		{often{1, 0, 1, 1, 2}, func(p *player, _ int) { p.note("snapshot", p.snapshot()) }},
		{often{1, 0, 1, 1, 3}, func(p *player, _ int) { p.note("restore", p.restore()) }},
		{often{1, 0, 2, 2, 2}, func(p *player, _ int) {
			if p.depth == 0 && p.pulled == [pulls]*pulled{} {
				p.lend()
			}
			p.note("reload", p.reload(p.next(2) == 0))
		}},
	}
}
