package ecs

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/fault"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
)

// Resource returns the world's one T, which is zero at first and never moves.
// Snapshots and saves include it.
func Resource[T any](w *World) *T {
	r := must(w.resources.of(typeOf[T](w)))
	if r.foreign { // tested first, since ParallelChunks may be reading it
		r.foreign = false
	}
	return (*T)(r.value) // allocated as a T
}

// resource is a knownType in its role as a resource.
type resource struct {
	*knownType
	value    unsafe.Pointer
	zeroHash uint64 // of the zero value
	// foreign is set while only Arche code has used it. That code knows nothing of
	// snapshots and saves, so they leave it out where they would fail on it.
	foreign bool
	// removed is set if Arche code has removed it, which makes it zero. Arche code
	// does not find it again while it stays so.
	removed bool
}

// resources is those of one world. Arche code finds them in the lent world.
type resources struct {
	world  *World
	list   []*resource // in the order of first use
	sorted []*resource // by name; replaced, never written
	lender archestore.Lender
}

func (rs *resources) of(k *knownType) (*resource, error) {
	if k.resource != nil {
		return k.resource, nil
	}
	rs.world.mustBeWritable()
	zero := k.Alloc(1)
	r := &resource{knownType: k, zeroHash: k.packer.Hash(zero, 1, 0)}
	switch types := rs.lender.ResourceTypes(); {
	case slices.Contains(types, k.Reflect):
		r.value = rs.lender.Resource(k.Reflect)
	case len(types) == MaxResourceTypes:
		return nil, fault.Limit("%v is past the limit of %d resource types in a world; merge some into one struct", k.Reflect, MaxResourceTypes)
	}
	if r.value == nil {
		r.value = zero
		rs.offer(r)
	}
	k.resource, rs.list = r, append(rs.list, r)
	i, _ := slices.BinarySearchFunc(rs.sorted, fullName(k.Reflect), func(r *resource, name string) int { return strings.Compare(fullName(r.Reflect), name) })
	rs.sorted = slices.Insert(slices.Clone(rs.sorted), i, r)
	return r, nil
}

// offer puts r where Arche code finds it.
func (rs *resources) offer(r *resource) {
	if r.removed = r.removed && r.IsZero(r.value); r.removed {
		rs.lender.SetResource(r.Reflect, nil)
	} else {
		rs.lender.SetResource(r.Reflect, r.Value(r.value).Addr().Interface())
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
				must(rs.of(k)).foreign = true // Arche has counted it already
			}
		}
	}
}

// follow makes r equal to what Arche holds for it.
func (r *resource) follow(held unsafe.Pointer) {
	switch {
	case r.foreign && held != nil: // nothing here holds its address, so Arche code's own will do
		r.value = held
	case r.foreign && !r.removed:
		r.value = r.Alloc(1)
	case held == nil && !r.removed:
		r.Zero(r.value, 1)
	case held != nil && held != r.value:
		r.Assign(r.value, held, 1)
	}
	r.removed = held == nil
}

// resourceState is a resource in a snapshot.
type resourceState struct {
	value   value.Array // empty to leave it as it is
	removed bool
}

func (rs *resources) checkClonable() error {
	for _, r := range rs.list {
		if !r.foreign && !r.local {
			if err := r.CheckClonable(r.value, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (rs *resources) snapshot(states []resourceState) []resourceState {
	states = value.Lengthen(states, len(rs.list))
	for i, r := range rs.list {
		n := 1
		if r.local || r.foreign && !r.Clonable(r.value, 1) {
			n = 0
		}
		states[i].value.Store(r.Type, r.value, n)
		states[i].removed = r.removed
	}
	return states
}

func (rs *resources) restore(states []resourceState) {
	for i, r := range rs.list {
		switch {
		case r.local:
		case i >= len(states): // it was made since
			r.Zero(r.value, 1)
			r.removed = r.foreign
		case states[i].value.Len > 0:
			r.Clone(r.value, states[i].value.Base, 1)
			r.removed = states[i].removed
		}
	}
}
