package ecs

import "unsafe"

// Accessor reads and changes one component type, entity by entity. Make it once
// and keep it.
type Accessor[T any] struct {
	world     *World
	component *component
}

// NewAccessor returns an accessor for T.
func NewAccessor[T any](w *World) *Accessor[T] {
	return &Accessor[T]{w, must(componentOf[T](w))}
}

// Get returns e's T, or nil if e is dead or has none. The pointer is valid until
// the next call that spawns, despawns, adds, removes, reserves, shrinks,
// restores or loads, and no later than the end of the outermost loop.
func (a *Accessor[T]) Get(e Entity) *T {
	return (*T)(inlined(func() unsafe.Pointer {
		at := a.world.slots.Get(e.handle)
		if at == nil {
			return nil
		}
		if at.flags&edited != 0 {
			return a.world.findEdited(e, at, a.component)
		}
		// This is cellAt, with a size that the compiler knows.
		base := a.component.bases[at.table]
		if base == nil {
			return nil
		}
		return unsafe.Pointer(cell[T](base, int(at.row)))
	}))
}

// inlined gets body past the compiler's budget for inlining, which charges little
// for calling a parameter, and allows much for a func literal that is called once.
func inlined(body func() unsafe.Pointer) unsafe.Pointer { return body() }

// Has reports whether e has a T.
func (a *Accessor[T]) Has(e Entity) bool { return a.Get(e) != nil }

// Set adds or overwrites e's T, and returns false if e is dead. Inside a loop,
// accessors see an add at once, and queries when the outermost loop ends.
func (a *Accessor[T]) Set(e Entity, value T) bool {
	c := a.component
	dst, added := a.world.include(e, c)
	if dst == nil {
		return false
	}
	if c.keeps {
		put(c, dst, value)
	} else {
		*(*T)(dst) = value // include returns a cell of c's type
	}
	if added && len(c.onAdd) > 0 {
		a.world.announceAdd(e, c)
	}
	return true
}

// Remove takes e's T away, and returns false if e is dead or has none. Inside a
// loop, accessors see it gone at once, and queries when the outermost loop ends.
func (a *Accessor[T]) Remove(e Entity) bool { return a.world.exclude(e, a.component) }

// Reserve makes room for n entities of p at once to gain a T, or to lose it if
// the prefab has one, so that not even the first Set or Remove allocates. It
// covers entities that otherwise match the prefab. Calls add up, and last until
// [World.Shrink]. It is an error inside a loop.
func (a *Accessor[T]) Reserve(p *Pool, n int) error { return a.world.reserveMoves(p, a.component, n) }

func (c *component) cellAt(at *place) unsafe.Pointer {
	base := c.bases[at.table]
	if base == nil {
		return nil
	}
	return c.at(base, int(at.row))
}

// include returns the cell of c for e, adding it if need be, or nil if e is dead.
func (w *World) include(e Entity, c *component) (dst unsafe.Pointer, added bool) {
	at := w.slots.Get(e.handle)
	if at == nil {
		return nil, false
	}
	if w.depth > 0 {
		return w.includeLater(e, at, c)
	}
	if added = c.bases[at.table] == nil; added {
		w.move(e, at, c)
	}
	return c.at(c.bases[at.table], int(at.row)), added
}

func (w *World) exclude(e Entity, c *component) bool {
	at := w.slots.Get(e.handle)
	switch {
	case at == nil:
		return false
	case w.depth > 0 || len(c.onRemove) > 0:
		return w.excludeLater(e, at, c)
	case c.bases[at.table] == nil:
		return false
	}
	w.move(e, at, c)
	return true
}
