package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Follow sets the Position, and the Rotation if there is one, of each child
// that has an Attachment, from those of its parent. Parents go first, so a
// chain of any depth is right after one update.
type Follow struct {
	world       *ecs.World
	query       *ecs.Query1[components.Attachment]
	attachments *ecs.Accessor[components.Attachment]
	positions   *ecs.Accessor[components.Position]
	rotations   *ecs.Accessor[components.Rotation]
	stack       []follower
}

// follower is a child that is yet to be placed, with its parent's frame.
type follower struct {
	entity ecs.Entity
	origin components.Position
	angle  float32
}

// NewFollow returns the system.
func NewFollow(w *ecs.World) *Follow {
	return &Follow{
		w, ecs.NewQuery1[components.Attachment](w, ecs.With[components.Position]()),
		ecs.NewAccessor[components.Attachment](w), ecs.NewAccessor[components.Position](w), ecs.NewAccessor[components.Rotation](w),
		make([]follower, 0, 256),
	}
}

// Update places every attached child.
func (f *Follow) Update(ecs.Tick) {
	for e := range f.query.All() {
		// A child of a follower is placed along with that one.
		if parent := f.world.Parent(e); f.positions.Has(parent) && !f.follows(parent) {
			f.place(follower{e, *f.positions.Get(parent), facing(f.rotations.Get(parent))})
		}
	}
}

func (f *Follow) follows(e ecs.Entity) bool {
	return f.attachments.Has(e) && f.positions.Has(e) && f.positions.Has(f.world.Parent(e))
}

func (f *Follow) place(top follower) {
	for f.stack = append(f.stack[:0], top); len(f.stack) > 0; {
		next := f.stack[len(f.stack)-1]
		f.stack = f.stack[:len(f.stack)-1]
		a := f.attachments.Get(next.entity)
		x, y := turned(a.X, a.Y, next.angle)
		at, angle := components.Position{X: next.origin.X + x, Y: next.origin.Y + y}, next.angle+a.Angle
		*f.positions.Get(next.entity) = at
		if r := f.rotations.Get(next.entity); r != nil {
			r.Angle = angle
		}
		for child := range f.world.Children(next.entity) {
			if f.follows(child) {
				f.stack = append(f.stack, follower{child, at, angle})
			}
		}
	}
}
