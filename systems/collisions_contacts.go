package systems

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/systems/internal/crew"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// contactList is the contacts of a lastUpdate, and what it takes to work them out.
type contactList struct {
	paired bool
	pairs  []space.Pair // a negative B stands for grids[-1-B]
	timed  []timedPair

	// With movers, one search among enlarged bodies serves both the contacts and Solids.
	enlarged  []space.Body
	nearIndex space.Index
	near      []space.Pair
	thinnest  float64 // the least thickness of a mover
	held      []held  // by body
	spots     []spot  // likewise

	rehearsed []role // by body, or empty; it is good until the contacts are known
	crew      *crew.Crew[lastUpdate]
	met       []bool // what the crew found for each near pair, or for each body and some walls
	testing   int32  // those walls, as in a pair
}

type timedPair struct {
	space.Pair
	fraction float64
}

// touching returns the pairs that make contacts, in the order that those are sent.
func (u *lastUpdate) touching() []space.Pair {
	if u.paired {
		return u.pairs
	}
	u.paired = true
	var anySwept bool
	if u.Movers {
		u.link()
		anySwept = u.pairMovers()
	} else {
		u.prepare()
		u.pairs, anySwept = u.index.AppendPairs(u.pairs[:0]), u.index.AnySwept()
	}
	for i := range u.grids {
		u.addWallPairs(int32(-1 - i))
	}
	if u.Movers {
		u.dropUnreached()
	}
	if anySwept {
		u.putSweptInOrder()
	}
	return u.pairs
}

func thickness(b *space.Body) float64 {
	return float64(2 * b.Thinnest())
}

func (u *lastUpdate) addWallPairs(walls int32) {
	g := &u.grids[-1-walls]
	u.met, u.testing = space.WithRoom(u.met[:0], len(u.Bodies))[:len(u.Bodies)], walls
	u.crew.Each(u, len(u.Bodies), (*lastUpdate).testWalls)
	own := int32(slices.IndexFunc(u.Bodies, func(b space.Body) bool { return b.Entity == g.entity }))
	for i, met := range u.met {
		if p := (space.Pair{A: int32(i), B: walls}); met && (own < 0 || p.A != own && !u.pairedAlready(p, own)) {
			u.pairs = append(u.pairs, p)
		}
	}
}

func (u *lastUpdate) testWalls(from, to int) {
	g := &u.grids[-1-u.testing]
	for i := from; i < to; i++ {
		b := &u.Bodies[i]
		if len(u.rehearsed) > 0 && u.rehearsed[i] == inTheOpen {
			u.met[i] = false
			continue
		}
		u.met[i] = g.matches(b) && (b.Swept || b.Mover || g.AnyIn(b.Bounds())) && u.meetsWalls(space.Pair{A: int32(i), B: u.testing})
	}
}

// matches lets a mover with no mask meet walls with no layer, as it does a collider with none.
func (g *grid) matches(b *space.Body) bool {
	return b.Mask&g.layer != 0 || g.unlayered && b.Mover && b.Mask == 0
}

func (u *lastUpdate) meetsWalls(p space.Pair) bool {
	b, g := &u.Bodies[p.A], &u.grids[-1-p.B]
	if !g.matches(b) || !b.Valid() {
		return false
	}
	if b.Mover && !b.Swept {
		if t := solve.Tolerance(b); !g.AnyIn(b.Bounds().Grown(space.Vec{X: t, Y: t})) {
			return u.hitOf(p.A, p.B) != nil
		}
	}
	_, met := u.meet(p)
	return met
}

// pairedAlready is for walls whose entity also has a collider, own. It reports whether
// that collider meets p.A, or walls of p.A's entity among the earlier grids.
func (u *lastUpdate) pairedAlready(p space.Pair, own int32) bool {
	if b := &u.Bodies[own]; b.Matches(&u.Bodies[p.A]) && b.Valid() {
		if _, met := u.meet(space.Pair{A: p.A, B: own}); met {
			return true
		}
	}
	i := slices.IndexFunc(u.grids[:-1-p.B], func(g grid) bool { return g.entity == u.Bodies[p.A].Entity })
	return i >= 0 && u.meetsWalls(space.Pair{A: own, B: int32(-1 - i)})
}

func (u *lastUpdate) swept(p space.Pair) bool {
	return u.Bodies[p.A].Swept || p.B >= 0 && u.Bodies[p.B].Swept
}

func (u *lastUpdate) putSweptInOrder() {
	u.timed = u.timed[:0]
	u.pairs = slices.DeleteFunc(u.pairs, func(p space.Pair) bool {
		swept := u.swept(p)
		if swept {
			m, _ := u.meet(p)
			u.timed = append(u.timed, timedPair{p, m.Fraction})
		}
		return swept
	})
	slices.SortFunc(u.timed, func(a, b timedPair) int {
		if a.fraction != b.fraction {
			return cmp.Compare(a.fraction, b.fraction)
		}
		return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	for _, p := range u.timed {
		u.pairs = append(u.pairs, p.Pair)
	}
}

func (u *lastUpdate) overlap(p space.Pair) Overlap {
	a := &u.Bodies[p.A]
	m, _ := u.meet(p)
	if p.B < 0 && m.Fraction == 0 && !a.Mover {
		start, _ := a.Start()
		if out, inside := u.grids[-1-p.B].WayOut(start); inside {
			m = out
		}
	}
	if sum := m.Normal.X + m.Normal.Y + m.Depth + m.Fraction; sum != sum { // its path is too long for a float32
		m = space.Meeting{Normal: space.Vec{Y: -1}}
	}
	if !u.swept(p) {
		m.Fraction = 0
	}
	return Overlap{A: a.Entity, B: u.entity(p.B), Normal: narrow(m.Normal), Depth: float32(m.Depth), Fraction: float32(m.Fraction)}
}
