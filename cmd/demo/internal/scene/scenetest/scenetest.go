// Package scenetest helps the games' tests.
package scenetest

import (
	"testing"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
)

// Play runs some ticks of a game.
func Play(g scene.Game, ticks int) scene.Scene {
	s := *scene.Of(g)
	for range ticks {
		s.Schedule.Tick()
	}
	return s
}

// Equal ends the test unless got is want.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
