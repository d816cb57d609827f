package links

import (
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Tree is the hierarchy. The zero value is ready for Fit.
type Tree struct {
	valueless
	// Children lists each entity's, in the order attached.
	Children Lists
	parents  []uint32 // empty until Start
	paths    paths
	ids      int

	switches      []Switch // empty until both Start and KeepSwitches
	keepsSwitches bool
}

// Start allocates the tree, which Attach needs.
func (t *Tree) Start() {
	t.parents, t.paths.nodes = value.Resize(t.parents, t.ids), value.Resize(t.paths.nodes, t.ids)
	t.Children.fitOwners(t.ids)
	if t.Children.fitMembers(t.ids); t.keepsSwitches {
		t.KeepSwitches()
	}
}

// Started reports whether Start has been called.
func (t *Tree) Started() bool { return t.Children.Started() }

// Parent returns id's parent, or 0.
func (t *Tree) Parent(id uint32) uint32 {
	if int(id) < len(t.parents) {
		return t.parents[id]
	}
	return 0
}

// Attach makes child, which has no parent, the last child of parent.
func (t *Tree) Attach(child, parent uint32) {
	t.parents[child] = parent
	t.Children.push(parent, child)
}

// Detach takes child from its parent, if it has one.
func (t *Tree) Detach(child uint32) {
	if parent := t.Parent(child); parent != 0 {
		t.Children.remove(parent, child)
		if t.parents[child] = 0; t.paths.turns > 0 {
			t.paths.cut(child, higher)
		}
	}
}

// Within reports whether id is root or a descendant of it. It climbs from id,
// but no more steps than root's tree has members, and leaves a long climb to the paths.
func (t *Tree) Within(id, root uint32) bool {
	const longClimb = 16
	for member, steps := root, 0; id != 0 && member != 0; id, member = t.parents[id], t.following(member, root) {
		if steps++; id == root {
			return true
		} else if steps == longClimb {
			return t.paths.within(id, root, t.parents)
		}
	}
	return false
}

// EachBelow visits root's descendants, parents first, but for those below one for which
// visit returns false. The tree must keep its shape meanwhile.
func (t *Tree) EachBelow(root uint32, visit func(id uint32) bool) {
	for id := t.Children.First(root); id != 0; {
		if visit(id) {
			id = t.following(id, root)
		} else {
			id = t.beyond(id, root)
		}
	}
}

// following returns the entity after id in a parents-first walk of root's tree, or 0.
func (t *Tree) following(id, root uint32) uint32 {
	if child := t.Children.First(id); child != 0 {
		return child
	}
	return t.beyond(id, root)
}

// beyond is following, but passes over id's descendants.
func (t *Tree) beyond(id, root uint32) uint32 {
	for ; id != root; id = t.parents[id] {
		if next := t.Children.after(id); next != 0 {
			return next
		}
	}
	return 0
}

// Fit is part of [State].
func (t *Tree) Fit(n int) {
	if t.ids = n; t.Started() {
		t.Start()
	}
}

// Dependent returns id's first child.
func (t *Tree) Dependent(id uint32) uint32 { return t.Children.First(id) }

// Drop takes id from its parent, and any children that are left from id.
func (t *Tree) Drop(id uint32, _ int) {
	t.Unmark(id, OffWithTree|RootOff)
	for t.Detach(id); t.Dependent(id) != 0; {
		t.Detach(t.Dependent(id))
	}
}

// Blank is part of [State].
func (t *Tree) Blank() State { return &Tree{} }

// Snapshot is part of [State].
func (t *Tree) Snapshot(into State, span int) {
	s := into.(*Tree)
	s.parents, s.switches = value.Copy(s.parents, t.parents, span), value.Copy(s.switches, t.switches, span)
	t.Children.snapshot(&s.Children, span, span)
}

// Restore is part of [State].
func (t *Tree) Restore(from State, span int) {
	s := orEmpty[Tree](from)
	if s.Started() {
		t.Start()
	}
	if len(s.switches) > 0 {
		t.KeepSwitches()
	}
	t.paths.reset()
	overwrite(t.switches, s.switches, span)
	overwrite(t.parents, s.parents, span)
	t.Children.restore(&s.Children, span, span)
}

// Save is part of [State].
func (t *Tree) Save(file *savefile.World, _ Encoder) error {
	for parent, child := range t.Children.all {
		file.Links.Bytes = savefile.AppendWords(file.Links.Bytes, child, parent)
	}
	t.saveSwitches(file)
	return nil
}

// Load is part of [State].
func (t *Tree) Load(file *savefile.World, entities Entities, _ Decoder) (State, error) {
	pairs, s := savefile.Words(file.Links.Bytes), &Tree{ids: entities.Span()}
	if len(pairs) == 0 {
		return s, s.loadSwitches(file.Switches, entities)
	}
	if err := markPairs(pairs, "the hierarchy", entities); err != nil {
		return nil, err
	}
	s.Start()
	for i := 0; i < pairs.Len(); i += 2 {
		child := pairs.At(i)
		if s.parents[child] != 0 {
			return nil, fault.Corrupt("ID %d has two parents", child)
		}
		s.Attach(child, pairs.At(i+1))
	}
	// A child that no root leads to is in a cycle, or below one.
	unreached := pairs.Len() / 2
	for root := range uint32(s.ids) {
		if s.parents[root] == 0 {
			for id := s.following(root, root); id != 0; id = s.following(id, root) {
				unreached--
			}
		}
	}
	if unreached != 0 {
		return nil, fault.Corrupt("its hierarchy has a cycle")
	}
	return s, s.loadSwitches(file.Switches, entities)
}

// Checksum is part of [State].
func (t *Tree) Checksum(span int) (name string, sum uint64) {
	if sum = digest.Words(t.parents[:min(span, len(t.parents))]); sum != 0 {
		sum = digest.Mix(sum, t.Children.hash(span))
	}
	return "hierarchy", sum + t.sumSwitches(span)
}

// Verify is part of [State].
func (t *Tree) Verify(entities Entities) error {
	if err := t.verifySwitches(entities); err != nil {
		return err
	}
	children := 0
	for _, parent := range t.parents {
		children += int(min(parent, 1))
	}
	return t.Children.verify("the hierarchy", children, func(parent, child uint32) bool {
		return t.parents[child] == parent && entities.PoolOf(parent) >= 0 && entities.PoolOf(child) >= 0
	})
}
