package savefile_test

import (
	"errors"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
)

func ok(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// fails checks that err has the given words and kind. A nil kind matches any.
func fails(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got the error %v, want one of kind %v with %q", err, kind, words)
	}
}

// pool plays the part of ecs.Pool, in a world whose only pool is bullets.
type pool struct {
	_    layout.ByName
	name string
}

func (p *pool) MarshalText() ([]byte, error)    { return []byte(p.name), nil }
func (p *pool) UnmarshalText(text []byte) error { p.name = string(text); return nil }

var bullets = &pool{name: "bullets"}

func named(name string) (unsafe.Pointer, error) {
	if name != bullets.name {
		return nil, fault.New(fault.ErrUnknownPool, "unknown pool %q", name)
	}
	return unsafe.Pointer(bullets), nil
}

// releasedMode writes values as the first release did, with the library alone.
var releasedMode, _ = cbor.EncOptions{
	Sort: cbor.SortBytewiseLexical, NaNConvert: cbor.NaNConvertNone, InfConvert: cbor.InfConvertNone,
	Time: cbor.TimeRFC3339Nano, TextMarshaler: cbor.TextMarshalerTextString,
}.UserBufferEncMode()

// saved is one value as a file holds it.
type saved struct {
	*savefile.World
	savefile.Values
}

// item is a saved CBOR item, of a format.
func item(version uint32, data []byte) saved {
	return saved{&savefile.World{Version: version}, savefile.Values{Type: "thing", Data: savefile.Blob{Bytes: data}}}
}

func only(p reflect.Value) iter.Seq[savefile.Run] {
	return slices.Values([]savefile.Run{{First: p.UnsafePointer(), Len: 1}})
}

func encode(value any, excluded ...*int) (s saved, err error) {
	p := reflect.New(reflect.TypeOf(value))
	p.Elem().Set(reflect.ValueOf(value))
	s.World = new(savefile.World)
	e := savefile.NewEncoder(s.World, named)
	for _, n := range excluded {
		e.Exclude(unsafe.Pointer(n))
	}
	s.Values, err = e.Encode(layout.Of(p.Type().Elem()), "thing", 1, only(p))
	return s, err
}

// decode reads one value of the same type as like.
func decode(s saved, like any) (any, error) {
	p := reflect.New(reflect.TypeOf(like))
	err := savefile.NewDecoder(s.World, named, nil).Decode(layout.Of(p.Type().Elem()), s.Values, 1, only(p))
	return p.Elem().Interface(), err
}

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func loadsAs(t fataler, data saved, want any) {
	t.Helper()
	if got, err := decode(data, want); err != nil || !same(reflect.ValueOf(got), reflect.ValueOf(want)) {
		t.Fatalf("%x loaded as %#v with the error %v, want %#v", data.Data.Bytes, got, err, want)
	}
}

func comesBack(t fataler, value any) saved {
	t.Helper()
	data, err := encode(value)
	if err != nil {
		t.Fatalf("%#v was refused: %v", value, err)
	}
	loadsAs(t, data, value)
	return data
}

// same is reflect.DeepEqual, except that it compares floats by their bits, times
// by instant and offset, pools by address, and map keys as it does other values.
func same(a, b reflect.Value) bool {
	switch {
	case a.Type() == reflect.TypeFor[*pool]():
		return a.Pointer() == b.Pointer()
	case a.Type() == reflect.TypeFor[time.Time]():
		x, y := a.Interface().(time.Time), b.Interface().(time.Time)
		_, xOffset := x.Zone()
		_, yOffset := y.Zone()
		return x.Equal(y) && xOffset == yOffset
	}
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	case reflect.Pointer:
		return a.IsNil() == b.IsNil() && (a.IsNil() || same(a.Elem(), b.Elem()))
	case reflect.Struct:
		for i := range a.NumField() {
			if !same(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Array:
		if a.Len() != b.Len() || a.Kind() == reflect.Slice && a.IsNil() != b.IsNil() {
			return false
		}
		for i := range a.Len() {
			if !same(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Map:
		var left [][2]reflect.Value
		for key, elem := range b.Seq2() {
			left = append(left, [2]reflect.Value{key, elem})
		}
		for key, elem := range a.Seq2() {
			i := slices.IndexFunc(left, func(e [2]reflect.Value) bool { return same(key, e[0]) && same(elem, e[1]) })
			if i < 0 {
				return false
			}
			left = slices.Delete(left, i, i+1)
		}
		return len(left) == 0 && a.IsNil() == b.IsNil()
	}
	return a.Equal(b)
}
