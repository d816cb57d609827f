package prefabs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxLinks = 40

// route returns the names whose replacement would change what an absolute path
// holds: each symbolic link on the way, and then the file, or the first part that is
// missing. Their folders exist, and are named without links.
func route(path string) (steps []string) {
	dir, parts := "", []string(nil)
	enter := func(target string) {
		if filepath.IsAbs(target) {
			volume := filepath.VolumeName(target)
			dir, target = volume+string(filepath.Separator), target[len(volume):]
		}
		parts = append(strings.Split(filepath.ToSlash(target), "/"), parts...)
	}
	for enter(path); len(parts) > 0 && len(steps) < maxLinks; {
		next := filepath.Join(dir, parts[0])
		parts = parts[1:]
		if target, err := os.Readlink(next); err == nil {
			steps = append(steps, next)
			enter(target)
		} else if info, err := os.Stat(next); err != nil || !info.IsDir() || len(parts) == 0 {
			return append(steps, next)
		} else {
			dir = next
		}
	}
	return steps
}

// watchRoute watches the folders along the file's route, since a watch on the file
// itself would end when an editor replaced it. It starts again if the route changes meanwhile.
func (f *Watcher) watchRoute() error {
	for {
		steps := route(f.path)
		f.route.Store(&steps)
		var dirs []string
		var err error
		for _, step := range steps {
			dirs = append(dirs, filepath.Dir(step))
		}
		for _, old := range f.events.WatchList() {
			if !slices.Contains(dirs, old) {
				_ = f.events.Remove(old) // it may have gone with its folder
			}
		}
		for _, dir := range dirs {
			err = f.events.Add(dir) // only the last must work: a link may lie in a folder of the system's
		}
		if slices.Equal(steps, route(f.path)) {
			return err
		}
	}
}

// onRoute reports whether an event may concern the file. Some systems ignore letter
// case, and elsewhere the cost of a wrong guess is one more read.
func (f *Watcher) onRoute(name string) bool {
	name = filepath.Clean(name)
	return slices.ContainsFunc(*f.route.Load(), func(step string) bool {
		return strings.EqualFold(name, step) || strings.EqualFold(name, filepath.Dir(step))
	})
}
