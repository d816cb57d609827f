package sheets

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/systems/internal/cut"
)

// Sheet is a sprite sheet that has been loaded.
type Sheet struct {
	_ struct{}
	// Pictures is for render.NewAtlas. The first has every frame, in the file's order, and the
	// file's name without its extension, as in "art/hero". A sheet with no tags also has a picture
	// for each named frame, as in "art/things/coin.png". An atlas holds their pixels once.
	Pictures []components.Picture
	// Clips are of the first picture. They are Aseprite's tags, or else TexturePacker's
	// animations, or else the frames whose names differ only in a last number: "walk_1.png"
	// and "walk_2.png" make "walk". A frame with no duration lasts a tenth of a second.
	Clips []components.Clip
}

// Clip returns the first clip of a name, or false if there is none.
func (s *Sheet) Clip(name string) (components.Clip, bool) {
	if i := slices.IndexFunc(s.Clips, func(c components.Clip) bool { return c.Name == name }); i >= 0 {
		return s.Clips[i], true
	}
	return components.Clip{}, false
}

// Load reads the JSON at name in files, in hash or array form. Files must also hold its
// images, and the other pages of a multipack. A frame's pivot is TexturePacker's, or that
// of the one Aseprite slice that has a pivot; among several, the slice named "pivot".
//
// A missing file is [fs.ErrNotExist], and a sheet past a limit is ecs.ErrLimit.
//
// One pixel of the image is one unit, whatever the export's scale. A tag keeps its direction
// and repeat, and an anchor counts as a pivot. Tags are refused in a sheet that leaves out
// empty frames or holds several sprites or layers, since they count other frames.
func Load(files fs.FS, name string) (*Sheet, error) {
	r := &reader{files: files}
	r.readAll(r.locate(place{}, name))
	r.followTimeline()
	r.named = map[string]int{}
	for i, f := range slices.Backward(r.frames) {
		r.named[f.Filename] = i
	}
	whole := components.Picture{Name: pictureName(name)}
	whole.Image = r.stackPages()
	whole.Packed = r.placeFrames()
	r.applySlice(whole.Packed)
	s := &Sheet{Pictures: []components.Picture{whole}, Clips: r.clips(components.ImageNamed(whole.Name))}
	if r.err != nil {
		return nil, r.err
	}
	if len(r.tags) == 0 {
		for i, f := range r.frames {
			if f.Filename != "" && r.named[f.Filename] == i {
				s.Pictures = append(s.Pictures, components.Picture{Name: whole.Name + "/" + f.Filename, Image: whole.Image, Packed: whole.Packed[i : i+1 : i+1]})
			}
		}
	}
	return s, nil
}

// LoadGrid reads the image at name in files, as a picture with a frame for each cell
// of grid. Its name and its errors are like those of [Load].
func LoadGrid(files fs.FS, name string, grid components.Grid) (components.Picture, error) {
	r := &reader{files: files}
	picture := components.Picture{Name: pictureName(name), Image: r.image(place{}, name), Grid: grid}
	frames, err := cut.Frames(picture)
	if err != nil {
		r.failf(place{}, "%s: %w", name, err)
	}
	if r.err != nil {
		return components.Picture{}, r.err
	}
	picture.Frames = len(frames)
	return picture, nil
}

func pictureName(file string) string {
	file = path.Clean(slashed(file))
	return strings.TrimSuffix(file, path.Ext(file))
}
