package assets

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that an image may be in
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// Decode asks allow about an image's size before it takes memory for the pixels.
// If that refuses, it returns no image and no error.
func Decode(data []byte, allow func(size image.Point) bool) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || !allow(image.Pt(config.Width, config.Height)) {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	return decoded, err
}
