package savefile

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// field is one saved field of a struct, or of a struct that is embedded in it.
type field struct {
	shape    *shape // nil for a shared field of a tuple, which only keeps its place
	index    []int  // for reflect.Value.FieldByIndex
	offset   uintptr
	path     string // such as ".Inner.Depth", for errors
	name     string // from its tag, or else its Go name
	key      string // the name as a CBOR item
	keyAsInt bool
	optional bool // it is tagged omitempty or omitzero
}

func (s shapes) fillStruct(made *shape, path string) error {
	if err := s.addFields(made, made.layout, path, field{}); err != nil {
		return err
	}
	if blank, ok := made.layout.Reflect.FieldByName("_"); ok {
		if _, options := splitTag(blank.Tag.Get("cbor")); slices.Contains(options, "toarray") {
			made.form = formTuple
			return nil
		}
	}
	made.fields = slices.DeleteFunc(made.fields, func(f field) bool { return f.shape == nil })
	made.form, made.byKey = formStruct, map[string]int{}
	// Names such as "1" and "01" ask for the same number. The least deeply
	// embedded field gets it, and the others keep their names as text.
	slices.SortStableFunc(made.fields, func(a, b field) int { return len(a.index) - len(b.index) })
	taken := map[int64]bool{}
	for i := range made.fields {
		f := &made.fields[i]
		f.key = string(appendString(nil, majorText, f.name))
		if n, err := strconv.ParseInt(f.name, 10, 64); f.keyAsInt && err == nil && !taken[n] {
			f.key, taken[n] = string(appendInt(nil, n)), true
		}
	}
	slices.SortFunc(made.fields, func(a, b field) int { return strings.Compare(a.key, b.key) })
	for i, f := range made.fields {
		made.byKey[f.key] = i
	}
	return nil
}

// addFields adds the fields of t. That is either the struct at root, or the
// struct that is embedded in it as the field outer.
func (s shapes) addFields(made *shape, t *layout.Type, root string, outer field) (err error) {
	for f := range t.Reflect.Fields() {
		for _, option := range layout.Options(f.Tag) {
			if name, found := strings.CutPrefix(option, "removed="); found {
				made.remove(name)
			}
		}
	}
	for _, f := range t.Fields {
		tag := f.Tag.Get("cbor")
		if !f.State {
			name, _ := splitTag(cmp.Or(tag, f.Tag.Get("json")))
			made.remove(name)
			made.remove(f.Name)
			if tag != "-" && f.IsExported() { // it may have been saved before it was tagged as shared
				made.fields = append(made.fields, field{})
			}
			continue
		}
		if tag == "" {
			tag = f.Tag.Get("json")
		}
		name, options := splitTag(tag)
		next := field{
			index: slices.Concat(outer.index, f.Index), offset: outer.offset + f.Offset, path: outer.path + "." + f.Name, name: name,
			keyAsInt: slices.Contains(options, "keyasint"),
			optional: slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero"),
		}
		if name == "" {
			next.name = f.Name
		}
		switch path := root + next.path; {
		case tag == "-":
			err = unsavable(path, "its json tag would drop it; give it a cbor tag")
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			err = s.addFields(made, f.Layout, root, next)
		case f.Anonymous && f.Type.Kind() == reflect.Pointer:
			err = unsavable(path, "it is an embedded pointer; give the field a name")
		case !f.IsExported():
			err = unsavable(path, fmt.Sprintf("it is unexported; export it, give %v MarshalBinary and UnmarshalBinary, or store a type that has them, such as rand.PCG for a rand.Rand", t.Reflect))
		case slices.ContainsFunc(made.fields, func(other field) bool { return other.name == next.name }):
			err = unsavable(path, fmt.Sprintf("another field is also saved as %q; rename one", next.name))
		default:
			next.shape, err = s.of(f.Layout, path)
			made.fields = append(made.fields, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// remove notes that a saved field of this name is meant to be left unread.
func (s *shape) remove(name string) {
	if s.removed == nil {
		s.removed = map[string]bool{}
	}
	s.removed[string(appendString(nil, majorText, name))] = true
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		s.removed[string(appendInt(nil, n))] = true
	}
}

func splitTag(tag string) (name string, options []string) {
	parts := strings.Split(tag, ",")
	return parts[0], parts[1:]
}

// isZero reports whether v is exactly what a field that is left out loads as.
// It differs from reflect's IsZero in telling -0.0 from 0.
func isZero(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return math.Float64bits(v.Float()) == 0
	case reflect.Array:
		for i := range v.Len() {
			if !isZero(v.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Struct:
		for i := range v.NumField() {
			if !isZero(v.Field(i)) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}

// claimsZero reports whether v has an IsZero method that returns true.
func claimsZero(v reflect.Value) bool {
	if v.Kind() != reflect.Pointer {
		v = v.Addr()
	}
	z, ok := v.Interface().(interface{ IsZero() bool })
	return ok && z.IsZero()
}
