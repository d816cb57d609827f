package codec

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"sort"
	"strings"
)

// Text names a colour as a paint program does, whichever type holds it. So the
// channels of a color.RGBA are those of the text, multiplied by its alpha.

const wantColour = "a colour, as #rrggbb or #rrggbbaa"

func showNRGBA(c color.NRGBA) string { return "#" + hex.EncodeToString([]byte{c.R, c.G, c.B, c.A}) }

func parseNRGBA(text string) (color.NRGBA, error) {
	b, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(b) != 3 && len(b) != 4 {
		return color.NRGBA{}, ErrMismatch
	}
	b = append(b, 0xff)
	return color.NRGBA{R: b[0], G: b[1], B: b[2], A: b[3]}, nil
}

func multiplied(c color.NRGBA) color.RGBA { return color.RGBAModel.Convert(c).(color.RGBA) }

// rawRGBA is for a color.RGBA with a channel above its alpha, which no paint has.
const rawRGBA = "{%d %d %d %d}"

func showRGBA(c color.RGBA) string {
	if max(c.R, c.G, c.B) > c.A {
		return fmt.Sprintf(rawRGBA, c.R, c.G, c.B, c.A)
	}
	// color.NRGBAModel rounds down, so its result would not always multiply back to c.
	divided := func(channel uint8) uint8 {
		return uint8(sort.Search(0xff, func(n int) bool { return multiplied(color.NRGBA{R: uint8(n), A: c.A}).R >= channel }))
	}
	return showNRGBA(color.NRGBA{R: divided(c.R), G: divided(c.G), B: divided(c.B), A: c.A})
}

func parseRGBA(text string) (c color.RGBA, err error) {
	if strings.HasSuffix(text, "}") {
		_, err = fmt.Sscanf(text, rawRGBA, &c.R, &c.G, &c.B, &c.A)
		return c, err
	}
	straight, err := parseNRGBA(text)
	return multiplied(straight), err
}
