package prefabs

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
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

func (d *decoder) decodeStruct(n *tomlfile.Node, v reflect.Value) error {
	if n.Kind != tomlfile.Table {
		return n.MustBe("a table of fields, such as {}")
	}
	var given []givenField
	for _, entry := range n.Sorted() {
		path, err := d.fieldsOf(v.Type()).find(entry.Key, given)
		if err != nil {
			return entry.Blame(err)
		}
		given = append(given, givenField{entry.Key, path})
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
func (d *decoder) decodeField(n *tomlfile.Node, v reflect.Value, path []int) error {
	options := layout.Options(v.Type().FieldByIndex(path).Tag)
	if slices.Contains(options, "shared") {
		defer func(before int64) { d.shared += d.owned() - before }(d.owned())
	}
	for _, i := range path[:len(path)-1] {
		if v = v.Field(i); v.Kind() != reflect.Pointer {
			continue
		}
		if !v.CanSet() {
			return n.Errorf("the field lies behind an unexported pointer, so a file cannot set it")
		}
		if err := d.repoint(v); err != nil {
			return n.Blame(err)
		}
		v = v.Elem()
	}
	last := path[len(path)-1]
	if n.Kind == tomlfile.String && slices.Contains(inSeconds[v.Type()], v.Type().Field(last).Name) {
		var span time.Duration
		err := d.decodeWithin(codec.Range{}, n, reflect.ValueOf(&span).Elem())
		v.Field(last).SetFloat(span.Seconds())
		return err
	}
	return d.decodeWithin(codec.RangeOf(options), n, v.Field(last))
}
