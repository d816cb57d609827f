package ecs

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
)

// This file is for tools that read and write prefabs, and meet types only at run time.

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
		for _, k := range slices.SortedFunc(maps.Values(w.types.byType), func(a, b *knownType) int { return cmp.Compare(a.name, b.name) }) {
			if !yield(k.name, k.Reflect) {
				return
			}
		}
	}
}
