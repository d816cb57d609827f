package render

import "github.com/respawn-ecs/respawn/ecs"

// inherited finds the T of an entity, or else of its nearest ancestor that has one.
// It works down from those that have one, so it costs the others nothing.
type inherited[T any] struct {
	world  *ecs.World
	query  *ecs.Query1[T]
	own    *ecs.Accessor[T]
	heirs  []heir[T] // empty if no entity has a T
	places []uint32  // in heirs, by entity index; those of other entities are stale
}

type heir[T any] struct {
	entity ecs.Entity
	value  T
	own    bool
}

func newInherited[T any](w *ecs.World) inherited[T] {
	return inherited[T]{world: w, query: ecs.NewQuery1[T](w), own: ecs.NewAccessor[T](w)}
}

// read takes copies of the world's values.
func (h *inherited[T]) read() {
	h.heirs = h.heirs[:0]
	for owner, row := range h.query.All() {
		next, value := len(h.heirs), *row.Get()
		for h.heirs = append(h.heirs, heir[T]{owner, value, true}); next < len(h.heirs); next++ {
			e := h.heirs[next].entity
			h.places = reaching(h.places, e.Index())
			h.places[e.Index()] = uint32(next)
			for child := range h.world.Children(e) {
				if !h.own.Has(child) {
					h.heirs = append(h.heirs, heir[T]{child, value, false})
				}
			}
		}
	}
}

// of returns what the last read found for e, or nil.
func (h *inherited[T]) of(e ecs.Entity) *heir[T] {
	if i := e.Index(); uint(i) < uint(len(h.places)) {
		if n := int(h.places[i]); n < len(h.heirs) && h.heirs[n].entity == e {
			return &h.heirs[n]
		}
	}
	return nil
}
