package core

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// ReplaceFile writes all of r to path, or leaves the old file: it fills a new file
// beside the old one, and renames it. Like os.Create, it follows symbolic links,
// keeps the mode of an existing file, and gives a new one 0666 less the umask.
func ReplaceFile(path string, r io.Reader) error {
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errors.New("it is not a plain file")
	default:
		mode = old.Mode()
	}
	folder, name := FollowLinks(path)
	// os.CreateTemp would give the mode 0600, whatever the umask.
	f, err := os.OpenFile(fmt.Sprintf("%s.%x.tmp", folder, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = f.Chmod(mode) // undoes the umask, where the file system has modes
	}
	_, err = io.Copy(f, r)
	if err = cmp.Or(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), folder+name)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// FollowLinks splits the path of the file that path leads to, which need not
// exist. It never cleans a path, since "link/.." is not ".".
func FollowLinks(path string) (folder, name string) {
	for range 255 { // more links than any system follows
		folder, name = filepath.Split(path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = folder + target
		}
	}
	return folder, name
}
