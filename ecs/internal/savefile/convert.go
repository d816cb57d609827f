package savefile

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// convert has the CBOR library read an item that the Decoder has no case for.
// Either the type has UnmarshalCBOR, or it has changed since the save, or the
// save is corrupt. The library turns an integer into a float, gives text to an
// UnmarshalText, and so on, or says why the item does not fit.
func (d *Decoder) convert(s *shape, v reflect.Value, depth int) error {
	if err := d.library(v.Addr().Interface()); err != nil || !s.form.hasParts() {
		return err
	}
	// The library may have left stand-ins for named pointers inside v. Writing v
	// finds them, and reading that back puts the real pointers in their place.
	found := false
	e := NewEncoder(nil, nil)
	e.find = func(_ string, held unsafe.Pointer) (unsafe.Pointer, error) {
		found = true
		return held, nil
	}
	data, err := e.value(nil, s, v, depth)
	if err != nil || !found {
		return err
	}
	v.SetZero()
	today := *d.source
	today.version = currentVersion
	return (&Decoder{source: &today, data: data, room: len(data)}).value(s, v, nil, depth)
}

// library has the CBOR library read the next item into what target points to.
func (d *Decoder) library(target any) error {
	item, err := d.item()
	if err != nil {
		return err
	}
	return valueDecoding().Unmarshal(item, target)
}

// item takes the bytes of the next item.
func (d *Decoder) item() ([]byte, error) {
	first, n, rest, ok := readHead(d.data)
	if ok && first&majorMask == majorText { // a short cut for keys, names and times
		rest = rest[n:]
	} else {
		var err error
		if rest, err = valueDecoding().UnmarshalFirst(d.data, &ignored{}); err != nil {
			if _, deep := errors.AsType[*cbor.MaxNestedLevelError](err); deep {
				return nil, fault.Limit("%w", err)
			}
			return nil, fault.New(fault.ErrCorruptSave, "%w", err)
		}
	}
	size := len(d.data) - len(rest)
	item := d.data[:size:size]
	d.data = rest
	return item, nil
}
