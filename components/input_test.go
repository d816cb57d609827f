package components_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"
	"unsafe"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestAnInputFollowsFromWhatIsHeld(t *testing.T) {
	last := components.Input{Held: 0b011, Pressed: 0b001, Released: 0b100, Axes: [4]int8{1, 2, 3, 4}, PointerX: 5, PointerY: 6}
	want := last
	if want.Pressed, want.Released = 0, 0; last.Next() != want {
		t.Errorf("Next gives %+v", last.Next())
	}
	if want.Held, want.Pressed, want.Released = 0b110, 0b100, 0b001; last.Then(0b110) != want {
		t.Errorf("Then gives %+v", last.Then(0b110))
	}
}

func TestAStickKeepsWithinItsRange(t *testing.T) {
	in := components.Input{}.WithStick(0, components.Vec{X: -9, Y: 0.5}).WithStick(1, components.Vec{X: float32(math.NaN()), Y: float32(math.Inf(1))})
	if in.Axes != [4]int8{-127, 64, 0, 127} || in.Stick(1) != (components.Vec{Y: 1}) {
		t.Errorf("got %v, and %v", in.Axes, in.Stick(1))
	}
	if got := (components.Input{Axes: [4]int8{-128}}).Stick(0); got != (components.Vec{X: -1}) {
		t.Errorf("the least axis is %v", got)
	}
}

func TestAnInputHasNoPaddingAndIsSaved(t *testing.T) {
	in := components.Input{Held: 1 << 15, Pressed: 2, Released: 3, Axes: [4]int8{-127, 0, 1, 127}, PointerX: -5, PointerY: 900}
	if binary.Size(in) != 14 || unsafe.Sizeof(in) != 14 {
		t.Errorf("it has %d bytes in %d", binary.Size(in), unsafe.Sizeof(in))
	}
	from, to := ecs.NewWorld(), ecs.NewWorld()
	ecs.Resource[components.Inputs](from)[7] = in
	components.Register(to)
	var file bytes.Buffer
	if err := from.Save(&file); err != nil {
		t.Fatal(err)
	}
	if err := to.Load(&file); err != nil || ecs.Resource[components.Inputs](to)[7] != in {
		t.Errorf("loaded %+v, with error %v", ecs.Resource[components.Inputs](to), err)
	}
}
