package prefabs

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/respawn-ecs/respawn/ecs"
)

// quiet is how long a file must go unchanged before it is read, since editors save in steps.
const quiet = 100 * time.Millisecond

// Watcher keeps a world's pools in step with a file. It touches the world only in
// [Watcher.Poll].
type Watcher struct {
	world      *ecs.World
	name, path string // as given, and absolute
	events     *fsnotify.Watcher
	route      atomic.Pointer[[]string]
	settled    *time.Timer // fires when the file has been quiet
	closed     chan struct{}
	running    sync.WaitGroup
	pending    atomic.Pointer[version]
}

// version is the file at one moment, or why it could not be read.
type version struct {
	data []byte
	err  error
}

// Watch reads a file as [Read] does, and then watches it until [Watcher.Close]. It
// follows symbolic links, and editors that replace the file. It fails, changing
// nothing, if the file is wrong, or where files cannot be watched, as in a browser.
func Watch(w *ecs.World, path string) (*Watcher, error) {
	f := &Watcher{world: w, name: path, settled: time.NewTimer(quiet), closed: make(chan struct{})}
	f.settled.Stop()
	f.route.Store(new([]string))
	var err error
	if f.events, err = fsnotify.NewWatcher(); err != nil {
		return nil, fmt.Errorf("prefabs: cannot watch %s: %w; use Read instead", path, err)
	}
	f.running.Go(f.listen)
	var first version
	if f.path, first.err = filepath.Abs(path); first.err == nil {
		first = f.look()
	}
	if err := f.apply(first); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	f.running.Go(func() { f.follow(first) })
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
	err := f.events.Close()
	f.running.Wait()
	return err
}

func (f *Watcher) apply(v version) error {
	if v.err == nil {
		v.err = read(f.world, v.data, maxMemory)
	}
	if v.err != nil {
		return fmt.Errorf("prefabs: %s: %w", f.name, v.err)
	}
	return nil
}

// listen does nothing but take events, since changing a watch can wait for that.
func (f *Watcher) listen() {
	defer close(f.closed)
	for {
		select {
		case e, open := <-f.events.Events:
			if !open {
				return
			}
			if f.onRoute(e.Name) {
				f.settled.Reset(quiet)
			}
		case err := <-f.events.Errors:
			if err != nil { // events may have been lost
				f.settled.Reset(quiet)
			}
		}
	}
}

// follow reads the file, so that a tick never waits for the disk.
func (f *Watcher) follow(last version) {
	for {
		select {
		case <-f.closed:
			return
		case <-f.settled.C:
		}
		now := f.look()
		changed := !bytes.Equal(now.data, last.data) || (now.err == nil) != (last.err == nil)
		if changed && !errors.Is(now.err, fsnotify.ErrClosed) {
			last = now
			f.pending.Store(&now)
		}
	}
}

// look renews the watches before it reads, so that no later change goes unseen.
func (f *Watcher) look() version {
	if err := f.watchRoute(); err != nil {
		return version{err: fmt.Errorf("cannot watch it: %w", err)}
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return version{err: errors.New("it is not a regular file")} // opening a pipe could wait for ever
	}
	opened, err := os.Open(f.path)
	if err != nil {
		return version{err: errors.Unwrap(err)}
	}
	defer func() { _ = opened.Close() }()
	data, err := contents(opened)
	return version{data, err}
}
