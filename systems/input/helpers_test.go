package input

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
)

type value = components.Input

const (
	left components.Actions = 1 << iota
	right
	jump
	fire
)

func config() Config {
	return Config{
		Players: 2,
		Actions: []Action{
			{Bit: left, Name: "left", All: "LeftStickLeft", Each: []string{"A", "ArrowLeft"}},
			{Bit: right, Name: "right", All: "LeftStickRight", Each: []string{"D", "ArrowRight"}},
			{Bit: jump, Name: "jump", All: "PadSouth", Each: []string{"Space W", "Enter"}},
			{Bit: fire, Name: "fire", Each: []string{"MouseLeft Touch"}},
		},
		Sticks: [2]Stick{{Left: left, Right: right}},
		Buttons: []Button{
			{Actions: left, Area: components.Rect{MinY: 100, MaxX: 50, MaxY: 150}, Label: "<"},
			{Actions: right, Area: components.Rect{MinX: 50, MinY: 100, MaxX: 100, MaxY: 150}, Label: ">"},
			{Player: 1, Actions: jump, Area: components.Rect{MinX: 200, MinY: 100, MaxX: 300, MaxY: 150}, Label: "JUMP"},
		},
	}
}

func newControls(t testing.TB) *Controls {
	t.Helper()
	c, err := New(config())
	ok(t, err)
	return c
}

func keys(state State, keys ...ebiten.Key) *Devices {
	d := &Devices{}
	for _, key := range keys {
		d.Keys[key] = state
	}
	return d
}

func pads(pads ...Pad) *Devices { return &Devices{Pads: pads} }

// south returns a pad whose bottom button is down.
func south(id ebiten.GamepadID) Pad {
	pad := Pad{ID: id}
	pad.Buttons[ebiten.StandardGamepadButtonRightBottom] = 1
	return pad
}

func feed(c *Controls, frames ...*Devices) {
	for _, d := range frames {
		c.Feed(d)
	}
}

// ticks checks a player's input in the next ticks.
func ticks(t *testing.T, c *Controls, player int, want ...value) {
	t.Helper()
	for i, want := range want {
		if got := c.Take(player); got != want {
			t.Fatalf("tick %d of player %d: got %+v, want %+v", i, player, got, want)
		}
	}
}

var (
	rest      = &Devices{}
	jumps     = value{Held: jump, Pressed: jump}
	jumpsAnew = value{Held: jump, Pressed: jump, Released: jump}
	holds     = value{Held: jump}
	letsGo    = value{Released: jump}
)

func ok(t testing.TB, err error) {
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
