package systems

import (
	"cmp"
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// lastUpdate is the colliders and walls as Collisions last saw them. It is a
// resource, so that queries give the same answers after a rollback. Only the
// exported fields are state, and the rest is worked out from them when it is needed.
type lastUpdate struct {
	Bodies  []space.Body
	Walls   []wallsCopy `cbor:",omitempty"`
	Cells   []bool      `cbor:",omitempty"` // those of each grid in turn
	Shapes  shapes      `cbor:",omitempty"`
	Movers  bool        `cbor:",omitempty"` // some body is one
	Detours []detour    `cbor:",omitempty"` // in the order of Bodies
	Hits    []hit       `cbor:",omitempty"` // likewise

	indexed     uint32      `cbor:"-"` // 0 or 1, and atomic where searches may run at once
	linked      bool        `cbor:"-"`
	index       space.Index `cbor:"-"`
	grids       []grid      `cbor:"-"` // the valid ones among Walls
	contactList `cbor:"-"`
	entities    []ecs.Entity `cbor:"-"` // those of Bodies, close together, during an Update
}

type wallsCopy struct {
	Entity                      ecs.Entity
	X, Y, CellWidth, CellHeight float32
	Columns, Cells              int
	Layer                       uint32
	ShapeOf, Shapes             int     `cbor:",omitempty"`
	DX, DY                      float32 `cbor:",omitempty"` // the path that led to X and Y
	Unlayered                   bool    `cbor:",omitempty"` // its own Layer is 0
}

type grid struct {
	space.Walls
	entity    ecs.Entity
	layer     uint32
	unlayered bool
	path      components.Vec
}

func (u *lastUpdate) CopyFrom(src *lastUpdate) {
	u.clear()
	u.Bodies, u.Walls, u.Cells = append(u.Bodies, src.Bodies...), append(u.Walls, src.Walls...), append(u.Cells, src.Cells...)
	u.Shapes.copyFrom(&src.Shapes)
	u.Movers, u.Detours, u.Hits = src.Movers, append(u.Detours, src.Detours...), append(u.Hits, src.Hits...)
}

func (u *lastUpdate) clear() {
	u.Shapes.clear(u.Bodies)
	u.Bodies, u.Walls, u.Cells, u.indexed, u.paired = u.Bodies[:0], u.Walls[:0], u.Cells[:0], 0, false
	u.Movers, u.Detours, u.Hits, u.linked = false, u.Detours[:0], u.Hits[:0], false
}

func (u *lastUpdate) reserve(r *room) {
	u.Bodies, u.pairs, u.timed = space.WithRoom(u.Bodies, r.colliders), space.WithRoom(u.pairs, r.contacts), space.WithRoom(u.timed, r.contacts)
	u.Walls, u.grids, u.Cells = space.WithRoom(u.Walls, r.grids), space.WithRoom(u.grids, r.grids), space.WithRoom(u.Cells, r.cells)
	u.entities, u.met = space.WithRoom(u.entities, r.colliders), space.WithRoom(u.met, r.colliders)
	u.index.Reserve(r.colliders)
}

func (u *lastUpdate) addWalls(e ecs.Entity, at components.Position, path components.Vec, w *components.Walls) {
	u.Walls = append(u.Walls, wallsCopy{e, at.X, at.Y, w.CellWidth, w.CellHeight, w.Columns, len(w.Filled), cmp.Or(w.Layer, 1), len(w.ShapeOf), len(w.Shapes), path.X, path.Y, w.Layer == 0})
	u.Shapes.addWalls(w)
	u.Cells = append(u.Cells, w.Filled...)
}

// prepare brings index and grids up to date.
func (u *lastUpdate) prepare() {
	if u.indexed == 0 {
		u.link()
		u.index.Build(u.Bodies)
		atomic.StoreUint32(&u.indexed, 1)
	}
}

// link brings grids and the hulls of the bodies up to date.
func (u *lastUpdate) link() {
	if u.linked {
		return
	}
	u.Shapes.link(u.Bodies)
	u.grids, u.linked = u.grids[:0], true
	cells, shapeOf, shapes := u.Cells, u.Shapes.ShapeOf, u.Shapes.wrapCells()
	for _, w := range u.Walls {
		walls := space.Walls{At: wide(components.Vec{X: w.X, Y: w.Y}), Cell: wide(components.Vec{X: w.CellWidth, Y: w.CellHeight}), Columns: w.Columns, Filled: take(&cells, w.Cells)}
		if walls.SetShapes(take(&shapeOf, w.ShapeOf), take(&shapes, w.Shapes)); walls.Valid() {
			u.grids = append(u.grids, grid{walls, w.Entity, w.Layer, w.Unlayered, components.Vec{X: w.DX, Y: w.DY}})
		}
	}
}

// entity returns the entity for the B of a pair.
func (u *lastUpdate) entity(b int32) ecs.Entity {
	if b < 0 {
		return u.grids[-1-b].entity
	}
	return u.Bodies[b].Entity
}

// reserveMovers makes the room that only a world with a Solids needs.
func (u *lastUpdate) reserveMovers(r *room) {
	u.Detours, u.Hits = space.WithRoom(u.Detours, r.colliders), space.WithRoom(u.Hits, solve.HitsFor(r.colliders, r.contacts))
	u.enlarged, u.held = space.WithRoom(u.enlarged, r.colliders), space.WithRoom(u.held, r.colliders)
	near := solve.PairsFor(r.colliders, r.contacts)
	u.near, u.pairs, u.met, u.spots = space.WithRoom(u.near, near), space.WithRoom(u.pairs, near), space.WithRoom(u.met, near), space.WithRoom(u.spots, r.colliders)
	u.nearIndex.Reserve(r.colliders)
}
