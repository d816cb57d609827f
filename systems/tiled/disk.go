package tiled

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/respawn-ecs/respawn/ecs"
)

// LoadFile is [Load] for a path of the operating system, such as one from a
// command line. The map may refer to any file, so give a stranger's map to Load.
// Its pictures are named from the map's own folder, so any path gives the same
// world. For maps in several folders that share one atlas, use Load.
func LoadFile(w *ecs.World, path string, options ...Option) (*Level, error) {
	volume := filepath.VolumeName(path)
	return Load(w, disk{volume}, filepath.ToSlash(path[len(volume):]), options...)
}

// disk takes what an [os.DirFS] refuses: absolute names, and those that begin with "..".
type disk struct{ volume string }

func (d disk) Open(name string) (fs.File, error) {
	return os.Open(d.volume + filepath.FromSlash(name))
}

// nameFromMap notes how an image on a disk is reached from the map's folder.
// Unlike an fs.FS, a disk has no root that is the same in each run of the game.
func (r *reader) nameFromMap(name string) {
	d, is := r.files.(disk)
	if !is {
		return
	}
	// If the working directory is unknown, Rel fails or still has the answer.
	absolute := func(name string) string {
		name = d.volume + filepath.FromSlash(name)
		whole, _ := filepath.Abs(name)
		return cmp.Or(whole, name)
	}
	if relative, err := filepath.Rel(absolute(r.folder), absolute(name)); err == nil {
		remember(&r.fromMap, name, filepath.ToSlash(relative))
	}
}
