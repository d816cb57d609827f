package systems

import (
	"fmt"
	"iter"
	"math"
	"sync"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/internal/crew"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// Contact is the event that two colliders overlap or touch. It is sent once for
// each pair in each tick. A's Mask has a bit of B's Layer; the reverse may also
// hold. Either entity may have died by the time it is read.
type Contact struct {
	_    struct{}
	A, B ecs.Entity
}

// Overlap is a [Contact] with its geometry.
type Overlap struct {
	_    struct{}
	A, B ecs.Entity
	// Normal has a length of 1, and points out of B. Moving A that way by Depth parts them.
	// From walls it is a way clear of all their cells, though not always the shortest.
	Normal components.Vec
	Depth  float32
	// Fraction is how far through the tick a swept collider met the other, from 0
	// to 1. Normal and Depth are as of then. It is 0 if neither is swept.
	Fraction float32
}

// Collisions finds the colliders that overlap each other or [components.Walls], and
// sends a [Contact] for each pair; read them from ecs.EventsOf[systems.Contact](w).
// Its cost grows with the entities, plus the pairs whose layers match and that are
// within a few of the larger one's lengths. It tests positions, or the paths of
// those that are [components.Swept], and ignores a collider with a NaN, infinite
// or negative measure.
//
// If the world has a [Solids], it sees each solid where walls and fixed solids
// let it go, though it is Solids that puts it there.
//
// It also sees a rider where its platform carries it. A solid has a contact with what it rests
// on, bounces off or slides along, and none with what lies beyond something that stops it. If
// two dense crowds match and stand just apart, every pair between them is compared. The
// queries find nothing before the first Update.
type Collisions struct {
	world    *ecs.World
	query    *ecs.Query5[components.Position, components.Collider, components.Velocity, components.Swept, components.Solid]
	walls    *ecs.Query3[components.Position, components.Walls, components.Velocity]
	physics  *physics
	solids   *Solids // or nil
	allWalls *ecs.Query1[components.Walls]
	contacts *ecs.Events[Contact]
	last     *lastUpdate
	room     *room
	shapes   *shapeReader
	crew     *crew.Crew[lastUpdate]
	indexing sync.Mutex
	updated  bool // ever, in this process
}

// room is what a game has reserved, and the systems that size themselves by it.
type room struct {
	colliders, contacts int
	grids, cells        int // of the walls that there are
	shapes              shapeRoom
	followers           []func()
	expecting           []func() // see whenExpected
}

// follow calls reserve now, and whenever the game reserves more.
func (r *room) follow(reserve func()) {
	r.followers = append(r.followers, reserve)
	reserve()
}

func (r *room) changed() {
	for _, reserve := range r.followers {
		reserve()
	}
}

// NewCollisions returns the system, with memory for the given number of colliders
// and as many contacts in a tick. A crowd has more: see [Collisions.Reserve]. It
// grows past that if it must. It panics if the world has one already.
func NewCollisions(w *ecs.World, colliders int) *Collisions {
	mustBeReservable("NewCollisions", "colliders", colliders)
	p := physicsOf(w)
	if p.paths != nil {
		panic("systems: this world already has a Collisions, and can have only one; share that, and tell colliders apart by their layers")
	}
	ecs.Register[lastUpdate](w, ecs.SaveAs("respawn.colliders"))
	c := &Collisions{
		crew:  crew.New[lastUpdate](w),
		world: w, contacts: ecs.EventsOf[Contact](w), last: ecs.Resource[lastUpdate](w), room: &room{colliders: colliders, contacts: colliders},
		query: ecs.NewQuery5[components.Position, components.Collider, components.Velocity, components.Swept, components.Solid](w,
			ecs.Optional[components.Velocity](), ecs.Optional[components.Swept](), ecs.Optional[components.Solid]()),
		walls: ecs.NewQuery3[components.Position, components.Walls, components.Velocity](w, ecs.Optional[components.Velocity]()), physics: p,
	}
	p.paths = newPaths(w, c.room)
	for _, m := range p.movements {
		m.notePathsIn(p.paths)
	}
	c.room.follow(func() {
		c.last.reserve(c.room)
		c.contacts.Reserve(c.room.contacts)
	})
	// The copy of a grid gets its room when the grid appears, and not in a tick.
	c.allWalls = ecs.NewQuery1[components.Walls](w, ecs.IncludeDisabled())
	walls, r := ecs.NewAccessor[components.Walls](w), c.room
	walls.OnAdd(func(e ecs.Entity) {
		r.grids, r.cells = r.grids+1, r.cells+len(walls.Get(e).Filled)
		r.shapes.add(walls.Get(e), 1)
		r.changed()
	})
	walls.OnRemove(func(e ecs.Entity) {
		r.grids, r.cells = max(0, r.grids-1), max(0, r.cells-len(walls.Get(e).Filled))
		r.shapes.add(walls.Get(e), -1)
	})
	c.shapes = newShapeReader(c)
	c.Reserve(colliders)
	return c
}

// Reserve makes room for the given number of contacts in one tick, here and in the
// [Touches] and [Solids] that use c. A packed crowd of equal circles has three for
// each collider, and one that is being crushed has more. It also makes room
// for the walls and polygons that there are now, which is of use after a Load.
//
// Walls otherwise get their room when they are spawned. Polygons take about 350 bytes for each
// collider that there is room for: when the first is spawned, or here or in [NewCollisions] if
// a pool's prefab has one.
func (c *Collisions) Reserve(contacts int) {
	mustBeReservable("Reserve", "contacts", contacts)
	r := c.room
	r.contacts, r.grids, r.cells, r.shapes = max(r.contacts, contacts), 0, 0, shapeRoom{}
	for _, row := range c.allWalls.All() {
		r.grids, r.cells = r.grids+1, r.cells+len(row.Get().Filled)
		r.shapes.add(row.Get(), 1)
	}
	for _, look := range r.expecting {
		look()
	}
	r.changed()
}

func mustBeReservable(call, what string, n int) {
	if n < 0 || n > pools.MaxSize {
		panic(fmt.Sprintf("systems: %s reserves 0 to %d %s, not %d", call, pools.MaxSize, what, n))
	}
}

// Update sends the contacts of this tick. Those of swept colliders come last, in the order met.
func (c *Collisions) Update(t ecs.Tick) {
	last := c.last
	last.clear()
	c.updated, last.crew = true, c.crew
	c.physics.paths.beginSearch()
	c.noteColliders(float32(t.Dt))
	c.shapes.notePolygons()
	for e, row := range c.walls.All() {
		at, walls, v := row.Get()
		var path components.Vec
		if v != nil {
			_, path = c.physics.pathOf(e, *at, *v, float32(t.Dt))
		}
		last.addWalls(e, *at, path, walls)
	}
	c.physics.paths.forget()
	if last.Movers {
		c.solids.rehearse(t.Dt)
	}
	pairs := last.touching()
	last.rehearsed = nil
	c.send(pairs)
}

// send looks up many entities before it sends any, so that the cache misses overlap.
func (c *Collisions) send(pairs []space.Pair) {
	var contacts [128]Contact
	for entities := c.last.entities; len(pairs) > 0; {
		some := contacts[:min(len(pairs), len(contacts))]
		for i, p := range pairs[:len(some)] {
			if some[i].A = entities[p.A]; p.B >= 0 {
				some[i].B = entities[p.B]
			} else {
				some[i].B = c.last.entity(p.B)
			}
		}
		c.contacts.SendAll(some)
		pairs = pairs[len(some):]
	}
}

func (c *Collisions) noteColliders(dt float32) {
	last := c.last
	c.query.Chunks(func(entities []ecs.Entity, at []components.Position, shapes []components.Collider, v []components.Velocity, swept []components.Swept, solid []components.Solid) {
		first := len(last.Bodies)
		last.entities = append(last.entities[:first], entities...)
		last.Bodies = space.WithRoom(last.Bodies, first+len(entities))[:first+len(entities)]
		bodies, at, shapes := last.Bodies[first:], at[:len(entities)], shapes[:len(entities)]
		for i, e := range entities {
			b, shape := &bodies[i], &shapes[i]
			b.Entity, b.X, b.Y, b.HalfWidth, b.HalfHeight, b.Radius = e, at[i].X, at[i].Y, shape.HalfWidth, shape.HalfHeight, shape.Radius
			b.Layer, b.Mask, b.DX, b.DY, b.Swept, b.Solid = shape.Layer, shape.Mask, 0, 0, swept != nil, solid != nil
			if b.OneWay, b.Mover = false, false; solid != nil {
				b.OneWay, b.Mover = solid[i].OneWay, c.solids != nil && !solid[i].Fixed
				last.Movers = last.Movers || b.Mover
			}
			if shape.Layer|shape.Mask == 0 {
				b.Layer, b.Mask = 1, math.MaxUint32
			}
		}
		for i := 0; i < len(v) && (swept != nil || solid != nil); i++ {
			end, path := c.physics.pathOf(entities[i], at[i], v[i], dt)
			bodies[i].X, bodies[i].Y, bodies[i].DX, bodies[i].DY = end.X, end.Y, path.X, path.Y
		}
	})
}

// Overlaps lists the contacts of the last Update with their geometry, in the same order.
func (c *Collisions) Overlaps() iter.Seq[Overlap] {
	return func(yield func(Overlap) bool) {
		for i := 0; i < len(c.last.touching()); i++ {
			if !yield(c.last.overlap(c.last.pairs[i])) {
				return
			}
		}
	}
}

// wide and narrow convert to and from the precision of package space.
func wide[V ~struct{ X, Y float32 }](v V) space.Vec {
	p := components.Vec(v)
	return space.Vec{X: float64(p.X), Y: float64(p.Y)}
}

// Adding 0 turns -0 into 0.
func narrow(v space.Vec) components.Vec {
	return components.Vec{X: float32(v.X + 0), Y: float32(v.Y + 0)}
}
