package input

import (
	"cmp"
	"fmt"
	"math/bits"
	"regexp"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

const (
	maxActions      = 16
	defaultDeadZone = 0.2
	maxDeadZone     = 0.9
)

// Config declares a game's actions.
type Config struct {
	// Players is how many play on this machine, up to [components.MaxPlayers]. Zero is 1.
	Players int
	Actions []Action
	// Sticks make the axes of an input from actions.
	Sticks [2]Stick
	// Buttons are for fingers.
	Buttons []Button
	// Pointer gives player 0 the place of the mouse or of a finger.
	Pointer bool
	// DeadZone is how much of the travel of a pad's stick or trigger counts as none,
	// up to 0.9. Zero is 0.2.
	DeadZone float32
}

// Action is something that a player can do.
type Action struct {
	// Bit is the action's one bit.
	Bit components.Actions
	// Name is its key in a file, of small letters, digits, - and _.
	Name string
	// All names the controls that are bound to it for every player, such as
	// "PadSouth", with spaces between. Each player has a pad of their own.
	All string
	// Each names more controls for each player in turn, such as {"Space W", "Enter"}.
	Each []string
}

// Stick names the actions that tilt a pair of axes. A key tilts an axis fully, and a
// pad's stick as far as it is pushed. Any may be left out.
type Stick struct{ Left, Right, Up, Down components.Actions }

var actionName = regexp.MustCompile(`^[a-z0-9_-]+$`)

// New returns controls with the default bindings. It is an error if the config
// names a control, an action or a player that there is not.
func New(config Config) (*Controls, error) {
	count := cmp.Or(config.Players, 1)
	if count < 1 || count > components.MaxPlayers {
		return nil, fmt.Errorf("input: there may be 1 to %d players, not %d", components.MaxPlayers, count)
	}
	c := &Controls{
		players: make([]player, count), actions: slices.Clone(config.Actions), sticks: config.Sticks,
		buttons: slices.Clone(config.Buttons), points: config.Pointer,
	}
	if err := c.SetDeadZone(cmp.Or(config.DeadZone, defaultDeadZone)); err != nil {
		return nil, err
	}
	for i, a := range c.actions {
		if err := c.declare(a, c.actions[:i]); err != nil {
			return nil, fmt.Errorf("input: action %q: %w", a.Name, err)
		}
	}
	for i, s := range c.sticks {
		if (s.Left|s.Right|s.Up|s.Down)&^c.declared != 0 {
			return nil, fmt.Errorf("input: stick %d has an action that is not in Actions", i)
		}
	}
	for _, b := range c.buttons {
		if b.Player < 0 || b.Player >= count || b.Actions == 0 || b.Actions&^c.declared != 0 {
			return nil, fmt.Errorf("input: button %q needs a player from 0 to %d, and actions that are in Actions", b.Label, count-1)
		}
	}
	c.ResetBindings()
	return c, nil
}

func (c *Controls) declare(a Action, earlier []Action) error {
	switch {
	case bits.OnesCount16(uint16(a.Bit)) != 1:
		return fmt.Errorf("its Bit must be one bit, not %d; declare actions with 1 << iota", a.Bit)
	case !actionName.MatchString(a.Name):
		return fmt.Errorf("its name must be of small letters, digits, - and _, to match %v", actionName)
	case len(a.Each) > len(c.players):
		return fmt.Errorf("it has bindings for %d players, but Players is %d", len(a.Each), len(c.players))
	}
	if i := slices.IndexFunc(earlier, func(e Action) bool { return e.Bit == a.Bit || e.Name == a.Name }); i >= 0 {
		return fmt.Errorf("it has the name or the bit of %q", earlier[i].Name)
	}
	c.declared |= a.Bit
	for i := range c.players {
		names := a.All
		if i < len(a.Each) {
			names = a.Each[i] + " " + names
		}
		controls, err := parseControls(names)
		if err != nil {
			return err
		}
		c.players[i].actions[indexOf(a.Bit)].defaults = controls
	}
	return nil
}

func indexOf(bit components.Actions) int { return bits.TrailingZeros16(uint16(bit)) }
