package links

// EachIn visits root and its descendants, parents first. The tree must not change meanwhile.
func (t *Tree) EachIn(root uint32, visit func(id uint32)) {
	if !t.Started() {
		visit(root)
		return
	}
	for id := root; id != 0; id = t.following(id, root) {
		visit(id)
	}
}
