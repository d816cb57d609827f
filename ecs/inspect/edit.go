package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/ecs/internal/codec"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
)

// change names a field of an entity's component or, with no entity, of a resource.
type change struct {
	Entity, Type string
	Path         []scalar
	Value        *scalar
}

// scalar is a JSON string, or a number, true or false as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '{', '[', 'n':
		return errors.New("a value, or a step of a path, must be a string, a number, true or false")
	}
	*s = scalar(data)
	return nil
}

func (in *Inspector) edit(r *http.Request) (any, error) {
	c, err := readBody[change](r)
	switch {
	case err != nil:
		return nil, err
	case c.Value == nil:
		return nil, bad("an edit needs a value")
	case len(c.Path) > maxDepth:
		return nil, bad("a path has at most %d steps", maxDepth)
	}
	return ask(in, r, func() (map[string]string, error) { return in.apply(c) })
}

func (in *Inspector) apply(c change) (map[string]string, error) {
	v, err := in.subject(c)
	if err != nil {
		return nil, err
	}
	place := nameOf(v.Type()).Name
	for _, step := range c.Path {
		place += "." + clip(string(step))
	}
	e := &editor{in: in, text: string(*c.Value)}
	e.write = e.writeText
	putBack := func() {
		if v, err := in.subject(c); err == nil {
			e.write = e.writeOld
			_ = e.set(v, c.Path, 0) // the field may have gone
		}
	}
	if err := in.undoable("the edit of "+place, func() error { return e.set(v, c.Path, 0) }, putBack); err != nil {
		return nil, bad("%s: %v", place, err)
	}
	return map[string]string{"text": clip(e.text)}, nil
}

// subject returns the component or resource that a change is to.
func (in *Inspector) subject(c change) (reflect.Value, error) {
	if c.Entity == "" {
		return in.pick(in.world.Resources(), c.Type, "a resource")
	}
	e, err := in.liveEntity(c.Entity)
	if err != nil {
		return reflect.Value{}, err
	}
	return in.pick(in.world.Components(e), c.Type, "a component of "+e.String())
}

// editor carries the text of an edit down to its leaf, and back as that shows it.
type editor struct {
	in     *Inspector
	write  func(reflect.Value, leaf) error
	text   string
	within codec.Range   // of the last field on the path
	old    reflect.Value // a copy of the leaf as it was
}

// set reaches what a describer does, by the same names. hops is how many pointers and
// interfaces it has come through since the last step.
func (e *editor) set(v reflect.Value, path []scalar, hops int) error {
	if l, is := e.in.leafOf(v); is && len(path) > 0 {
		return fmt.Errorf("a %v has no part %q", v.Type(), clip(string(path[0])))
	} else if is {
		return e.write(v, l)
	}
	if text := closed(v); text != "" {
		return fmt.Errorf("this %v cannot be edited: %s", v.Type(), text)
	}
	switch kind := v.Kind(); {
	case hops == maxDepth:
		return errors.New("its pointers go round in a cycle")
	case kind == reflect.Pointer:
		return e.set(v.Elem(), path, hops+1)
	case kind == reflect.Interface:
		return e.setCopy(v.Elem(), path, hops+1, v.Set)
	case len(path) == 0:
		return fmt.Errorf("a %v is edited one part at a time; add the part to the path", v.Type())
	case kind == reflect.Struct:
		f, err := fieldNamed(v.Type(), string(path[0]))
		if err != nil {
			return err
		}
		e.within = codec.RangeOf(layout.Options(f.Tag))
		return e.set(addressable(v.Field(f.Index[0])), path[1:], 0)
	case kind == reflect.Map:
		for _, entry := range e.in.entriesOf(v) {
			if entry.name == string(path[0]) && entry.unique {
				return e.setCopy(v.MapIndex(entry.key), path[1:], 0, func(edited reflect.Value) { v.SetMapIndex(entry.key, edited) })
			}
		}
		return fmt.Errorf("the map shows no single key %q", clip(string(path[0])))
	}
	i, err := strconv.Atoi(string(path[0]))
	if err != nil || i < 0 || i >= v.Len() {
		return fmt.Errorf("%q is no index in a list of %d", clip(string(path[0])), v.Len())
	}
	return e.set(v.Index(i), path[1:], 0)
}

// setCopy edits a value that has no address, and stores the result.
func (e *editor) setCopy(v reflect.Value, path []scalar, hops int, store func(reflect.Value)) error {
	v = addressable(v)
	err := e.set(v, path, hops)
	if err == nil {
		store(v)
	}
	return err
}

func (e *editor) writeText(v reflect.Value, l leaf) error {
	e.old = reflect.New(v.Type()).Elem()
	e.old.Set(v)
	// What is shown can always be typed back, even a dead entity or one NaN among many.
	if e.text == safely(l.show) {
		return nil
	}
	if err := l.set(e.text); err != nil {
		return err
	}
	if err := e.within.Check(v); err != nil {
		v.Set(e.old)
		return err
	}
	l, _ = e.in.leafOf(v)
	e.text = safely(l.show)
	return nil
}

func (e *editor) writeOld(v reflect.Value, _ leaf) error {
	if v.Type() == e.old.Type() { // an interface may hold something else by now
		v.Set(e.old)
	}
	return nil
}

// fieldNamed ignores letter case if no field has just that name.
func fieldNamed(t reflect.Type, name string) (f layout.Field, err error) {
	fields := layout.Of(t).Fields
	i := slices.IndexFunc(fields, func(f layout.Field) bool { return f.Name == name })
	if i < 0 {
		i = slices.IndexFunc(fields, func(f layout.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if i < 0 {
		return f, fmt.Errorf("a %v has no field %q", t, clip(name))
	}
	if why := readOnly(fields[i]); why != "" {
		return f, fmt.Errorf("the field %s %s", fields[i].Name, why)
	}
	return fields[i], nil
}
