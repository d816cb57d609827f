package tiled

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io"

	"golang.org/x/image/draw"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/assets"
)

// sheet is a decoded <image>.
type sheet struct {
	name   string
	pixels image.Image
}

// image decodes an <image>, and names it. After an error it is empty.
func (r *reader) image(e *element) (string, image.Image) {
	if s, known := r.images[e]; known {
		return s.name, s.pixels
	}
	var file, name string
	var data []byte
	if embedded := e.first("data"); embedded != nil {
		data = r.base64(embedded)
		name = fmt.Sprintf("embedded-%08x", crc32.ChecksumIEEE(data))
	} else {
		file = r.locate(e, e.text("source"))
		name = file
	}
	key := r.colour(e, "trans", color.NRGBA{})
	if key.A != 0 {
		name += fmt.Sprintf("-%02x%02x%02x", key.R, key.G, key.B)
	}
	if r.sheets[name] == nil {
		if file != "" {
			data = r.contents(e, file)
			r.nameFromMap(name)
		}
		r.sheets[name] = r.decode(e, data, key)
	}
	r.images[e] = sheet{name, r.sheets[name]}
	return name, r.sheets[name]
}

// decode makes the pixels of the colour key transparent.
func (r *reader) decode(e *element, data []byte, key color.NRGBA) image.Image {
	decoded, err := assets.Decode(data, func(size image.Point) bool { return r.spendPixels(e, size) })
	if err != nil {
		r.failf(e, "the image %q cannot be read (%w); save it as PNG", e.text("source"), err)
	}
	if r.err != nil {
		return &image.NRGBA{}
	}
	if key.A == 0 {
		return decoded
	}
	keyed := image.NewNRGBA(decoded.Bounds())
	draw.Draw(keyed, keyed.Rect, decoded, keyed.Rect.Min, draw.Src)
	for p := keyed.Pix; len(p) > 0; p = p[4:] {
		if (color.NRGBA{R: p[0], G: p[1], B: p[2], A: p[3]}) == key {
			clear(p[:4])
		}
	}
	return keyed
}

func (r *reader) spendPixels(at *element, size image.Point) bool {
	return r.spend(at, &r.pixelCount, size, maxPixels, "pixels of images and tiles")
}

// pictureName names tiles as the frames of a picture, given a name for each image.
// Saves hold its hash, so its form may never change.
func pictureName(size image.Point, tiles []*tile, imageName func(*tile) string) string {
	part := func(t *tile) string {
		return fmt.Sprintf("%s#%d,%d,%dx%d", imageName(t), t.region.Min.X, t.region.Min.Y, t.region.Dx(), t.region.Dy())
	}
	name := part(tiles[0])
	if size != tiles[0].region.Size() {
		name += fmt.Sprintf("@%dx%d", size.X, size.Y)
	}
	if len(tiles) > 1 {
		all := crc32.NewIEEE()
		for _, t := range tiles {
			_, _ = io.WriteString(all, part(t))
		}
		name += fmt.Sprintf("+%08x", all.Sum32())
	}
	return name
}

// picture adds the tiles to the level as the frames of one picture, each at a size.
func (r *reader) picture(at *element, size image.Point, tiles ...*tile) components.Image {
	name := pictureName(size, tiles, func(t *tile) string { return cmp.Or(r.fromMap[t.name], t.name) })
	if !r.cut[name] {
		r.cut[name] = true
		p := components.Picture{Name: name, Image: r.strip(at, size, tiles), Frames: len(tiles)}
		if r.err != nil {
			return 0
		}
		if r.level.Pictures = append(r.level.Pictures, p); r.fromMap != nil {
			remember(&r.byPath, name, pictureName(size, tiles, func(t *tile) string { return t.name }))
		}
	}
	return components.ImageNamed(name)
}

// strip draws tiles side by side. It is nil after an error.
func (r *reader) strip(at *element, size image.Point, tiles []*tile) image.Image {
	type cuttable interface {
		SubImage(image.Rectangle) image.Image
	}
	if sheet, can := tiles[0].sheet.(cuttable); can && r.sparing && len(tiles) == 1 && size == tiles[0].region.Size() {
		return sheet.SubImage(tiles[0].region) // there may be thousands, so they are not copied
	}
	for range tiles {
		if !r.spendPixels(at, size) {
			return nil
		}
	}
	strip := image.NewNRGBA(image.Rect(0, 0, size.X*len(tiles), size.Y))
	for i, t := range tiles {
		if to := (image.Rectangle{Max: size}).Add(image.Pt(i*size.X, 0)); size == t.region.Size() {
			draw.Draw(strip, to, t.sheet, t.region.Min, draw.Src)
		} else {
			draw.NearestNeighbor.Scale(strip, to, t.sheet, t.region, draw.Src, nil)
		}
	}
	return strip
}
