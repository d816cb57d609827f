package savefile

import (
	"bytes"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
)

// Encoder turns the Go values of one save into bytes.
type Encoder struct {
	walker
	size int
}

// NewEncoder returns an Encoder for one save.
func NewEncoder(named Named) *Encoder {
	return &Encoder{walker: walker{named: named, shapes: shapes{named.Type, map[reflect.Type]bool{}}, seen: map[uintptr]bool{}}}
}

// Exclude makes Encode refuse a pointer to p as shared. It is for a value that
// is saved in its own right, such as a resource.
func (e *Encoder) Exclude(p unsafe.Pointer) { e.seen[uintptr(p)] = true }

// Encode returns the bytes of the n values of type t that at points to. It keeps
// the total of all calls under [MaxSize]. A call that fails leaves the Encoder as
// it was.
func (e *Encoder) Encode(t reflect.Type, n int, at func(i int) unsafe.Pointer) ([]byte, error) {
	e.added = e.added[:0]
	data, err := e.encode(t, n, at)
	if err != nil {
		for _, p := range e.added {
			delete(e.seen, p)
		}
		return nil, err
	}
	e.size += len(data)
	return data, nil
}

func (e *Encoder) encode(t reflect.Type, n int, at func(i int) unsafe.Pointer) ([]byte, error) {
	if n == 0 {
		return nil, nil
	}
	path := t.String()
	walk, err := e.shapes.check(t, path)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for i, mode := 0, encodingMode(); i < n; i++ {
		value := reflect.NewAt(t, at(i))
		if walk {
			if err := e.walk(value.Elem(), path, 0); err != nil {
				return nil, err
			}
		}
		if err := mode.MarshalToBuffer(value.Interface(), &out); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if i == 255 { // by now the size of a value is known well enough
			out.Grow(int(min(int64(out.Len())*int64(n)/240, 64<<20)))
		}
		if out.Len() > MaxSize-e.size {
			return nil, fault.Limit("the save is past the limit of %d bytes", MaxSize)
		}
	}
	return out.Bytes(), nil
}
