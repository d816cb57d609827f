// Package assets finds the files that maps and sprite sheets refer to, and decodes their images.
package assets

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that an image may be in
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"path"
	"slices"
	"strings"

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

// Spelling returns name in the letter case that files has it in. A file made on
// Windows or macOS may differ, and the names of pictures must not.
func Spelling(files fs.FS, name string) string {
	found := "."
	if path.IsAbs(name) {
		found = "/"
	}
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(files, found) // if it cannot be listed, the name stands
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), part) })
		}
		if i >= 0 {
			part = entries[i].Name()
		}
		found = path.Join(found, part)
	}
	return found
}
