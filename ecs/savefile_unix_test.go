//go:build unix

package ecs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools"
)

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	ok(t, err)
	return info.Mode()
}

func TestSaveFileReplacesWhatALinkLeadsTo(t *testing.T) {
	dir := t.TempDir()
	target, near, far := filepath.Join(dir, "slots", "1.save"), filepath.Join(dir, "latest"), filepath.Join(dir, "continue")
	ok(t, os.Mkdir(filepath.Dir(target), 0o700))
	ok(t, os.Symlink("slots/1.save", near))
	ok(t, os.Symlink(near, far))
	w, p, _ := fleet(t, 0, pools.Config{})
	for _, link := range []string{far, near, far} { // at first they lead to nothing
		p.Spawn()
		ok(t, w.SaveFile(link))
		equal(t, "both are links", modeOf(t, near)&modeOf(t, far)&fs.ModeSymlink != 0, true)
		fresh, _, _ := fleet(t, 0, pools.Config{})
		ok(t, fresh.LoadFile(target))
		equal(t, "Len", fresh.Len(), w.Len())
	}
}

func TestSaveFileGivesANewFileTheUsualModeAndKeepsAnOldOnes(t *testing.T) {
	dir, w := t.TempDir(), ecs.NewWorld()
	usual, err := os.Create(filepath.Join(dir, "usual"))
	ok(t, err)
	ok(t, usual.Close())
	path := filepath.Join(dir, "game.save")
	ok(t, w.SaveFile(path))
	equal(t, "a new file", modeOf(t, path), modeOf(t, usual.Name()))
	ok(t, os.Chmod(path, 0o640))
	ok(t, w.SaveFile(path))
	equal(t, "an old file", modeOf(t, path), 0o640)
}

func TestAMissingFolderIsErrNotExist(t *testing.T) {
	dir, w := t.TempDir(), ecs.NewWorld()
	path, link := filepath.Join(dir, "absent", "game.save"), filepath.Join(dir, "link")
	ok(t, os.Symlink(path, link))
	for _, err := range []error{w.SaveFile(path), w.SaveFile(link), w.LoadFile(path)} {
		equal(t, "it is ErrNotExist", errors.Is(err, fs.ErrNotExist), true)
	}
}
