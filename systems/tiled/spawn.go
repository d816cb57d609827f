package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/systems/internal/playtime"
)

// poolFor returns the pool that a class names, or nil. Letter case counts only
// between pools that differ in nothing else.
func poolFor(w *ecs.World, class string) *ecs.Pool {
	if class == "" {
		return nil
	}
	if pool := w.PoolNamed(class); pool != nil {
		return pool
	}
	for pool := range w.Pools() {
		if strings.EqualFold(pool.Name(), class) {
			return pool
		}
	}
	return nil
}

// findPools returns each object's pool, if they all have room. A pool that evicts
// may make room, but not by taking the level's own objects.
func (p *plan) findPools(w *ecs.World) ([]*ecs.Pool, error) {
	from, needed := make([]*ecs.Pool, len(p.objects)), map[*ecs.Pool]int{}
	for i, o := range p.level.Objects {
		from[i] = poolFor(w, o.Class)
		needed[from[i]]++
	}
	for i, pool := range from {
		if pool == nil {
			continue
		}
		c := pool.Config()
		room := c.Max
		if c.Overflow == pools.Reject {
			room -= pool.Stats().Live
		}
		if c.Max > 0 && c.Overflow != pools.Grow && needed[pool] > room {
			return nil, fmt.Errorf("tiled: %s: %w: the pool %q has room for %d, and the map has %d of its objects; raise its Max, or unload the last level first",
				p.objects[i].element.place(), ecs.ErrLimit, pool.Name(), max(room, 0), needed[pool])
		}
	}
	return from, nil
}

// registerTypes lets a world that has loaded one level open a save of any other.
func registerTypes(w *ecs.World) {
	ecs.Register[components.Position](w)
	ecs.Register[components.Rotation](w)
	ecs.Register[components.Sprite](w)
	ecs.Register[components.Animation](w)
	ecs.Register[components.TileLayer](w)
	ecs.Register[components.Parallax](w)
	ecs.Register[components.Blend](w)
	ecs.Register[components.Legend](w)
	ecs.Register[components.Walls](w)
	ecs.Register[components.Collider](w)
	ecs.Register[components.Solid](w)
	ecs.Register[components.Polygon](w)
	ecs.Register[components.Attachment](w)
}

func (r *reader) spawn(w *ecs.World) error {
	from, err := r.findPools(w)
	if err != nil {
		return err
	}
	if err := r.planBodies(from); err != nil {
		return err
	}
	return r.plan.spawn(w, from)
}

func (p *plan) spawn(w *ecs.World, from []*ecs.Pool) error {
	registerTypes(w)
	level := &p.level
	level.Root = w.Spawn()
	for i, values := range p.layers {
		level.Layers[i].Entity = adopt(w, w.Spawn(values...), level.Root)
		if tiles := part[components.TileLayer](w, level.Layers[i].Entity); tiles != nil {
			tiles.Start = ecs.Resource[playtime.Clock](w).Now(w)
		}
	}
	for _, values := range p.walls {
		adopt(w, w.Spawn(values...), level.Root)
	}
	p.spawnUnpooled(w, from)
	positions, rotations := ecs.NewAccessor[components.Position](w), ecs.NewAccessor[components.Rotation](w)
	for i, pool := range from {
		if pool == nil {
			continue
		}
		o, spawned := &level.Objects[i], false
		var pieces []piece
		o.Entity, spawned = pool.SpawnFunc(func(e ecs.Entity) {
			positions.Set(e, o.Centre)
			if r := rotations.Get(e); r != nil {
				r.Angle += o.Angle
			}
			if s := part[components.Sprite](w, e); s != nil {
				s.FlipX, s.FlipY = s.FlipX != o.FlipX, s.FlipY != o.FlipY
			}
			pieces = p.objects[i].fit(w, e, o)
			adopt(w, e, level.Layers[p.objects[i].layer].Entity)
		})
		if !spawned {
			w.Despawn(level.Root)
			return fmt.Errorf("tiled: %s: %w: the pool %q refused this object; raise its Max to allow for what hooks spawn", p.objects[i].element.place(), ecs.ErrLimit, pool.Name())
		}
		attachPieces(w, o.Entity, pieces)
	}
	return nil
}

// spawnUnpooled spawns the objects that have no pool, in the order of drawing.
func (p *plan) spawnUnpooled(w *ecs.World, from []*ecs.Pool) {
	var order []int
	for i, pool := range from {
		if pool == nil {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(p.objects[i].layer, p.objects[j].layer), cmp.Compare(p.objects[i].rank, p.objects[j].rank))
	})
	// The sprites of a Layer are drawn by their entities' indexes, and reused
	// ones come in any order. So the entities are made first, and then dealt out.
	entities := make([]ecs.Entity, len(order))
	for i := range entities {
		entities[i] = w.Spawn()
	}
	slices.SortFunc(entities, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	for n, i := range order {
		for _, value := range p.objects[i].values {
			w.SetValue(entities[n], value)
		}
		p.level.Objects[i].Entity = adopt(w, entities[n], p.level.Layers[p.objects[i].layer].Entity)
		if o := &p.objects[i]; o.wall {
			attachPieces(w, entities[n], o.fit(w, entities[n], &p.level.Objects[i]))
		}
	}
}

// adopt links a new entity to its parent. That fails only if a hook has
// despawned one of them, and then the child goes as it would have with its parent.
func adopt(w *ecs.World, child, parent ecs.Entity) ecs.Entity {
	if w.SetParent(child, parent) != nil {
		w.Despawn(child)
	}
	return child
}
