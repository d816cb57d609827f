package systems

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/attach"
)

// Follow sets the Position, and the Rotation if there is one, of each child
// that has an Attachment, from those of its parent. Parents go first, so a
// chain of any depth is right after one update.
type Follow struct {
	links attach.Links
	query *ecs.Query1[components.Attachment]
	stack []follower
}

// follower is a child that is yet to be placed, with its parent's pose.
type follower struct {
	entity ecs.Entity
	parent pose
}

// NewFollow returns the system.
func NewFollow(w *ecs.World) *Follow {
	return &Follow{attach.NewLinks(w), ecs.NewQuery1[components.Attachment](w, ecs.With[components.Position]()), make([]follower, 0, 256)}
}

// Update places every attached child.
func (f *Follow) Update(ecs.Tick) {
	l := &f.links
	for e := range f.query.All() {
		// A child of a follower is placed along with that one.
		if parent := l.World.Parent(e); l.Positions.Has(parent) && !l.Follows(parent) {
			f.place(follower{e, poseOf(l.Positions.Get(parent), l.Rotations.Get(parent))})
		}
	}
}

func (f *Follow) place(top follower) {
	l := &f.links
	for f.stack = append(f.stack[:0], top); len(f.stack) > 0; {
		next := f.stack[len(f.stack)-1]
		f.stack = f.stack[:len(f.stack)-1]
		placed := next.parent.child(l.Attachments.Get(next.entity))
		*l.Positions.Get(next.entity) = placed.at
		if r := l.Rotations.Get(next.entity); r != nil {
			r.Angle = placed.angle
		}
		for child := range l.World.Children(next.entity) {
			if l.Follows(child) {
				f.stack = append(f.stack, follower{child, placed})
			}
		}
	}
}
