package value

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

type filler interface{ FillDefaults() }

// findDefaults sets HasDefaults, if a field is tagged ecs:"filled".
func (t *Type) findDefaults() error {
	for _, f := range t.Layout.Fields {
		if !slices.Contains(layout.Options(f.Tag), "filled") {
			continue
		}
		if f.Type.Kind() != reflect.Bool || !reflect.PointerTo(t.Reflect).Implements(reflect.TypeFor[filler]()) || t.Reflect.Implements(reflect.TypeFor[filler]()) {
			return fmt.Errorf(`%v.%s is tagged ecs:"filled", so it must be a bool, and *%[1]v must declare FillDefaults()`, t.Reflect, f.Name)
		}
		t.HasDefaults, t.filledAt = true, f.Offset
		method, _ := reflect.PointerTo(t.Reflect).MethodByName("FillDefaults")
		t.fill = layout.Untyped[func(unsafe.Pointer)](method)
	}
	return nil
}

// FillDefaults gives their defaults to those of n values that have not had them.
func (t *Type) FillDefaults(first unsafe.Pointer, n int) {
	if !t.HasDefaults {
		return
	}
	for at, end, size, mark := uintptr(0), uintptr(n)*t.Size, t.Size, t.filledAt; at < end; at += size {
		if filled := (*bool)(unsafe.Add(first, at+mark)); !*filled {
			t.fill(unsafe.Add(first, at))
			*filled = true
		}
	}
}

// A prefab holds a value that has defaults in three forms, side by side. For any
// other type they are one and the same.
const (
	ForSpawns = iota // with its defaults
	AsGiven
	// ForLoads has its defaults, but its mark as given: the fields that an old save
	// lacks must not claim that the saved ones have had theirs.
	ForLoads
)

// Form returns the index of a form in a prefab's column.
func (t *Type) Form(form int) int {
	if t.HasDefaults {
		return form
	}
	return 0
}

// MakeForms clones a value into each of its forms.
func (t *Type) MakeForms(base, given unsafe.Pointer) {
	t.Fill(base, given, t.Form(ForLoads)+1)
	if t.HasDefaults {
		t.FillDefaults(t.At(base, ForSpawns), 1)
		t.FillDefaults(t.At(base, ForLoads), 1)
		*(*bool)(unsafe.Add(t.At(base, ForLoads), t.filledAt)) = *(*bool)(unsafe.Add(given, t.filledAt))
	}
}
