package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// This file is for tools, which meet types only at run time.

// ValueOf is [Value] for the dynamic type of v. It panics if v is nil.
func ValueOf(v any) ComponentValue {
	if v == nil {
		panic("ecs: ValueOf was given nil, which has no type; pass a component's value")
	}
	held := reflect.New(reflect.TypeOf(v))
	held.Elem().Set(reflect.ValueOf(v))
	return ComponentValue{reflectedKey{reflect.TypeOf(v)}, held.UnsafePointer()}
}

type reflectedKey struct{ typ reflect.Type }

func (k reflectedKey) reflected() reflect.Type { return k.typ }

func (k reflectedKey) component(w *World) (*component, error) {
	known, err := w.types.of(k.typ)
	if err != nil {
		return nil, err
	}
	return w.types.asComponent(known)
}

// Entities loops over every entity, the disabled too.
func (w *World) Entities() iter.Seq[Entity] { return w.everything.all() }

// Components loops over e's components, in the order of their types' names. Each
// is a pointer, such as a *Health, which is valid as one from [Accessor.Get] is.
func (w *World) Components(e Entity) iter.Seq[any] {
	return func(yield func(any) bool) { eachComponent(w, e, yield) }
}

func eachComponent(w *World, e Entity, yield func(any) bool) {
	if w.store.Slots.Get(e.handle) == nil {
		return
	}
	loop, returned := w.enter(), false
	defer func() { w.exit(loop, returned) }()
	w.types.allHandedOut = true
	for c := range w.store.Possible(e.handle) {
		at := w.store.Slots.Get(e.handle)
		if at == nil {
			break
		}
		if p := w.store.Find(e.handle, at, c); p != nil && !yield(reflect.NewAt(c.Reflect, p).Interface()) {
			break
		}
	}
	returned = true
}

// Resources lists a pointer to each resource, in the order of their types' names.
func (w *World) Resources() iter.Seq[any] {
	return func(yield func(any) bool) {
		for _, r := range w.resources.sorted {
			if !yield(reflect.NewAt(r.Reflect, r.At).Interface()) {
				return
			}
		}
	}
}

// SetValue is [Accessor.Set] for a value from [Value] or [ValueOf].
func (w *World) SetValue(e Entity, v ComponentValue) bool {
	if v.value == nil {
		panic("ecs: SetValue was given a spare or a zero ComponentValue, or a Lose, which is only for ecs.NewEdit; make it with ecs.Value or ecs.ValueOf")
	}
	given := &borrow([]ComponentValue{v})[0]
	c := must(given.key.component(w))
	dst, added := c.add(w, e)
	if dst != nil {
		c.PutFrom(dst, given.value)
		c.wasSet(w, e, added)
	}
	return dst != nil
}

// RemoveType is [Accessor.Remove] for a component's type, such as that of Health,
// and not of a pointer to one.
func (w *World) RemoveType(e Entity, typ reflect.Type) bool {
	k := w.types.find(typ)
	return k != nil && k.component != nil && k.component.remove(w, e)
}

// TypeNamed finds a type that the world knows. The name is that of its saves, or
// a short one such as "Health" or "main.Health" if only one type has it. Letter
// case counts only where types differ in nothing else. If there is none, the error
// is [ErrUnknownType].
func (w *World) TypeNamed(name string) (reflect.Type, error) {
	for _, fits := range []func(k *knownType) bool{
		func(k *knownType) bool { return k.Name == name },
		func(k *knownType) bool { return slices.Contains(k.spellings(), name) },
		func(k *knownType) bool {
			return slices.ContainsFunc(k.spellings(), func(s string) bool { return strings.EqualFold(s, name) })
		},
	} {
		var names []string
		var found reflect.Type
		for _, k := range w.types.byType {
			if fits(k) {
				names, found = append(names, k.Name), k.Reflect
			}
		}
		if slices.Sort(names); len(names) == 1 {
			return found, nil
		} else if len(names) > 1 {
			return nil, fmt.Errorf("ecs: the name %q fits %d types; use one of %q", name, len(names), names)
		}
	}
	return nil, fault.New(ErrUnknownType, "ecs: unknown type %q; make it known with ecs.Register", name)
}

func (k *knownType) spellings() []string {
	return []string{k.Name, value.FullName(k.Reflect), k.Reflect.String(), cmp.Or(k.Reflect.Name(), k.Name)}
}

// PoolNamed returns the pool of that name, or nil.
func (w *World) PoolNamed(name string) *Pool { return w.byName[name] }

// SpareOf is [Spare] for a type that is known only at run time. It panics if typ is nil.
func SpareOf(typ reflect.Type) ComponentValue {
	if typ == nil {
		panic("ecs: SpareOf was given a nil type; pass a component's")
	}
	return ComponentValue{key: reflectedKey{typ}}
}

// Type returns the component's type, or nil for the zero ComponentValue.
func (v ComponentValue) Type() reflect.Type {
	if v.key == nil {
		return nil
	}
	if lost, is := v.key.(lostKey); is {
		return lost.of.reflected()
	}
	return v.key.reflected()
}

// Pointer returns a pointer to the value that v holds, such as a *Health, or nil
// for a spare. A write through it changes v, but no pool that was given v before.
func (v ComponentValue) Pointer() any {
	if v.value == nil {
		return nil
	}
	return reflect.NewAt(v.Type(), v.value).Interface()
}

// Types lists the types that [World.TypeNamed] can find, with the names that they
// have in saves, in the order of those.
func (w *World) Types() iter.Seq2[string, reflect.Type] {
	return func(yield func(string, reflect.Type) bool) {
		for _, k := range slices.SortedFunc(maps.Values(w.types.byType), func(a, b *knownType) int { return cmp.Compare(a.Name, b.Name) }) {
			if !yield(k.Name, k.Reflect) {
				return
			}
		}
	}
}

// HasType is [Accessor.Has] for a component's type, such as that of Health, and not
// of a pointer to one.
func (w *World) HasType(e Entity, typ reflect.Type) bool {
	k, at := w.types.find(typ), w.store.Slots.Get(e.handle)
	return k != nil && k.component != nil && at != nil && w.store.Find(e.handle, at, k.component.Component) != nil
}
