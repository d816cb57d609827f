package tiled

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/respawn-ecs/respawn/components"
)

// A save may show a tile that its map has since lost, so a level's pictures
// include spares: the other tiles of its tilesets. They must never be why an
// atlas overflows or a load fails, hence these bounds.
const (
	spareRoom  = 4 * 4096 * 4096 // pixels of an atlas, for used pictures and spares together
	spareSide  = 4094            // the most that an atlas takes
	spareTiles = 1 << 18
)

// room counts the pixels that pictures take in an atlas, where each frame has a border.
type room int

func (taken *room) take(p components.Picture) {
	size := p.Image.Bounds().Size()
	*taken += room((size.X + 2*p.Frames) * (size.Y + 2))
}

// spare takes room for p if there is enough.
func (taken *room) spare(p components.Picture) bool {
	after, size := *taken, p.Image.Bounds().Size()
	if after.take(p); after > spareRoom || max(size.X/p.Frames, size.Y) > spareSide {
		return false
	}
	*taken = after
	return true
}

// Pictures returns the pictures of the named maps, each once. It needs no world.
func Pictures(files fs.FS, names ...string) ([]components.Picture, error) {
	var all, spares []components.Picture
	var taken room
	seen := map[string]bool{}
	for _, name := range names {
		p, err := read(files, name)
		if err != nil {
			return nil, err
		}
		for _, picture := range p.level.Pictures[:p.used] {
			if !seen[picture.Name] {
				seen[picture.Name], all = true, append(all, picture)
				taken.take(picture)
			}
		}
		spares = append(spares, p.level.Pictures[p.used:]...)
	}
	for _, picture := range spares {
		if !seen[picture.Name] && taken.spare(picture) {
			seen[picture.Name], all = true, append(all, picture)
		}
	}
	return all, nil
}

// addSavedPictures adds the pictures that only saves may refer to.
func (r *reader) addSavedPictures() {
	if r.err != nil {
		return
	}
	r.used = len(r.level.Pictures)
	r.cutSpares()
	// Some saves name a picture by the path that LoadFile was given. An atlas holds the pixels once.
	for _, p := range r.level.Pictures {
		if p.Name = r.byPath[p.Name]; p.Name != "" && !r.cut[p.Name] {
			r.cut[p.Name], r.level.Pictures = true, append(r.level.Pictures, p)
		}
	}
}

func (r *reader) cutSpares() {
	var taken room
	for _, p := range r.level.Pictures {
		taken.take(p)
	}
	r.sparing = true
	var inUse, unused []*tileset
	for _, s := range r.setList {
		if len(s.tiles) > 0 {
			inUse = append(inUse, s)
		} else {
			unused = append(unused, s)
		}
	}
	tried := 0
	// cut reports whether the tileset has the tile, and there may be room for its next.
	cut := func(s *tileset, id int) bool {
		if tried++; tried > spareTiles || taken > spareRoom {
			return false
		}
		before := len(r.level.Pictures)
		has := r.cutTile(s, id)
		r.err = nil // what the map does not use may be missing or damaged
		fresh := r.level.Pictures[before:]
		kept := slices.DeleteFunc(fresh, func(p components.Picture) bool { return !taken.spare(p) })
		r.level.Pictures = r.level.Pictures[:before+len(kept)]
		return has && (len(kept) > 0 || len(fresh) == 0)
	}
	for _, s := range slices.Concat(inUse, unused) {
		next := 0
		for s.sheet != nil && cut(s, next) {
			next++
		}
		for _, id := range slices.Sorted(maps.Keys(s.described)) {
			if id >= next {
				cut(s, id)
			}
		}
	}
}

// cutTile adds the pictures that a tile has in a layer and as an object, and reports whether it exists.
func (r *reader) cutTile(s *tileset, id int) bool {
	t := &tile{set: s}
	if r.findPicture(t, id); !t.region.Empty() {
		r.picture(s.element, t.region.Size(), t)
		r.inBox(s.element, t, r.boxOf(t), false)
	}
	if described := s.described[id]; described != nil && described.first("animation") != nil {
		if animated := r.tile(described, s, id); animated != nil {
			if frames := r.frames(animated); len(frames) > 0 {
				tiles, _ := played(frames)
				r.picture(described, animated.region.Size(), tiles...)
				if tiles, _ = evenly(frames); len(tiles) > 0 { // some saves have the strip that passes over a frame of no duration
					r.picture(described, animated.region.Size(), tiles...)
				}
				for _, f := range frames {
					r.inBox(described, f.tile, r.boxOf(animated), false)
				}
			}
		}
	}
	return !t.region.Empty()
}
