package tiled

import (
	"cmp"
	"image"
	"slices"
	"sort"

	"github.com/respawn-ecs/respawn/components"
)

const (
	flips = uint32(components.CellFlipX | components.CellFlipY | components.CellFlipDiagonal)
	// The bit after the flips turns hexagons, and may be left over from a map that had them.
	idBits = 1<<28 - 1
)

// tileset is a <tileset>. Its images are read only when a tile of theirs is used.
type tileset struct {
	*element
	sheet           *element // the <image>, or nil in a collection of images
	size            image.Point
	margin, spacing int
	offset          components.Vec
	described       map[int]*element // the <tile> elements, by ID
	tiles           map[int]*tile
}

// tile is one tile of a tileset, or the image of a layer.
type tile struct {
	set        *tileset
	name       string // its file, and its place in that
	sheet      image.Image
	region     image.Rectangle
	class      string
	properties Properties
	animation  *element
	collision  *element // the <objectgroup> of its shapes, until shapesOf has read it
	shapes     []piece
}

// frame is a step of a tile's animation.
type frame struct {
	*tile
	milliseconds int
}

// tilesets are those of a map or template, in the order of their first global IDs.
type tilesets []numberedSet

type numberedSet struct {
	*tileset
	firstID uint32
}

func (r *reader) readTilesets(parent *element) tilesets {
	sets, known := r.numbered[parent]
	if known {
		return sets
	}
	for e := range parent.all("tileset") {
		first := uint32(r.whole(e, "firstgid", 1))
		if source, external := e.attribute("source"); external {
			e = r.document(e, source, "tileset")
		}
		if r.sets[e] == nil {
			r.sets[e] = r.readTileset(e)
			r.setList = append(r.setList, r.sets[e])
		}
		sets = append(sets, numberedSet{r.sets[e], first})
	}
	slices.SortStableFunc(sets, func(a, b numberedSet) int { return cmp.Compare(a.firstID, b.firstID) })
	remember(&r.numbered, parent, sets)
	return sets
}

func (r *reader) readTileset(e *element) *tileset {
	s := &tileset{element: e, sheet: e.first("image"), described: map[int]*element{}, tiles: map[int]*tile{}}
	if s.sheet != nil {
		s.size = image.Pt(r.whole(e, "tilewidth", 1), r.whole(e, "tileheight", 1))
		s.margin, s.spacing = r.whole(e, "margin", 0), r.whole(e, "spacing", 0)
	}
	if offset := e.first("tileoffset"); offset != nil {
		s.offset = components.Vec{X: r.number(offset, "x", 0), Y: r.number(offset, "y", 0)}
	}
	for described := range e.all("tile") {
		s.described[r.whole(described, "id", 0)] = described
	}
	return s
}

// globalTile returns the tile that at refers to by gid, or nil after an error.
func (r *reader) globalTile(at *element, sets tilesets, gid uint32) *tile {
	gid &= idBits
	i := sort.Search(len(sets), func(i int) bool { return sets[i].firstID > gid }) - 1
	if i < 0 {
		r.failf(at, "no tileset has the tile ID %d; add its tileset, or erase the tile", gid)
		return nil
	}
	return r.tile(at, sets[i].tileset, int(gid-sets[i].firstID))
}

// tile returns nil after an error.
func (r *reader) tile(at *element, s *tileset, id int) *tile {
	t, described := s.tiles[id], s.described[id]
	if t == nil && r.err == nil {
		if described == nil {
			described = &element{}
		}
		t = &tile{set: s, class: described.class(), properties: r.properties(described, nil), animation: described.first("animation"), collision: described.first("objectgroup")}
		if r.findPicture(t, id); t.region.Empty() && t.animation != nil {
			if e := t.animation.first("frame"); e != nil { // only its frames are drawn, so it needs no picture of its own
				r.findPicture(t, r.whole(e, "tileid", 0))
			}
		}
		if t.region.Empty() {
			r.failf(at, "the tileset %q (%s) has no picture for its tile %d; erase the tile, or restore its image", s.text("name"), s.place(), id)
		}
		s.tiles[id] = t
	}
	if r.err != nil {
		return nil
	}
	return t
}

// findPicture gives t the picture that its tileset has for id, if there is one.
func (r *reader) findPicture(t *tile, id int) {
	if described := t.set.described[id]; described != nil && described.first("image") != nil {
		t.name, t.sheet = r.image(described.first("image"))
		t.region = r.regionOf(described, t.sheet.Bounds())
	} else if t.set.sheet != nil {
		t.name, t.sheet = r.image(t.set.sheet)
		t.region = t.set.regionOf(id, t.sheet.Bounds())
	}
}

// regionOf returns where a tile is in the sheet, or nothing if it is past the end.
func (s *tileset) regionOf(id int, sheet image.Rectangle) image.Rectangle {
	step := s.size.Add(image.Pt(s.spacing, s.spacing))
	columns, rows := (sheet.Dx()-s.margin+s.spacing)/step.X, (sheet.Dy()-s.margin+s.spacing)/step.Y
	if columns <= 0 || id/columns >= rows {
		return image.Rectangle{}
	}
	return image.Rectangle{Max: s.size}.Add(sheet.Min).Add(image.Pt(s.margin+id%columns*step.X, s.margin+id/columns*step.Y))
}

// regionOf returns the part of its image that a tile of a collection shows.
func (r *reader) regionOf(e *element, whole image.Rectangle) image.Rectangle {
	size := image.Pt(r.whole(e, "width", 0), r.whole(e, "height", 0))
	if size.X == 0 || size.Y == 0 {
		return whole
	}
	return image.Rectangle{Max: size}.Add(whole.Min).Add(image.Pt(r.whole(e, "x", 0), r.whole(e, "y", 0))).Intersect(whole)
}

// frames returns a tile's animation, if it has one.
func (r *reader) frames(t *tile) (frames []frame) {
	if t.animation == nil {
		return nil
	}
	for e := range t.animation.all("frame") {
		frames = append(frames, frame{r.tile(e, t.set, r.whole(e, "tileid", 0)), r.whole(e, "duration", 0)})
	}
	if r.tileCount += len(frames); len(frames) > maxFrames {
		r.pastLimit(t.animation, maxFrames, "frames in one animation")
	} else if r.tileCount > maxTiles {
		r.pastLimit(t.animation, maxTiles, "frames of animation, counted for each layer and object")
	}
	if r.err != nil {
		return nil
	}
	return frames
}

// fit returns the size at which t is drawn in a box, and the gap on each side of it.
func (t *tile) fit(box components.Vec) (size, gap components.Vec) {
	if t.set.word("fillmode") != "preserve-aspect-fit" {
		return box, gap
	}
	own := vec(t.region.Size())
	size = own.Scale(min(box.X/own.X, box.Y/own.Y))
	return size, box.Sub(size).Scale(0.5)
}

func vec(p image.Point) components.Vec { return components.Vec{X: float32(p.X), Y: float32(p.Y)} }

// times multiplies each axis. The conversions keep a processor from fusing that with a sum.
func times(a, b components.Vec) components.Vec {
	return components.Vec{X: float32(a.X * b.X), Y: float32(a.Y * b.Y)}
}
