package systems

import (
	"sync/atomic"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// The queries see the colliders of the last Update, at their positions then, that
// are still alive and are on a layer in the mask. They may run at once, in
// parallel systems and inside ParallelChunks.

// Hit is the first thing that [Collisions.Cast] met.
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
// starts in is met at 0. Like the other queries it sees what the last Update saw,
// less the entities that have died.
func (c *Collisions) Cast(from, to components.Position, radius float32, mask uint32) (Hit, bool) {
	probe, path := space.Shape{At: wide(from), Radius: float64(radius)}, wide(to).Sub(wide(from))
	if !probe.Reach().Add(path).Finite() || radius < 0 {
		return Hit{}, false
	}
	c.prepare()
	var entity ecs.Entity
	body, first := c.last.index.Cast(probe, path, mask, c.alive)
	if body != nil {
		entity = body.Entity
	}
	for i := range c.last.grids {
		if g := &c.last.grids[i]; g.layer&mask != 0 && c.world.Alive(g.entity) {
			if m, met := g.Sweep(probe, path); met && (entity.IsZero() || m.Fraction < first.Fraction) {
				if out, inside := g.WayOut(probe); inside {
					m = out
				}
				entity, first = g.entity, m
			}
		}
	}
	if entity.IsZero() {
		return Hit{}, false
	}
	point := probe.At
	if first.Depth == 0 {
		point = point.Add(path.Scale(first.Fraction)).Sub(first.Normal.Scale(probe.Radius))
	}
	return Hit{entity, float32(first.Fraction), components.Position(narrow(point)), narrow(first.Normal)}, true
}

// Nearest returns the collider, on a layer in mask, whose edge is nearest to a
// point and within reach of it. One that the point is in is at no distance. It
// leaves walls out.
func (c *Collisions) Nearest(at components.Position, reach float32, mask uint32) (ecs.Entity, bool) {
	if wide(at).Finite() && reach >= 0 {
		c.prepare()
		if body := c.last.index.Nearest(wide(at), float64(reach), mask, c.alive); body != nil {
			return body.Entity, true
		}
	}
	return ecs.Entity{}, false
}

// AppendWithin appends to dst the live entities, on any layer in mask, whose
// colliders overlapped the region at the last Update.
func (c *Collisions) AppendWithin(dst []ecs.Entity, region components.Rect, mask uint32) []ecs.Entity {
	if !(region.MinX <= region.MaxX && region.MinY <= region.MaxY) {
		return dst
	}
	return c.appendNear(dst, space.Box{Min: wide(components.Vec{X: region.MinX, Y: region.MinY}), Max: wide(components.Vec{X: region.MaxX, Y: region.MaxY})}, 0, mask)
}

// AppendAround is AppendWithin for a circle.
func (c *Collisions) AppendAround(dst []ecs.Entity, centre components.Position, radius float32, mask uint32) []ecs.Entity {
	if !wide(centre).Finite() || !(radius >= 0) {
		return dst
	}
	return c.appendNear(dst, space.Box{Min: wide(centre), Max: wide(centre)}, float64(radius), mask)
}

func (c *Collisions) appendNear(dst []ecs.Entity, core space.Box, radius float64, mask uint32) []ecs.Entity {
	c.prepare()
	c.last.index.EachNear(core.Grown(space.Vec{X: radius, Y: radius}), mask, func(i int32) {
		if b := &c.last.Bodies[i]; core.Within(b.Shape().Core(), radius+float64(b.Radius)) && c.alive(b) {
			dst = append(dst, b.Entity)
		}
	})
	return dst
}

// prepare builds the index if a Restore or Load has dropped it, once however many search.
func (c *Collisions) prepare() {
	if atomic.LoadUint32(&c.last.indexed) == 0 {
		c.indexing.Lock()
		defer c.indexing.Unlock()
		c.last.prepare()
	}
}

func (c *Collisions) alive(b *space.Body) bool { return c.world.Alive(b.Entity) }
