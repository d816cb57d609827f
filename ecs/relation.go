package ecs

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Relation is a world's links of one kind. Each goes from a source entity to a
// target entity and carries a T. An entity may have any number either way, to
// itself too. When either end dies the link is gone, and the other end lives on.
// Snapshots and saves include the links.
//
// Each link takes 40 bytes and a T. Link, Unlink and Get take time in proportion to the
// links of whichever end has fewer, and Target is one look in an array. Linking makes
// no table, so a target's sources are scattered in memory; to meet them together, keep
// the target in a component too and [Accessor.Sort] by that.
type Relation[T any] struct{ relation relation }

// RelationOption changes how a relation behaves; see [RelationOf].
type RelationOption struct{ rules relationRules }

type relationRules uint8

const (
	exclusive relationRules = 1 << iota
	despawnWithTarget
)

// Exclusive allows each source one link: a new one replaces the old.
func Exclusive() RelationOption { return RelationOption{exclusive} }

// DespawnWithTarget makes a source die just after any of its targets does.
//
// The hooks of the target's death run first, then its links go, and then their sources
// die.
func DespawnWithTarget() RelationOption { return RelationOption{despawnWithTarget} }

// RelationOf returns the world's one relation for T. The first call sets its
// options. A later call may leave them out or repeat them, and panics on others.
func RelationOf[T any](w *World, options ...RelationOption) *Relation[T] {
	k, rules := typeOf[T](w), relationRules(0)
	for _, o := range options {
		rules |= o.rules
	}
	if k.relation == nil {
		w.mustBeWritable()
		k.relation = &new(Relation[T]).relation
		*k.relation = relation{Relation: links.Relation{Type: k.Type, Packer: k.packer, Exclusive: rules&exclusive != 0}, world: w, known: k, rules: rules}
		k.relation.Fit(w.store.Slots.Cap())
		w.linked = append(w.linked, k.relation)
		w.sortRelations()
		w.deaths.fit()
	} else if rules != 0 && rules != k.relation.rules {
		panic(fmt.Sprintf("ecs: the relation %v already has other options; give them at the first call of RelationOf", k.Reflect))
	}
	return (*Relation[T])(unsafe.Pointer(k.relation)) // it is the only field of the Relation[T] made above
}

// Reserve makes room for n links at once, so that Link does not allocate, but
// for its values' slices and maps. It outlasts [World.Shrink]. A relation
// in use also takes 40 bytes for each entity of the world.
func (r *Relation[T]) Reserve(n int) {
	r.relation.world.mustBeWritable()
	r.relation.mustHaveRoom(n)
	r.relation.Reserve(max(0, n))
}

// Link makes a link, or overwrites the value of the one that there is. It
// returns false if either entity is dead.
func (r *Relation[T]) Link(source, target Entity, v T) bool {
	dst := r.relation.link(source, target)
	if dst == nil {
		return false
	}
	value.Put(r.relation.Type, dst, v)
	r.relation.announce(source)
	return true
}

// Unlink takes a link away, and returns false if there is none, or either entity is dead.
func (r *Relation[T]) Unlink(source, target Entity) bool {
	core := &r.relation
	core.world.mustBeWritable()
	link := core.find(source, target)
	if link == 0 || !core.world.Alive(source) || !core.world.Alive(target) {
		return false
	}
	core.unlink(link)
	core.announce(source)
	return true
}

// Get returns a link's value, or nil if there is no link. The pointer is valid
// until the link goes, or the world shrinks, restores or loads. Like the other
// calls that read, it still answers during the hooks of either entity's death.
func (r *Relation[T]) Get(source, target Entity) *T {
	if link := r.relation.find(source, target); link != 0 {
		return (*T)(r.relation.Value(link))
	}
	return nil
}

// Target returns the target of source's first link, or zero if it has none.
func (r *Relation[T]) Target(source Entity) Entity {
	return Entity{r.relation.FirstTarget(source.handle)}
}

// Targets loops over the targets of source and the values of its links, in the
// order made, under the rules of [World.Children]. A value stays valid for its
// turn of the loop, even if its link goes.
func (r *Relation[T]) Targets(source Entity) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		walk(r.relation.world, &r.relation.Relation, &r.relation.Out, source, yield)
	}
}

// Sources is Targets for the links that lead to target.
func (r *Relation[T]) Sources(target Entity) iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		walk(r.relation.world, &r.relation.Relation, &r.relation.In, target, yield)
	}
}

// OnLink adds a hook that runs after each new link. It is a hook like
// [Pool.OnSpawn]. A relation's hooks hear of its changes in the order that they
// happened, whatever other hooks do, so a link may have gone again by then.
func (r *Relation[T]) OnLink(fn func(source, target Entity)) (cancel func()) {
	return addHook(r.relation.world, &r.relation.onLink, fn, fn == nil, r.relation.news.reserve)
}

// OnUnlink adds a hook that runs after each link goes: by Unlink, by being
// replaced, or with either entity, after the hooks of its death.
func (r *Relation[T]) OnUnlink(fn func(source, target Entity)) (cancel func()) {
	return addHook(r.relation.world, &r.relation.onUnlink, fn, fn == nil, r.relation.news.reserve)
}

// Targets is [Relation.Targets] for every relation in turn, in the order of their
// types' names. Each value is a pointer, such as a *Follows, which tells the relation.
func (w *World) Targets(source Entity) iter.Seq2[Entity, any] {
	return w.linksOf(source, func(r *relation) *links.Lists { return &r.Out })
}

// Sources is Targets for the links that lead to target.
func (w *World) Sources(target Entity) iter.Seq2[Entity, any] {
	return w.linksOf(target, func(r *relation) *links.Lists { return &r.In })
}

func (w *World) linksOf(e Entity, lists func(*relation) *links.Lists) iter.Seq2[Entity, any] {
	return func(yield func(Entity, any) bool) {
		more := true
		for _, state := range w.dropOrder {
			if r, isRelation := state.(*relation); isRelation && more {
				walk(w, &r.Relation, lists(r), e, func(other Entity, value *byte) bool {
					more = yield(other, reflect.NewAt(r.Type.Reflect, unsafe.Pointer(value)).Interface())
					return more
				})
			}
		}
	}
}
