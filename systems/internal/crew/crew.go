// Package crew spreads the loops of the physics over the workers of a world.
package crew

import (
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Share is how many rounds of a loop a worker takes at a time.
const Share = 1024

// Crew runs methods of T, and not closures, which would be allocated. Workers come only
// through ParallelChunks, so a query of the colliders calls them out, if there are enough
// of those to gain by it. A nil Crew has no workers.
type Crew[T any] struct {
	colliders *ecs.Query1[components.Collider]
	turnOut   func([]ecs.Entity, []components.Collider)

	owner *T
	job   func(owner *T, from, to int)
	n     int64
	next  atomic.Int64
}

// New returns a crew of w's workers.
func New[T any](w *ecs.World) *Crew[T] {
	c := &Crew[T]{colliders: ecs.NewQuery1[components.Collider](w)}
	c.turnOut = func([]ecs.Entity, []components.Collider) { c.work() }
	return c
}

// Each calls job, in any order or at once, for stretches that cover 0 to n. They are
// the same for any number of workers.
func (c *Crew[T]) Each(owner *T, n int, job func(owner *T, from, to int)) {
	if c == nil || n <= 2*Share {
		job(owner, 0, n)
		return
	}
	c.owner, c.job, c.n = owner, job, int64(n)
	c.next.Store(0)
	c.colliders.ParallelChunks(c.turnOut)
	c.work() // in case there are no colliders left
}

func (c *Crew[T]) work() {
	for end := c.next.Add(Share); end-Share < c.n; end = c.next.Add(Share) {
		c.job(c.owner, int(end-Share), int(min(end, c.n)))
	}
}
