package systems

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// The queries see the colliders of the last Update, at their positions then, that
// are still alive and are on a layer in the mask. They may run at once, in
// parallel systems and inside ParallelChunks.

// Hit is something that a [Collisions.Cast] met.
type Hit struct {
	Entity ecs.Entity
	// Fraction is how far along the way, from 0 to 1.
	Fraction float32
	// Point is where on its surface, and Normal points back out of that. A cast
	// that starts inside has its own start as the Point.
	Point  components.Position
	Normal components.Vec
}

// Cast moves a circle, or with radius 0 a ray, from one point to another, and
// returns the first collider or wall that it meets on a layer in mask. One that it
// starts in is met at 0, and what is one-way is met only from above. Like the other
// queries it sees what the last Update saw, less the entities that have died and
// those in except.
func (c *Collisions) Cast(from, to components.Position, radius float32, mask uint32, except ...ecs.Entity) (Hit, bool) {
	r, ok := newRay(from, to, radius)
	if !ok {
		return Hit{}, false
	}
	c.prepare()
	var entity ecs.Entity
	body, first := c.last.index.Cast(r.Shape, r.path, mask, func(b *space.Body) bool { return c.sees(b.Entity, except) })
	if body != nil {
		entity = body.Entity
	}
	c.castAtWalls(r, mask, except, func(e ecs.Entity, m space.Meeting) {
		if entity.IsZero() || m.Fraction < first.Fraction {
			entity, first = e, m
		}
	})
	if entity.IsZero() {
		return Hit{}, false
	}
	return r.hit(entity, first), true
}

// AppendHits is like [Collisions.Cast], but goes all the way. It appends to dst the
// first hit on each entity, nearest first. A grid of walls is one entity.
func (c *Collisions) AppendHits(dst []Hit, from, to components.Position, radius float32, mask uint32, except ...ecs.Entity) []Hit {
	r, ok := newRay(from, to, radius)
	if !ok {
		return dst
	}
	c.prepare()
	first := len(dst)
	c.last.index.EachMet(r.Shape, r.path, mask, func(b *space.Body, m space.Meeting) {
		if c.sees(b.Entity, except) {
			dst = append(dst, r.hit(b.Entity, m))
		}
	})
	c.castAtWalls(r, mask, except, func(e ecs.Entity, m space.Meeting) {
		hit := r.hit(e, m)
		if own := slices.IndexFunc(dst[first:], func(h Hit) bool { return h.Entity == e }); own < 0 {
			dst = append(dst, hit)
		} else if hit.Fraction < dst[first+own].Fraction { // the entity has a collider too
			dst[first+own] = hit
		}
	})
	slices.SortFunc(dst[first:], func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Fraction, b.Fraction), cmp.Compare(a.Entity.Index(), b.Entity.Index()))
	})
	return dst
}

// ray is a circle, or a point, with a path.
type ray struct {
	space.Shape
	path space.Vec
}

func newRay(from, to components.Position, radius float32) (r ray, valid bool) {
	r = ray{space.Shape{At: wide(from), Radius: float64(radius)}, wide(to).Sub(wide(from))}
	return r, r.Reach().Add(r.path).Finite() && radius >= 0
}

func (r ray) hit(e ecs.Entity, m space.Meeting) Hit {
	point := r.At
	if m.Depth == 0 {
		point = point.Add(r.path.Scale(m.Fraction)).Sub(m.Normal.Scale(r.Radius))
	}
	return Hit{e, float32(m.Fraction), components.Position(narrow(point)), narrow(m.Normal)}
}

func (c *Collisions) castAtWalls(r ray, mask uint32, except []ecs.Entity, visit func(ecs.Entity, space.Meeting)) {
	for i := range c.last.grids {
		if g := &c.last.grids[i]; g.layer&mask != 0 && c.sees(g.entity, except) {
			if m, met := g.Sweep(r.Shape, r.path); met {
				if out, inside := g.WayOut(r.Shape); inside {
					m = out
				}
				visit(g.entity, m)
			}
		}
	}
}

// Nearest returns the collider, on a layer in mask, whose edge is nearest to a
// point and within reach of it. One that the point is in is at no distance. It
// leaves walls out.
func (c *Collisions) Nearest(at components.Position, reach float32, mask uint32, except ...ecs.Entity) (ecs.Entity, bool) {
	if wide(at).Finite() && reach >= 0 {
		c.prepare()
		if body := c.last.index.Nearest(wide(at), float64(reach), mask, func(b *space.Body) bool { return c.sees(b.Entity, except) }); body != nil {
			return body.Entity, true
		}
	}
	return ecs.Entity{}, false
}

// AppendWithin appends to dst the live entities, on any layer in mask, whose
// colliders overlapped the region at the last Update.
func (c *Collisions) AppendWithin(dst []ecs.Entity, region components.Rect, mask uint32, except ...ecs.Entity) []ecs.Entity {
	if !(region.MinX <= region.MaxX && region.MinY <= region.MaxY) {
		return dst
	}
	c.prepare()
	first, area := len(dst), space.Box{Min: wide(components.Vec{X: region.MinX, Y: region.MinY}), Max: wide(components.Vec{X: region.MaxX, Y: region.MaxY})}
	c.last.index.EachWithin(area, 0, mask, func(b *space.Body) { dst = append(dst, b.Entity) })
	return c.keepSeen(dst, first, except)
}

// AppendAround is AppendWithin for a circle.
func (c *Collisions) AppendAround(dst []ecs.Entity, centre components.Position, radius float32, mask uint32, except ...ecs.Entity) []ecs.Entity {
	if !wide(centre).Finite() || !(radius >= 0) {
		return dst
	}
	c.prepare()
	return c.keepSeen(c.last.index.AppendAround(dst, centre.X, centre.Y, radius, mask), len(dst), except)
}

// keepSeen filters the entities from first on. It is a loop of its own, so that the cache misses overlap.
func (c *Collisions) keepSeen(found []ecs.Entity, first int, except []ecs.Entity) []ecs.Entity {
	for i, e := range found[first:] {
		if !c.world.Alive(e) || slices.Contains(except, e) {
			return found[:first+i+len(slices.DeleteFunc(found[first+i:], func(e ecs.Entity) bool { return !c.sees(e, except) }))]
		}
	}
	return found
}

// prepare builds the index if a Restore or Load has dropped it, once however many search.
func (c *Collisions) prepare() {
	if atomic.LoadUint32(&c.last.indexed) == 0 {
		c.indexing.Lock()
		defer c.indexing.Unlock()
		c.last.prepare()
	}
}

func (c *Collisions) sees(e ecs.Entity, except []ecs.Entity) bool {
	return c.world.Alive(e) && !slices.Contains(except, e)
}
