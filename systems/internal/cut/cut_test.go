package cut_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/cut"
)

func TestAPictureIsCutIntoItsFramesOrSaysWhyNot(t *testing.T) {
	grid, region := components.Grid{Width: 4, Height: 3, Margin: 1, Spacing: 2}, image.Rect(1, 1, 3, 6)
	for want, p := range map[string]components.Picture{
		"(0,0)-(12,9) of (12,9);":                           {},
		"(0,0)-(6,9) of (6,9);(6,0)-(12,9) of (6,9);":       {Frames: 2},
		"(7,1)-(11,4) of (4,3);(1,6)-(5,9) of (4,3);":       {Grid: grid, Frames: 3},
		"(7,6)-(11,9) of (4,3);":                            {Grid: grid},
		"(1,1)-(3,6) of (5,2);":                             {Packed: []components.Frame{{Region: region, Turned: true}}},
		"(0,0)-(0,0) of (4,4);":                             {Packed: []components.Frame{{Size: image.Pt(4, 4)}}},
		"cannot be cut into 5 equal frames":                 {Frames: 5},
		"cannot have -1 frames":                             {Frames: -1},
		"holds 4 frames, not 5":                             {Grid: grid, Frames: 5},
		"by 0 with a margin of 0 and a spacing of 0":        {Grid: components.Grid{Width: 4}},
		"give it one":                                       {Grid: grid, Packed: []components.Frame{{}}},
		"its 65536 frames are past the limit of 65535":      {Packed: make([]components.Frame, 1<<16)},
		"outside the image of 12 by 9 pixels":               {Packed: []components.Frame{{Region: region.Add(image.Pt(0, 4))}}},
		"belong at (1,0)-(3,5), outside its size of 2 by 5": {Packed: []components.Frame{{Region: region, Offset: image.Pt(1, 0)}}},
		"frame 1: its pivot is not finite":                  {Packed: []components.Frame{{Region: region}, {Region: region, PivotY: float32(math.NaN())}}},
	} {
		p.Image = image.Rect(5, 5, 17, 14)
		frames, err := cut.Frames(p)
		var got strings.Builder
		for _, f := range frames {
			fmt.Fprint(&got, f.Region, " of ", f.Size, ";")
		}
		if err != nil {
			got.WriteString(err.Error())
		}
		if !strings.HasSuffix(got.String(), want) {
			t.Errorf("got %s, want it to end in %s", &got, want)
		}
	}
}
