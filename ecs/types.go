package ecs

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/layout"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// knownType is a Go type that a world has met, and the roles that it has there.
type knownType struct {
	*value.Type
	nameHash uint64
	packer   *digest.Packer

	component *component
	resource  *resource
	queue     *events
	relation  *relation
}

// component is a knownType in its role as a column.
type component struct {
	*table.Component
	known           *knownType
	scratch         unsafe.Pointer // one value, through which a caller's goes so as not to escape to the heap
	onAdd, onRemove hooks
	handedOut       bool        // a query or accessor can give pointers to its values
	originals       value.Array // a stack, of the values that the running calls of Clone will copy
}

// registry is the types of one world.
type registry struct {
	world   *World
	byType  map[reflect.Type]*knownType
	quick   [128]*knownType // most of byType, by quickIndex
	packers digest.Packers
	copier  value.Copier
	// allHandedOut is set once values of any type may have been written unseen.
	allHandedOut bool
	components   []*component // by table.Component.Index
	defaulted    []*component // those that have defaults
}

// quickIndex hashes the address of a type's description.
func quickIndex(typ reflect.Type) uint32 {
	return uint32((*[2]uintptr)(unsafe.Pointer(&typ))[1]) * 0x9e3779b1 >> 25
}

// find returns nil for a type that is not known. It writes nothing, so parallel code may call it.
func (r *registry) find(typ reflect.Type) *knownType {
	if k := r.quick[quickIndex(typ)]; k != nil && k.Reflect == typ {
		return k
	}
	return r.byType[typ]
}

func (r *registry) of(typ reflect.Type) (*knownType, error) {
	if k := r.find(typ); k != nil {
		return k, nil
	}
	r.world.mustBeWritable()
	t, err := value.New(typ, &r.copier)
	if err != nil {
		return nil, err
	}
	r.byType[typ] = &knownType{Type: t, packer: r.packers.For(t.Layout)}
	r.byType[typ].rename(t.Name)
	r.quick[quickIndex(typ)] = r.byType[typ]
	if t.Layout.Marked(layout.Local) {
		Local().apply(r.byType[typ])
	}
	return r.byType[typ], nil
}

func (k *knownType) rename(name string) { k.Name, k.nameHash = name, digest.String(name) }

func typeOf[T any](w *World) *knownType {
	k := must(w.types.of(reflect.TypeFor[T]()))
	value.Specialise[T](k.Type)
	w.building.ask(k)
	return k
}

func componentOf[T any](w *World) (*component, error) { return w.types.asComponent(typeOf[T](w)) }

// typeKey names a component type before there is a world.
type typeKey interface {
	reflected() reflect.Type
	component(*World) (*component, error)
}

type keyOf[T any] struct{}

func (keyOf[T]) reflected() reflect.Type                { return reflect.TypeFor[T]() }
func (keyOf[T]) component(w *World) (*component, error) { return componentOf[T](w) }

func (r *registry) asComponent(k *knownType) (*component, error) {
	if k.component != nil {
		return k.component, nil
	}
	r.world.mustBeWritable()
	switch err := archestore.CheckStorable(k.Reflect); {
	case len(r.components) == MaxComponentTypes:
		return nil, fault.Limit("%v is past the limit of %d component types in a world; merge some, or use a field in place of a tag", k.Reflect, MaxComponentTypes)
	case k.Reflect == reflect.TypeFor[ArcheOwner]():
		return nil, fmt.Errorf("%v is for Arche code only; a query already gives each row's Entity", k.Reflect)
	case k.Reflect == reflect.TypeFor[ComponentValue]():
		return nil, errors.New("ecs.Value was given the result of ecs.Value; wrap the component once")
	case err != nil:
		return nil, err
	}
	k.component = &component{Component: r.world.store.AddComponent(k.Type), known: k, scratch: k.Alloc(1)}
	k.component.originals.Reserve(k.Type, 1)
	r.components = append(r.components, k.component)
	if k.HasDefaults {
		r.defaulted = append(r.defaulted, k.component)
	}
	return k.component, nil
}

// inColumn returns the component that a column holds.
func (r *registry) inColumn(c *table.Column) *component { return r.components[c.Index] }

// distinct returns the set of a query's or spawner's type arguments, and panics if they repeat.
func distinct(what string, components []*component) (set table.Mask) {
	for _, c := range components {
		if set.Has(c.Component) {
			panic(fmt.Sprintf("ecs: a %s lists %v twice; name each component type once", what, c.Reflect))
		}
		set.Add(c.Component)
	}
	return set
}
