package render

import (
	"slices"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/attach"
)

// riders keeps attached sprites on their parents between ticks. A child that
// glided by itself would part from a parent that turns, leaps or is older than
// it. So what glides is its offset, which is added to where the parent is drawn.
type riders struct {
	attach.Links
	query          *ecs.Query1[components.Attachment]
	sprites        *ecs.Accessor[components.Sprite]
	nodes          []node // by entity index
	path           []ecs.Entity
	walks, updates uint64
}

// node is an attached sprite, or an ancestor that one rides on. The ancestor at
// the top of a chain is its root.
type node struct {
	// As of the update that last reached it:
	parent ecs.Entity // zero for a root
	track             // of its offset from the parent; for a root, of its pose
	left   pose       // where that tick left it in the world

	snapped uint64 // the update after it was last teleported

	// As of the walk that last reached it:
	walk       uint64
	now, shown pose
	leapt      bool // it is a root, and moved too far to glide
}

func newRiders(w *ecs.World) riders {
	return riders{
		Links: attach.NewLinks(w), sprites: ecs.NewAccessor[components.Sprite](w),
		query: ecs.NewQuery1[components.Attachment](w, ecs.With[components.Sprite]()),
	}
}

// update notes where this tick has left each node.
func (r *riders) update() {
	r.walk(func(e ecs.Entity, n *node) {
		r.note(e, ecs.Entity{}, n, n.now)
	}, func(e ecs.Entity, n, parent *node) {
		offset, parentEntity := parent.now.offsetOf(n.now), r.World.Parent(e)
		if !r.knows(e, parentEntity, n) || parent.snapped > r.updates {
			offset = r.dueOffset(e, n, parent)
		}
		r.note(e, parentEntity, n, offset)
	})
	r.updates++
}

func (r *riders) note(e, parent ecs.Entity, n *node, p pose) {
	if !r.knows(e, parent, n) {
		n.entity, n.parent, n.last = e, parent, p
	}
	n.update, n.before, n.last, n.left = r.updates+1, n.last, p, n.now
}

// snap forgets where e was. Its children treat that as a leap.
func (r *riders) snap(e ecs.Entity) {
	if i := e.Index(); i < len(r.nodes) {
		r.nodes[i].entity, r.nodes[i].snapped = ecs.Entity{}, r.updates+1
	}
}

// knows reports whether the last update found e in n, under the same parent.
func (r *riders) knows(e, parent ecs.Entity, n *node) bool {
	return n.update == r.updates && n.entity == e && n.parent == parent
}

// rootTrack returns what a root glides by, or nil. For one that has a sprite, that
// is its entry in tracks, which may be older than its node.
func (r *riders) rootTrack(tracks []track, e ecs.Entity) *track {
	i := e.Index()
	if i < len(tracks) && tracks[i].follows(e, r.updates) && r.sprites.Has(e) {
		return &tracks[i]
	} else if i < len(r.nodes) && r.knows(e, ecs.Entity{}, &r.nodes[i]) {
		return &r.nodes[i].track
	}
	return nil
}

// place works out where each node is shown. A child starts from where its parent
// has been rounded to, so that the two step from pixel to pixel together.
func (r *riders) place(tracks []track, alpha float32, view *shot) {
	if r.updates == 0 { // nothing glides
		return
	}
	leap := view.leap
	round := func(e ecs.Entity, n *node) {
		if view.pins(e, r.sprites.Get(e), r.turnOf(e, n.shown)) {
			n.shown = n.shown.onPixel(view.Zoom)
		}
	}
	r.walk(func(e ecs.Entity, n *node) {
		t := r.rootTrack(tracks, e)
		if t == nil {
			t = &track{before: n.now, last: n.now}
		}
		n.shown, n.leapt = t.between(n.now, alpha, leap), t.leapt(leap) || n.snapped >= r.updates
		round(e, n)
	}, func(e ecs.Entity, n, parent *node) {
		actual := parent.now.offsetOf(n.now)
		offset := actual
		if parent.leapt || !r.knows(e, r.World.Parent(e), n) {
			offset = r.dueOffset(e, n, parent)
		} else if n.left == n.now {
			offset = n.between(n.last, alpha, leap)
		}
		// What is at rest starts from its Position exactly, with no error.
		if n.shown, n.leapt = n.now, false; parent.shown != parent.now || offset != actual {
			n.shown = parent.shown.carry(offset)
		}
		round(e, n)
	})
}

// turnOf returns the angle at which e is drawn, given its pose.
func (r *riders) turnOf(e ecs.Entity, p pose) float32 {
	if p.angle != 0 && r.Rotations.Has(e) {
		return p.angle
	}
	return 0
}

// dueOffset is for a child that Follow may have yet to place, since it was
// attached, or its parent leapt, later in the tick. If it is not where its
// Attachment says, it gets the offset that Follow is going to give it.
func (r *riders) dueOffset(e ecs.Entity, n, parent *node) pose {
	a := r.Attachments.Get(e)
	offset := pose{a.X, a.Y, a.Angle}
	if due := parent.now.carry(offset); due.x != n.now.x || due.y != n.now.y {
		return offset
	}
	return parent.now.offsetOf(n.now)
}

// walk sets each node's now and visits it once, parents first.
func (r *riders) walk(root func(e ecs.Entity, n *node), child func(e ecs.Entity, n, parent *node)) {
	r.walks++
	for e := range r.query.All() {
		for r.path = r.path[:0]; r.reached(e.Index()) == nil && r.Follows(e); e = r.World.Parent(e) {
			r.path = append(r.path, e)
		}
		if len(r.path) > 0 && r.reached(e.Index()) == nil {
			root(e, r.reach(e))
		}
		for _, link := range slices.Backward(r.path) {
			n := r.reach(link)
			parent := &r.nodes[e.Index()]
			if !r.Rotations.Has(link) { // it still passes an angle on to its children
				n.now.angle = parent.now.angle + r.Attachments.Get(link).Angle
			}
			child(link, n, parent)
			e = link
		}
	}
}

func (r *riders) reach(e ecs.Entity) *node {
	r.nodes = reaching(r.nodes, e.Index())
	n := &r.nodes[e.Index()]
	n.walk, n.now = r.walks, poseOf(r.Positions.Get(e), r.Rotations.Get(e))
	return n
}

// reached returns the node of an entity index, or nil if the latest walk has not been there.
func (r *riders) reached(i int) *node {
	if i < len(r.nodes) && r.nodes[i].walk == r.walks {
		return &r.nodes[i]
	}
	return nil
}

// carry returns the pose of what is at an offset from p, as Follow works it out.
func (p pose) carry(offset pose) pose {
	v := components.Vec{X: offset.x, Y: offset.y}.Rotate(p.angle)
	return pose{p.x + v.X, p.y + v.Y, p.angle + offset.angle}
}

// offsetOf is the inverse of carry.
func (p pose) offsetOf(child pose) pose {
	v := components.Vec{X: child.x - p.x, Y: child.y - p.y}.Rotate(-p.angle)
	return pose{v.X, v.Y, child.angle - p.angle}
}
