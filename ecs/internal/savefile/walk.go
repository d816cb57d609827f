package savefile

import (
	"encoding"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// maxNesting bounds the depth of a value, so that whatever is saved also loads.
const maxNesting = 200

// Named is the one pointer type that is saved by name, which is *ecs.Pool. Its
// MarshalText gives the name, and its UnmarshalText makes a stand-in with that name.
type Named struct {
	Type reflect.Type
	// Own returns this world's pointer with the name that p has, or an error if
	// there is none. p may be a stand-in, or belong to another world.
	Own func(p unsafe.Pointer) (unsafe.Pointer, error)
}

// walker visits the pointers in values. Saving, it checks them; loading, it
// swaps each named stand-in for the world's pool.
type walker struct {
	named   Named
	shapes  shapes
	loading bool
	seen    map[uintptr]bool
	added   []uintptr // what the current call to Encode has put in seen
}

func (k *walker) walk(v reflect.Value, path string, depth int) error {
	if needed, known := k.shapes.walks[v.Type()]; known && !needed {
		return nil
	}
	if depth > maxNesting {
		return fault.Limit("%w", unsavable(path, fmt.Sprintf("it nests more than %d deep; flatten it", maxNesting)))
	}
	switch v.Kind() {
	case reflect.Pointer:
		return k.walkPointer(v, path, depth)
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			if err := k.walk(v.Index(i), path, depth+1); err != nil {
				return err
			}
		}
	case reflect.Map:
		return k.walkMap(v, path, depth)
	case reflect.Struct:
		for f, field := range v.Fields() {
			if leftOut(f) {
				continue
			}
			inner := path
			if depth < 4 { // enough to find the field
				inner += "." + f.Name
			}
			if err := k.walk(field, inner, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *walker) walkPointer(v reflect.Value, path string, depth int) error {
	if v.IsNil() {
		return nil
	}
	if v.Type() == k.named.Type {
		own, err := k.named.Own(v.UnsafePointer())
		switch {
		case k.loading && err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case k.loading:
			v.Set(reflect.NewAt(v.Type().Elem(), own))
		case err != nil || own != v.UnsafePointer():
			name, _ := v.Interface().(encoding.TextMarshaler).MarshalText()
			return fault.New(fault.ErrUnknownPool, "%w", unsavable(path, fmt.Sprintf("pool %q belongs to another world; use this world's", name)))
		}
		return nil
	}
	if !k.loading && v.Type().Elem().Size() > 0 {
		if k.seen[v.Pointer()] {
			return unsavable(path, "what it points to is shared, and would load as separate copies; store an ID in its place")
		}
		if savesAsNull(v.Elem()) {
			return unsavable(path, "it points to something nil or to a zero time, and would load as nil itself; drop the pointer")
		}
		k.seen[v.Pointer()] = true
		k.added = append(k.added, v.Pointer())
	}
	return k.walk(v.Elem(), path, depth+1)
}

func savesAsNull(v reflect.Value) bool {
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		return v.IsNil()
	}
	return v.Type() == reflect.TypeFor[time.Time]() && (*time.Time)(v.Addr().UnsafePointer()).IsZero()
}

func (k *walker) walkMap(v reflect.Value, path string, depth int) error {
	for _, oldKey := range v.MapKeys() {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		key.Set(oldKey)
		if found := v.MapIndex(oldKey); found.IsValid() { // a NaN key finds nothing
			value.Set(found)
		}
		for _, part := range [...]reflect.Value{key, value} {
			if err := k.walk(part, path, depth+1); err != nil {
				return err
			}
		}
		if k.loading {
			v.SetMapIndex(oldKey, reflect.Value{})
			v.SetMapIndex(key, value)
		}
	}
	return nil
}
