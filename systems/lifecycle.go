package systems

import (
	"math/bits"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// choreShare is how many idle one tick warms or trims, across all pools.
const choreShare = 1024

// Lifecycle despawns entities whose Lifetime has run out, which hands their IDs
// and rows back to their pools, and spreads warm-ups and trims over ticks.
type Lifecycle struct {
	world     *ecs.World
	query     *ecs.Query1[components.Lifetime]
	lifetimes *ecs.Accessor[components.Lifetime]
	chores    *chores
	clocks    *clocks
	expired   kernel.Expired
	rows      [kernel.AgeBlock]uint16
	due       [kernel.AgeBlock]ecs.Entity
}

// chores is a resource, so that a rollback brings back the unfinished ones.
type chores struct{ List []chore }

type chore struct {
	Pool *ecs.Pool
	Trim bool
	N    int // how many more to warm, or how many to keep
}

func (c *chores) CopyFrom(src *chores) { c.List = append(c.List[:0], src.List...) }

// NewLifecycle returns the system.
func NewLifecycle(w *ecs.World) *Lifecycle {
	ecs.Register[chores](w, ecs.SaveAs("respawn.chores"))
	return &Lifecycle{
		world: w, query: ecs.NewQuery1[components.Lifetime](w),
		lifetimes: ecs.NewAccessor[components.Lifetime](w), chores: ecs.Resource[chores](w), clocks: clocksOf(w),
	}
}

// DespawnAfter despawns e after a delay, unless it is due sooner, and returns
// false if e is dead. The delay is e's Lifetime, so it dies with e and cannot
// hit the next owner of the ID; remove the Lifetime to call it off. If the
// prefab has a Lifetime, or an [ecs.Spare] for one, it allocates nothing.
func (l *Lifecycle) DespawnAfter(e ecs.Entity, delay time.Duration) bool {
	due := components.Lifetime{Remaining: float32(delay.Seconds())}
	if old := l.lifetimes.Get(e); old != nil {
		due.Remaining = kernel.Canonical(min(due.Remaining, old.Remaining))
	}
	return l.lifetimes.Set(e, due)
}

// WarmUp has the coming ticks reserve up to n more idle in p, 1,024 a tick. It
// replaces what was asked for p before.
func (l *Lifecycle) WarmUp(p *ecs.Pool, n int) { l.ask(chore{Pool: p, N: max(0, n)}) }

// Trim has the coming ticks drop p's idle beyond keep, 1,024 a tick. It
// replaces what was asked for p before.
func (l *Lifecycle) Trim(p *ecs.Pool, keep int) { l.ask(chore{Pool: p, Trim: true, N: max(0, keep)}) }

// Busy reports whether a WarmUp or Trim is unfinished.
func (l *Lifecycle) Busy() bool { return len(l.chores.List) > 0 }

func (l *Lifecycle) ask(c chore) {
	l.chores.List = append(slices.DeleteFunc(l.chores.List, func(o chore) bool { return o.Pool == c.Pool }), c)
}

// Update ages every entity by one tick, then does its share of the chores.
func (l *Lifecycle) Update(t ecs.Tick) {
	ageing := kernel.NewAgeing(l.clocks.Lifetimes, t.Dt)
	l.query.Chunks(func(entities []ecs.Entity, lifetimes []components.Lifetime) {
		for from := 0; from < len(entities); from += kernel.AgeBlock {
			block := lifetimes[from:min(from+kernel.AgeBlock, len(entities))]
			ageing.Age(block, &l.expired)
			for _, e := range l.gather(entities[from:][:len(block)]) {
				// A hook of an earlier death may have given it more time, or called it off.
				if life := l.lifetimes.Get(e); life != nil && !(life.Remaining > ageing.Limit) {
					l.world.Despawn(e)
				}
			}
		}
	})
	l.clocks.Lifetimes = ageing.End()
	for share := choreShare; share > 0 && l.Busy(); {
		done, finished := l.chores.List[0].work(share)
		if share -= done; finished {
			l.chores.List = slices.Delete(l.chores.List, 0, 1)
		}
	}
}

// gather returns the expired of a block. In a large world each one's handle and
// ID are cache misses, which overlap only in loops as tight as these.
func (l *Lifecycle) gather(block []ecs.Entity) []ecs.Entity {
	rows := l.rows[:0]
	for word, set := range l.expired[:(len(block)+63)/64] {
		for ; set != 0; set &= set - 1 {
			rows = append(rows, uint16(64*word+bits.TrailingZeros64(set)))
		}
	}
	due := l.due[:len(rows)]
	for i, row := range rows {
		due[i] = block[row]
	}
	alive := due[:0]
	for _, e := range due {
		if l.world.Alive(e) {
			alive = append(alive, e)
		}
	}
	return alive
}

func (c *chore) work(share int) (done int, finished bool) {
	switch {
	case c.Pool == nil:
		return 0, true
	case c.Trim:
		idle := c.Pool.Stats().Idle
		done = c.Pool.Trim(max(c.N, idle-share))
		return done, done == 0 || idle-done <= c.N
	}
	done = c.Pool.WarmUp(min(share, c.N))
	c.N -= done
	return done, c.N <= 0 || done < share
}
