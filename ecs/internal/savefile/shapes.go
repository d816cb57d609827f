package savefile

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

// The CBOR library skips what it cannot see and follows pointers blindly. This
// file refuses, by name, everything that would not come back as it was.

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
type shapes struct {
	named reflect.Type
	walks map[reflect.Type]bool
}

func unsavable(path, why string) error {
	return fmt.Errorf("%s cannot be saved: %s; or leave it out with the field tag `cbor:\"-\"`, or the type with ecs.NotSaved", path, why)
}

func (s shapes) check(t reflect.Type, path string) (walk bool, err error) {
	if walk, seen := s.walks[t]; seen {
		return walk, nil
	}
	s.walks[t] = true // what a type that contains itself finds
	walk, err = s.checkKind(t, path)
	s.walks[t] = walk
	if err != nil {
		clear(s.walks) // other types may have passed only because t was assumed to
	}
	return walk, err
}

func (s shapes) checkKind(t reflect.Type, path string) (walk bool, err error) {
	if t == s.named {
		return true, nil
	}
	if itself, missing := marshals(t); itself {
		return false, s.checkMarshaller(t, path, missing)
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

func (s shapes) checkMarshaller(t reflect.Type, path, missing string) error {
	if missing != "" {
		return unsavable(path, fmt.Sprintf("%v marshals itself one way only; give it %s", t, missing))
	}
	if t == s.named.Elem() {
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
		return s.checkMarshaller(f.Type, path+"."+f.Name, "")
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
