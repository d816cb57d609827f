package inspect

import (
	"fmt"
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// This file says which parts of a value the inspector may look into and change.

// addressable returns v, or a copy if it has no address, in a form whose methods can
// be called even if v is an unexported field. So it is readOnly that keeps edits out of those.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // the same type at the same place
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// readOnly says why a field cannot be edited, or returns "". Like Go, it lets any
// package set the exported fields of an embedded struct.
func readOnly(f layout.Field) string {
	switch {
	case f.Shared:
		return `is tagged ecs:"shared", so an edit could change other values too`
	case f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct:
		return ""
	}
	return "is unexported, so only its own package may change it"
}

// closed returns the text that stands for a value with no parts to show, and "" for
// any other. v is no leaf.
func closed(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		if v.IsNil() {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Func:
		return "func"
	case reflect.Chan:
		return fmt.Sprintf("channel holding %d of %d", v.Len(), v.Cap())
	case reflect.UnsafePointer:
		return fmt.Sprintf("%#x", v.Pointer())
	case reflect.Uintptr:
		return fmt.Sprintf("%#x", v.Uint())
	case reflect.Struct:
		if v.Type().PkgPath() == reflect.TypeFor[ecs.World]().PkgPath() {
			return "part of the world"
		}
		if shared(v.Type()) {
			return "shared with other goroutines"
		}
	}
	return ""
}

// shared reports whether a struct is or has a lock or an atomic. Reading such a one
// would be a race, and a race on a map ends the program.
func shared(t reflect.Type) bool {
	ofSync := func(t reflect.Type) bool { return t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" }
	for f := range t.Fields() {
		if ofSync(f.Type) || f.Type.Kind() == reflect.Pointer && ofSync(f.Type.Elem()) ||
			f.Anonymous && f.Type.Kind() == reflect.Struct && shared(f.Type) {
			return true
		}
	}
	return ofSync(t)
}
