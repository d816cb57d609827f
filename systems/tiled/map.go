package tiled

import (
	"image"
	"image/color"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

// firstDepth is the Layer of a map's lowest layer, well under a game's own sprites.
const firstDepth = -100

var white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}

// plan is a level that has been checked, and lacks only its entities.
type plan struct {
	used    int // how many of level.Pictures, at the start, the map itself shows
	level   Level
	layers  []ecs.Prefab    // one for each of level.Layers
	objects []plannedObject // one for each of level.Objects
	walls   []ecs.Prefab
}

// style is what a layer has from itself and its groups.
type style struct {
	offset                   components.Vec
	tint                     color.NRGBA
	opacity                  float32
	hidden                   bool
	solid                    bool // by SolidLayer
	properties               Properties
	parallax, parallaxOrigin components.Vec
}

// look returns a Tint and Hidden. With no alpha it hides, since a zero Tint in a new value stands for white.
func (s style) look() (color.NRGBA, bool) {
	tint := s.tint
	tint.A = uint8(math.Round(float64(float32(tint.A) * s.opacity)))
	return tint, s.hidden || tint.A == 0
}

func read(files fs.FS, name string, options ...Option) (*reader, error) {
	r := &reader{
		files: files, depth: firstDepth,
		documents: map[string]*element{}, sets: map[*element]*tileset{},
		sheets: map[string]image.Image{}, images: map[*element]sheet{}, cut: map[string]bool{},
	}
	r.rules = newRules(options)
	m := r.document(&element{name: "map"}, name, "map")
	r.cell = image.Pt(r.whole(m, "tilewidth", 1), r.whole(m, "tileheight", 1))
	r.layout = r.readLayout(m)
	if r.infinite = r.flag(m, "infinite", false); !r.infinite {
		r.grid = image.Rect(0, 0, r.whole(m, "width", 1), r.whole(m, "height", 1))
	} else {
		r.grid = r.extent(m)
	}
	r.spend(m, new(int), r.grid.Size(), maxCells, "cells")
	r.level.Bounds = r.layout.bounds(r.grid)
	r.level.Background = r.colour(m, "backgroundcolor", color.NRGBA{})
	r.level.Properties = r.properties(m, nil)
	r.tilesets = r.readTilesets(m)
	r.readLayers(m, style{
		tint: white, opacity: 1, parallax: components.Vec{X: 1, Y: 1},
		parallaxOrigin: components.Vec{X: r.number(m, "parallaxoriginx", 0), Y: r.number(m, "parallaxoriginy", 0)},
	})
	r.level.layout = r.layout
	r.planWalls(m)
	r.addSavedPictures()
	return r, r.err
}

// choice returns an attribute that must be one of some words. A missing one is the first.
func (r *reader) choice(e *element, name string, words ...string) string {
	word := e.word(name)
	if slices.Contains(words, word) {
		return word
	}
	if word != "" {
		r.failf(e, "%s is %.40q; make it one of %s", name, e.text(name), strings.Join(words, ", "))
	}
	return words[0]
}

// extent returns the cells that the chunks under e cover.
func (r *reader) extent(e *element) (box image.Rectangle) {
	if e.name == "chunk" {
		return r.box(e)
	}
	for _, child := range e.children {
		box = box.Union(r.extent(child))
	}
	return box
}

// box returns the cells of a layer or chunk.
func (r *reader) box(e *element) image.Rectangle {
	at := image.Pt(r.whole(e, "x", -maxNumber), r.whole(e, "y", -maxNumber))
	return image.Rect(0, 0, r.whole(e, "width", 0), r.whole(e, "height", 0)).Add(at)
}

func (r *reader) readLayers(group *element, outer style) {
	for _, e := range group.children {
		if r.err != nil {
			return
		}
		var plan func(*element, style) ecs.Prefab
		switch e.name {
		case "group":
			r.readLayers(e, r.enter(e, outer))
			continue
		case "layer":
			plan = r.tileLayer
		case "objectgroup":
			plan = r.objectLayer
		case "imagelayer":
			plan = r.imageLayer
		default:
			continue
		}
		s := r.enter(e, outer)
		r.layers = append(r.layers, append(plan(e, s), r.effects(e, s)...))
		r.level.Layers = append(r.level.Layers, Layer{Name: e.text("name"), Class: e.class(), Properties: s.properties})
	}
}

// enter returns the style of a layer or group, and obeys its "layer" property.
func (r *reader) enter(e *element, s style) style {
	s.offset = s.offset.Add(components.Vec{X: r.number(e, "offsetx", 0), Y: r.number(e, "offsety", 0)})
	s.parallax = times(s.parallax, components.Vec{X: r.number(e, "parallaxx", 1), Y: r.number(e, "parallaxy", 1)})
	s.opacity *= min(max(r.number(e, "opacity", 1), 0), 1)
	s.hidden = s.hidden || !r.flag(e, "visible", true)
	s.solid = s.solid || r.namesSolid(e)
	mix := func(a, b uint8) uint8 { return uint8((int(a)*int(b) + 127) / 255) }
	c := r.colour(e, "tintcolor", white)
	s.tint = color.NRGBA{R: mix(s.tint.R, c.R), G: mix(s.tint.G, c.G), B: mix(s.tint.B, c.B), A: mix(s.tint.A, c.A)}
	s.properties = r.properties(e, s.properties)
	if text, has := r.properties(e, nil)["layer"]; has {
		depth, err := strconv.ParseInt(strings.TrimSpace(text), 10, 8)
		if err != nil {
			r.failf(e, `the property "layer" is %.40q; make it a whole number from -128 to 127, or rename it`, text)
		}
		r.depth = int(depth)
	}
	return s
}

// drawnIn returns the Layer for e.
func (r *reader) drawnIn(e *element) int8 {
	if r.depth > math.MaxInt8 {
		r.failf(e, `%w: this would be drawn in Layer %d, past 127; merge some layers, or lower a "layer" property`, ecs.ErrLimit, r.depth)
	}
	return int8(r.depth)
}
