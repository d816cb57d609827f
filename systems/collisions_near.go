package systems

import (
	"math"

	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// spot is as much of a body as it takes to test most pairs of a crowd, in few enough bytes to stay in the cache.
type spot struct {
	tolerance    float64
	x, y, radius float32
	plain        bool // it is a circle that gives way, and only the end of its path counts
	hit          bool // it has hits
}

// pairMovers fills near and pairs, and reports whether any body is swept.
func (u *lastUpdate) pairMovers() (anySwept bool) {
	n := len(u.Bodies)
	u.enlarged, u.spots, u.thinnest = space.WithRoom(u.enlarged[:0], n)[:n], space.WithRoom(u.spots[:0], n)[:n], math.Inf(1)
	u.crew.Each(u, n, (*lastUpdate).enlarge)
	for i := range u.spots {
		s := &u.spots[i]
		t := float64(2 * float64(s.radius))
		if b := &u.Bodies[i]; !s.plain {
			if anySwept, t = anySwept || b.Swept, math.Inf(1); b.Mover && b.Valid() {
				t = thickness(b)
			}
		}
		if t < u.thinnest {
			u.thinnest = t
		}
	}
	u.nearIndex.Build(u.enlarged)
	u.near = u.nearIndex.AppendPairs(u.near[:0])
	u.met = space.WithRoom(u.met[:0], len(u.near))[:len(u.near)]
	u.crew.Each(u, len(u.near), (*lastUpdate).testNear)
	pairs, kept := space.WithRoom(u.pairs[:0], len(u.near))[:len(u.near)], 0
	for i, met := range u.met {
		pairs[kept] = u.near[i]
		kept += space.Bit(met)
	}
	u.pairs = pairs[:kept]
	return anySwept
}

func (u *lastUpdate) enlarge(from, to int) {
	copy(u.enlarged[from:to], u.Bodies[from:to])
	hits := u.Hits[u.firstHit(int32(from)):]
	for i := from; i < to; i++ {
		b, s := &u.enlarged[i], &u.spots[i]
		if s.plain, s.hit = false, false; !b.Mover || !b.Valid() {
			continue
		}
		been := solve.Been(b)
		s.x, s.y, s.radius, s.tolerance = b.X, b.Y, b.Radius, solve.Tolerance(b)
		s.plain = b.HalfWidth+b.HalfHeight == 0 && !b.Swept && !solve.Fast(b)
		for ; len(hits) > 0 && int(hits[0].A) <= i; hits = hits[1:] {
			been, s.plain, s.hit = been.With(wide(hits[0].At)), s.plain && hits[0].B < 0, true
		}
		solve.Enlarge(b, been)
	}
}

func (u *lastUpdate) testNear(from, to int) {
	spots, met := u.spots, u.met[from:to]
	for i, p := range u.near[from:to] {
		if a, b := &spots[p.A], &spots[p.B]; a.plain && b.plain { // what meet would find
			x, y, reach := float64(a.x)-float64(b.x), float64(a.y)-float64(b.y), float64(a.radius+float32(a.tolerance+b.tolerance))+float64(b.radius)
			met[i] = float64(x*x)+float64(y*y) <= float64(reach*reach)
		} else {
			_, met[i] = u.meet(p)
		}
	}
}
