package savefile_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// generator makes types and values. If released is set, it keeps to what the
// first release wrote without loss.
type generator struct {
	*rapid.T
	released bool
}

func pick[T any](g generator, choices ...T) T { return rapid.SampledFrom(choices).Draw(g.T, "choice") }

func (g generator) typ(depth int) reflect.Type {
	if depth == 0 {
		return reflect.TypeOf(pick[any](g,
			false, 0, int8(0), int64(0), uint8(0), uint64(0), float32(0), 0.0, "", time.Time{}, bullets, maybe{},
			parsedString(""), parsedBytes{}, parsedArray{}, parsedInt(0), parsedStruct{}, mixedText{}, mixedBinary{}, cooldown{}))
	}
	elem := g.typ(rapid.IntRange(0, depth-1).Draw(g.T, "depth"))
	switch pick(g, reflect.Struct, reflect.Slice, reflect.Array, reflect.Map, reflect.Pointer, reflect.Struct) {
	case reflect.Slice:
		return reflect.SliceOf(elem)
	case reflect.Array:
		return reflect.ArrayOf(pick(g, 0, 1, 2), elem)
	case reflect.Pointer:
		return reflect.PointerTo(elem)
	case reflect.Map:
		if key := g.typ(pick(g, 0, 1)); key.Comparable() {
			return reflect.MapOf(key, elem)
		}
	}
	var fields []reflect.StructField
	if pick(g, false, false, true) {
		fields = append(fields, reflect.StructField{Name: "_", PkgPath: "test", Type: reflect.TypeFor[struct{}](), Tag: `cbor:",toarray"`})
	}
	for i := range pick(g, 0, 1, 2, 3) {
		tags := []string{"", fmt.Sprintf(`cbor:"%d,keyasint"`, 1-i), fmt.Sprintf(`json:"%0*d"`, 5-i, 0)}
		if !g.released {
			tags = append(tags, `cbor:",omitempty"`, `json:",omitzero"`)
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: elem, Tag: reflect.StructTag(pick(g, tags...))})
		elem = g.typ(depth - 1)
	}
	return reflect.StructOf(fields)
}

func (g generator) fill(v reflect.Value) {
	if pick(g, false, false, false, false, true) {
		return
	}
	switch p := v.Addr().Interface().(type) {
	case **pool:
		*p = bullets
	case *maybe:
		p.n = pick(g, 0, 1)
	case *mixedText:
		p.text = pick(g, "", "a")
	case *mixedBinary:
		p.text = pick(g, "", "a")
	case *time.Time:
		*p = time.Unix(pick[int64](g, 0, 1e9), 5).In(time.FixedZone("zone", pick(g, 0, -5400)))
		if !g.released {
			*p = pick(g, *p, time.Time{}, p.AddDate(9000, 0, 0)).In(time.FixedZone("zone", pick(g, 0, 60, -1172, 90000)))
		}
	default:
		g.fillKind(v)
	}
}

func (g generator) fillKind(v reflect.Value) {
	made := func(t reflect.Type) reflect.Value {
		part := reflect.New(t).Elem()
		g.fill(part)
		return part
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int8, reflect.Int64:
		v.SetInt(rapid.Int64().Draw(g.T, "int"))
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(rapid.Uint64().Draw(g.T, "uint"))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(pick(g, 0.1, math.Copysign(0, -1), math.NaN(), math.Inf(-1), 5e-324))
	case reflect.String:
		v.SetString(string(rapid.SliceOf(rapid.Byte()).Draw(g.T, "string")))
	case reflect.Pointer:
		// A pointer to something zero may be refused, or was written as nil.
		if target := made(v.Type().Elem()); !g.writesNull(target) {
			v.Set(target.Addr())
		}
	case reflect.Slice:
		n := pick(g, 0, 1, 3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range pick(g, 0, 1, 3) {
			v.SetMapIndex(made(v.Type().Key()), made(v.Type().Elem()))
		}
	case reflect.Struct:
		for f, field := range v.Fields() {
			if f.IsExported() {
				g.fill(field)
			}
		}
	}
}

func (g generator) writesNull(v reflect.Value) bool {
	if _, is := v.Interface().(maybe); is && !g.released {
		return false
	}
	data, _ := encode(v.Interface())
	return !data.Packed && bytes.Equal(data.Data.Bytes, []byte{0xf6})
}

func (g generator) value() any {
	v := reflect.New(g.typ(4)).Elem()
	g.fill(v)
	return v.Interface()
}

func TestAValueOfAnyShapeLoadsEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			value := generator{T: t}.value()
			if first, second := comesBack(t, value), comesBack(t, value); !bytes.Equal(first.Data.Bytes, second.Data.Bytes) {
				t.Fatalf("one value gave %x and then %x", first.Data.Bytes, second.Data.Bytes)
			}
		}
	})
}

func TestAValueOfAnyShapeFromTheFirstReleaseLoadsEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			value := generator{t, true}.value()
			released, err := releasedMode.Marshal(value)
			if err != nil {
				t.Fatal(err)
			}
			loadsAs(t, item(1, released), value)
		}
	})
}
