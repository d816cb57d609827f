package prefabs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/respawn-ecs/respawn/ecs"
)

// names finds what a name stands for. Letter case counts only between names that
// differ in nothing else.
type names struct {
	what   string // such as "field", for errors
	kind   error  // what an unknown name wraps, or nil
	list   []string
	folded map[string][]int
}

func newNames(what string, list ...string) *names {
	n := &names{what: what, folded: map[string][]int{}}
	for _, name := range list {
		n.add(name)
	}
	return n
}

func (n *names) add(name string) {
	n.folded[strings.ToLower(name)] = append(n.folded[strings.ToLower(name)], len(n.list))
	n.list = append(n.list, name)
}

func (n *names) has(written string) bool { return n.folded[strings.ToLower(written)] != nil }

// find returns an index in the list.
func (n *names) find(written string) (int, error) {
	like := n.folded[strings.ToLower(written)]
	for _, i := range like {
		if len(like) == 1 || n.list[i] == written {
			return i, nil
		}
	}
	if len(like) > 1 {
		return 0, fmt.Errorf("the %s could be %q or %q; write it in the same letter case", n.what, n.list[like[0]], n.list[like[1]])
	}
	return 0, unknownName{fmt.Sprintf("unknown %s %.60q%s", n.what, written, nearest(written, n.list)), n.kind}
}

// unknownName is an error of some kind, in its own words.
type unknownName struct {
	text string
	kind error
}

func (e unknownName) Error() string { return e.text }
func (e unknownName) Unwrap() error { return e.kind }

// nearest returns the end of the message for an unknown name.
func nearest(written string, known []string) string {
	if len(known) == 0 {
		return "; there are none"
	}
	written = strings.ToLower(written[:min(len(written), maxKeyLength)])
	distances := make([]int, len(known))
	for i, name := range known {
		distances[i] = levenshtein.ComputeDistance(written, strings.ToLower(name))
	}
	return fmt.Sprintf("; the nearest is %q", known[slices.Index(distances, slices.Min(distances))])
}

// typeNames finds a world's types, and remembers the answers.
type typeNames struct {
	world *ecs.World
	found map[string]reflect.Type
}

func (t typeNames) find(name string) (reflect.Type, error) {
	if typ := t.found[name]; typ != nil {
		return typ, nil
	}
	typ, err := t.world.TypeNamed(name)
	if errors.Is(err, ecs.ErrUnknownType) {
		var known []string
		for saved, typ := range t.world.Types() {
			if typ != reflect.TypeFor[prefabFileHistory]() {
				known = append(known, typ.Name(), typ.String(), saved)
			}
		}
		if i := slices.IndexFunc(known, func(s string) bool { return strings.HasPrefix(s, name+".") }); i >= 0 {
			return nil, unknownName{fmt.Sprintf("%q is a package; put a name that has a dot in quotes, such as %q", name, known[i]), err}
		}
		known = slices.DeleteFunc(known, func(s string) bool { return s == "" })
		return nil, unknownName{fmt.Sprintf("unknown component %.60q%s (types are made known by ecs.Register and components.Register)", name, nearest(name, known)), err}
	}
	t.found[name] = typ
	return typ, err
}

// once holds the key that each thing was first given under.
type once[T comparable] map[T]string

func (o once[T]) note(thing T, written string) error {
	if first, given := o[thing]; given {
		return givenTwice(first, written)
	}
	o[thing] = written
	return nil
}

func givenTwice(first, second string) error {
	return fmt.Errorf("it is given twice, under %q and under %q", first, second)
}
