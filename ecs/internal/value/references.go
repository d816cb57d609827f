package value

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// This file is about what a value refers to and does not own.

const (
	inCycle  = "leads round in a circle, or is nested more than 10,000 deep, so it cannot be copied; use an index in place of the reference that leads back"
	untagged = "holds a pointer that copies would share; tag the field `ecs:\"owned\"` to give each copy its own, or `ecs:\"shared\"` to share it and leave it out of checksums and saves"
)

// CheckClonable refuses n values that hold an untagged pointer or a cycle.
func (t *Type) CheckClonable(base unsafe.Pointer, n int) error {
	if f := t.copier.flawAmong(t.Layout, base, n, 0); f.why != "" {
		return fmt.Errorf("%v%s %s", t.Reflect, f.path, f.why)
	}
	return nil
}

type flaw struct{ path, why string }

func (c *Copier) flawAmong(t *layout.Type, base unsafe.Pointer, n, depth int) (f flaw) {
	for i := 0; t.Doubtful && i < n && f.why == ""; i++ {
		f = c.flawIn(t, t.At(base, i), depth)
	}
	return f
}

func (c *Copier) flawIn(t *layout.Type, p unsafe.Pointer, depth int) (f flaw) {
	switch {
	case !t.Doubtful:
	case t.Kind == layout.Struct:
		for i := 0; i < len(t.Fields) && f.why == ""; i++ {
			field := &t.Fields[i]
			if f = c.flawIn(field.Layout, field.In(p), depth); f.why != "" && depth < 4 { // that is enough to find it
				f.path = "." + field.Name + f.path
			}
		}
	case t.Kind == layout.Array:
		return c.flawAmong(t.Elem, p, t.Len, depth)
	case layout.Target(p) == nil:
	case t.Kind == layout.Untagged:
		f.why = untagged
	case depth == layout.MaxDepth:
		f.why = inCycle
	case t.Kind == layout.Interface:
		held, at := t.Held(p)
		return c.flawIn(held, at, depth+1)
	case t.Kind == layout.Map:
		c.eachEntry(t, p, func(e *entry) bool {
			if f = c.flawIn(t.Key, e.key.Addr().UnsafePointer(), depth+1); f.why == "" {
				f = c.flawIn(t.Elem, e.elem.Addr().UnsafePointer(), depth+1)
			}
			return f.why == ""
		})
	default:
		b := bufferAt(t, p)
		return c.flawAmong(t.Elem, b.Data, b.Len, depth+1)
	}
	return f
}

// letGo clears what an unused value borrows, and leaves it its buffers.
func letGo(t *layout.Type, p unsafe.Pointer) {
	var zero layout.SliceHeader // as large as any reference
	switch {
	case !t.Borrows:
	case t.Kind == layout.Struct:
		for i := range t.Fields {
			letGo(t.Fields[i].Layout, t.Fields[i].In(p))
		}
	case t.Kind == layout.Array:
		for i := range t.Len {
			letGo(t.Elem, t.Elem.At(p, i))
		}
	case t.Kind == layout.Slice: // its array is not written, in case the game still reads it
		(*layout.SliceHeader)(p).Len = 0
	case !t.Deep || t.Doubtful:
		assignReference(t, p, unsafe.Pointer(&zero))
	}
}

// TakeShared gives the value at dst the shared fields of the one at src, wherever
// both have the struct that holds them. It is for a value that has just been loaded.
func (t *Type) TakeShared(dst, src unsafe.Pointer) { t.copier.takeShared(t.Layout, dst, src) }

func (c *Copier) takeShared(t *layout.Type, dst, src unsafe.Pointer) {
	switch {
	case !t.HasShared:
	case t.Kind == layout.Struct:
		for _, f := range t.Fields {
			if f.Shared {
				c.clone(f.Layout, f.In(dst), f.In(src))
			} else {
				c.takeShared(f.Layout, f.In(dst), f.In(src))
			}
		}
	case t.Kind == layout.Array || t.Kind == layout.Slice:
		to, n := t.Elements(dst)
		from, has := t.Elements(src)
		for i := range min(n, has) {
			c.takeShared(t.Elem, t.Elem.At(to, i), t.Elem.At(from, i))
		}
	case layout.Target(dst) == nil || layout.Target(src) == nil:
	case t.Kind == layout.Map:
		c.eachEntry(t, src, func(e *entry) bool {
			if own := t.Value(dst).MapIndex(e.key); own.IsValid() {
				e.other.Set(own)
				c.takeShared(t.Elem, e.other.Addr().UnsafePointer(), e.elem.Addr().UnsafePointer())
				t.Value(dst).SetMapIndex(e.key, e.other)
			}
			return true
		})
	default:
		c.takeShared(t.Elem, layout.Target(dst), layout.Target(src))
	}
}

// CloneAs clones one value, or part of one, that a layout describes.
func (c *Copier) CloneAs(t *layout.Type, dst, src unsafe.Pointer) { c.cloneAll(t, dst, src, 1) }

// EachBuffer calls fn with the start of each buffer that the value at p holds itself, and
// not through another. What a CopyFrom copies is left out.
func EachBuffer(t *layout.Type, p unsafe.Pointer, fn func(start unsafe.Pointer)) {
	switch {
	case !t.Deep || t.CopyFrom != nil || t.Kind == layout.Interface:
	case t.Kind == layout.Struct:
		for i := range t.Fields {
			EachBuffer(t.Fields[i].Layout, t.Fields[i].In(p), fn)
		}
	case t.Kind == layout.Array:
		for i := range t.Len {
			EachBuffer(t.Elem, t.Elem.At(p, i), fn)
		}
	case layout.Target(p) == nil:
	case t.Kind == layout.Map || t.Elem.Size > 0 && (t.Kind != layout.Slice || (*layout.SliceHeader)(p).Cap > 0):
		fn(layout.Target(p))
	}
}
