// Package attach says which children follow a parent, so that the systems that
// place them, fire from them and draw them agree.
package attach

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// Links reads the components that tie a child to its parent.
type Links struct {
	World       *ecs.World
	Attachments *ecs.Accessor[components.Attachment]
	Positions   *ecs.Accessor[components.Position]
	Rotations   *ecs.Accessor[components.Rotation]
}

// NewLinks returns the links of a world.
func NewLinks(w *ecs.World) Links {
	return Links{w, ecs.NewAccessor[components.Attachment](w), ecs.NewAccessor[components.Position](w), ecs.NewAccessor[components.Rotation](w)}
}

// Follows reports whether e's place comes from its parent's.
func (l *Links) Follows(e ecs.Entity) bool {
	return l.Attachments.Has(e) && l.Positions.Has(e) && l.Positions.Has(l.World.Parent(e)) && l.World.Enabled(e)
}
