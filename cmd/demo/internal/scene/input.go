package scene

import (
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/input"
)

// The actions that the runner knows. A game's others are Own, Own << 1 and so on.
const (
	// These tilt stick 0, by keys, a pad, or a finger that drags from wherever it lands.
	Left components.Actions = 1 << iota
	Right
	Up
	Down
	// Point is the mouse's button, or the newest finger. Finger is any finger.
	Point
	Finger
	// Act is the game's main action, which also ends an [Ending].
	Act
	// Pause gets a button, and does not take the game from the autopilot.
	Pause
	Own
)

// Controls is what a game declares of its input.
type Controls struct {
	// Players is 1 if it is zero. Fingers and the mouse are player 0's.
	Players int
	// Actions are added to those from Left to Finger, or take their place. One player steers
	// by the arrows or WASD. Of two, player 0 has the arrows and player 1 has WASD.
	Actions []input.Action
	// Buttons, at most [MaxButtons], stand beside the picture for fingers and the mouse.
	Buttons []Button
	// Autopilot plays until a control is used. Only its Held, Pressed and Axes
	// count, and what it begins to hold is pressed without its saying so.
	Autopilot func(player int) components.Input
}

// MaxButtons is how many the runner has room for.
const MaxButtons = 2

// Button holds player 0's actions for as long as it is held.
type Button struct {
	Label   string
	Actions components.Actions
}

// ActAs returns Act with the usual bindings for one player.
func ActAs(name string) input.Action {
	return input.Action{Bit: Act, Name: name, All: "Space MouseRight PadSouth"}
}

// Declare gives the game its controls, with their default bindings.
func (b *Base) Declare(c Controls) {
	if len(c.Buttons) > MaxButtons {
		panic("scene: " + b.Name + " has more buttons than MaxButtons")
	}
	steer := func(bit components.Actions, name, letter string) input.Action {
		keys := []string{"Arrow" + name + " " + letter}
		if c.Players > 1 {
			keys = []string{"Arrow" + name, letter}
		}
		return input.Action{Bit: bit, Name: strings.ToLower(name), All: "Pad" + name + " LeftStick" + name, Each: keys}
	}
	usual := []input.Action{
		steer(Left, "Left", "A"), steer(Right, "Right", "D"), steer(Up, "Up", "W"), steer(Down, "Down", "S"),
		{Bit: Point, Name: "point", Each: []string{"MouseLeft Touch"}}, {Bit: Finger, Name: "finger"},
	}
	c.Players = max(c.Players, 1)
	c.Actions = append(slices.DeleteFunc(usual, func(a input.Action) bool { return c.Has(a.Bit) }), c.Actions...)
	b.Controls, b.Devices = c, Must(input.New(input.Config{
		Players: c.Players, Actions: c.Actions, Pointer: true,
		Sticks: [2]input.Stick{{Left: Left, Right: Right, Up: Up, Down: Down}},
	}))
	b.Take = b.Devices.Take
}

// Has reports whether an action is declared.
func (c *Controls) Has(action components.Actions) bool {
	return slices.ContainsFunc(c.Actions, func(a input.Action) bool { return a.Bit == action })
}

// takeInput is every game's first system. A session does this for itself.
func (b *Base) takeInput(ecs.Tick) {
	if b.Net != nil {
		return
	}
	last := *b.Inputs
	if b.Seats != nil {
		clear(b.Seats.Present[:])
		b.Seats.Present[0] = true
	}
	for player := range b.Controls.Players {
		b.Inputs[player] = b.Take(player)
		b.notice(b.Inputs[player])
	}
	if b.Manual {
		return
	}
	for player, own := range b.Inputs[:b.Controls.Players] {
		b.Inputs[player] = b.piloted(player, last[player], own)
	}
}

// notice takes the game from the autopilot if a control is used.
func (b *Base) notice(own components.Input) { b.Manual = b.Manual || own.Held.Has(^Pause) }

// piloted returns the autopilot's input, with the player's own Pause.
func (b *Base) piloted(player int, last, own components.Input) components.Input {
	var wish components.Input
	if b.Controls.Autopilot != nil {
		wish = b.Controls.Autopilot(player)
	}
	wish.Pressed |= own.Pressed & Pause
	in := last.Then(wish.Held | wish.Pressed | own.Held&Pause)
	in.Pressed, in.Released, in.Axes = in.Pressed|wish.Pressed, in.Released|wish.Pressed&last.Held, wish.Axes
	return in
}

// Guide is what the runner needs to offer a game to the player.
type Guide struct {
	// These say how to play.
	Keys, Mouse, Touch string
	// Steers says that a finger's drag should be shown as a stick.
	Steers bool
	// Margin is how much of each side a narrow screen may leave out, in pixels.
	Margin float32
}
