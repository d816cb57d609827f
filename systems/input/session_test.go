package input_test

import (
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/ecstest"
	"github.com/respawn-ecs/respawn/ecs/netplay"
	"github.com/respawn-ecs/respawn/systems/input"
)

func TestTheSystemStandsAsideForASession(t *testing.T) {
	const fire, step = components.Actions(1), time.Second / 60
	controls, err := input.New(input.Config{Players: 1, Actions: []input.Action{{Bit: fire, Name: "fire", All: "Space"}}})
	if err != nil {
		t.Fatal(err)
	}
	w := ecs.NewWorld()
	s, inputs := ecs.NewSchedule(w, step), ecs.Resource[components.Inputs](w)
	s.Add("input", controls.System(w))
	session, err := netplay.Start[components.Inputs](w, s, controls.Take, netplay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for name, tick := range map[string]func(){"a session": func() { _, err = session.Advance(step) }, "the schedule": s.Tick} {
		controls.Feed(&input.Devices{Pushes: []input.Push{{Actions: fire, Strength: 1}}})
		if n := ecstest.Allocs(tick); inputs[0].Pressed != fire || n != 0 || err != nil {
			t.Errorf("under %s: %+v, %d allocations, %v", name, inputs[0], n, err)
		}
		controls.Feed(&input.Devices{})
		tick()
	}
}
