package inspect

import (
	"cmp"
	"errors"
	"iter"
	"net/http"
	"reflect"
	"regexp"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// typeName is a component's, resource's or relation's type.
type typeName struct {
	// ID is what requests call it, and Name is for people.
	ID   string `json:"id"`
	Name string `json:"name"`
}

var importPaths = regexp.MustCompile(`[\w./~-]*/`)

func nameOf(t reflect.Type) typeName {
	if t.PkgPath() == "" {
		return typeName{t.String(), t.String()}
	}
	// The arguments of a generic type come with their import paths.
	return typeName{t.PkgPath() + "." + t.Name(), importPaths.ReplaceAllString(t.Name(), "")}
}

func typeNamed(w *ecs.World, name string) (reflect.Type, error) {
	typ, err := w.TypeNamed(name)
	if errors.Is(err, ecs.ErrUnknownType) {
		return nil, missing("the world has no type named %q", clip(name))
	} else if err != nil {
		return nil, bad("%v", err)
	}
	return typ, nil
}

// pick finds the value of a type among an entity's components, or the resources. Each
// of those is a pointer. what is their kind, for the message.
func (in *Inspector) pick(among iter.Seq[any], name, what string) (reflect.Value, error) {
	typ, err := typeNamed(in.world, name)
	if err != nil {
		return reflect.Value{}, err
	}
	for pointer := range among {
		if v := reflect.ValueOf(pointer).Elem(); v.Type() == typ {
			return v, nil
		}
	}
	return reflect.Value{}, missing("%v is not %s", typ, what)
}

func (in *Inspector) getResources(r *http.Request) (any, error) {
	return ask(in, r, func() ([]typeName, error) {
		names := []typeName{}
		for pointer := range in.world.Resources() {
			names = append(names, nameOf(reflect.TypeOf(pointer).Elem()))
		}
		slices.SortStableFunc(names, func(a, b typeName) int { return cmp.Compare(a.Name, b.Name) })
		return names, nil
	})
}

func (in *Inspector) getResource(r *http.Request) (any, error) {
	name := r.URL.Query().Get("type")
	return ask(in, r, func() (*node, error) {
		v, err := in.pick(in.world.Resources(), name, "a resource")
		if err != nil {
			return nil, err
		}
		d := describer{in: in}
		defer d.expand()
		return d.root(v, true), nil
	})
}
