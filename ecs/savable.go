package ecs

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// The CBOR library skips what it cannot see and follows pointers blindly. This
// file refuses, by name, everything that would not come back as it was.

// maxNesting bounds the depth of a value, so that whatever is saved also loads.
const maxNesting = 200

var poolPointer = reflect.TypeFor[*Pool]()

// The pairs of methods through which the library encodes a type, by its priority.
var marshallers = [][2]reflect.Type{
	{reflect.TypeFor[cbor.Marshaler](), reflect.TypeFor[cbor.Unmarshaler]()},
	{reflect.TypeFor[encoding.BinaryMarshaler](), reflect.TypeFor[encoding.BinaryUnmarshaler]()},
	{reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler]()},
}

// marshals reports whether t encodes itself, and names the method that it then
// lacks to decode itself, if any.
func marshals(t reflect.Type) (itself bool, missing string) {
	for _, pair := range marshallers {
		if p := reflect.PointerTo(t); p.Implements(pair[0]) {
			if !p.Implements(pair[1]) {
				missing = pair[1].Method(0).Name
			}
			return true, missing
		}
	}
	return false, ""
}

// shapes checks types, and remembers for each whether its values need a walk:
// whether they can hold a pointer, or nest without bound.
type shapes map[reflect.Type]bool

func unsavable(path, why string) error {
	return fmt.Errorf("%s cannot be saved: %s; or leave it out with the field tag `cbor:\"-\"`, or the type with ecs.NotSaved", path, why)
}

func (s shapes) check(t reflect.Type, path string) (walk bool, err error) {
	if walk, seen := s[t]; seen {
		return walk, nil
	}
	s[t] = true // what a type that contains itself finds
	walk, err = s.checkKind(t, path)
	s[t] = walk
	return walk, err
}

func (s shapes) checkKind(t reflect.Type, path string) (walk bool, err error) {
	if t == poolPointer {
		return true, nil
	}
	if itself, missing := marshals(t); itself {
		return false, checkMarshaller(t, path, missing)
	}
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return false, unsavable(path, fmt.Sprintf("it is a %v; store plain data in its place", t.Kind()))
	case reflect.Pointer:
		_, err = s.check(t.Elem(), path)
		return true, err
	case reflect.Array, reflect.Slice:
		return s.check(t.Elem(), path+"[]")
	case reflect.Map:
		inKeys, err := s.check(t.Key(), path+"[key]")
		if err != nil {
			return false, err
		}
		walk, err = s.check(t.Elem(), path+"[]")
		return walk || inKeys, err
	case reflect.Struct:
		return s.checkFields(t, path, map[string]bool{})
	}
	return false, nil
}

func checkMarshaller(t reflect.Type, path, missing string) error {
	if missing != "" {
		return unsavable(path, fmt.Sprintf("%v marshals itself one way only; give it %s", t, missing))
	}
	if t == poolPointer.Elem() {
		return unsavable(path, "a pool is saved only as a *ecs.Pool; use that type")
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		if !f.Anonymous || !slices.ContainsFunc(marshallers, func(pair [2]reflect.Type) bool {
			return f.Type.Implements(pair[0]) || reflect.PointerTo(f.Type).Implements(pair[0])
		}) {
			continue
		}
		if kind := f.Type.Kind(); t.NumField() > 1 || kind == reflect.Pointer || kind == reflect.Interface {
			return unsavable(path+"."+f.Name, "it is embedded, so its marshaller would stand for the whole struct; give the field a name")
		}
		return checkMarshaller(f.Type, path+"."+f.Name, "")
	}
	return nil
}

// checkFields follows the library in flattening embedded structs.
func (s shapes) checkFields(t reflect.Type, path string, keys map[string]bool) (walk bool, err error) {
	for f := range t.Fields() {
		if leftOut(f) {
			continue
		}
		tag, tagged := f.Tag.Lookup("cbor")
		if !tagged || tag == "" {
			tag = f.Tag.Get("json")
		}
		key, _, _ := strings.Cut(tag, ",")
		path, inField := path+"."+f.Name, false
		switch {
		case tag == "-":
			err = unsavable(path, "its json tag would drop it; give it a cbor tag")
		case f.Anonymous && key == "" && f.Type.Kind() == reflect.Struct:
			inField, err = s.checkFields(f.Type, path, keys)
		case f.Anonymous && f.Type.Kind() == reflect.Pointer:
			err = unsavable(path, "it is an embedded pointer; give the field a name")
		case !f.IsExported():
			err = unsavable(path, fmt.Sprintf("it is unexported; export it, give %v MarshalBinary and UnmarshalBinary, or store a type that has them, such as rand.PCG for a rand.Rand", t))
		default:
			if key == "" {
				key = f.Name
			}
			if keys[key] {
				return false, unsavable(path, fmt.Sprintf("another field is also saved as %q; rename one", key))
			}
			keys[key] = true
			inField, err = s.check(f.Type, path)
		}
		if err != nil {
			return false, err
		}
		walk = walk || inField
	}
	return walk, nil
}

func leftOut(f reflect.StructField) bool { return f.Name == "_" || f.Tag.Get("cbor") == "-" }

// walker visits the pointers in values. Saving, it checks them; loading, it
// swaps each named stand-in for the world's pool.
type walker struct {
	world   *World
	shapes  shapes
	loading bool
	seen    map[uintptr]bool
}

func (k *walker) walk(v reflect.Value, path string, depth int) error {
	if needed, known := k.shapes[v.Type()]; known && !needed {
		return nil
	}
	if depth > maxNesting {
		return unsavable(path, fmt.Sprintf("it nests more than %d deep; flatten it", maxNesting))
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
	if v.Type() == poolPointer {
		p := (*Pool)(v.UnsafePointer())
		own := k.world.byName[p.name]
		switch {
		case k.loading && own == nil:
			return fmt.Errorf("%s: %w", path, unknownPool(p.name))
		case k.loading:
			v.Set(reflect.ValueOf(own))
		case own != p:
			return unsavable(path, fmt.Sprintf("pool %q belongs to another world; use this world's", p.name))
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

func unknownPool(name string) error {
	return fmt.Errorf("unknown pool %q; make it with ecs.NewPool before loading", name)
}
