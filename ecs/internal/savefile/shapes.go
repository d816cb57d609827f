package savefile

import (
	"fmt"
	"math/big"
	"reflect"
	"time"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Finder returns this world's pool of a name, or an error that wraps
// fault.ErrUnknownPool. A pointer to a pool, which is [layout.Type.Named], is saved as its name.
type Finder func(name string) (unsafe.Pointer, error)

// form is a way to write a value.
type form uint8

const (
	formBool form = iota
	formInt
	formUint
	formFloat32
	formFloat64
	formString
	formBytes // a slice or array of bytes
	formList  // any other slice or array
	formMap
	formStruct // a map of the fields
	formTuple  // a list of the fields, for a struct that is tagged toarray
	formPointer
	formNamed
	formTime
	formOwnCBOR // whatever the CBOR library makes of the value
	formOwnBinary
	formOwnText
)

func (f form) marshalsItself() bool {
	return f == formOwnCBOR || f == formOwnBinary || f == formOwnText
}

func (f form) hasParts() bool {
	return f == formList || f == formMap || f == formStruct || f == formTuple
}

// shape says how the values of one type are written. The Encoder and the Decoder
// follow the same shape, which is why a value is read the way it was written.
// The CBOR library, left to itself, chooses each direction separately.
type shape struct {
	layout *layout.Type
	form   form
	// readsItself is set for plain data that has UnmarshalCBOR, as for a migration.
	readsItself bool
	key, elem   *shape
	fields      []field         // in the order in which they are written
	byKey       map[string]int  // the index in fields of each encoded key
	removed     map[string]bool // the encoded keys that the type is known to have lost
	packer      *packer         // see packerOf
	packerKnown bool
}

// shapes works out each type's shape once.
type shapes map[*layout.Type]*shape

// of returns the shape of t, or an error that names the part of t that would not
// come back as it was. path is how that error refers to t.
func (s shapes) of(t *layout.Type, path string) (*shape, error) {
	if known := s[t]; known != nil {
		return known, nil
	}
	made := &shape{layout: t}
	s[t] = made // a type that contains itself finds this
	if err := s.fill(made, path); err != nil {
		clear(s) // other shapes may refer to the unfinished one
		return nil, err
	}
	return made, nil
}

func (s shapes) fill(made *shape, path string) (err error) {
	l, t := made.layout, made.layout.Reflect
	switch {
	case l.Named && t.Name() == "":
		made.form = formNamed
		return nil
	case t == reflect.TypeFor[time.Time]():
		made.form = formTime
		return nil
	case t == reflect.TypeFor[big.Int](): // the library writes it as a number
		made.form = formOwnCBOR
		return nil
	}
	for _, m := range marshallers {
		if p := reflect.PointerTo(t); p.Implements(m.marshal) {
			if !p.Implements(m.unmarshal) {
				return unsavable(path, fmt.Sprintf("%v marshals itself one way only; give it %s", t, m.unmarshal.Method(0).Name))
			}
			made.form = m.form
			return checkMarshaller(t, path)
		}
	}
	made.readsItself = reflect.PointerTo(t).Implements(reflect.TypeFor[cbor.Unmarshaler]())
	switch t.Kind() {
	case reflect.Bool:
		made.form = formBool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		made.form = formInt
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		made.form = formUint
	case reflect.Float32:
		made.form = formFloat32
	case reflect.Float64:
		made.form = formFloat64
	case reflect.String:
		made.form = formString
	case reflect.Array, reflect.Slice:
		if made.form = formList; t.Elem().Kind() == reflect.Uint8 {
			made.form = formBytes
		}
		made.elem, err = s.of(l.Elem, path+"[]")
	case reflect.Map:
		made.form = formMap
		if made.key, err = s.of(l.Key, path+"[key]"); err == nil {
			made.elem, err = s.of(l.Elem, path+"[]")
		}
	case reflect.Struct:
		err = s.fillStruct(made, path)
	case reflect.Pointer:
		if l.Named {
			return checkMarshaller(t.Elem(), path)
		}
		made.form = formPointer
		made.elem, err = s.of(l.Elem, path)
	case reflect.Interface:
		err = unsavable(path, "it is an interface; store plain data in its place")
	default:
		err = unsavable(path, fmt.Sprintf("it is a %v; store plain data in its place", t.Kind()))
	}
	return err
}
