package ecs

import (
	"errors"
	"fmt"
)

// TypeOption changes how a type is saved; see [Register].
type TypeOption struct{ apply func(*valueType) }

// SaveAs pins the name that saves know a type by, so that it can be renamed or
// moved. The default is its import path and name, such as "main.Health", which
// Load also still accepts.
func SaveAs(name string) TypeOption {
	if name == "" {
		panic("ecs: SaveAs needs a name")
	}
	return TypeOption{func(v *valueType) { v.name = name }}
}

// NotSaved leaves a type's values out of saves, though not out of snapshots.
// After Load, a resource is as it was, an event queue is empty, and a component
// has its pool's prefab value, or zero if there is none.
func NotSaved() TypeOption { return TypeOption{func(v *valueType) { v.unsaved = true }} }

// Register makes T known to [World.Load] as a component, resource or event. Any
// other use of T in the world does that too, so call it for the options, or for
// a type that the game has not yet used when it loads.
func Register[T any](w *World, options ...TypeOption) {
	w.mustBeThawed()
	v := typeOf[T](w)
	for _, o := range options {
		if o.apply != nil {
			o.apply(v)
		}
	}
}

// typeNames finds a world's types by the names in a save.
type typeNames map[string][]*valueType

func (w *World) typeNames() typeNames {
	names := typeNames{}
	for _, v := range w.types {
		names[v.name] = append(names[v.name], v)
	}
	for _, v := range w.types {
		if old := fullName(v.typ); len(names[old]) == 0 || names[old][0].name != old {
			names[old] = append(names[old], v)
		}
	}
	return names
}

func (names typeNames) find(name string) (*valueType, error) {
	switch found := names[name]; len(found) {
	case 0:
		return nil, fmt.Errorf("unknown type %q; call ecs.Register for it before loading, with ecs.SaveAs if it has been renamed", name)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%d types share the name %q; give each its own with ecs.Register and ecs.SaveAs", len(found), name)
	}
}

// MarshalText returns the pool's name, which is how a component that refers to
// a pool is saved.
func (p *Pool) MarshalText() ([]byte, error) { return []byte(p.name), nil }

// UnmarshalText is for [World.Load], which reads a name into an empty Pool and
// then puts the world's pool of that name in its place.
func (p *Pool) UnmarshalText(text []byte) error {
	if p.world != nil {
		return errors.New("ecs: a pool cannot be renamed")
	}
	p.name = string(text)
	return nil
}
