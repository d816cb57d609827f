package prefabs

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

// period is the time between two looks at a file.
const period = 200 * time.Millisecond

// Watcher keeps a world's pools in step with a file. It touches the world only in
// [Watcher.Poll].
type Watcher struct {
	world   *ecs.World
	path    string
	stop    func()
	running sync.WaitGroup
	pending atomic.Pointer[version]
}

// version is the file at one moment, or why it could not be read.
type version struct {
	data    []byte
	written time.Time
	err     error
}

func (v version) same(other version) bool {
	return bytes.Equal(v.data, other.data) && (v.err == nil) == (other.err == nil)
}

// Watch reads a file as [Read] does, and then again five times a second until
// [Watcher.Close]. Each time it reads what [os.ReadFile] would, so links and
// replaced files are followed. It fails, changing nothing, if the file is wrong.
//
// Editors may save in place, by renaming or by deleting first. New contents count once
// two looks in a row have found them, which keeps a save that is under way from being
// applied. On Linux, macOS and Windows, looking at an unchanged file allocates nothing.
// In a browser Watch returns an error.
func Watch(w *ecs.World, path string) (*Watcher, error) {
	closed := make(chan struct{})
	f := &Watcher{world: w, path: path, stop: sync.OnceFunc(func() { close(closed) })}
	first := look(path)
	if err := f.apply(first); err != nil {
		return nil, err
	}
	holds, ticker := comparer(path), time.NewTicker(period) // made here, so that the first frame does not count them
	f.running.Go(func() { f.follow(first, holds, ticker, closed) })
	return f, nil
}

// Poll reads the file into the world if its contents have changed, and reports
// whether the world took them. Call it between ticks. When nothing has changed it
// neither waits nor allocates.
//
// A file that is wrong or missing gives an error once. The world then keeps the
// values that it had, and the watching goes on.
func (f *Watcher) Poll() (reloaded bool, err error) {
	if f.pending.Load() == nil {
		return false, nil
	}
	err = f.apply(*f.pending.Swap(nil))
	return err == nil, err
}

// Close stops the watching. It may be called more than once.
func (f *Watcher) Close() error {
	f.stop()
	f.running.Wait()
	return nil
}

func (f *Watcher) apply(v version) error {
	if v.err == nil {
		v.err = read(f.world, v.data, maxMemory)
	}
	if v.err != nil {
		return fmt.Errorf("prefabs: %s: %w", f.path, v.err)
	}
	return nil
}

// follow reads the file, so that a tick never waits for the disk. Editors save in
// steps, so a version is offered only when two looks in a row have found it.
func (f *Watcher) follow(offered version, holds func([]byte) bool, ticker *time.Ticker, closed <-chan struct{}) {
	defer ticker.Stop()
	for last := offered; ; {
		select {
		case <-closed:
			return
		case <-ticker.C:
		}
		if offered.err == nil && last.same(offered) && holds(offered.data) {
			continue
		}
		now := look(f.path)
		if now.same(last) && now.written.Equal(last.written) && !now.same(offered) {
			offered = now
			f.pending.Store(&now)
		}
		last = now
		ticker.Reset(period) // after a slow look, the next must not follow at once
	}
}

func look(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{err: errors.Unwrap(err)}
	} else if !info.Mode().IsRegular() {
		return version{err: errors.New("it is not a regular file")} // opening a pipe could wait for ever
	}
	data, err := tomlfile.ReadFile(path)
	return version{data, info.ModTime(), err}
}
