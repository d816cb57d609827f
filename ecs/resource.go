package ecs

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/digest"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/saves"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Resource returns the world's one T, which is zero at first and never moves.
// Snapshots and saves include it.
func Resource[T any](w *World) *T {
	r := must(w.resources.of(typeOf[T](w)))
	if r.Foreign { // tested first, since ParallelChunks may be reading it
		r.Foreign = false
	}
	return (*T)(r.At) // allocated as a T
}

// resource is a knownType in its role as a resource.
type resource struct {
	saves.Resource
	packer     *digest.Packer
	zeroHash   uint64 // of the zero value
	madeDuring uint64 // 1 + the tick whose system first asked for it, or 0
}

// resources is those of one world. Arche code finds them in the lent world.
type resources struct {
	world  *World
	list   []*resource // in the order of first use
	sorted []*resource // by name; replaced, never written
	lender archestore.Lender
	// setUp is set by the first save or load, before which the game must have been set up.
	setUp bool
}

func (rs *resources) of(k *knownType) (*resource, error) {
	if k.resource != nil {
		return k.resource, nil
	}
	rs.world.mustBeWritable()
	zero := k.Alloc(1)
	r := &resource{Resource: saves.Resource{Type: k.Type}, packer: k.packer, zeroHash: k.packer.Hash(zero, 1, 0)}
	switch types := rs.lender.ResourceTypes(); {
	case slices.Contains(types, k.Reflect):
		r.At = rs.lender.Resource(k.Reflect)
	case len(types) == MaxResourceTypes:
		return nil, fault.Limit("%v is past the limit of %d resource types in a world; merge some into one struct", k.Reflect, MaxResourceTypes)
	}
	if r.MadeInPlay = rs.setUp; rs.world.ticking > 0 {
		r.madeDuring = 1 + rs.world.tick
	}
	if r.At == nil {
		r.At = zero
		rs.offer(r)
	}
	k.resource, rs.list = r, append(rs.list, r)
	i, _ := slices.BinarySearchFunc(rs.sorted, k.Name, func(r *resource, name string) int { return strings.Compare(r.Name, name) })
	rs.sorted = slices.Insert(slices.Clone(rs.sorted), i, r)
	return r, nil
}

// forSaves lists the resources. One that a system asked for was made in play, unless
// that is the system of this tick, which may be setting the game up to load it.
func (rs *resources) forSaves() (list []*saves.Resource) {
	for _, r := range rs.list {
		r.MadeInPlay = r.MadeInPlay || r.madeDuring != 0 && r.madeDuring != 1+rs.world.tick
		list = append(list, &r.Resource)
	}
	rs.setUp = true
	return list
}

// offer puts r where Arche code finds it.
func (rs *resources) offer(r *resource) {
	if r.Removed = r.Removed && r.IsZero(r.At); r.Removed {
		rs.lender.SetResource(r.Reflect, nil)
	} else {
		rs.lender.SetResource(r.Reflect, r.Value(r.At).Addr().Interface())
	}
}

// takeBack follows a loan, and takes in what Arche code added, replaced and removed.
func (rs *resources) takeBack() {
	for _, typ := range rs.lender.ResourceTypes() {
		held := rs.lender.Resource(typ)
		switch k := rs.world.types.byType[typ]; {
		case k != nil && k.resource != nil:
			k.resource.follow(held)
		case held != nil:
			if k, err := rs.world.types.of(typ); err == nil {
				must(rs.of(k)).Foreign = true // Arche has counted it already
			}
		}
	}
}

// follow makes r equal to what Arche holds for it.
func (r *resource) follow(held unsafe.Pointer) {
	switch {
	case r.Foreign && held != nil: // nothing here holds its address, so Arche code's own will do
		r.At = held
	case r.Foreign && !r.Removed:
		r.At = r.Alloc(1)
	case held == nil && !r.Removed:
		r.Zero(r.At, 1)
	case held != nil && held != r.At:
		r.Assign(r.At, held, 1)
	}
	r.Removed = held == nil
}

func (rs *resources) checkClonable() error {
	for _, r := range rs.list {
		if !r.Local {
			if err := r.CheckClonable(r.At, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (rs *resources) snapshot(states []saves.ResourceState) []saves.ResourceState {
	states = value.Lengthen(states, len(rs.list))
	for i, r := range rs.list {
		n := 1
		if r.Local {
			n = 0
		}
		states[i].Value.Store(r.Type, r.At, n)
		states[i].Removed = r.Removed
	}
	return states
}

func (rs *resources) restore(states []saves.ResourceState) {
	for i, r := range rs.list {
		switch {
		case r.Local:
		case i >= len(states): // it was made since
			r.Zero(r.At, 1)
			r.Removed = r.Foreign
		case states[i].Value.Len > 0:
			r.Clone(r.At, states[i].Value.Base, 1)
			r.Removed = states[i].Removed
		}
	}
}
