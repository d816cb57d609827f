package components_test

import (
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestACameraMapsBothWays(t *testing.T) {
	point := components.Position{X: 30, Y: 50}
	for camera, want := range map[components.Camera][2]float32{{}: {30, 50}, {X: 10, Y: 20, Zoom: 2}: {40, 60}} {
		if x, y := camera.ToScreen(point); [2]float32{x, y} != want || camera.ToWorld(x, y) != point {
			t.Errorf("%+v: got %v, %v, and back %v", camera, x, y, camera.ToWorld(x, y))
		}
	}
}

// Saves hold these numbers, so they can never change.
func TestAnImageIsTheCRCOfItsName(t *testing.T) {
	if got := components.ImageNamed("123456789"); got != 0xcbf43926 {
		t.Errorf("got %x", got)
	}
}
