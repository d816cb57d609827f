package input

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
)

func TestEveryControlIsFoundByItsName(t *testing.T) {
	for want := range controlCount {
		got, err := parseControl(want.String())
		ok(t, err)
		equal(t, want.String(), got, want)
	}
	for name, want := range map[string]control{
		"MouseRight":     firstMouse + control(ebiten.MouseButtonRight),
		"PadWest":        firstPad + control(ebiten.StandardGamepadButtonRightLeft),
		"PadStart":       firstPad + control(ebiten.StandardGamepadButtonCenterRight),
		"PadLeft":        firstPad + control(ebiten.StandardGamepadButtonLeftLeft),
		"PadLeftTrigger": firstPad + control(ebiten.StandardGamepadButtonFrontBottomLeft),
		"RightStickUp":   firstTilt + 2*control(ebiten.StandardGamepadAxisRightStickVertical),
	} {
		equal(t, "name", want.String(), name)
	}
}

func TestCaptureTakesTheNextPressAndHidesItFromTheGame(t *testing.T) {
	c := newControls(t)
	c.Feed(keys(Struck, ebiten.KeySpace))
	ticks(t, c, 0, jumps)
	c.Capture(0, jump)
	c.Feed(keys(Down, ebiten.KeySpace))
	equal(t, "it waits past a key that was down", c.Capturing(), true)
	feed(c, keys(Struck, ebiten.KeyShiftLeft, ebiten.KeyShift), keys(Down, ebiten.KeyShiftLeft))
	equal(t, "it waits", c.Capturing(), false)
	equal(t, "bound", c.Bound(0, jump), "PadSouth ShiftLeft")
	ticks(t, c, 0, letsGo, value{})
	c.Feed(keys(Struck, ebiten.KeyShiftLeft))
	ticks(t, c, 0, jumps)

	c.Capture(0, jump)
	c.Feed(keys(Struck, ebiten.KeyEscape))
	equal(t, "it waits after Escape", c.Capturing(), false)
	equal(t, "bound after Escape", c.Bound(0, jump), "PadSouth ShiftLeft")
	c.ResetBindings()
	equal(t, "the default", c.Bound(0, jump), "Space W PadSouth")
}

func TestCaptureSwapsAControlThatIsInUse(t *testing.T) {
	c := newControls(t)
	c.Capture(0, left)
	c.Feed(keys(Struck, ebiten.KeyEnter))
	equal(t, "a key of another player's", c.Bound(0, left)+", "+c.Bound(1, jump), "LeftStickLeft Enter, PadSouth A")

	c.Capture(1, left)
	c.Feed(pads(south(0), Pad{ID: 1}))
	equal(t, "it waits past another's pad", c.Capturing(), true)
	c.Feed(pads(south(0), south(1)))
	equal(t, "a pad's button", c.Bound(1, left)+", "+c.Bound(1, jump), "ArrowLeft PadSouth, A LeftStickLeft")
	equal(t, "the other pad", c.Bound(0, jump), "Space W PadSouth")
}

func TestBindIsAllOrNothing(t *testing.T) {
	c := newControls(t)
	ok(t, c.Bind(1, jump, "up padnorth ArrowUp"))
	equal(t, "it is refused", c.Bind(1, jump, "Z Nothing") != nil, true)
	equal(t, "bound", c.Bound(1, jump), "ArrowUp PadNorth")
}
