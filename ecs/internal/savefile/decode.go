package savefile

import (
	"bytes"
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Decoder turns the bytes that an [Encoder] wrote back into Go values. It trusts
// nothing in them.
type Decoder struct {
	*source
	data []byte // what is left to read
	// room is how many more elements slices and maps may claim. Each takes at
	// least a byte, so memory stays in proportion to the data.
	room int
	// newZones gives each time a zone of its own, so that it is == to no other.
	newZones bool
}

// source is what all the values of one file are read with.
type source struct {
	version  uint32
	packings map[string]Packing
	shapes   shapes
	find     Finder
	clone    func(t *layout.Type, dst, src unsafe.Pointer)
	found    []bool // a stack: for each field of the structs being read, whether the save has it
	unpacks  map[string]unpacking
}

// unpacking is how to read the packed values of one type.
type unpacking struct {
	width   int
	asSaved bool // the type has not changed
}

// NewDecoder returns a Decoder for a file. clone copies a part of a [Run]'s model.
func NewDecoder(file *World, find Finder, clone func(t *layout.Type, dst, src unsafe.Pointer)) *Decoder {
	return &Decoder{source: &source{version: cmp.Or(file.Version, currentVersion), packings: file.Packings, shapes: shapes{}, find: find, clone: clone, unpacks: map[string]unpacking{}}}
}

// Decode reads n saved values into runs of zeroed values of type t, which have that
// many in all. The caller has checked that there are at least n bytes.
func (d *Decoder) Decode(t *layout.Type, saved Values, n int, runs iter.Seq[Run]) error {
	s, err := d.shapes.of(t, t.Reflect.String())
	if err != nil {
		return err
	}
	if saved.Packed {
		return d.unpack(s, saved, n, runs)
	}
	d.data, d.room = saved.Data.Bytes, len(saved.Data.Bytes)
	for run := range runs {
		for i := range run.Len {
			if len(d.data) == 0 {
				return fault.Corrupt("it has fewer than the %d values of %q that it claims", n, saved.Type)
			}
			if err := d.whole(s, saved.Type, run, i); err != nil {
				return err
			}
		}
	}
	if len(d.data) > 0 {
		return fault.Corrupt("it has more than the %d values of %q that it claims", n, saved.Type)
	}
	return nil
}

// unpack copies the values of a type that is as it was. Those of any other become
// CBOR items, so that one set of rules covers every change to a type.
func (d *Decoder) unpack(s *shape, saved Values, n int, runs iter.Seq[Run]) (err error) {
	packing, data, own := d.packings[saved.Type], saved.Data.Bytes, packerOf(s)
	u, known := d.unpacks[saved.Type]
	if !known {
		u = unpacking{packing.width(), own != nil && len(own.narrow) == 0 && reflect.DeepEqual(own.Packing, packing)}
		d.unpacks[saved.Type] = u
	}
	switch {
	case u.width == 0:
		return fault.Corrupt("it does not say how the values of %q are packed", saved.Type)
	case int64(len(data)) != int64(n)*int64(u.width):
		return fault.Corrupt("it has fewer or more than the %d values of %q that it claims", n, saved.Type)
	case u.asSaved:
		if err := own.check(data); err != nil {
			return err
		}
	}
	var item []byte
	for run := range runs {
		if u.asSaved {
			own.unpack(run, data)
			data = data[run.Len*u.width:]
			continue
		}
		for i := range run.Len {
			if item, data, err = packing.appendItem(item[:0], data); err != nil {
				return err
			}
			d.data, d.room = item, len(item)
			if err := d.whole(s, saved.Type, run, i); err != nil {
				return err
			}
		}
	}
	return nil
}

// whole reads the next item into value i of a run.
func (d *Decoder) whole(s *shape, name string, run Run, i int) error {
	err := d.value(s, s.layout.Value(s.layout.At(run.First, i)), run.Model, 0)
	if err == nil {
		return nil
	}
	switch path, cause := locate(s.layout.Reflect.String(), err); {
	case isRefusal(cause):
		return fmt.Errorf("%s %w", path, cause)
	case errors.Is(cause, fault.ErrUnknownPool):
		return fmt.Errorf("%s: %w", path, cause)
	default:
		return fmt.Errorf("a saved %q does not fit %s: %w", name, path, cause)
	}
}

// value reads the next item into v, which is zero and addressable, and lies
// within depth pointers, slices and maps. The cases are the items that an Encoder
// writes for each form.
func (d *Decoder) value(s *shape, v reflect.Value, model unsafe.Pointer, depth int) error {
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
		if model != nil {
			model = layout.Target(model)
		}
		return d.value(s.elem, v.Elem(), model, depth)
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
	case s.form == formString && (major == majorText || major == majorBytes):
		v.SetString(string(rest[:n]))
		rest = rest[n:]
	case s.form == formBytes && major == majorBytes:
		if v.Kind() == reflect.Slice {
			v.SetBytes(make([]byte, n))
		}
		if v.Kind() == reflect.Array {
			d.inherit(s, v.Addr().UnsafePointer(), model) // it may have become longer
		}
		copy(v.Bytes(), rest[:n])
		rest = rest[n:]
	case s.form == formOwnText && (major == majorText || major == majorBytes && !utf8.Valid(rest[:n])):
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
		return d.list(s, v, model, int(n), depth)
	case s.form == formMap && major == majorMap:
		d.data = rest
		return d.entries(s, v, model, int(n), depth)
	case s.form == formStruct && major == majorMap, s.form == formTuple && major == majorList && int(n) == len(s.fields):
		d.data = rest
		return d.fields(s, v, model, int(n), depth)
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

func (d *Decoder) list(s *shape, v reflect.Value, model unsafe.Pointer, n, depth int) (err error) {
	if v.Kind() == reflect.Slice {
		if err := d.claim(n); err != nil {
			return err
		}
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	for i := 0; i < n && err == nil; i++ {
		if i < v.Len() {
			err = d.value(s.elem, v.Index(i), elementOf(s, model, i), depth)
		} else { // the array has become shorter
			_, err = d.item()
		}
	}
	for i := n; i < v.Len(); i++ { // or longer
		d.inherit(s.elem, v.Index(i).Addr().UnsafePointer(), elementOf(s, model, i))
	}
	return err
}

func (d *Decoder) entries(s *shape, v reflect.Value, model unsafe.Pointer, n, depth int) error {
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
		if err := d.value(s.key, key, nil, depth); err != nil {
			return err
		}
		// Keys that differ only in a time's zone name or monotonic clock have the
		// same bytes, and so are neighbours. Both entries must come back.
		thisKey := again.data[:len(again.data)-len(d.data)]
		if bytes.Equal(thisKey, lastKey) && v.MapIndex(key).IsValid() {
			key.SetZero()
			again.newZones = true
			if err := again.value(s.key, key, nil, depth); err != nil {
				return err
			}
		}
		if err := d.value(s.elem, elem, entryOf(s, model, key), depth); err != nil {
			return err
		}
		v.SetMapIndex(key, elem)
		lastKey = thisKey
	}
	return nil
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
