package layout

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// rule is what the tags above a part say of its references.
type rule uint8

const (
	untagged rule = iota
	owned
	shared
)

var cache [shared + 1]sync.Map // of reflect.Type to *Type

// Of returns the description of a type, which is made once.
func Of(t reflect.Type) *Type { return cached(t, untagged) }

func cached(t reflect.Type, r rule) *Type {
	known, found := cache[r].Load(t)
	if !found {
		b := builder{named: map[namedType]*Type{}}
		made := b.of(t, r)
		for _, each := range b.all {
			each.summarise()
		}
		if made.Size == unsafe.Sizeof(made) && t.Kind() != reflect.Interface {
			zero := reflect.Zero(t).Interface()
			made.direct = (*[2]unsafe.Pointer)(unsafe.Pointer(&zero))[1] == nil
		}
		known, _ = cache[r].LoadOrStore(t, made)
	}
	return known.(*Type)
}

// builder describes a type and all of its parts. Only a type with a name can contain
// itself. Each use of any other gets a description of its own, which stands for that place.
type builder struct {
	named map[namedType]*Type
	all   []*Type
}

type namedType struct {
	reflect.Type
	rule
}

func (b *builder) of(t reflect.Type, r rule) *Type {
	if t == reflect.TypeFor[time.Time]() {
		r = shared // its zone never changes
	}
	if known := b.named[namedType{t, r}]; known != nil {
		return known
	}
	made := &Type{Reflect: t, Size: t.Size(), rule: r, immutable: t.PkgPath() == "unique"}
	if b.all = append(b.all, made); t.Name() != "" {
		b.named[namedType{t, r}] = made
	}
	if r != shared {
		made.CopyFrom = copyMethod(t)
	}
	switch kind := t.Kind(); kind {
	case reflect.String:
		made.Kind = String
	case reflect.Array:
		made.Kind, made.Len, made.Elem = Array, t.Len(), b.of(t.Elem(), r)
	case reflect.Struct:
		made.Kind, made.Fields = Struct, b.fields(made)
	case reflect.Interface:
		made.Kind = Interface
	case reflect.Func, reflect.Chan:
		made.Kind = Ref
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.UnsafePointer:
		b.reference(made)
	}
	return made
}

func (b *builder) reference(made *Type) {
	t, r := made.Reflect, made.rule
	made.nameOffset, made.Named = nameField(t)
	switch kind := t.Kind(); {
	case r == shared || made.Named:
		made.Kind = Ref
	case kind == reflect.Slice:
		made.Kind, made.Elem = Slice, b.of(t.Elem(), r)
	case kind == reflect.Map: // a copy of what a key points to would be another key
		made.Kind, made.Key, made.Elem = Map, b.of(t.Key(), untagged), b.of(t.Elem(), r)
	case kind == reflect.UnsafePointer:
		made.Kind = Untagged
	case r == owned:
		made.Kind, made.Elem = Owned, b.of(t.Elem(), r)
	default:
		made.Kind, made.Elem = Untagged, b.of(t.Elem(), r)
	}
}

func (b *builder) fields(of *Type) (fields []Field) {
	for f := range of.Reflect.Fields() {
		r, options := of.rule, Options(f.Tag)
		switch {
		case f.Name == "_":
			continue
		case r == shared:
		case of.immutable:
			r = untagged
		case slices.Contains(options, "owned"):
			r = owned
		case slices.Contains(options, "shared"):
			r = shared
		}
		isShared := r == shared && of.rule != shared
		fields = append(fields, Field{f, b.of(f.Type, r), isShared, !isShared && f.Tag.Get("cbor") != "-"})
	}
	return fields
}

// Options returns the parts of a field's ecs tag.
func Options(tag reflect.StructTag) []string {
	return strings.FieldsFunc(tag.Get("ecs"), func(r rune) bool { return r == ',' || r == ' ' })
}

func nameField(t reflect.Type) (offset uintptr, found bool) {
	if t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct {
		for f := range t.Elem().Fields() {
			if f.Type == reflect.TypeFor[ByName]() {
				name, _ := t.Elem().FieldByName("name")
				return name.Offset, true
			}
		}
	}
	return 0, false
}

// copyMethod returns t's CopyFrom, or nil. One with a value receiver could not copy.
func copyMethod(t reflect.Type) func(dst, src unsafe.Pointer) {
	pointer := reflect.PointerTo(t)
	method, found := pointer.MethodByName("CopyFrom")
	if _, byValue := t.MethodByName("CopyFrom"); !found || byValue || method.Type != reflect.FuncOf([]reflect.Type{pointer, pointer}, nil, false) {
		return nil
	}
	return Untyped[func(dst, src unsafe.Pointer)](method)
}

// Untyped returns a method as an F, which has unsafe.Pointer for each of its pointers,
// the receiver first. It is called in the same way, and this way does not allocate.
func Untyped[F any](method reflect.Method) F {
	held := reflect.New(method.Type)
	held.Elem().Set(method.Func)
	return *(*F)(held.UnsafePointer())
}
