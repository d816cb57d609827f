// Package scenetest helps the games' tests.
package scenetest

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/input"
)

// Play runs some ticks of a game.
func Play(g scene.Game, ticks int) scene.Scene {
	s := *scene.Of(g)
	for range ticks {
		s.Schedule.Tick()
	}
	return s
}

// Hold has player 0 hold just these actions from the next tick on, with the pointer at a place.
func Hold(g scene.Game, held components.Actions, at scene.Click) {
	d := input.Devices{Cursor: components.Vec{X: at.X, Y: at.Y}, Pushes: []input.Push{{Actions: held &^ scene.Point, Strength: 1}}}
	if held.Has(scene.Point) {
		d.Mouse[ebiten.MouseButtonLeft] = input.Down
	}
	g.Common().Manual = true
	g.Common().Devices.Feed(&d)
}

// Tap presses and releases actions before the next tick.
func Tap(g scene.Game, actions components.Actions) {
	Hold(g, actions, scene.Click{})
	Hold(g, 0, scene.Click{})
}

// Drag presses the pointer and releases it, before the next tick. It takes a game two ticks to see that.
func Drag(g scene.Game, from, to scene.Click) {
	Hold(g, scene.Point, from)
	Hold(g, 0, to)
}

// Equal ends the test unless got is want.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
