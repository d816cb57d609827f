package savefile

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// Decoder turns the bytes that an [Encoder] wrote back into Go values.
type Decoder struct{ walker }

// NewDecoder returns a Decoder for one save.
func NewDecoder(named Named) *Decoder {
	return &Decoder{walker{named: named, shapes: shapes{named.Type, map[reflect.Type]bool{}}, loading: true}}
}

// Decode reads data into the n zeroed values of type t that at points to. name
// is the type's name in the save, for messages. The caller has checked that
// 0 <= n <= len(data).
func (d *Decoder) Decode(t reflect.Type, name string, data []byte, n int, at func(i int) unsafe.Pointer) error {
	path := t.String()
	walk, err := d.shapes.check(t, path)
	if err != nil {
		return err
	}
	for i, mode := 0, valueDecoding(); i < n; i++ {
		if len(data) == 0 {
			return fault.Corrupt("it has %d values of %q, not %d", i, name, n)
		}
		value := reflect.NewAt(t, at(i))
		if data, err = mode.UnmarshalFirst(data, value.Interface()); err != nil {
			return fmt.Errorf("a saved %q does not fit %s: %w", name, path, err)
		}
		if walk {
			if err := d.walk(value.Elem(), path, 0); err != nil {
				return err
			}
		}
	}
	if len(data) > 0 {
		return fault.Corrupt("it has more than the %d values of %q that it claims", n, name)
	}
	return nil
}
