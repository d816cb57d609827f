package sheets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"math"
	"path"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/assets"
)

// The limits of one sheet. They keep a small file from asking for all of memory.
const (
	maxJSON    = 1 << 25 // bytes, of all pages
	maxBytes   = 1 << 28 // of all images' files
	maxPixels  = 1 << 26
	maxPages   = 256
	maxEntries = 1 << 19 // members of the lists and objects that are walked
	maxSteps   = 1 << 20 // of all clips
	maxName    = 1024    // bytes of a path, or of a frame's name
	maxNumber  = 1 << 24 // past which a float32 skips whole numbers
)

// reader keeps the first error, after which its methods return harmless values.
type reader struct {
	files    fs.FS
	listings assets.Listings
	err      error

	pages      []*page
	related    []text // the other files of a multipack
	frames     []frame
	named      map[string]int // the first frame of each name
	tags       []tag
	slices     []slice // those with a pivot
	animations []animation

	jsonCount, byteCount, pixelCount, entryCount, stepCount int64
}

// source is a JSON file.
type source struct {
	name string
	data []byte
}

// place is a byte of a file. The zero place is the caller's arguments.
type place struct {
	file   *source
	offset int
}

func (r *reader) failf(at place, format string, args ...any) {
	if r.err != nil {
		return
	}
	prefix := "sheets: "
	if at.file != nil {
		before := at.file.data[:min(max(at.offset, 0), len(at.file.data))]
		prefix += fmt.Sprintf("%s:%d:%d: ", at.file.name, 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'))
	}
	r.err = fmt.Errorf("%s%w", prefix, fmt.Errorf(format, args...))
}

// within reports whether all is still well with a count.
func (r *reader) within(at place, count, limit int64, what string) bool {
	if count > limit {
		r.failf(at, "%w: a sheet may have %d %s; make it smaller, or split it", ecs.ErrLimit, limit, what)
	}
	return r.err == nil
}

func (r *reader) spend(at place, count *int64, amount, limit int64, what string) bool {
	*count += amount
	return r.within(at, *count, limit, what)
}

func (r *reader) number(at place, name string, n json.Number) float64 {
	v, err := n.Float64()
	switch {
	case n == "":
		r.failf(at, "%s is missing; export the sheet again", name)
	case err != nil || math.Abs(v) > maxNumber:
		r.failf(at, "%s is %.40s; keep it within ±%d", name, n, maxNumber)
	default:
		return v
	}
	return 0
}

func (r *reader) whole(at place, name string, n json.Number, least int) int {
	v := r.number(at, name, n)
	if v != math.Trunc(v) || int(v) < least {
		r.failf(at, "%s is %.40s; make it a whole number from %d", name, n, least)
		return least
	}
	return int(v)
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// locate turns a reference into a path in r.files.
func (r *reader) locate(from place, reference string) string {
	name := path.Clean(slashed(reference))
	if from.file != nil {
		// Old versions of Aseprite write the image's whole path on the artist's machine.
		if path.IsAbs(name) || strings.HasPrefix(name[1:], ":/") {
			name = path.Base(name)
		}
		name = path.Join(path.Dir(from.file.name), name)
	}
	if len(name) > maxName {
		r.failf(from, "the path %.40q... is over %d bytes long; shorten it", reference, maxName)
		return ""
	}
	if !fs.ValidPath(name) {
		r.failf(from, "%.200q is outside the files given; move it in, or load from a folder higher up", reference)
		return ""
	}
	return r.listings.Spelling(r.files, name)
}

// contents reads a file, and adds its size to a count.
func (r *reader) contents(from place, name string, count *int64, limit int64, what string) []byte {
	if r.err != nil {
		return nil
	}
	data, size, err := assets.Read(r.files, name, limit-*count)
	if err != nil {
		r.failf(from, "%w; add the file, or correct its name", err)
	}
	r.spend(from, count, size, limit, fmt.Sprintf("bytes of %s, and %s goes past that", what, name))
	return data
}

// image returns nil after an error.
func (r *reader) image(from place, reference string) image.Image {
	name := r.locate(from, reference)
	pixels, err := assets.Decode(r.contents(from, name, &r.byteCount, maxBytes, "images"), func(size image.Point) bool {
		return r.spend(from, &r.pixelCount, int64(size.X)*int64(size.Y), maxPixels, fmt.Sprintf("pixels, and the %d by %d of %s go past that", size.X, size.Y, name))
	})
	if err != nil {
		r.failf(from, "the image %q cannot be read (%w); save it as PNG", name, err)
		return nil
	}
	return pixels
}
