package systems

import (
	"fmt"
	"math"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// Bounds despawns, wraps or bounces each Bounded entity that has left a region.
// A NaN or infinite position counts as outside: to wrap or bounce, it is put at
// the region's lower edge.
type Bounds struct {
	world  *ecs.World
	query  *ecs.Query3[components.Position, components.Bounded, components.Velocity]
	region components.Rect
}

// NewBounds returns the system. Options narrow it, so that different entities
// can have different regions. It panics if the region is empty.
func NewBounds(w *ecs.World, region components.Rect, options ...ecs.QueryOption) *Bounds {
	if !(region.MinX < region.MaxX && region.MinY < region.MaxY) {
		panic(fmt.Sprintf("systems: the region of Bounds, %+v, is empty; each Max must be above its Min", region))
	}
	options = append([]ecs.QueryOption{ecs.Optional[components.Velocity]()}, options...)
	return &Bounds{w, ecs.NewQuery3[components.Position, components.Bounded, components.Velocity](w, options...), region}
}

// Update deals with every entity that is outside.
func (b *Bounds) Update(ecs.Tick) {
	r := b.region
	b.query.Chunks(func(entities []ecs.Entity, positions []components.Position, rules []components.Bounded, velocities []components.Velocity) {
		for i := range positions {
			p, m := &positions[i], rules[i].Margin
			if p.X >= r.MinX-m && p.X <= r.MaxX+m && p.Y >= r.MinY-m && p.Y <= r.MaxY+m {
				continue
			}
			edge, v := rules[i].Edge, &components.Velocity{}
			if edge == components.Despawn {
				b.world.Despawn(entities[i])
				continue
			}
			if velocities != nil {
				v = &velocities[i]
			}
			confine(edge, &p.X, &v.X, r.MinX-m, r.MaxX+m)
			confine(edge, &p.Y, &v.Y, r.MinY-m, r.MaxY+m)
		}
	})
}

// confine brings x back between low and high.
func confine(edge components.Edge, x, speed *float32, low, high float32) {
	at, from, width := float64(*x), float64(low), float64(high)-float64(low)
	switch {
	case *x >= low && *x <= high:
		return
	case math.IsNaN(at) || math.IsInf(at, 0) || !(width > 0):
		at = from
	case edge == components.Wrap:
		if at = from + math.Mod(at-from, width); at < from {
			at += width
		}
	case *x < low:
		at, *speed = from+(from-at), kernel.Canonical(max(*speed, -*speed))
	default:
		at, *speed = float64(high)-(at-float64(high)), kernel.Canonical(min(*speed, -*speed))
	}
	*x = kernel.Canonical(max(low, min(float32(at), high)))
}
