package savefile

import (
	"encoding"
	"reflect"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// marshaller is a pair of methods with which a type encodes and decodes itself.
type marshaller struct {
	form               form
	marshal, unmarshal reflect.Type
}

// marshallers is in order of priority. Only the marshalling method selects a
// pair, so a type that merely knows how to parse itself is saved as plain data.
var marshallers = []marshaller{
	{formOwnCBOR, reflect.TypeFor[cbor.Marshaler](), reflect.TypeFor[cbor.Unmarshaler]()},
	{formOwnBinary, reflect.TypeFor[encoding.BinaryMarshaler](), reflect.TypeFor[encoding.BinaryUnmarshaler]()},
	{formOwnText, reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler]()},
}

// checkMarshaller refuses a type whose marshaller would not save all of it.
func checkMarshaller(t reflect.Type, path string) error {
	if layout.Of(reflect.PointerTo(t)).Named {
		return unsavable(path, "a pool is saved only as a *ecs.Pool; use that type")
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		if !f.Anonymous || !slices.ContainsFunc(marshallers, func(m marshaller) bool {
			return f.Type.Implements(m.marshal) || reflect.PointerTo(f.Type).Implements(m.marshal)
		}) {
			continue
		}
		if kind := f.Type.Kind(); t.NumField() > 1 || kind == reflect.Pointer || kind == reflect.Interface {
			return unsavable(path+"."+f.Name, "it is embedded, so its marshaller would stand for the whole struct; give the field a name")
		}
		return checkMarshaller(f.Type, path+"."+f.Name)
	}
	return nil
}
