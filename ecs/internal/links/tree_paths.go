package links

// paths answers in logarithmic time, amortized, whether one entity is above another.
// It is a link-cut tree: the hierarchy is divided into downward paths, each held as a
// splay tree in the order of depth. All zeros make each entity a path of its own,
// which is right for any hierarchy, so nothing here is state to keep.
type paths struct {
	nodes []pathNode
	turns uint64 // the rotations and climbs since all were zero
}

type pathNode struct {
	up   uint32    // in the splay tree, or 0 at its root
	side [2]uint32 // by higher and lower
}

const higher, lower = 0, 1

func (p *paths) reset() {
	if p.turns > 0 {
		clear(p.nodes)
		p.turns = 0
	}
}

// within is [Tree.Within], for two different entities.
func (p *paths) within(id, root uint32, parents []uint32) bool {
	// Make one path of id and all that is above it.
	for below, at := uint32(0), id; at != 0; at = parents[below] {
		p.turns++
		p.cut(at, lower)
		p.join(at, lower, below)
		for below = at; p.nodes[below].side[higher] != 0; {
			below = p.nodes[below].side[higher]
		}
		p.splay(below)
	}
	p.splay(id)
	p.splay(root)
	return p.nodes[id].up != 0
}

// cut ends id's path at id on one side, and leaves id at the root of its splay tree.
func (p *paths) cut(id uint32, side int) {
	p.splay(id)
	p.nodes[p.nodes[id].side[side]].up, p.nodes[id].side[side] = 0, 0
}

// join may write to node 0, whose contents mean nothing.
func (p *paths) join(id uint32, side int, other uint32) {
	p.nodes[id].side[side], p.nodes[other].up = other, id
}

func (p *paths) sideOf(id uint32) int {
	if p.nodes[p.nodes[id].up].side[lower] == id {
		return lower
	}
	return higher
}

func (p *paths) splay(id uint32) {
	for up := p.nodes[id].up; up != 0; up = p.nodes[id].up {
		switch {
		case p.nodes[up].up == 0:
		case p.sideOf(id) == p.sideOf(up):
			p.rotate(up)
		default:
			p.rotate(id)
		}
		p.rotate(id)
	}
}

// rotate puts id in the place of the node over it.
func (p *paths) rotate(id uint32) {
	up, side := p.nodes[id].up, p.sideOf(id)
	p.turns++
	p.join(p.nodes[up].up, p.sideOf(up), id)
	p.join(up, side, p.nodes[id].side[1-side])
	p.join(id, 1-side, up)
}
