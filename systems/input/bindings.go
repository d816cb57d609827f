package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/respawn-ecs/respawn/components"
)

// Bound returns the names of the controls of a player's action, with spaces between.
// Like Bind and Capture, it panics at a player or an action that was not declared.
func (c *Controls) Bound(player int, action components.Actions) string {
	return c.find(player, action).names
}

// Bind replaces the controls of a player's action with those named, such as
// "Space PadSouth". After an error they are as they were.
func (c *Controls) Bind(player int, action components.Actions, names string) error {
	a := c.find(player, action)
	controls, err := parseControls(names)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	a.bind(controls)
	return nil
}

// ResetBindings gives every action the controls that it was declared with.
func (c *Controls) ResetBindings() {
	for i := range c.players {
		for j := range maxActions {
			a := &c.players[i].actions[j]
			a.bind(slices.Clone(a.defaults))
		}
	}
}

func (c *Controls) find(player int, bit components.Actions) *action {
	if !c.has(player) || !c.declared.Has(bit) || bit&(bit-1) != 0 {
		panic(fmt.Sprintf("input: player %d or action %#b was not declared; the players are 0 to %d, and an action is one bit of %#b", player, bit, len(c.players)-1, c.declared))
	}
	return &c.players[player].actions[indexOf(bit)]
}

func (a *action) bind(controls []control) {
	names := make([]string, len(controls))
	for i, c := range controls {
		names[i] = c.String()
	}
	a.bound, a.names = controls, strings.Join(names, " ")
}

// capture is the action that waits for a press, if any.
type capture struct {
	player *player
	action *action
}

// Capture binds the next press of a key, a mouse button or the player's pad to an
// action, in place of its other keys and mouse buttons, or of its other pad controls.
// An action that had that control loses it, and takes a replaced one if it has no other
// of the kind. Escape or a touch cancels. The game sees no control until then, nor that press.
func (c *Controls) Capture(player int, action components.Actions) {
	a := c.find(player, action)
	c.capture = capture{&c.players[player], a}
}

// Capturing reports whether Capture is still waiting.
func (c *Controls) Capturing() bool { return c.capture.action != nil }

// CancelCapture stops that wait.
func (c *Controls) CancelCapture() { c.capture = capture{} }

func (c *Controls) listen() {
	for pressed := range controlCount {
		if c.signal(c.capture.player, pressed).fresh {
			if pressed != control(ebiten.KeyEscape) && pressed != touch {
				c.rebind(pressed)
			}
			c.CancelCapture()
			break
		}
	}
	for i := range c.players {
		for each := range controlCount {
			c.signal(&c.players[i], each).muted = true
		}
	}
}

func (c *Controls) rebind(pressed control) {
	alike := func(other control) bool { return other != touch && other.onPad() == pressed.onPad() }
	target := c.capture.action
	spare := slices.DeleteFunc(slices.Clone(target.bound), func(old control) bool { return !alike(old) || old == pressed })
	for i := range c.players {
		p := &c.players[i]
		for j := range p.actions {
			a := &p.actions[j]
			if a == target || !slices.Contains(a.bound, pressed) || pressed.onPad() && p != c.capture.player {
				continue
			}
			left := slices.DeleteFunc(a.bound, func(old control) bool { return old == pressed })
			if len(spare) > 0 && !slices.ContainsFunc(left, alike) {
				left = append(left, spare[0])
			}
			a.bind(left)
		}
	}
	target.bind(append(slices.DeleteFunc(target.bound, alike), pressed))
}
