package savefile

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Decoder turns the bytes that an [Encoder] wrote back into Go values. It trusts
// nothing in them.
type Decoder struct {
	shapes shapes
	find   Finder
	data   []byte // what is left to read
	// room is how many more elements slices and maps may claim. Each takes at
	// least a byte, so memory stays in proportion to the data.
	room int
	// newZones gives each time a zone of its own, so that it is == to no other.
	newZones bool
}

// NewDecoder returns a Decoder for one save.
func NewDecoder(find Finder) *Decoder { return &Decoder{shapes: shapes{}, find: find} }

// Decode reads data into the n zeroed values of type t that at points to. name
// is the type's name in the save, for messages. The caller has checked that
// 0 <= n <= len(data).
func (d *Decoder) Decode(t *layout.Type, name string, data []byte, n int, at func(i int) unsafe.Pointer) error {
	s, err := d.shapes.of(t, t.Reflect.String())
	if err != nil {
		return err
	}
	d.data, d.room = data, len(data)
	for i := range n {
		if len(d.data) == 0 {
			return fault.Corrupt("it has %d values of %q, not %d", i, name, n)
		}
		if err := d.value(s, t.Value(at(i)), 0); err != nil {
			path, cause := locate(t.Reflect.String(), err)
			switch {
			case isRefusal(cause):
				return fmt.Errorf("%s %w", path, cause)
			case errors.Is(cause, fault.ErrUnknownPool):
				return fmt.Errorf("%s: %w", path, cause)
			}
			return fmt.Errorf("a saved %q does not fit %s: %w", name, path, cause)
		}
	}
	if len(d.data) > 0 {
		return fault.Corrupt("it has more than the %d values of %q that it claims", n, name)
	}
	return nil
}

// value reads the next item into v, which is zero and addressable, and lies
// within depth pointers, slices and maps. The cases are the items that an Encoder
// writes for each form.
func (d *Decoder) value(s *shape, v reflect.Value, depth int) error {
	if canBeNil(v) && !s.form.marshalsItself() {
		if startsWithNull(d.data) {
			d.data = d.data[1:]
			return nil
		}
		if depth++; depth > maxNesting+1 {
			return errTooDeep
		}
	}
	first, n, rest, ok := readHead(d.data)
	switch major := first & majorMask; {
	case s.form == formPointer:
		if after, found := bytes.CutPrefix(d.data, []byte(notNil)); found && s.elem.form != formPointer {
			d.data = after
		}
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(s.elem, v.Elem(), depth)
	case s.form == formNamed:
		return d.named(v)
	case s.form == formTime:
		return d.time(v.Addr().Interface().(*time.Time), major)
	case !ok || s.readsItself:
		return d.convert(s, v, depth)
	case s.form == formBool && (first == itemFalse || first == itemTrue):
		v.SetBool(first == itemTrue)
	case s.form == formInt && major == majorUint && n <= math.MaxInt64 && !v.OverflowInt(int64(n)):
		v.SetInt(int64(n))
	case s.form == formInt && major == majorNegative && n <= math.MaxInt64 && !v.OverflowInt(^int64(n)):
		v.SetInt(^int64(n))
	case s.form == formUint && major == majorUint && !v.OverflowUint(n):
		v.SetUint(n)
	case s.form == formFloat32 && first == itemFloat32:
		*float32Bits(v) = uint32(n)
	case s.form == formFloat64 && first == itemFloat64:
		v.SetFloat(math.Float64frombits(n))
	case s.form == formString && major == majorText:
		v.SetString(string(rest[:n]))
		rest = rest[n:]
	case s.form == formBytes && major == majorBytes:
		if v.Kind() == reflect.Slice {
			v.SetBytes(make([]byte, n))
		}
		copy(v.Bytes(), rest[:n])
		rest = rest[n:]
	case s.form == formOwnText && major == majorText:
		d.data = rest[n:]
		return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText(rest[:n:n])
	case s.form == formOwnBinary && major == majorBytes:
		if err := v.Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(rest[:n:n]); err != nil {
			return err
		}
		mendEmbeddedTime(v, rest[:n])
		rest = rest[n:]
	case s.form == formList && major == majorList:
		d.data = rest
		return d.list(s, v, int(n), depth)
	case s.form == formMap && major == majorMap:
		d.data = rest
		return d.entries(s, v, int(n), depth)
	case s.form == formStruct && major == majorMap, s.form == formTuple && major == majorList && int(n) == len(s.fields):
		d.data = rest
		return d.fields(s, v, int(n), depth)
	default:
		return d.convert(s, v, depth)
	}
	d.data = rest
	return nil
}

// claim takes n elements from d.room.
func (d *Decoder) claim(n int) error {
	if d.room -= n; d.room < 0 {
		return fault.Corrupt("its lists claim more elements than it has bytes")
	}
	return nil
}

func (d *Decoder) list(s *shape, v reflect.Value, n, depth int) (err error) {
	if v.Kind() == reflect.Slice {
		if err := d.claim(n); err != nil {
			return err
		}
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	for i := 0; i < n && err == nil; i++ {
		if i < v.Len() {
			err = d.value(s.elem, v.Index(i), depth)
		} else { // the array has become shorter
			_, err = d.item()
		}
	}
	return err
}

func (d *Decoder) entries(s *shape, v reflect.Value, n, depth int) error {
	if err := d.claim(n); err != nil {
		return err
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), n))
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	var lastKey []byte
	for range n {
		key.SetZero()
		elem.SetZero()
		again := *d
		if err := d.value(s.key, key, depth); err != nil {
			return err
		}
		// Keys that differ only in a time's zone name or monotonic clock have the
		// same bytes, and so are neighbours. Both entries must come back.
		thisKey := again.data[:len(again.data)-len(d.data)]
		if bytes.Equal(thisKey, lastKey) && v.MapIndex(key).IsValid() {
			key.SetZero()
			again.newZones = true
			if err := again.value(s.key, key, depth); err != nil {
				return err
			}
		}
		if err := d.value(s.elem, elem, depth); err != nil {
			return err
		}
		v.SetMapIndex(key, elem)
		lastKey = thisKey
	}
	return nil
}

func (d *Decoder) fields(s *shape, v reflect.Value, n, depth int) error {
	for i := range n {
		f, err := d.field(s, i)
		if err != nil {
			return err
		}
		if f == nil || f.shape == nil { // the type no longer has it
			if _, err := d.item(); err != nil {
				return err
			}
		} else if err := d.value(f.shape, v.FieldByIndex(f.index), depth); err != nil {
			return inField(f, err)
		}
	}
	return nil
}

// field reads the key of a struct's entry i, and returns its field or nil.
func (d *Decoder) field(s *shape, i int) (*field, error) {
	if i < len(s.fields) { // usually no field is missing; in a tuple, keys are empty
		if key := s.fields[i].key; len(key) <= len(d.data) && string(d.data[:len(key)]) == key {
			d.data = d.data[len(key):]
			return &s.fields[i], nil
		}
	}
	key, err := d.item()
	if err != nil {
		return nil, err
	}
	if at, found := s.byKey[string(key)]; found {
		return &s.fields[at], nil
	}
	if major := key[0] & majorMask; major != majorText && major > majorNegative {
		return nil, errors.New("it is a map whose keys are not the names of fields")
	}
	return nil, nil
}

func (d *Decoder) named(v reflect.Value) error {
	var name string
	if err := d.library(&name); err != nil {
		return err
	}
	own, err := d.find(name)
	if err == nil {
		v.Set(reflect.NewAt(v.Type().Elem(), own)) // sound, as only pools are named
	}
	return err
}

func (d *Decoder) time(t *time.Time, major byte) (err error) {
	if major == majorList {
		var numbers timeNumbers
		err = d.library(&numbers)
		*t = numbers.time()
	} else {
		err = d.library(t)
	}
	if d.newZones {
		_, offset := t.Zone()
		*t = t.In(time.FixedZone(t.Format("-0700"), offset)) // zones with no name are shared
	}
	return err
}
