package tiled

import (
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/systems/internal/assets"
)

// The limits of one level. They keep a small file from asking for all of memory.
const (
	maxCells      = 1 << 24 // of all tile layers together, and again of walls
	maxPixels     = 1 << 26 // of all images and the pictures cut from them
	maxBytes      = 1 << 28 // of all files
	maxElements   = 1 << 22 // of XML, and values of JSON
	maxAttributes = 1 << 24
	maxProperties = 1 << 22
	maxPoints     = 1 << 22
	maxTiles      = 1 << 22 // kinds of tile and their frames, counted for each layer
	maxDepth      = 100
	maxJSONDepth  = 2 * maxDepth // a group is an object and an array
	maxNumber     = 1 << 24      // past which a float32 skips whole numbers
)

// reader turns files into a plan. It keeps the first error, after which its
// methods return harmless values, so that only loops and allocations need to check.
type reader struct {
	plan
	rules
	wallWork
	files fs.FS
	err   error

	cell     image.Point // the size of the map's cells
	layout   layout
	infinite bool
	grid     image.Rectangle // the map, in cells
	tilesets tilesets
	depth    int // the Layer that the next layer is drawn in

	documents map[string]*element
	listings  assets.Listings
	numbered  map[*element]tilesets // by their map or template
	setList   []*tileset            // the values of sets, in the order of reading
	sets      map[*element]*tileset
	sheets    map[string]image.Image
	images    map[*element]sheet
	cut       map[string]bool   // the names of level.Pictures
	sparing   bool              // the pictures being cut are ones that the map does not use
	folder    string            // the map's
	fromMap   map[string]string // on a disk, the names of images from that folder
	byPath    map[string]string // on a disk, the other name of each picture

	cellCount, wallCount, pixelCount, byteCount, textCount, elementCount, attributeCount, propertyCount, pointCount, tileCount int
}

// remember adds to a map, which it makes if need be.
func remember[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

func (r *reader) failf(at *element, format string, args ...any) {
	if r.err != nil {
		return
	}
	prefix := "tiled: "
	if at.file != "" {
		prefix += at.place() + ": "
	}
	r.err = fmt.Errorf("%s%w", prefix, fmt.Errorf(format, args...))
}

func (r *reader) pastLimit(at *element, limit int, what string) {
	r.failf(at, "%w: a level may have %d %s; make it smaller, or split it", ecs.ErrLimit, limit, what)
}

// spend adds an area to a count, and reports whether all is still well.
func (r *reader) spend(at *element, count *int, size image.Point, limit int, what string) bool {
	if area := int64(size.X) * int64(size.Y); area > int64(limit-*count) {
		r.pastLimit(at, limit, fmt.Sprintf("%s, and these %d by %d go past that", what, size.X, size.Y))
	} else {
		*count += int(area)
	}
	return r.err == nil
}

func (r *reader) parseNumber(at *element, name, text string) float32 {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
	if err != nil || !(math.Abs(v) <= maxNumber) {
		r.failf(at.at(name), "%s is %.40q; make it a number such as 1.5, within ±%d", name, text, maxNumber)
		return 0
	}
	return float32(v)
}

func (r *reader) number(e *element, name string, otherwise float32) float32 {
	if text, has := e.attribute(name); has {
		return r.parseNumber(e, name, text)
	}
	return otherwise
}

// whole reads a whole number that is at least least. A missing one is 0.
func (r *reader) whole(e *element, name string, least int) int {
	v := r.number(e, name, 0)
	if v != float32(int(v)) || int(v) < least {
		r.failf(e.at(name), "the %s of <%s> is %.40q; make it a whole number from %d", name, e.name, e.text(name), least)
		return least
	}
	return int(v)
}

func (r *reader) flag(e *element, name string, otherwise bool) bool {
	if e.word(name) == "" {
		return otherwise
	}
	v, err := strconv.ParseBool(e.word(name))
	if err != nil {
		r.failf(e.at(name), "%s is %.40q; make it 0 or 1, or false or true", name, e.text(name))
	}
	return v
}

func (r *reader) colour(e *element, name string, otherwise color.NRGBA) color.NRGBA {
	digits := strings.TrimPrefix(e.word(name), "#")
	if digits == "" {
		return otherwise
	}
	if len(digits) == 6 {
		digits = "ff" + digits
	}
	v, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || len(digits) != 8 {
		r.failf(e.at(name), "%s is %.40q; make it #RRGGBB or #AARRGGBB", name, e.text(name))
	}
	return color.NRGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: uint8(v >> 24)}
}
