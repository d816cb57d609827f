package systems

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// lastUpdate is the colliders and walls as Collisions last saw them. It is a
// resource, so that queries give the same answers after a rollback. Only the
// exported fields are state, and the rest is worked out from them when it is needed.
type lastUpdate struct {
	Bodies []space.Body
	Walls  []wallsCopy `cbor:",omitempty"`
	Cells  []bool      `cbor:",omitempty"` // those of each grid in turn
	Shapes shapes      `cbor:",omitempty"`

	indexed  uint32       `cbor:"-"` // 0 or 1, and atomic where searches may run at once
	paired   bool         `cbor:"-"`
	index    space.Index  `cbor:"-"`
	grids    []grid       `cbor:"-"` // the valid ones among Walls
	pairs    []space.Pair `cbor:"-"` // a negative B stands for grids[-1-B]
	timed    []timedPair  `cbor:"-"`
	entities []ecs.Entity `cbor:"-"` // those of Bodies, close together, during an Update
}

type wallsCopy struct {
	Entity                      ecs.Entity
	X, Y, CellWidth, CellHeight float32
	Columns, Cells              int
	Layer                       uint32
	ShapeOf, Shapes             int `cbor:",omitempty"`
}

type grid struct {
	space.Walls
	entity ecs.Entity
	layer  uint32
}

type timedPair struct {
	space.Pair
	fraction float64
}

func (u *lastUpdate) CopyFrom(src *lastUpdate) {
	u.clear()
	u.Bodies, u.Walls, u.Cells = append(u.Bodies, src.Bodies...), append(u.Walls, src.Walls...), append(u.Cells, src.Cells...)
	u.Shapes.copyFrom(&src.Shapes)
}

func (u *lastUpdate) clear() {
	u.Shapes.clear(u.Bodies)
	u.Bodies, u.Walls, u.Cells, u.indexed, u.paired = u.Bodies[:0], u.Walls[:0], u.Cells[:0], 0, false
}

func (u *lastUpdate) reserve(r *room) {
	u.Bodies, u.pairs, u.timed = space.WithRoom(u.Bodies, r.colliders), space.WithRoom(u.pairs, r.contacts), space.WithRoom(u.timed, r.contacts)
	u.Walls, u.grids, u.Cells = space.WithRoom(u.Walls, r.grids), space.WithRoom(u.grids, r.grids), space.WithRoom(u.Cells, r.cells)
	u.entities = space.WithRoom(u.entities, r.colliders)
	u.index.Reserve(r.colliders)
}

func (u *lastUpdate) addWalls(e ecs.Entity, at components.Position, w *components.Walls) {
	u.Walls = append(u.Walls, wallsCopy{e, at.X, at.Y, w.CellWidth, w.CellHeight, w.Columns, len(w.Filled), cmp.Or(w.Layer, 1), len(w.ShapeOf), len(w.Shapes)})
	u.Shapes.addWalls(w)
	u.Cells = append(u.Cells, w.Filled...)
}

// prepare brings index and grids up to date.
func (u *lastUpdate) prepare() {
	if u.indexed != 0 {
		return
	}
	u.Shapes.link(u.Bodies)
	u.index.Build(u.Bodies)
	u.grids = u.grids[:0]
	defer atomic.StoreUint32(&u.indexed, 1)
	cells, shapeOf, shapes := u.Cells, u.Shapes.ShapeOf, u.Shapes.wrapCells()
	for _, w := range u.Walls {
		walls := space.Walls{At: wide(components.Vec{X: w.X, Y: w.Y}), Cell: wide(components.Vec{X: w.CellWidth, Y: w.CellHeight}), Columns: w.Columns, Filled: take(&cells, w.Cells)}
		if walls.SetShapes(take(&shapeOf, w.ShapeOf), take(&shapes, w.Shapes)); walls.Valid() {
			u.grids = append(u.grids, grid{walls, w.Entity, w.Layer})
		}
	}
}

// touching returns the pairs that make contacts, in the order that those are sent.
func (u *lastUpdate) touching() []space.Pair {
	if !u.paired {
		u.prepare()
		u.pairs, u.paired = u.index.AppendPairs(u.pairs[:0]), true
		for i := range u.grids {
			u.addWallPairs(int32(-1 - i))
		}
		if u.index.AnySwept() {
			u.putSweptInOrder()
		}
	}
	return u.pairs
}

func (u *lastUpdate) addWallPairs(walls int32) {
	g := &u.grids[-1-walls]
	own := slices.IndexFunc(u.Bodies, func(b space.Body) bool { return b.Entity == g.entity })
	for i := range u.Bodies {
		if b := &u.Bodies[i]; g.meets(b) && (own < 0 || i != own && !pairedAlready(b, &u.Bodies[own], u.grids[:-1-walls])) {
			u.pairs = append(u.pairs, space.Pair{A: int32(i), B: walls})
		}
	}
}

func (g *grid) meets(b *space.Body) (met bool) {
	if b.Mask&g.layer != 0 && (b.Swept || g.AnyIn(b.Bounds())) && b.Valid() {
		_, met = g.Meet(b)
	}
	return met
}

// pairedAlready is for an entity that has both walls and a collider, own. It reports
// whether that collider meets b, or walls of b's entity among the earlier grids.
func pairedAlready(b, own *space.Body, earlier []grid) bool {
	if _, met := b.Meet(own); met && b.Matches(own) && own.Valid() {
		return true
	}
	i := slices.IndexFunc(earlier, func(g grid) bool { return g.entity == b.Entity })
	return i >= 0 && earlier[i].meets(own)
}

func (u *lastUpdate) putSweptInOrder() {
	u.timed = u.timed[:0]
	u.pairs = slices.DeleteFunc(u.pairs, func(p space.Pair) bool {
		swept := u.Bodies[p.A].Swept || p.B >= 0 && u.Bodies[p.B].Swept
		if swept {
			u.timed = append(u.timed, timedPair{p, u.meeting(p).Fraction})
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

// entity returns the entity for the B of a pair.
func (u *lastUpdate) entity(b int32) ecs.Entity {
	if b < 0 {
		return u.grids[-1-b].entity
	}
	return u.Bodies[b].Entity
}

func (u *lastUpdate) meeting(p space.Pair) (m space.Meeting) {
	if p.B < 0 {
		m, _ = u.grids[-1-p.B].Meet(&u.Bodies[p.A])
	} else {
		m, _ = u.Bodies[p.A].Meet(&u.Bodies[p.B])
	}
	return m
}

func (u *lastUpdate) overlap(p space.Pair) Overlap {
	m := u.meeting(p)
	if p.B < 0 && m.Fraction == 0 {
		start, _ := u.Bodies[p.A].Start()
		if out, inside := u.grids[-1-p.B].WayOut(start); inside {
			m = out
		}
	}
	return Overlap{A: u.Bodies[p.A].Entity, B: u.entity(p.B), Normal: narrow(m.Normal), Depth: float32(m.Depth), Fraction: float32(m.Fraction)}
}
