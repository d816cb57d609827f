package systems

import (
	"fmt"
	"math"
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// Contact is the event that two colliders overlap or touch. It is sent once for
// each pair in each tick. A's Mask has a bit of B's Layer; the reverse may also
// hold. Either entity may have died by the time it is read.
type Contact struct {
	_    struct{}
	A, B ecs.Entity
}

// Collisions finds the colliders that overlap and sends a [Contact] for each
// pair; read them from ecs.EventsOf[systems.Contact](w). Its cost grows with
// the entities, plus the pairs whose layers match and that are within a few of
// the larger one's lengths. It tests positions, not paths, and ignores a
// collider with a NaN, infinite or negative measure.
type Collisions struct {
	world    *ecs.World
	query    *ecs.Query2[components.Position, components.Collider]
	contacts *ecs.Events[Contact]
	grid     *grid
}

// NewCollisions returns the system, with memory for the given number of
// colliders and as many pending contacts. It grows past that if it must. A
// world needs only one.
func NewCollisions(w *ecs.World, colliders int) *Collisions {
	if colliders < 0 || colliders > pools.MaxSize {
		panic(fmt.Sprintf("systems: NewCollisions reserves 0 to %d colliders, not %d", pools.MaxSize, colliders))
	}
	ecs.Register[grid](w, ecs.SaveAs("respawn.colliders"))
	c := &Collisions{w, ecs.NewQuery2[components.Position, components.Collider](w), ecs.EventsOf[Contact](w), ecs.Resource[grid](w)}
	c.grid.reserve(colliders)
	c.contacts.Reserve(colliders)
	return c
}

// Update sends the contacts of this tick.
func (c *Collisions) Update(ecs.Tick) {
	g := c.grid
	g.Bodies = slices.Grow(g.Bodies[:0], c.query.Count())
	for e, row := range c.query.All() {
		at, shape := row.Get()
		b := body{e, at.X, at.Y, shape.HalfWidth, shape.HalfHeight, shape.Radius, shape.Layer, shape.Mask}
		if b.Layer|b.Mask == 0 {
			b.Layer, b.Mask = 1, math.MaxUint32
		}
		g.Bodies = append(g.Bodies, b)
	}
	g.index()
	g.eachPair(func(a, b *body) {
		if a.Mask&b.Layer == 0 {
			a, b = b, a
		}
		c.contacts.Send(Contact{A: a.Entity, B: b.Entity})
	})
}

// AppendWithin appends to dst the live entities, on any layer in mask, whose
// colliders overlapped the region at the last Update.
func (c *Collisions) AppendWithin(dst []ecs.Entity, region components.Rect, mask uint32) []ecs.Entity {
	g := c.grid
	if !g.indexed {
		g.index()
	}
	area := box{float64(region.MinX), float64(region.MinY), float64(region.MaxX), float64(region.MaxY)}
	if !(area.minX <= area.maxX && area.minY <= area.maxY) {
		return dst
	}
	for i := range g.classes {
		if g.classes[i].layer&mask == 0 {
			continue
		}
		g.eachNear(&g.classes[i], 0, area, func(b *body) {
			if b.Layer&mask != 0 && area.within(b.core(), float64(b.Radius)) && c.world.Alive(b.Entity) {
				dst = append(dst, b.Entity)
			}
		})
	}
	return dst
}

// body is a collider as it was at the last Update: a box, widened by Radius.
type body struct {
	Entity                              ecs.Entity
	X, Y, HalfWidth, HalfHeight, Radius float32
	Layer, Mask                         uint32
}

// box is in float64, where no sum of float32 overflows.
type box struct{ minX, minY, maxX, maxY float64 }

func (b *body) core() box {
	x, y, w, h := float64(b.X), float64(b.Y), float64(b.HalfWidth), float64(b.HalfHeight)
	return box{x - w, y - h, x + w, y + h}
}

func (a box) widened(by float64) box { return box{a.minX - by, a.minY - by, a.maxX + by, a.maxY + by} }

// within reports whether the gap between two boxes is at most distance.
func (a box) within(b box, distance float64) bool {
	dx, dy := gap(a.minX-b.maxX, b.minX-a.maxX), gap(a.minY-b.maxY, b.minY-a.maxY)
	return float64(dx*dx)+float64(dy*dy) <= distance*distance
}

func gap(a, b float64) float64 {
	switch {
	case a > 0:
		return a
	case b > 0:
		return b
	}
	return 0
}

func (b *body) touches(o *body) bool {
	return (b.Mask&o.Layer)|(o.Mask&b.Layer) != 0 && b.core().within(o.core(), float64(b.Radius)+float64(o.Radius))
}

// reach is how far b extends from its centre along an axis. It is never -0.
func (b *body) reach() float64 {
	return math.Abs(float64(max(b.HalfWidth, b.HalfHeight)) + float64(b.Radius))
}
