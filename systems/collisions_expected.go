package systems

import (
	"reflect"
	"slices"

	"github.com/respawn-ecs/respawn/ecs"
)

// whenExpected is for memory that only the games with some component need. It calls
// reserve whenever an entity gains a T, and now and at each Reserve if an entity
// or a pool's prefab has one.
func whenExpected[T any](c *Collisions, reserve func()) {
	all := ecs.NewQuery0(c.world, ecs.With[T](), ecs.IncludeDisabled())
	isT := func(v ecs.ComponentValue) bool { return v.Type() == reflect.TypeFor[T]() }
	look := func() {
		expected := all.Count() > 0
		for pool := range c.world.Pools() {
			expected = expected || slices.ContainsFunc(pool.Prefab(), isT)
		}
		if expected {
			reserve()
		}
	}
	ecs.NewAccessor[T](c.world).OnAdd(func(ecs.Entity) { reserve() })
	c.room.expecting = append(c.room.expecting, look)
	look()
}
