package systems

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/attach"
	"github.com/respawn-ecs/respawn/systems/internal/kernel"
)

// pose is where an entity is, and the way that it faces.
type pose struct {
	at    components.Position
	angle float32
}

func poseOf(at *components.Position, rotation *components.Rotation) pose {
	if rotation == nil {
		return pose{at: *at}
	}
	return pose{*at, rotation.Angle}
}

// child returns the pose of what a attaches to p.
func (p pose) child(a *components.Attachment) pose {
	return pose{p.offset(a.X, a.Y), kernel.Canonical(p.angle + a.Angle)}
}

// offset returns the point that is x ahead of p, and y to its right.
func (p pose) offset(x, y float32) components.Position {
	return components.Position(components.Vec(p.at).Add(components.Vec{X: x, Y: y}.Rotate(p.angle)))
}

// shortChain is the most links that a locator climbs without noting them.
const shortChain = 64

// locator finds where Follow would put a child now, and moves nothing. It notes
// the links of a long chain until the next reset, so that locating all of them
// takes linear time.
type locator struct {
	attach.Links
	path   []ecs.Entity
	noted  []location // by entity index
	resets uint64
}

// location is a child's pose, and the ancestor at the top of its chain.
type location struct {
	pose
	entity, root ecs.Entity
	resets       uint64 // the locator's, when it was found
}

func newLocator(w *ecs.World) locator {
	return locator{Links: attach.NewLinks(w), path: make([]ecs.Entity, 0, shortChain)}
}

func (l *locator) reset() { l.resets++ }

// locate takes an entity that has a Position.
func (l *locator) locate(e ecs.Entity) location {
	found := l.climb(e)
	for _, link := range slices.Backward(l.path) {
		found.entity, found.pose = link, found.child(l.Attachments.Get(link))
		if i := link.Index(); len(l.path) > shortChain {
			l.noted = append(l.noted, make([]location, max(0, i+1-len(l.noted)))...)
			l.noted[i] = found
		}
	}
	return found
}

// climb returns the nearest of e and its ancestors whose location is known, and
// leaves those below it in path.
func (l *locator) climb(e ecs.Entity) location {
	for l.path = l.path[:0]; l.Follows(e); e = l.World.Parent(e) {
		if i := e.Index(); i < len(l.noted) && l.noted[i].entity == e && l.noted[i].resets == l.resets {
			return l.noted[i]
		}
		l.path = append(l.path, e)
	}
	return location{poseOf(l.Positions.Get(e), l.Rotations.Get(e)), e, e, l.resets}
}
