package page

import (
	"os"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/input"
	"github.com/respawn-ecs/respawn/systems/render"
)

func TestKeysFromAFileSteerAHero(t *testing.T) {
	w := ecs.NewWorld()
	s, hero := ecs.NewSchedule(w, time.Second/60), w.Spawn(ecs.Value(components.Velocity{}))
	controls, err := addControls(w, s, render.NewGame(w, s, nil, 640, 480))
	ok(t, err)
	s.Add("steer", steer(w, 0, hero))
	ok(t, loadBindings(controls))
	ok(t, controls.Load("controls.toml"))
	ok(t, os.WriteFile("controls.toml", []byte(pageTOML), 0o666))
	ok(t, loadBindings(controls))

	var d input.Devices
	d.Keys[ebiten.KeyA], d.Keys[ebiten.KeyZ] = input.Struck, input.Struck
	controls.Feed(&d)
	s.Tick()
	equal(t, "velocity", *ecs.NewAccessor[components.Velocity](w).Get(hero), components.Velocity{X: -120, Y: -400})
}
