package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/respawn-ecs/respawn/pools/core"
)

// checkPaths finds, before the run and without changing any file, an output
// that could not be written or that would overwrite another flag's file.
func (o options) checkPaths() error {
	files := []struct {
		flag, path, kind string
		// An output that is replaced goes through a new file in its folder.
		output, replaced bool
	}{
		{"load", o.load, "save", false, false}, {"save", o.save, "save", true, true},
		{"record", o.record, "recording", true, false}, {"replay", o.replay, "replay", false, false},
		{"level", o.Level, "map", false, false}, {"prefabs", o.Prefabs, "prefabs", false, false},
		{"sizes", o.sizes, "sizes", false, false}, {"write-sizes", o.writeSizes, "sizes", true, true},
		{"screenshot", o.screenshot, "png", true, false}, {"trace", o.trace, "trace", true, false},
		{"cpuprofile", o.cpuProfile, "cpu", true, false}, {"memprofile", o.memProfile, "heap", true, false},
	}
	for i, f := range files {
		if f.path == "" || !f.output {
			continue
		}
		for _, other := range append(files[:i:i], files[i+1:]...) {
			if other.path != "" && other.kind != f.kind && samePath(other.path, f.path) {
				return fmt.Errorf("-%s and -%s both name %s", f.flag, other.flag, f.path)
			}
		}
		if err := checkWritable(f.path, f.replaced); err != nil {
			return fmt.Errorf("-%s: cannot write %s: %w", f.flag, f.path, cmp.Or(errors.Unwrap(err), err))
		}
	}
	return nil
}

// checkUnattended is for a run that wanted a window and has none. The game that it
// would play is nobody's, so it must not take the place of one that was kept.
func (o options) checkUnattended() error {
	for _, path := range []string{o.save, o.record} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s is left as it is; to replace it with a game that nobody plays, add -headless", path)
		}
	}
	return nil
}

// samePath reports whether a and b lead to one file, which need not exist yet.
func samePath(a, b string) bool {
	if info, err := os.Stat(a); err == nil && info.Mode().IsRegular() {
		return sameFile(a, b)
	}
	folderA, nameA := core.FollowLinks(a)
	folderB, nameB := core.FollowLinks(b)
	return nameA == nameB && sameFile(folderA+".", folderB+".")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func checkWritable(path string, replaced bool) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir() || replaced && !info.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case !info.Mode().IsRegular():
		return nil // a pipe or device, which a trial could block on
	default:
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := f.Close(); err != nil || !replaced {
			return err
		}
	}
	folder, _ := core.FollowLinks(path)
	f, err := os.CreateTemp(folder+".", ".demo")
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}
