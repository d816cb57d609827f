package render

import (
	"image"
	"testing"

	"github.com/respawn-ecs/respawn/components"
)

func TestAtlasPacksOnlyTrimmedPixelsAndThoseOnce(t *testing.T) {
	sheet, f := picture(200, 200), components.Frame{Region: image.Rect(0, 0, 200, 150), Size: image.Pt(9000, 9000), Offset: image.Pt(70, 80)}
	moved := f
	moved.Offset.X++
	atlas, err := NewAtlas(
		components.Picture{Name: "a", Image: sheet, Packed: []components.Frame{f, moved}},
		components.Picture{Name: "b", Image: sheet, Packed: []components.Frame{f}},
	)
	if err != nil {
		t.Fatal(err)
	}
	a, b := atlas.frames[atlas.strip(components.ImageNamed("a")).pick(1)], atlas.frames[atlas.strip(components.ImageNamed("b")).pick(0)]
	if a != b || a.width != 202 || a.height != 152 {
		t.Errorf("got %v and %v", a, b)
	}
}
