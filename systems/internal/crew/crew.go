// Package crew spreads the loops of the physics over the workers of a world.
package crew

import (
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Share is how many rounds of a loop a worker takes at a time.
const Share = 512

// Crew runs methods of T, and not closures, which would be allocated. Workers come only
// through ParallelChunks, so a query of the colliders calls them out, if there are enough
// of those to gain by it. A nil Crew has no workers.
type Crew[T any] struct {
	colliders *ecs.Query1[components.Collider]
	turnOut   func([]ecs.Entity, []components.Collider)

	owner *T
	job   func(owner *T, from, to int)
	n     int
	// These count the calls of work, the shares taken, and those taken from each end.
	arrived, taken atomic.Int32
	ends           [2]atomic.Int32
}

// New returns a crew of w's workers.
func New[T any](w *ecs.World) *Crew[T] {
	c := &Crew[T]{colliders: ecs.NewQuery1[components.Collider](w)}
	c.turnOut = func([]ecs.Entity, []components.Collider) { c.work() }
	return c
}

// Each calls job, in any order or at once, for stretches that cover 0 to n.
func (c *Crew[T]) Each(owner *T, n int, job func(owner *T, from, to int)) {
	if c == nil || n <= 4*Share {
		job(owner, 0, n)
		return
	}
	c.owner, c.job, c.n = owner, job, n
	for _, count := range [...]*atomic.Int32{&c.arrived, &c.taken, &c.ends[0], &c.ends[1]} {
		count.Store(0)
	}
	c.colliders.ParallelChunks(c.turnOut)
	c.work() // in case there are no colliders left
}

// work takes shares from alternate ends, so that from one loop to the next a
// worker tends to get those that are in its own cache.
func (c *Crew[T]) work() {
	shares, end := (c.n+Share-1)/Share, c.arrived.Add(1)%2
	for int(c.taken.Add(1)) <= shares {
		share := int(c.ends[end].Add(1)) - 1
		if end == 0 {
			share = shares - 1 - share
		}
		c.job(c.owner, share*Share, min((share+1)*Share, c.n))
	}
}
