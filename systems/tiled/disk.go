package tiled

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/respawn-ecs/respawn/ecs"
)

// LoadFile is [Load] for a path of the operating system, such as one from a
// command line. The map may refer to any file, so give a stranger's map to Load.
// The names of its pictures begin as path does, so keep that the same for saves.
func LoadFile(w *ecs.World, path string, options ...Option) (*Level, error) {
	volume := filepath.VolumeName(path)
	return Load(w, disk{volume}, filepath.ToSlash(path[len(volume):]), options...)
}

// disk takes what an [os.DirFS] refuses: absolute names, and those that begin with "..".
type disk struct{ volume string }

func (d disk) Open(name string) (fs.File, error) {
	return os.Open(d.volume + filepath.FromSlash(name))
}
