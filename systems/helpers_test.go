package systems_test

import (
	"math"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	position = components.Position
	velocity = components.Velocity
	rotation = components.Rotation
	lifetime = components.Lifetime
	collider = components.Collider
	frozen   struct{}
)

var (
	tick     = ecs.Tick{Dt: 1.0 / 60}
	nan, inf = float32(math.NaN()), float32(math.Inf(1))
)

func newPool(t testing.TB, w *ecs.World, name string, c pools.Config, prefab ...ecs.ComponentValue) *ecs.Pool {
	t.Helper()
	p, err := ecs.NewPool(w, name, prefab, c)
	ok(t, err)
	return p
}

func get[T any](w *ecs.World, e ecs.Entity) T { return *ecs.NewAccessor[T](w).Get(e) }

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func near(t testing.TB, what string, got, want position) {
	t.Helper()
	if !(math.Hypot(float64(got.X-want.X), float64(got.Y-want.Y)) < 1e-3) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
