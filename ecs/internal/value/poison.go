package value

import (
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// Poison overwrites n values, of which there is at least one, with one that no game has.
// Its floats are signalling NaNs, whose bits any arithmetic changes.
func (t *Type) Poison(base unsafe.Pointer, n int) {
	t.Zero(base, 1)
	poison(t.Layout, base)
	for done := 1; done < n; done *= 2 {
		t.Assign(t.At(base, done), base, min(done, n-done))
	}
}

func poison(t *layout.Type, p unsafe.Pointer) {
	switch {
	case t.Kind == layout.Struct:
		for i := range t.Fields {
			poison(t.Fields[i].Layout, t.Fields[i].In(p))
		}
	case t.Kind == layout.Array:
		for i := range t.Len {
			poison(t.Elem, t.Elem.At(p, i))
		}
	case t.Kind == layout.String:
		*(*string)(p) = "ecs: read through a pointer from Get that was kept too long"
	case t.Kind != layout.Number:
	case t.Reflect.Kind() == reflect.Float32:
		*(*uint32)(p) = 0x7fa5a5a5
	case t.Reflect.Kind() == reflect.Float64:
		*(*uint64)(p) = 0x7ff5a5a5a5a5a5a5
	default:
		for i := range t.Size {
			*Cell[byte](p, int(i)) = 0xa5
		}
	}
}
