package prefabs

import (
	"errors"
	"reflect"
	"slices"
)

// fields is the fields of a struct type, with those of the structs embedded in it.
type fields struct {
	exported, hidden *names
	list             []reflect.StructField // beside exported
}

func (d *decoder) fieldsOf(typ reflect.Type) *fields {
	if d.structs[typ] == nil {
		f := &fields{exported: newNames("field"), hidden: newNames("field")}
		for _, field := range reflect.VisibleFields(typ) {
			if field.IsExported() {
				f.list = append(f.list, field)
				f.exported.add(field.Name)
			} else if field.Name != "_" {
				f.hidden.add(field.Name)
			}
		}
		d.structs[typ] = f
	}
	return d.structs[typ]
}

func (d *decoder) decodeStruct(n node, v reflect.Value) error {
	if !n.isTable() {
		return n.mustBe("a table of fields, such as {}")
	}
	var given []givenField
	for entry := range n.entries() {
		path, err := d.fieldsOf(v.Type()).find(entry.key, given)
		if err != nil {
			return entry.blame(err)
		}
		given = append(given, givenField{entry.key, path})
		if err := d.decodeField(entry, v, path); err != nil {
			return err
		}
	}
	return nil
}

type givenField struct {
	key  string
	path []int
}

// find returns the path to a field that neither is, holds nor lies in one already given.
func (f *fields) find(key string, given []givenField) ([]int, error) {
	if !f.exported.has(key) && f.hidden.has(key) {
		return nil, errors.New("the field is unexported, so a file cannot set it")
	}
	i, err := f.exported.find(key)
	if err != nil {
		return nil, err
	}
	path := f.list[i].Index
	for _, other := range given {
		if n := min(len(path), len(other.path)); slices.Equal(path[:n], other.path[:n]) {
			return nil, givenTwice(other.key, key)
		}
	}
	return path, nil
}

// decodeField follows a path through embedded structs, and pointers to them.
func (d *decoder) decodeField(n node, v reflect.Value, path []int) error {
	for _, i := range path[:len(path)-1] {
		if v = v.Field(i); v.Kind() != reflect.Pointer {
			continue
		}
		if !v.CanSet() {
			return n.errorf("the field lies behind an unexported pointer, so a file cannot set it")
		}
		if err := d.repoint(v); err != nil {
			return n.blame(err)
		}
		v = v.Elem()
	}
	last := path[len(path)-1]
	if _, isText := n.value.(string); isText && slices.Contains(inSeconds[v.Type()], v.Type().Field(last).Name) {
		span, err := n.duration()
		v.Field(last).SetFloat(span.Seconds())
		return err
	}
	return d.decode(n, v.Field(last))
}
