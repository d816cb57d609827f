package systems

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/solve"
	"github.com/respawn-ecs/respawn/systems/internal/space"
)

// physics is a local resource by which a world's systems find each other, in
// whatever order they are made.
type physics struct {
	movements []*Movement
	paths     *paths // nil until there is a Collisions
	touches   bool
}

func physicsOf(w *ecs.World) *physics {
	ecs.Register[physics](w, ecs.Local())
	return ecs.Resource[physics](w)
}

// move is how a swept collider, a solid or a grid of walls got to where it is.
type move struct {
	Entity   ecs.Entity
	From, To components.Position
	// Early is for a shot that waits at To for Movement, behind the muzzle at From.
	Early bool
}

// moves is a resource: those that Collisions has not yet seen.
type moves struct {
	List []move
	Tick uint64 // in which Movement noted them
}

// CopyFrom keeps the room that has been reserved.
func (m *moves) CopyFrom(src *moves) { m.List, m.Tick = append(m.List[:0], src.List...), src.Tick }

func movesOf(w *ecs.World) *moves {
	ecs.Register[moves](w, ecs.SaveAs("respawn.moves"))
	return ecs.Resource[moves](w)
}

// paths writes and reads the moves.
type paths struct {
	*moves
	world     *ecs.World
	positions *ecs.Accessor[components.Position]
	swept     *ecs.Accessor[components.Swept]
	solids    *ecs.Accessor[components.Solid]

	// A search covers the first known moves. They are nearly always asked for in
	// their order, so it tries the next one before it makes the lookup.
	known, next int
	listed      bool
	lookup      solve.Lookup
}

func newPaths(w *ecs.World, r *room) *paths {
	p := &paths{
		moves: movesOf(w), world: w,
		positions: ecs.NewAccessor[components.Position](w), swept: ecs.NewAccessor[components.Swept](w), solids: ecs.NewAccessor[components.Solid](w),
	}
	r.follow(func() {
		p.List = space.WithRoom(p.List, r.colliders+r.grids)
		p.lookup.Reserve(r.colliders + r.grids)
	})
	return p
}

func (p *paths) beginSearch() { p.known, p.next, p.listed = len(p.List), 0, false }

// find returns an entity's move, or nil.
func (p *paths) find(e ecs.Entity) *move {
	if p.next < p.known && p.List[p.next].Entity == e {
		p.next++
		return &p.List[p.next-1]
	}
	return p.lookUp(e)
}

func (p *paths) lookUp(e ecs.Entity) *move {
	if !p.listed {
		p.listed = true
		p.lookup.Reset(p.known)
		for i := range p.List[:p.known] {
			p.lookup.Put(p.List[i].Entity, int32(i))
		}
	}
	i, found := p.lookup.Get(e)
	if !found {
		return nil
	}
	p.next = int(i) + 1
	return &p.List[i]
}

// forget drops all but the shots that are still waiting.
func (p *paths) forget() {
	p.Tick, p.List = 0, slices.DeleteFunc(p.List, func(m move) bool { return !m.Early || !p.waits(&m) })
}

func (p *paths) waits(m *move) bool {
	at := p.positions.Get(m.Entity)
	return at != nil && *at == m.To
}

// beginMovement lets several Movements add to the moves of one tick.
func (p *paths) beginMovement() {
	if tick := p.world.Tick(); tick != p.Tick {
		p.forget()
		p.Tick = tick
	}
	p.beginSearch()
}

// noteMoves is for entities that are about to move by their velocities.
func (p *paths) noteMoves(entities []ecs.Entity, at []components.Position, v []components.Velocity, dt float32) {
	for i := range v {
		e, from, to := entities[i], at[i], stepped(at[i], v[i], dt)
		if !wide(to).Finite() {
			continue
		}
		if p.known > 0 {
			if old := p.find(e); old != nil {
				if old.To != from {
					old.From = from
				}
				old.To, old.Early = to, false
				continue
			}
		}
		p.List = append(p.List, move{Entity: e, From: from, To: to})
	}
}

// stepped returns where Movement takes a position.
func stepped(at components.Position, v components.Velocity, dt float32) components.Position {
	return components.Position{X: at.X + float32(v.X*dt), Y: at.Y + float32(v.Y*dt)}
}

// noteShot makes the path of a shot begin at the muzzle, though it starts behind that.
func (p *physics) noteShot(e ecs.Entity, muzzle, at components.Position) {
	if paths := p.paths; paths != nil && len(p.movements) > 0 && muzzle != at && wide(at).Finite() && (paths.swept.Has(e) || paths.solids.Has(e)) {
		if len(paths.List) == cap(paths.List) {
			paths.List = slices.DeleteFunc(paths.List, func(m move) bool { return !paths.world.Alive(m.Entity) })
		}
		paths.List = append(paths.List, move{e, muzzle, at, true})
	}
}

// pathOf returns where an entity counts as being, and the path that led there. In a
// world with no Movement the game moves things itself, by their velocities.
func (p *physics) pathOf(e ecs.Entity, at components.Position, v components.Velocity, dt float32) (end components.Position, path components.Vec) {
	if len(p.movements) == 0 {
		path = components.Vec{X: float32(v.X * dt), Y: float32(v.Y * dt)}
	} else if m := p.paths.find(e); m != nil {
		if m.Early && at == m.To {
			return m.From, path
		}
		path = components.Vec{X: at.X - m.From.X, Y: at.Y - m.From.Y}
		// One that was clamped or reflected afterwards has still come that way. Any further, it was put there.
		if at != m.To && wide(path).Length() > 2*wide(m.To).Sub(wide(m.From)).Length() {
			path = components.Vec{}
		}
	}
	if !wide(path).Finite() {
		path = components.Vec{}
	}
	return at, path
}
