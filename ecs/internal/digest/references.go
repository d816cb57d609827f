package digest

import (
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// reference returns the packer for a slice, map, pointer, interface or func. Slices and
// maps count by their contents, with nil equal to empty. An untagged pointer is
// followed if it leads to data, as a save would follow it. Of what is not followed,
// only whether it is nil counts.
func (ps *Packers) reference(t *layout.Type) *Packer {
	var key, elem *Packer
	followed := t.Kind != layout.Ref && (t.Kind != layout.Untagged || t.Data)
	// Its width is known before its parts are, which may contain it.
	ps.made[t] = asWord(t, func(p unsafe.Pointer) uint64 {
		switch {
		case t.Kind != layout.Slice && layout.Target(p) == nil:
			return 0
		case t.Named:
			return String(t.Name(p))
		case !followed:
			return 1
		case !t.Recursive:
			return ps.contents(t, key, elem, p)
		}
		var word uint64
		if ps.walk.enter(t, p) {
			word = ps.contents(t, key, elem, p)
		}
		return ps.walk.leave(word)
	})
	if t.Key != nil {
		key = ps.For(t.Key)
	}
	if followed && t.Elem != nil {
		elem = ps.For(t.Elem)
	}
	return ps.made[t]
}

func (ps *Packers) contents(t *layout.Type, key, elem *Packer, p unsafe.Pointer) (sum uint64) {
	switch t.Kind {
	case layout.Slice:
		first, n := t.Elements(p)
		return elem.Hash(first, n, 0)
	case layout.Interface:
		held, at := t.Held(p)
		return ps.For(held).Hash(at, 1, String(held.Reflect.String()))
	case layout.Map:
		if t.Value(p).Len() == 0 {
			return 0
		}
		k, v := reflect.New(t.Key.Reflect), reflect.New(t.Elem.Reflect)
		for entry := t.Value(p).MapRange(); entry.Next(); {
			k.Elem().SetIterKey(entry)
			v.Elem().SetIterValue(entry)
			sum += elem.Hash(v.UnsafePointer(), 1, key.Hash(k.UnsafePointer(), 1, 0))
		}
		return sum
	}
	return elem.Hash(layout.Target(p), 1, 1)
}

// walk is the way through a value whose type contains itself. Where it meets a cycle,
// or an untagged pointer for the second time, a save would fail. The outermost reference
// then counts only as not nil, whatever was met first.
type walk struct {
	depth   int
	met     layout.Addresses
	tangled bool
}

// enter reports whether to follow a reference. leave comes next in either case.
func (w *walk) enter(t *layout.Type, p unsafe.Pointer) bool {
	if w.depth++; w.depth == 1 {
		w.met.Clear()
		w.tangled = false
	}
	w.tangled = w.tangled || w.depth > layout.MaxDepth || t.Kind == layout.Untagged && !w.met.Add(uintptr(layout.Target(p)))
	return !w.tangled
}

func (w *walk) leave(word uint64) uint64 {
	if w.depth--; w.tangled {
		return 1
	}
	return word
}
