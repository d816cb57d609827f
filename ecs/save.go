package ecs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/respawn-ecs/respawn/ecs/internal/saves"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
	"github.com/respawn-ecs/respawn/ecs/internal/value"
	"github.com/respawn-ecs/respawn/pools/core"
)

// Save writes what [World.Snapshot] copies, in a versioned, checksummed format
// that is the same on every platform. Values are saved by their exported fields
// or their own marshallers. What could not be loaded again as it is gives an
// error that names the field, and then nothing is written; see [NotSaved].
//
// A value that saves without error loads equal. Floats keep their bits, a nil slice or
// map stays distinct from an empty one, and a time keeps its instant and its offset
// from UTC. These are not kept:
//   - Memory that slices or maps share, or a pointer to an element, a field or a
//     component. Each gets its own copy.
//   - A slice's spare capacity.
//   - A time zone's name and rules. The zone is UTC, the local zone if that has the
//     same offset, or else a fixed offset. So compare times with Equal, and call UTC on
//     one that is a map key.
//   - A time's monotonic clock reading.
//   - What a type's own marshaller leaves out, or an omitzero field that calls itself
//     zero and fails to marshal.
//   - Fields tagged cbor:"-". They are zero, so map keys that differ only in them
//     become one key.
//
// A type with UnmarshalText or UnmarshalBinary but no matching marshaller is saved as
// if it had neither. The method is called only if a save holds the value in another
// form, such as text for a struct. An UnmarshalCBOR with no marshaller is always given
// the saved data, so it can convert an older version.
func (w *World) Save(out io.Writer) error {
	file, err := w.encode()
	if err == nil {
		_, err = io.Copy(out, file)
	}
	return failed("Save", err)
}

// SaveFile is Save to a file, which is replaced whole or not at all. If the path
// is a symbolic link, the file that it leads to is replaced.
//
// An existing file keeps its mode.
func (w *World) SaveFile(path string) error {
	file, err := w.encode()
	if err == nil {
		return failed("Save: "+path, core.ReplaceFile(path, file))
	}
	return failed("Save", err)
}

func (w *World) encode() (io.Reader, error) {
	if err := w.checkOutsideLoop("it"); err != nil {
		return nil, err
	}
	return saves.Save(w.forSaves())
}

// Load replaces the world's state with one save read from r, as
// [World.Restore] does with a snapshot. First set the world up as for a new
// game: pools, types and event readers are matched by name against those that
// it knows. What the game has gained since comes from its set-up: a new field or
// component from the entity's prefab, and a new resource keeps its value. A pool
// gets the budget that it was made or tuned with here, unless the saving game had
// changed its own with Configure.
//
// If it fails it changes nothing, and [errors.Is] tells the cause: [ErrInLoop],
// [ErrUnknownType], [ErrUnknownPool], [ErrCorruptSave], [ErrNewerSave], [ErrLimit], or the
// error that r gave.
//
// A new field inside a slice or map takes the value at the same index or key, or else
// zero. A component that was removed in play stays removed. A resource that the game
// first asks for after set-up is zero, and a new or renamed reader has nothing to read.
// A local type need not be known.
//
// A save in format 1 or 2 does not say which components a prefab had, or which
// resources and omitempty fields were zero. So its entities gain no component, and a
// resource or such a field that it lacks is zero.
//
// Loading takes memory in proportion to the file, the size of the types and the pools'
// budgets.
func (w *World) Load(r io.Reader) error {
	if err := w.checkOutsideLoop("it"); err != nil {
		return failed("Load", err)
	}
	wasSetUp := w.resources.setUp
	state, err := saves.Load(w.forSaves(), r)
	if err != nil {
		w.resources.setUp = wasSetUp
		return failed("Load", err)
	}
	for p := range w.Pools() { // the file does not say which of the idle were warmed
		p.warmed = max(p.warmed, state.Budgets[p.index].Made())
	}
	for _, r := range w.resources.list { // those of this tick have proved to be set-up
		r.madeDuring = 0
	}
	w.types.allHandedOut = true
	w.restore(state)
	for _, t := range w.store.Tables {
		w.store.Claim(t)
	}
	return nil
}

// LoadFile is Load from a file.
func (w *World) LoadFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return failed("Load", err)
	}
	defer func() { _ = f.Close() }()
	if err := w.Load(f); err != nil {
		return fmt.Errorf("%w (in %s)", err, path)
	}
	return nil
}

// MarshalText returns the pool's name, which is how a component that refers to
// a pool is saved.
func (p *Pool) MarshalText() ([]byte, error) { return []byte(p.name), nil }

// UnmarshalText is for [World.Load], which reads a name into an empty Pool and
// then puts the world's pool of that name in its place.
func (p *Pool) UnmarshalText(text []byte) error {
	if p.world != nil {
		return errors.New("ecs: a pool cannot be renamed")
	}
	p.name = string(text)
	return nil
}

func (w *World) forSaves() *saves.World {
	view := &saves.World{Tick: w.tick, Store: &w.store, Linked: w.linked, Resources: w.resources.forSaves(), Roles: roles{w}}
	view.Schedules, view.Carried = w.schedulesToSave(), w.carried
	for _, k := range w.types.byType {
		view.Types = append(view.Types, k.Type)
	}
	for _, p := range w.pools {
		view.Pools = append(view.Pools, &saves.Pool{
			Name: p.name, Index: p.index, Address: unsafe.Pointer(p), Home: p.home, Prefab: p.prefab, Absent: p.absent, Created: p.created, Budget: p.budget,
		})
	}
	for _, k := range w.queues {
		view.Queues = append(view.Queues, &k.queue.Queue)
	}
	return view
}

// roles is a world as a saves.Roles.
type roles struct{ *World }

func (w roles) AsComponent(t *value.Type) (*table.Component, error) {
	c, err := w.types.asComponent(w.types.byType[t.Reflect])
	if err != nil {
		return nil, err
	}
	return c.Component, nil
}

func (w roles) AsResource(t *value.Type) (*saves.Resource, error) {
	r, err := w.resources.of(w.types.byType[t.Reflect])
	if err != nil {
		return nil, err
	}
	return &r.Resource, nil
}

func (w roles) IsRelation(t *value.Type) bool { return w.types.byType[t.Reflect].relation != nil }
