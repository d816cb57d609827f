package ecs_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

// manyTypes holds the ways to use each of some types.
type manyTypes []struct {
	set      func(*ecs.World, ecs.Entity) bool
	resource func(*ecs.World)
}

type (
	left[T any]  struct{ V int8 }
	right[T any] struct{ V int8 }
)

func add1[T any](m *manyTypes) {
	*m = append(*m, manyTypes{{
		func(w *ecs.World, e ecs.Entity) bool {
			a := ecs.NewAccessor[T](w)
			return a.Set(e, *new(T)) && a.Has(e)
		},
		func(w *ecs.World) { ecs.Resource[T](w) },
	}}...)
}
func add2[T any](m *manyTypes)   { add1[left[T]](m); add1[right[T]](m) }
func add4[T any](m *manyTypes)   { add2[left[T]](m); add2[right[T]](m) }
func add8[T any](m *manyTypes)   { add4[left[T]](m); add4[right[T]](m) }
func add16[T any](m *manyTypes)  { add8[left[T]](m); add8[right[T]](m) }
func add32[T any](m *manyTypes)  { add16[left[T]](m); add16[right[T]](m) }
func add64[T any](m *manyTypes)  { add32[left[T]](m); add32[right[T]](m) }
func add128[T any](m *manyTypes) { add64[left[T]](m); add64[right[T]](m) }

func types256() (m manyTypes) {
	add128[int8](&m)
	add128[uint8](&m)
	return m
}

func TestComponentTypesWorkUpToTheLimitAndNoFurther(t *testing.T) {
	w, types := ecs.NewWorld(), types256()
	all := w.Spawn()
	for _, typ := range types[:ecs.MaxComponentTypes] {
		equal(t, "Set", typ.set(w, all) && typ.set(w, w.Spawn()), true)
	}
	panics(t, func() { ecs.NewAccessor[Health](w) }, "Health", "limit of 239")
	_, err := ecs.NewPool(w, "ship", moving, pools.Config{})
	fails(t, err, "limit of 239")
	w.Shrink()
	ok(t, w.CheckInvariants())
}

func TestResourceTypesWorkUpToTheLimitAndNoFurther(t *testing.T) {
	w := ecs.NewWorld()
	for _, typ := range types256() {
		typ.resource(w)
	}
	w.Shrink()
	panics(t, func() { ecs.Resource[Health](w) }, "Health", "limit of 256")
}

func TestArchetypesWorkUpToTheLimitAndNoFurther(t *testing.T) {
	skipIfQuick(t)
	w := ecs.NewWorld()
	tags := tagSetters(w)
	for set := range ecs.MaxArchetypes {
		addTags(tags, w.Spawn(), set)
	}
	e := w.Spawn()
	panics(t, func() { tags[15](e) }, "limit of 32768")
	equal(t, "Despawn afterwards", w.Despawn(e), true)
	ok(t, w.CheckInvariants())
}

func TestPoolsWorkUpToTheLimitAndNoFurther(t *testing.T) {
	skipIfQuick(t)
	w := ecs.NewWorld()
	var last *ecs.Pool
	for i := range ecs.MaxPools {
		last = newPool(t, w, strconv.Itoa(i), moving, pools.Config{})
	}
	_, err := ecs.NewPool(w, "one more", moving, pools.Config{})
	fails(t, err, "limit of 65535")
	e, _ := last.Spawn()
	ok(t, load(w, saved(t, w)))
	equal(t, "PoolOf", w.PoolOf(e), last)
}

func TestAHugeRequestIsRefusedBeforeAnyMemoryIsTaken(t *testing.T) {
	type page [1 << 16]byte
	w, p, _ := fleet(t, 1, pools.Config{})
	before := heap()
	_, err := ecs.NewPool(w, "huge", moving, pools.Config{Warm: min(1<<40, math.MaxInt)})
	fails(t, err, "Warm", "limit of 33554432")
	_, err = ecs.NewPool(w, "one too many", moving, pools.Config{Warm: pools.MaxSize})
	fails(t, err, "limit of 33554432 in a world")
	_, err = ecs.NewPool(w, "wide", ecs.Prefab{ecs.Value(page{})}, pools.Config{Warm: 1<<16 + 1})
	fails(t, err, "a column holds at most")
	fails(t, p.Configure(pools.Config{Warm: pools.MaxSize + 1}), "limit")
	equal(t, "WarmUp", p.WarmUp(math.MaxInt), 0)
	panics(t, func() { ecs.EventsOf[int](w).Reserve(math.MaxInt) }, "limit")
	panics(t, func() { ecs.WithWorkers(1 << 20) }, "1024")
	equal(t, "under a megabyte was taken", heap()-before < 1<<20, true)
	ok(t, w.CheckInvariants())
}
