package savefile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// This file reads a struct, whose type may have gained or lost fields since the save.

// lostField is an entry of a saved struct that the type has no field for.
type lostField struct {
	key   []byte
	first byte // of its item
}

// fields reads n entries into v. model, if not nil, is a value of the same type.
func (d *Decoder) fields(s *shape, v reflect.Value, model unsafe.Pointer, n, depth int) error {
	base, lost := len(d.found), []lostField(nil)
	d.found = append(d.found, make([]bool, len(s.fields))...)
	defer func() { d.found = d.found[:base] }()
	for i := range n {
		at, key, err := d.field(s, i)
		if err != nil {
			return err
		}
		if at >= 0 {
			d.found[base+at] = true
		}
		if at < 0 || s.fields[at].shape == nil || s.form == formStruct && d.atOmitted(&s.fields[at]) {
			item, err := d.item()
			if err != nil {
				return err
			}
			if at < 0 && !s.removed[string(key)] && !slices.ContainsFunc(lost, func(l lostField) bool { return l.first == item[0] }) {
				lost = append(lost, lostField{key, item[0]})
			}
			continue
		}
		f := &s.fields[at]
		if err := d.value(f.shape, v.FieldByIndex(f.index), partOf(model, f.offset), depth); err != nil {
			return inField(f, err)
		}
	}
	for i, found := range d.found[base:] {
		// Formats 1 and 2 leave out an optional field that is zero, as if it were new.
		if f := &s.fields[i]; !found && (!f.optional || d.version >= 3) {
			if err := d.gain(s, f, v, model, lost); err != nil {
				return err
			}
		}
	}
	return nil
}

// atOmitted reports whether the next item stands for an optional field that is zero.
func (d *Decoder) atOmitted(f *field) bool {
	return f.optional && d.version >= 3 && len(d.data) > 0 && d.data[0] == itemUndefined
}

// field reads the key of a struct's entry i, and returns the index of its field, or -1 and the key.
func (d *Decoder) field(s *shape, i int) (at int, key []byte, err error) {
	if i < len(s.fields) { // usually no field is missing; in a tuple, keys are empty
		if key := s.fields[i].key; len(key) <= len(d.data) && string(d.data[:len(key)]) == key {
			d.data = d.data[len(key):]
			return i, nil, nil
		}
	}
	if key, err = d.item(); err != nil {
		return -1, nil, err
	}
	if at, found := s.byKey[string(key)]; found {
		return at, nil, nil
	}
	if major := key[0] & majorMask; major != majorText && major > majorNegative {
		err = errors.New("it is a map whose keys are not the names of fields")
	}
	return -1, key, err
}

// gain gives a field that the save lacks the model's value, unless it may be a lost one renamed.
func (d *Decoder) gain(s *shape, f *field, v reflect.Value, model unsafe.Pointer, lost []lostField) error {
	for _, l := range lost {
		if !f.shape.mayBe(l.first) {
			continue
		}
		var old any
		_ = valueDecoding().Unmarshal(l.key, &old) // it is text or a number
		return fmt.Errorf("it has lost the field %v and gained %s, of the same kind; if that is its new name, tag it `cbor:\"%[1]v\"`, and if not, give %[3]v the field _ struct{} `ecs:\"removed=%[1]v\"`",
			old, f.name, s.layout.Reflect)
	}
	d.inherit(f.shape, unsafe.Add(v.Addr().UnsafePointer(), f.offset), partOf(model, f.offset))
	return nil
}

// inherit clones a part of the model, if there is one, into a part that the save lacks.
func (d *Decoder) inherit(s *shape, dst, model unsafe.Pointer) {
	if model != nil {
		d.clone(s.layout, dst, model)
	}
}

func partOf(model unsafe.Pointer, offset uintptr) unsafe.Pointer {
	if model == nil {
		return nil
	}
	return unsafe.Add(model, offset)
}

// elementOf returns element i of a model that is an array or slice, or nil if it has none.
func elementOf(s *shape, model unsafe.Pointer, i int) unsafe.Pointer {
	if model == nil {
		return nil
	}
	if first, n := s.layout.Elements(model); i < n {
		return s.layout.Elem.At(first, i)
	}
	return nil
}

// entryOf returns a copy of the element of a model that is a map, or nil if it has none.
func entryOf(s *shape, model unsafe.Pointer, key reflect.Value) unsafe.Pointer {
	if model == nil {
		return nil
	}
	elem := s.layout.Value(model).MapIndex(key)
	if !elem.IsValid() {
		return nil
	}
	held := reflect.New(elem.Type())
	held.Elem().Set(elem)
	return held.UnsafePointer()
}

// mayBe reports whether an item that begins with a byte is of the kind that s writes.
func (s *shape) mayBe(first byte) bool {
	if first == itemNull {
		return s.form == formTime || s.form == formOwnCBOR || canBeNil(reflect.Zero(s.layout.Reflect))
	}
	for i := 0; s.form == formPointer && i < maxNesting; i++ {
		s = s.elem
	}
	switch major := first & majorMask; s.form {
	case formBool:
		return first == itemFalse || first == itemTrue
	case formInt, formUint:
		return major <= majorNegative
	case formFloat32, formFloat64:
		return first == itemFloat32 || first == itemFloat64
	case formString, formNamed:
		return major == majorText
	case formTime, formOwnText:
		return major == majorText || first == itemUndefined
	case formBytes, formOwnBinary:
		return major == majorBytes || first == itemUndefined
	case formList, formTuple:
		return major == majorList || first == itemUndefined
	case formMap, formStruct:
		return major == majorMap || first == itemUndefined
	}
	return true
}
