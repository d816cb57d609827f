package components_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestWhatOnlyShowsTheGameIsNotInAChecksum(t *testing.T) {
	type second struct{ components.Camera }
	w := ecs.NewWorld()
	ecs.Resource[components.Camera](w).X = 5
	ecs.Resource[second](w).Zoom = 2
	ecs.EventsOf[components.Teleported](w).Send(components.Teleported{})
	if w.Checksum() != ecs.NewWorld().Checksum() {
		t.Error("a camera or a teleport counts")
	}
}

func TestACameraIsSavedAndRolledBack(t *testing.T) {
	w := ecs.NewWorld()
	camera := ecs.Resource[components.Camera](w)
	camera.X = 5
	var s ecs.Snapshot
	var file bytes.Buffer
	if err := errors.Join(w.Snapshot(&s), w.Save(&file)); err != nil {
		t.Fatal(err)
	}
	for _, back := range []func() error{func() error { return w.Restore(&s) }, func() error { return w.Load(&file) }} {
		camera.X = 9
		if err := back(); err != nil || camera.X != 5 {
			t.Errorf("X is %v, and the error %v", camera.X, err)
		}
	}
}
