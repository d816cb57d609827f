package prefabs

import (
	"reflect"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// decoder writes a file's values over Go values. It replaces what those point to
// and never writes there, since that may belong to the game or to another prefab.
type decoder struct {
	world      *ecs.World
	pools      *names
	left       allowance
	shared     int64 // the bytes spent in fields that entities share
	structs    map[reflect.Type]*fields
	parsed     map[text]reflect.Value
	within     codec.Range // of the field being decoded
	metNewPool bool
}

func newDecoder(w *ecs.World, pools *names, memory int64) *decoder {
	return &decoder{world: w, pools: pools, left: allowance{maxValues, memory}, structs: map[reflect.Type]*fields{}, parsed: map[text]reflect.Value{}}
}

// owned is the bytes spent on what each entity gets a copy of, less a constant.
func (d *decoder) owned() int64 { return -d.left.bytes - d.shared }

// component is decode, except that {} leaves a value of any type as it is.
func (d *decoder) component(n *tomlfile.Node, v reflect.Value) error {
	if n.Kind == tomlfile.Table && len(n.Parts) == 0 {
		return nil
	}
	return d.decode(n, v)
}

func (d *decoder) decode(n *tomlfile.Node, v reflect.Value) error {
	// Long text takes time to look up, so it counts as several values.
	if err := d.left.spend(1+len(n.Text)/64, 0); err != nil {
		return n.Blame(err)
	}
	if done, err := d.decodeText(n, v); done {
		if err != nil {
			return err
		}
		return n.Blame(d.within.Check(v))
	}
	switch v.Kind() {
	case reflect.Struct:
		return d.decodeStruct(n, v)
	case reflect.Array, reflect.Slice:
		return d.decodeList(n, v)
	case reflect.Map:
		return d.decodeMap(n, v)
	case reflect.Pointer:
		if v.Type().Elem().Kind() == reflect.Pointer { // which could be its own type
			return n.Errorf("a file cannot give a pointer to a pointer")
		}
		if err := d.repoint(v); err != nil {
			return n.Blame(err)
		}
		return d.decode(n, v.Elem())
	}
	return n.Errorf("a file cannot give a value of type %v; set it in code", v.Type())
}

// decodeWithin is decode for a value whose numbers have a range of their own.
func (d *decoder) decodeWithin(r codec.Range, n *tomlfile.Node, v reflect.Value) error {
	defer func(outer codec.Range) { d.within = outer }(d.within)
	d.within = r
	return d.decode(n, v)
}

// repoint makes v point to a copy of what it did, or to a zero value.
func (d *decoder) repoint(v reflect.Value) error {
	if err := d.left.spend(0, int64(v.Type().Elem().Size())); err != nil {
		return err
	}
	copied := reflect.New(v.Type().Elem())
	if !v.IsNil() {
		copied.Elem().Set(v.Elem())
	}
	v.Set(copied)
	return nil
}

// decodeList replaces the whole of an array or slice.
func (d *decoder) decodeList(n *tomlfile.Node, v reflect.Value) error {
	elements := n.Parts
	switch {
	case n.Kind != tomlfile.Array:
		return n.MustBe("an array")
	case v.Kind() == reflect.Array && len(elements) > v.Len():
		return n.Errorf("it has %d elements, and there is room for %d", len(elements), v.Len())
	}
	if v.SetZero(); v.Kind() == reflect.Slice && len(elements) > 0 {
		if err := d.left.spend(0, int64(len(elements))*int64(v.Type().Elem().Size())); err != nil {
			return n.Blame(err)
		}
		v.Set(reflect.MakeSlice(v.Type(), len(elements), len(elements)))
	}
	for i, element := range elements {
		if err := d.decode(element, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// decodeMap merges key by key. The keys are data, so their letter case counts.
func (d *decoder) decodeMap(n *tomlfile.Node, v reflect.Value) error {
	if n.Kind != tomlfile.Table {
		return n.MustBe("a table")
	}
	typ := v.Type()
	if len(n.Parts) == 0 {
		return nil
	}
	if typ.Key().Kind() == reflect.Pointer {
		return n.Errorf("a file cannot give a map whose keys are pointers")
	}
	// A map keeps about half of its room empty, and has room for at least eight.
	if err := d.left.spend(v.Len(), 2*int64(max(4, v.Len()+len(n.Parts)))*int64(typ.Key().Size()+typ.Elem().Size())); err != nil {
		return n.Blame(err)
	}
	merged, seen := reflect.MakeMap(typ), once[any]{}
	for key, value := range v.Seq2() {
		merged.SetMapIndex(key, value)
	}
	for _, entry := range n.Sorted() {
		key, value := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
		if err := d.decodeWithin(codec.Range{}, keyOf(entry, typ.Key()), key); err != nil {
			return err
		}
		if err := seen.note(key.Interface(), entry.Key); err != nil {
			return entry.Blame(err)
		}
		if old := merged.MapIndex(key); old.IsValid() {
			value.Set(old)
		}
		if err := d.decode(entry, value); err != nil {
			return err
		}
		merged.SetMapIndex(key, value)
	}
	v.Set(merged)
	return nil
}
