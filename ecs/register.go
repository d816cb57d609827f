package ecs

import (
	"cmp"
	"slices"

	"github.com/respawn-ecs/respawn/ecs/internal/links"
)

// TypeOption changes how a type is saved and rolled back; see [Register].
type TypeOption struct{ apply func(*knownType) }

// SaveAs pins the name that saves know a type by, so that it can be renamed or
// moved. The default is its import path and name, such as "main.Health", which
// Load also still accepts. Whatever goes by the order of types' names, such as a
// loop, goes by this one.
func SaveAs(name string) TypeOption {
	if name == "" {
		panic("ecs: SaveAs needs a name")
	}
	return TypeOption{func(k *knownType) { k.rename(name) }}
}

// NotSaved leaves a type's values out of saves, though not out of snapshots.
// After Load, a resource is as it was, an event queue is empty, and a component
// has its pool's prefab value, or zero if there is none.
func NotSaved() TypeOption { return TypeOption{func(k *knownType) { k.Unsaved = true }} }

// Local marks a type as belonging to this machine, as a camera, a connection or a
// queue of sounds does. Snapshot, Restore and Load leave a local resource or event
// queue alone, whatever it holds. A local component or relation is [NotSaved].
// Nothing local counts in [World.Checksum], so gameplay must not depend on it.
// Gaining or losing any component moves an entity to another table, and so to another place
// in loops. So make one that only some peers add a [Spare].
func Local() TypeOption { return TypeOption{func(k *knownType) { k.Unsaved, k.Local = true, true }} }

// Register makes T known to [World.Load] as a component, resource or event. Any
// other use of T in the world does that too, so call it for the options, or for
// a type that the game has not yet used when it loads.
func Register[T any](w *World, options ...TypeOption) {
	w.mustBeWritable()
	k := typeOf[T](w)
	if w.building != nil {
		w.building.alone = true
	}
	name := k.Name
	for _, o := range options {
		if o.apply != nil {
			o.apply(k)
		}
	}
	if k.Name != name {
		w.followRename(k)
	}
}

// followRename puts right each order that k has a place in.
func (w *World) followRename(k *knownType) {
	if k.component != nil {
		w.store.Renamed()
	}
	if k.relation != nil {
		w.sortRelations()
	}
	if k.resource != nil {
		w.resources.sorted = slices.SortedStableFunc(slices.Values(w.resources.list), func(a, b *resource) int { return cmp.Compare(a.Name, b.Name) })
	}
}

// sortRelations makes dropOrder anew.
func (w *World) sortRelations() {
	name := func(s links.State) string {
		if r, isRelation := s.(*relation); isRelation {
			return r.known.Name
		}
		return ""
	}
	w.dropOrder = slices.SortedStableFunc(slices.Values(w.linked), func(a, b links.State) int { return cmp.Compare(name(a), name(b)) })
}
