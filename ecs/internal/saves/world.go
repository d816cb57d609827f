// Package saves turns a world into the contents of a save, and those into a state
// that the world can restore. It may not know of hooks, loops or the typed API: it
// sees the world as a [World], and package savefile has the bytes.
package saves

import (
	"fmt"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/links"
	"github.com/respawn-ecs/respawn/ecs/internal/queue"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools"
	"github.com/respawn-ecs/respawn/pools/core"
)

// World is a world in which no loop is open. Its lists are in the world's order.
type World struct {
	Tick      uint64
	Store     *table.Store
	Types     []*value.Type
	Pools     []*Pool // the first stands for no pool
	Linked    []links.State
	Queues    []*queue.Queue
	Resources []*Resource
	Schedules []Schedule
	Carried   Carried
	Roles
}

// Roles gives a type the role that it has in a save.
type Roles interface {
	AsComponent(*value.Type) (*table.Component, error)
	// AsResource returns the resource of a type, which comes last if it is new.
	AsResource(*value.Type) (*Resource, error)
	IsRelation(*value.Type) bool
}

// Pool is an entity pool.
type Pool struct {
	Name    string
	Index   uint16
	Address unsafe.Pointer // what a component that refers to it holds
	Home    *table.Table
	Prefab  []table.Column // one row of Home
	Absent  table.Marks    // the spares that it has no value of
	Created pools.Config
	Budget  core.Budget[pools.Config]
}

// prefabValue returns the prefab's value of c, or nil.
func (p *Pool) prefabValue(c *table.Component) unsafe.Pointer {
	if p.Home == nil || !p.Home.Shape.Columns.Has(c) {
		return nil
	}
	return p.Prefab[c.In[p.Home.Index].Column()].Row(c.Form(value.ForLoads))
}

// Resource is the one value of a type.
type Resource struct {
	*value.Type
	At unsafe.Pointer
	// Foreign is set while only Arche code has used it.
	Foreign bool
	// Removed is set if Arche code has removed it, which makes it zero. Arche code
	// does not find it again while it stays so.
	Removed bool
	// MadeInPlay is set if it was first asked for after the game was set up.
	MadeInPlay bool
}

// State is all that a world can be put back to. The lists are by index in the world,
// which never drops or reorders any. They are shorter than the world's if it has
// gained some since.
type State struct {
	Tick      uint64
	Slots     core.Slots[table.Place]
	Linked    []links.State
	Tables    []table.State
	Budgets   []core.Budget[pools.Config]
	Resources []ResourceState
	Queues    []queue.State
	Schedules []Schedule
	Carried   Carried
}

// ResourceState is a resource in a State.
type ResourceState struct {
	Value   value.Array // empty to leave it as it is
	Removed bool
}

// names finds a world's types and pools by the names in a save.
type names struct {
	types map[string][]*value.Type
	pools map[string]*Pool
}

func newNames(w *World) names {
	n := names{map[string][]*value.Type{}, map[string]*Pool{}}
	for _, t := range w.Types {
		n.types[t.Name] = append(n.types[t.Name], t)
	}
	for _, t := range w.Types {
		if old := value.FullName(t.Reflect); len(n.types[old]) == 0 || n.types[old][0].Name != old {
			n.types[old] = append(n.types[old], t)
		}
	}
	for _, p := range w.Pools[1:] {
		n.pools[p.Name] = p
	}
	return n
}

func (n names) findType(name string) (*value.Type, error) {
	switch found := n.types[name]; len(found) {
	case 0:
		return nil, fault.New(fault.ErrUnknownType, "unknown type %q; call ecs.Register for it before loading, with ecs.SaveAs if it has been renamed", name)
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("%d types share the name %q; give each its own with ecs.Register and ecs.SaveAs", len(found), name)
	}
}

func (n names) findPool(name string) (*Pool, error) {
	if p := n.pools[name]; p != nil {
		return p, nil
	}
	return nil, fault.New(fault.ErrUnknownPool, "unknown pool %q; make it with ecs.NewPool before loading", name)
}

func (n names) poolAddress(name string) (unsafe.Pointer, error) {
	p, err := n.findPool(name)
	if err != nil {
		return nil, err
	}
	return p.Address, nil
}
