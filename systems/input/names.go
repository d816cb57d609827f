package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/hajimehoshi/ebiten/v2"
)

// A control is a key, a button, or one direction of a pad's stick.
type control int

// The kinds of control, each in Ebitengine's order. Players share those before firstPad.
const (
	firstMouse   = control(ebiten.KeyMax) + 1
	touch        = firstMouse + control(ebiten.MouseButtonMax) + 1
	firstPad     = touch + 1
	firstTilt    = firstPad + control(ebiten.StandardGamepadButtonMax) + 1
	controlCount = firstTilt + 2*(control(ebiten.StandardGamepadAxisMax)+1)
)

var otherNames = [controlCount - firstMouse]string{
	"MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward", "Touch",
	"PadSouth", "PadEast", "PadWest", "PadNorth", "PadLeftBumper", "PadRightBumper", "PadLeftTrigger", "PadRightTrigger",
	"PadSelect", "PadStart", "LeftStickClick", "RightStickClick", "PadUp", "PadDown", "PadLeft", "PadRight", "PadHome",
	"LeftStickLeft", "LeftStickRight", "LeftStickUp", "LeftStickDown", "RightStickLeft", "RightStickRight", "RightStickUp", "RightStickDown",
}

func (c control) String() string {
	if c < firstMouse {
		return ebiten.Key(c).String()
	}
	return otherNames[c-firstMouse]
}

func (c control) onPad() bool { return c >= firstPad }

// pointing reports whether a press of c is made at a place on the screen.
func (c control) pointing() bool { return c >= firstMouse && c <= touch }

// parseControl takes a name in any letter case, and Ebitengine's other names for keys.
func parseControl(name string) (control, error) {
	var key ebiten.Key
	if key.UnmarshalText([]byte(name)) == nil {
		return control(key), nil
	}
	hint, least := `names are such as "A", "ArrowUp", "Space", "MouseLeft", "PadSouth" and "LeftStickUp"`, min(3, len(name)/2)
	for c := range controlCount {
		if strings.EqualFold(name, c.String()) && name != "" {
			return c, nil
		}
		if len(name) > 40 { // too long to be a slip
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(c.String())); distance < least {
			hint, least = fmt.Sprintf("did you mean %q?", c), distance
		}
	}
	return 0, fmt.Errorf("no key or button is named %.40q; %s", name, hint)
}

func parseControls(names string) (controls []control, err error) {
	for name := range strings.FieldsSeq(names) {
		if controls, err = appendNamed(controls, name); err != nil {
			return nil, err
		}
	}
	return controls, nil
}

// appendNamed adds a control, unless the list has it.
func appendNamed(controls []control, name string) ([]control, error) {
	c, err := parseControl(name)
	if err != nil || slices.Contains(controls, c) {
		return controls, err
	}
	return append(controls, c), nil
}
