package savefile

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Run is some values that lie side by side.
type Run struct {
	First unsafe.Pointer
	Len   int
	// Model is for loading: a value that has what these get for the parts that the
	// save lacks. With nil they get zero.
	Model unsafe.Pointer
}

// Encoder turns the Go values of one save into bytes. It only reads the values.
type Encoder struct {
	file   *World
	shapes shapes
	find   func(name string, held unsafe.Pointer) (unsafe.Pointer, error)
	size   int                     // of all that Encode has returned
	seen   map[unsafe.Pointer]bool // what may not be pointed to again
}

// NewEncoder returns an Encoder for a file, which is of no more use after an error.
func NewEncoder(file *World, find Finder) *Encoder {
	return &Encoder{
		file: file, shapes: shapes{}, seen: map[unsafe.Pointer]bool{},
		find: func(name string, _ unsafe.Pointer) (unsafe.Pointer, error) { return find(name) },
	}
}

// Exclude makes Encode refuse a pointer to p as shared. It is for a value that
// is saved in its own right, such as a resource.
func (e *Encoder) Exclude(p unsafe.Pointer) { e.seen[p] = true }

// Encode returns n values, at least one, of the type t with a name. They must stay as
// they are until the file is written. It keeps the total of all calls under [MaxSize].
func (e *Encoder) Encode(t *layout.Type, name string, n int, runs iter.Seq[Run]) (Values, error) {
	saved := Values{Type: name}
	s, err := e.shapes.of(t, t.Reflect.String())
	if err != nil {
		return saved, err
	}
	if p := packerOf(s); p == nil {
		saved.Data.Bytes, err = e.items(s, n, runs)
	} else {
		saved.Data.Bytes, err = e.pack(p, n, runs)
		if saved.Packed = true; e.file.Packings == nil {
			e.file.Packings = map[string]Packing{}
		}
		e.file.Packings[name] = p.Packing
	}
	e.size += len(saved.Data.Bytes)
	return saved, err
}

var errFull = fault.Limit("the save is past the limit of %d bytes", MaxSize)

func (e *Encoder) pack(p *packer, n int, runs iter.Seq[Run]) (out []byte, err error) {
	if n > (MaxSize-e.size)/p.width {
		return nil, errFull
	}
	done := 0
	for run := range runs {
		if run.Len == n && p.asInMemory() {
			return unsafe.Slice((*byte)(run.First), n*p.width), nil
		}
		if out == nil {
			out = make([]byte, n*p.width)
		}
		p.pack(out[done:], run)
		done += run.Len * p.width
	}
	return out, nil
}

func (e *Encoder) items(s *shape, n int, runs iter.Seq[Run]) (out []byte, err error) {
	t, done := s.layout, 0
	for run := range runs {
		for i := range run.Len {
			if out, err = e.value(out, s, t.Value(t.At(run.First, i)), 0); err != nil {
				path, cause := locate(t.Reflect.String(), err)
				if isRefusal(cause) {
					return nil, fmt.Errorf("%s %w", path, cause)
				}
				return nil, fmt.Errorf("%s: %w", path, cause)
			}
			if done++; done == 256 { // by now the size of a value is known well enough
				out = slices.Grow(out, int(min(int64(len(out))*int64(n)/240, 64<<20)))
			}
			if len(out) > MaxSize-e.size {
				return nil, errFull
			}
		}
	}
	return out, nil
}

// value appends v, which is addressable and lies within depth pointers, slices
// and maps.
func (e *Encoder) value(out []byte, s *shape, v reflect.Value, depth int) (_ []byte, err error) {
	if canBeNil(v) && !s.form.marshalsItself() {
		if v.IsNil() {
			return append(out, itemNull), nil
		}
		if depth++; depth > maxNesting+1 {
			return nil, errTooDeep
		}
	}
	switch s.form {
	case formBool:
		if v.Bool() {
			return append(out, itemTrue), nil
		}
		return append(out, itemFalse), nil
	case formInt:
		return appendInt(out, v.Int()), nil
	case formUint:
		return appendHead(out, majorUint, v.Uint()), nil
	case formFloat32:
		return binary.BigEndian.AppendUint32(append(out, itemFloat32), *float32Bits(v)), nil
	case formFloat64:
		return binary.BigEndian.AppendUint64(append(out, itemFloat64), math.Float64bits(v.Float())), nil
	case formString:
		return appendText(out, v.String()), nil
	case formBytes:
		return appendString(out, majorBytes, v.Bytes()), nil
	case formList:
		out = appendHead(out, majorList, uint64(v.Len()))
		for i := 0; i < v.Len() && err == nil; i++ {
			out, err = e.value(out, s.elem, v.Index(i), depth)
		}
		return out, err
	case formMap:
		return e.entries(out, s, v, depth)
	case formStruct, formTuple:
		return e.fields(out, s, v, depth)
	case formPointer:
		return e.pointer(out, s, v, depth)
	case formNamed:
		return e.name(out, s, v)
	case formTime:
		return appendTime(out, *v.Addr().Interface().(*time.Time)), nil
	case formOwnBinary:
		data, err := v.Addr().Interface().(encoding.BinaryMarshaler).MarshalBinary()
		return appendString(out, majorBytes, data), err
	case formOwnText:
		text, err := v.Addr().Interface().(encoding.TextMarshaler).MarshalText()
		return appendText(out, string(text)), err
	}
	item, err := encodingMode().Marshal(v.Addr().Interface())
	return append(out, item...), err
}

func canBeNil(v reflect.Value) bool {
	kind := v.Kind()
	return kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
}

// float32Bits points to the bits of v, because a trip through float64 would
// change some NaNs. It is sound because a float32 has the layout of a uint32.
func float32Bits(v reflect.Value) *uint32 { return (*uint32)(unsafe.Pointer(v.UnsafeAddr())) }

// entries sorts a map's entries by their bytes, so that equal maps give equal files.
func (e *Encoder) entries(out []byte, s *shape, v reflect.Value, depth int) (_ []byte, err error) {
	out = appendHead(out, majorMap, uint64(v.Len()))
	if v.Len() == 0 {
		return out, nil
	}
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	start, spans := len(out), make([][2]int, 0, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		elem.SetIterValue(entry)
		from := len(out)
		if out, err = e.value(out, s.key, key, depth); err != nil {
			return nil, err
		}
		if out, err = e.value(out, s.elem, elem, depth); err != nil {
			return nil, err
		}
		spans = append(spans, [2]int{from, len(out)})
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return bytes.Compare(out[a[0]:a[1]], out[b[0]:b[1]]) })
	end := len(out)
	for _, span := range spans {
		out = append(out, out[span[0]:span[1]]...)
	}
	return append(out[:start], out[end:]...), nil
}

// fields writes every field, so that one which a save lacks is known to be new.
func (e *Encoder) fields(out []byte, s *shape, v reflect.Value, depth int) ([]byte, error) {
	major := byte(majorMap)
	if s.form == formTuple {
		major = majorList
	}
	out = appendHead(out, major, uint64(len(s.fields)))
	for i := range s.fields {
		f := &s.fields[i]
		if out = append(out, f.key...); f.shape == nil {
			out = append(out, itemNull)
			continue
		}
		// A marshaller need not take, or give back, an optional value that is zero.
		value, optional := v.FieldByIndex(f.index), f.optional && s.form == formStruct && f.shape.form > formString
		if optional && isZero(value) && (!canBeNil(value) || f.shape.form.marshalsItself()) {
			out = append(out, itemUndefined)
			continue
		}
		longer, err := e.value(out, f.shape, value, depth)
		if err == nil && optional && longer[len(out)] == itemUndefined {
			longer = slices.Insert(longer, len(out), []byte(notNil)...)
		}
		if err != nil {
			if _, cause := locate("", err); !optional || isRefusal(cause) || !claimsZero(value) {
				return nil, inField(f, err)
			}
			longer = append(out, itemUndefined)
		}
		out = longer
	}
	return out, nil
}

func (e *Encoder) pointer(out []byte, s *shape, v reflect.Value, depth int) ([]byte, error) {
	p, target := v.UnsafePointer(), v.Elem()
	if target.Type().Size() > 0 {
		if e.seen[p] {
			return nil, refusal("what it points to is shared, and would load as separate copies; store an ID in its place")
		}
		if canBeNil(target) && target.IsNil() || s.elem.form == formTime && isNullTime(*target.Addr().Interface().(*time.Time)) {
			return nil, refusal("it points to something nil or to a zero time, and would load as nil itself; drop the pointer")
		}
		e.seen[p] = true
	}
	start := len(out)
	out, err := e.value(out, s.elem, target, depth)
	if err == nil && startsWithNull(out[start:]) {
		out = slices.Insert(out, start, []byte(notNil)...)
	}
	return out, err
}

func (e *Encoder) name(out []byte, s *shape, v reflect.Value) ([]byte, error) {
	name := s.layout.Name(v.Addr().UnsafePointer())
	if own, err := e.find(name, v.UnsafePointer()); err != nil || own != v.UnsafePointer() {
		return nil, fault.New(fault.ErrUnknownPool, "%w", refusal(fmt.Sprintf("pool %q belongs to another world; use this world's", name)))
	}
	return appendText(out, name), nil
}
