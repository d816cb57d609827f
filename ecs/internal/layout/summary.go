package layout

import (
	"reflect"
	"slices"
)

// summarise sets the flags that depend on t's parts, all of which are described by now.
func (t *Type) summarise() {
	inside := func(t *Type) bool { return t.Kind == Struct || t.Kind == Array && t.Len > 0 }
	copied := func(t *Type) bool { return t.Kind != Untagged && t.CopyFrom == nil }
	t.Pointers, t.Dense = holdsPointers(t.Reflect), t.dense()
	t.Deep = t.has(inside, func(p *Type) bool {
		return p.CopyFrom != nil || p.Kind == Slice || p.Kind == Map || p.Kind == Owned || p.Kind == Interface && p.rule != shared
	})
	t.Recursive = t.leadsToItself()
	t.Doubtful = t.has(func(p *Type) bool { return copied(p) && !p.immutable }, func(p *Type) bool {
		return p.CopyFrom == nil && (p.Kind == Untagged || p.Kind != Struct && p.Kind != Array && p.leadsToItself())
	})
	t.Borrows = t.has(copied, func(p *Type) bool {
		return p.CopyFrom == nil && (p.Kind == Untagged || p.Kind == Ref && !p.Named || p.Kind == Interface && p.rule != owned)
	})
	t.HasShared = t.has(everywhere, func(p *Type) bool { return slices.ContainsFunc(p.Fields, func(f Field) bool { return f.Shared }) })
	t.Data = t.data(map[*Type]bool{})
}

func everywhere(*Type) bool { return true }

func (t *Type) leadsToItself() bool {
	return t.Kind == Interface && t.rule != shared || t.anyPart(func(part *Type) bool {
		return part.has(everywhere, func(p *Type) bool { return p == t })
	})
}

// has reports whether wanted is true of t or of a part of it, looking only into
// the types of which open is true.
func (t *Type) has(open, wanted func(*Type) bool) bool {
	seen := map[*Type]bool{}
	var visit func(*Type) bool
	visit = func(p *Type) bool {
		if seen[p] {
			return false
		}
		seen[p] = true
		return wanted(p) || open(p) && p.anyPart(visit)
	}
	return visit(t)
}

func (t *Type) anyPart(is func(*Type) bool) bool {
	return t.Key != nil && is(t.Key) || t.Elem != nil && is(t.Elem) || slices.ContainsFunc(t.Fields, func(f Field) bool { return is(f.Layout) })
}

func (t *Type) data(seen map[*Type]bool) bool {
	if seen[t] || t.Named || t.marshalsItself() {
		return true
	}
	seen[t] = true
	switch kind := t.Reflect.Kind(); {
	case t.Kind == Ref || t.Kind == Interface || kind == reflect.UnsafePointer || kind == reflect.Uintptr:
		return false
	case t.Kind == Struct:
		return !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.State && !f.Layout.data(seen) })
	}
	return !t.anyPart(func(part *Type) bool { return !part.data(seen) })
}

func (t *Type) marshalsItself() bool {
	methods := reflect.PointerTo(t.Reflect)
	_, asCBOR := methods.MethodByName("MarshalCBOR")
	_, asBinary := methods.MethodByName("MarshalBinary")
	_, asText := methods.MethodByName("MarshalText")
	return asCBOR || asBinary || asText
}

func (t *Type) dense() bool {
	switch t.Kind {
	case Array:
		return t.Size == 0 || t.Elem.dense()
	case Struct:
		var size uintptr
		for _, f := range t.Fields {
			if f.Layout.dense() {
				size += f.Layout.Size
			}
		}
		return size == t.Size
	}
	return t.Kind == Number
}

// holdsPointers goes by the Go type, since blank fields count here.
func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsPointers(f.Type) })
	}
	return t.Kind() > reflect.Array // the kinds before it are numbers
}
