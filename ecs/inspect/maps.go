package inspect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// entry is a key of a map. One that has a unique name can be part of an edit's path.
type entry struct {
	name   string
	key    reflect.Value
	unique bool
}

// entriesOf returns a map's keys in order, or none if there are too many.
func (in *Inspector) entriesOf(m reflect.Value) (entries []entry) {
	if m.Len() > maxMap {
		return nil
	}
	uses := map[string]int{}
	for _, key := range m.MapKeys() {
		if m.MapIndex(key).IsValid() { // no lookup finds a NaN
			name := in.keyName(addressable(key))
			entries = append(entries, entry{name: name, key: key})
			uses[name]++
		}
	}
	for i := range entries {
		entries[i].unique = uses[entries[i].name] == 1
	}
	// Shorter first puts numbers in order too.
	numbers := m.Type().Key().Kind() != reflect.String
	slices.SortFunc(entries, func(a, b entry) int {
		if numbers && len(a.name) != len(b.name) {
			return len(a.name) - len(b.name)
		}
		if a.name == b.name { // as for 1 and "1" in a map[any]T
			return cmp.Compare(fmt.Sprintf("%T", a.key.Interface()), fmt.Sprintf("%T", b.key.Interface()))
		}
		return cmp.Compare(a.name, b.name)
	})
	return entries
}

func (in *Inspector) keyName(key reflect.Value) string {
	if l, is := in.leafOf(key); is {
		return clip(safely(l.show))
	}
	if key.Kind() == reflect.Pointer { // fmt would follow it
		return fmt.Sprintf("%#x", key.Pointer())
	}
	if key.Kind() == reflect.Interface && !key.IsNil() {
		return in.keyName(addressable(key.Elem()))
	}
	return clip(fmt.Sprint(key))
}
