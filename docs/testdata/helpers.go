package page

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// newPool returns a pool of 64 entities that have a Position.
func newPool(t *testing.T, w *ecs.World) *ecs.Pool {
	t.Helper()
	p, err := ecs.NewPool(w, "bullet", ecs.Prefab{ecs.Value(components.Position{})}, pools.Config{Warm: 64})
	ok(t, err)
	return p
}
